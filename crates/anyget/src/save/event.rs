//! What saving reports: its steps and its results.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyget_core::{Error, Metadata, Redirect, Result};

/// A step of one download, as told to [`SaveOptions::with_progress`](super::SaveOptions::with_progress).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Content is about to be written. This comes again after a retry.
    #[non_exhaustive]
    Started {
        /// The name that the file will have.
        path: &'a Path,
        /// How many bytes are already there, from an earlier try.
        position: u64,
        /// The size that the file will have, if that is known.
        size: Option<u64>,
    },
    /// More content has arrived.
    #[non_exhaustive]
    Advanced {
        /// How many bytes the file has by now.
        position: u64,
    },
    /// What an earlier try left can't be continued, so the download starts from its first byte.
    #[non_exhaustive]
    Restarted {
        /// The name that the file will have.
        path: &'a Path,
        /// Why it can't be continued.
        reason: Restart,
    },
    /// A try has failed, and another will follow.
    #[non_exhaustive]
    Retrying {
        /// The failure.
        error: &'a Error,
        /// How long it is until the next try.
        wait: Duration,
    },
    /// The server is busy, so this download waits its turn, and the server gets fewer at once.
    #[non_exhaustive]
    Throttled {
        /// The server's refusal.
        error: &'a Error,
        /// How many downloads the server gets at once from now on.
        parallel_max: usize,
    },
    /// The download is over. This is its last event.
    #[non_exhaustive]
    Finished {
        /// The result, which the caller also gets at the end.
        result: &'a Result<Saved>,
    },
}

/// Why a download starts again from its first byte. It displays as a clause for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restart {
    /// The resource has another ETag, date or size.
    Changed,
    /// The part is of another URL.
    OtherUrl,
    /// The server sends only whole resources.
    CannotResume,
    /// The bytes are converted, a range or a listing, and so are not the server's own from the start.
    Converted,
    /// The end of the file is not what the server has at that place.
    Mismatch,
    /// Nothing shows that the file is a part of this resource.
    Unproven,
}

impl fmt::Display for Restart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Changed => "the resource has changed",
            Self::OtherUrl => "the part is of another URL",
            Self::CannotResume => "the server can't resume",
            Self::Converted => "converted content, ranges and listings can't be resumed",
            Self::Mismatch => "the file differs from the server's",
            Self::Unproven => "nothing shows that the file is a part of this resource",
        })
    }
}

/// How a download came to be whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It was fetched from its first byte.
    Fetched,
    /// What an earlier try left was continued.
    Resumed,
    /// The file to resume had nothing missing.
    AlreadyWhole,
    /// The resource is no newer than the request's date, or has its ETag, so nothing was written.
    Unchanged,
    /// The server named [another URL](Saved::redirect), which the options said not to follow.
    /// Nothing was written.
    Redirected,
    /// A file has the name, and the options said to skip it. No request was made.
    Skipped,
}

/// A download that succeeded.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(super) path: PathBuf,
    pub(super) wanted_path: PathBuf,
    pub(super) size: u64,
    pub(super) outcome: Outcome,
    pub(super) is_listing: bool,
    pub(super) is_cut: bool,
    pub(super) redirect: Option<Box<Redirect>>,
    /// An error's source could be anything, but it is only read, so a `Saved` stays unwind safe.
    pub(super) error: Option<Arc<AssertUnwindSafe<Error>>>,
    pub(super) metadata: Metadata,
}

impl Saved {
    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where it would be if that name had been free. Mostly this is the [`path`](Self::path).
    pub fn wanted_path(&self) -> &Path {
        &self.wanted_path
    }

    /// The file's size in bytes, or 0 if nothing was written.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// How it came to be whole.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Whether the URL opened a listing, so that the file holds its entries and not what they name.
    pub fn is_listing(&self) -> bool {
        self.is_listing
    }

    /// Whether it is a listing from which the request's limit left entries out.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Where the server sent us, if the outcome is [`Outcome::Redirected`].
    pub fn redirect(&self) -> Option<&Redirect> {
        self.redirect.as_deref()
    }

    /// The HTTP error whose page the file holds, if the options [ask for those](super::SaveOptions::with_error_pages).
    pub fn error(&self) -> Option<&Error> {
        self.error.as_deref().map(|error| &error.0)
    }

    /// What the server told of the resource.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }
}
