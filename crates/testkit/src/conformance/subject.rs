//! The handler under test, and the URLs that it is tried on.

use anyget_core::{Context, Handler, Url};

/// The handler under test.
pub(super) struct Subject {
    pub(super) handler: Box<dyn Handler>,
    pub(super) context: Context,
}

pub(super) struct Sample {
    pub(super) url: Url,
    pub(super) holds: Expected,
}

pub(super) enum Expected {
    Stream(Vec<u8>),
    Listing(Vec<String>),
    Session(Vec<u8>),
    Nothing,
}

/// A check's complaint, or an error of the handler where none was due.
pub(super) type CheckResult<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(super) fn ensure(is_true: bool, complaint: impl Into<String>) -> CheckResult {
    if is_true {
        Ok(())
    } else {
        Err(complaint.into().into())
    }
}
