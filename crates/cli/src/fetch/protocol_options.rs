//! From the flags that are one protocol's own to that protocol's options.

use anyget::{Request, Result};

use crate::args::FetchArgs;

pub(super) struct ProtocolOptions {}

impl ProtocolOptions {
    pub(super) fn new(_args: &FetchArgs) -> Result<Self> {
        Ok(Self {})
    }

    /// Only a request that `gets_secrets` may carry a login header.
    pub(super) fn apply(&self, request: Request, _gets_secrets: bool) -> Request {
        request
    }
}
