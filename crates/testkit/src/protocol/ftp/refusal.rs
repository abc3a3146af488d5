//! FTP's words for what can't be done with a path.

use std::io::{self, ErrorKind};

pub(super) const NO_SUCH_FILE: &str = "550 No such file or directory";
pub(super) const PAST_THE_END: &str = "554 The restart point is past the end";

pub(super) fn refusal(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::NotFound => NO_SUCH_FILE,
        ErrorKind::AlreadyExists => "550 It exists already",
        ErrorKind::IsADirectory => "550 It is a directory",
        ErrorKind::NotADirectory => "550 Not a directory",
        ErrorKind::DirectoryNotEmpty => "550 The directory is not empty",
        ErrorKind::QuotaExceeded => "552 The mock has no room for more",
        ErrorKind::InvalidFilename | ErrorKind::InvalidInput => "553 That name is not allowed",
        _ => "550 Permission denied",
    }
}
