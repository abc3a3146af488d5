//! What an error means for a run.

use std::error::Error as _;
use std::io;

use anyget::{Error, ErrorKind};

/// Whether the server says that it has no such thing.
pub(crate) fn is_missing(error: &Error) -> bool {
    error.kind() == ErrorKind::NotFound
        || matches!(error.server_code(), Some(404 | 410))
        || io_kind(error) == Some(io::ErrorKind::NotFound) && error.kind() == ErrorKind::ReadFile
}

/// Whether every other URL would fail in the same way.
pub(crate) fn ends_the_run(error: &Error) -> bool {
    use io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let is_from_database = error.source().is_some_and(|it| it.is::<rusqlite::Error>());
    is_from_database
        || matches!(
            io_kind(error),
            Some(StorageFull | QuotaExceeded | ReadOnlyFilesystem)
        )
}

fn io_kind(error: &Error) -> Option<io::ErrorKind> {
    Some(error.source()?.downcast_ref::<io::Error>()?.kind())
}
