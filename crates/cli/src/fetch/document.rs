//! A stream on standard output.

use anyget::{Request, Response, Result};

use super::Run;
use crate::output::Output;

pub(super) async fn show(
    _run: Run<'_>,
    _request: &Request,
    response: Response,
    output: &mut Output,
) -> Result<()> {
    output.copy(response.into_stream()?).await
}
