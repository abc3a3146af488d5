//! A file that the server sends inside a session.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;

use crate::Error;

/// The progress of a file that the server sends inside a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    name: Option<String>,
    size: Option<u64>,
    received: u64,
    state: DownloadState,
}

impl Download {
    #[doc(hidden)]
    pub fn new(
        name: Option<String>,
        size: Option<u64>,
        received: u64,
        state: DownloadState,
    ) -> Self {
        Self {
            name,
            size,
            received,
            state,
        }
    }

    /// The file's name, which is safe to show. A transfer that fails between files has none.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The size that the sender stated, if it did.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// How many bytes have arrived.
    pub fn received(&self) -> u64 {
        self.received
    }

    /// What has happened.
    pub fn state(&self) -> &DownloadState {
        &self.state
    }
}

/// How far a [`Download`] has come. Each one that starts is later saved, or fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum DownloadState {
    /// The sender has named the file.
    Started,
    /// More of it has arrived.
    Advanced,
    /// It is whole, and has this path.
    Saved(PathBuf),
    /// Nothing of it is kept. The session goes on.
    Failed(Error),
}

/// Two failures are equal if they are of one kind and read the same.
impl PartialEq for DownloadState {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Started, Self::Started) | (Self::Advanced, Self::Advanced) => true,
            (Self::Saved(one), Self::Saved(other)) => one == other,
            (Self::Failed(one), Self::Failed(other)) => {
                one.kind() == other.kind() && one.to_string() == other.to_string()
            }
            _ => false,
        }
    }
}

impl Eq for DownloadState {}

// `SessionEvent` promises both. They hold because an error is never changed through a reference.
impl UnwindSafe for DownloadState {}
impl RefUnwindSafe for DownloadState {}
