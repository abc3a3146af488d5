//! What became of each URL.

use std::fmt;
use std::path::{Path, PathBuf};

use anyget::{Error, Url};

use crate::state::Resource;

/// What became of a URL. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The copy has a new file or folder, or new content.
    Saved,
    /// The copy already had it.
    Unchanged,
    /// It is not part of the copy.
    Skipped,
    /// The server no longer has it, and it was removed.
    Deleted,
    /// It could not be fetched or saved, or not all that it lists could be read.
    Failed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Saved => "saved",
            Self::Unchanged => "unchanged",
            Self::Skipped => "skipped",
            Self::Deleted => "deleted",
            Self::Failed => "failed",
        })
    }
}

/// What became of one URL of a [`Mirror`](crate::Mirror).
#[derive(Clone, Debug)]
pub struct Report {
    url: Url,
    outcome: Outcome,
    path: Option<PathBuf>,
    size: Option<u64>,
    reason: Option<String>,
    error: Option<Error>,
    is_cut: bool,
    is_suggested_start: bool,
}

impl Report {
    /// The URL, without a password.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// What became of it.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Its file or folder, relative to the mirror's folder.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The size of its file, in bytes. A folder has none.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// Why it was skipped or has failed, or what else a person should know of it.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The failure, if the outcome is one.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// Whether it was skipped, with all that it leads to, as a loop or an endless part of the site.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Whether this skipped URL may be a better start than the one that was given.
    ///
    /// If a gopher start menu has all its items on other servers, its own server may go by another
    /// name. This is then the start URL with the host and port of the first item.
    pub fn is_suggested_start(&self) -> bool {
        self.is_suggested_start
    }

    pub(crate) fn new(url: &Url, outcome: Outcome) -> Self {
        Self {
            url: url.without_fragment(),
            outcome,
            path: None,
            size: None,
            reason: None,
            error: None,
            is_cut: false,
            is_suggested_start: false,
        }
    }

    pub(crate) fn of(resource: &Resource, outcome: Outcome) -> Self {
        Self {
            path: Some(resource.path.to_path()),
            size: resource.file.map(|file| file.size),
            ..Self::new(&resource.url, outcome)
        }
    }

    pub(crate) fn skipped(url: &Url, reason: impl Into<String>) -> Self {
        Self::new(url, Outcome::Skipped).with_reason(reason)
    }

    pub(crate) fn cut(url: &Url, reason: impl Into<String>) -> Self {
        Self {
            is_cut: true,
            ..Self::skipped(url, reason)
        }
    }

    pub(crate) fn suggested_start(url: &Url, given: &Url) -> Self {
        let given = given.readable();
        let reason = format!("the items of {given} are all on other servers, such as this one");
        Self {
            is_suggested_start: true,
            ..Self::skipped(url, reason)
        }
    }

    pub(crate) fn failed(url: &Url, error: Error) -> Self {
        let words = error.server_words().map(|words| format!(": {words}"));
        let reason = format!("{}{}", error.message(), words.unwrap_or_default());
        Self {
            error: Some(error.with_url(url)),
            ..Self::new(url, Outcome::Failed).with_reason(reason)
        }
    }

    pub(crate) fn with_reason(self, reason: impl Into<String>) -> Self {
        let reason = Some(reason.into());
        Self { reason, ..self }
    }

    pub(crate) fn with_file(self, path: PathBuf, size: Option<u64>) -> Self {
        let path = Some(path);
        Self { path, size, ..self }
    }
}
