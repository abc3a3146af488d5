//! The errors that several steps of saving share.

use std::io;
use std::path::Path;

use anyget_core::{Error, ErrorKind};

/// The error for a file operation that failed, as in `file_error("write", path, error)`.
pub(super) fn file_error(verb: &str, path: &Path, error: io::Error) -> Error {
    let doing = format_args!("can't {verb} {}", path.display());
    Error::from_io(ErrorKind::Write, doing, error)
}

/// The error for a continuation that ends cleanly, but before the resource does.
pub(super) fn ended_early(length: u64, size: u64) -> Error {
    let message = format!("the content ended after {length} of {size} bytes");
    Error::new(ErrorKind::CutShort, message)
}
