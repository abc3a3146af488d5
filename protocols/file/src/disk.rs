//! What reading files and reading folders share.

use std::{fs, io};

use anyget_core::{Error, ErrorKind, Result, Timestamp};

/// Runs calls that may wait for a disk away from the runtime's threads.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| unreadable(io::Error::other(error)))?
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    Error::from_io(ErrorKind::ReadFile, "can't read it", error)
}

pub(crate) fn modified(stat: &fs::Metadata) -> Option<Timestamp> {
    Timestamp::from_system_time(stat.modified().ok()?)
}
