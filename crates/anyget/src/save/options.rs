//! How to save.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyget_core::{Response, Result};
use futures_util::future::BoxFuture;

use super::event::Event;
use super::retry::Retry;
use crate::ListingFormat;

const DEFAULT_PARALLEL_MAX: usize = 24;
const DEFAULT_PARALLEL_MAX_HOST: usize = 6;
/// A year. The clock can't count much further ahead.
const MAX_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

type Listener = dyn Fn(usize, Event<'_>) + Send + Sync;
type Conversion = dyn Fn(Response) -> BoxFuture<'static, Result<Response>> + Send + Sync;

/// How to save. By default a download starts from its first byte, is tried once, and replaces the
/// file that has its name.
#[derive(Clone)]
pub struct SaveOptions {
    pub(super) resume: bool,
    pub(super) resume_at: Option<u64>,
    pub(super) skips_existing: bool,
    pub(super) removes_on_error: bool,
    pub(super) saves_error_pages: bool,
    pub(super) saves_heads: bool,
    #[cfg(feature = "checksum")]
    pub(super) checksum: Option<crate::Checksum>,
    pub(super) no_clobber: bool,
    pub(super) server_name: bool,
    pub(super) create_dirs: bool,
    pub(super) remote_time: bool,
    pub(super) listing_format: ListingFormat,
    pub(super) follows_redirects: bool,
    pub(super) retry: Retry,
    pub(super) wait: Duration,
    pub(super) parallel_max: usize,
    pub(super) parallel_max_host: usize,
    pub(super) listener: Option<Arc<Listener>>,
    pub(super) conversion: Option<Arc<Conversion>>,
}

impl SaveOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            resume: false,
            resume_at: None,
            skips_existing: false,
            removes_on_error: false,
            saves_error_pages: false,
            saves_heads: false,
            #[cfg(feature = "checksum")]
            checksum: None,
            no_clobber: false,
            server_name: false,
            create_dirs: false,
            remote_time: false,
            listing_format: ListingFormat::default(),
            follows_redirects: true,
            retry: Retry::new(0),
            wait: Duration::ZERO,
            parallel_max: DEFAULT_PARALLEL_MAX,
            parallel_max_host: DEFAULT_PARALLEL_MAX_HOST,
            listener: None,
            conversion: None,
        }
    }

    /// Continues `NAME.part`, or else a short `NAME`, if it is shown to be of the same resource.
    #[must_use]
    pub fn with_resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Continues a file that has exactly this many bytes, as [`with_resume`](Self::with_resume) does.
    ///
    /// If there is no file, the content from that byte on is saved. A file of another size is a
    /// failure, since joining the two would leave a gap or repeat bytes.
    #[must_use]
    pub fn with_resume_at(mut self, offset: u64) -> Self {
        (self.resume, self.resume_at) = (true, Some(offset));
        self
    }

    /// Makes no request if a file has the name. That is [`Outcome::Skipped`](super::Outcome).
    #[must_use]
    pub fn with_skip_existing(mut self, skip: bool) -> Self {
        self.skips_existing = skip;
        self
    }

    /// Leaves no part after a failure. A file that had the name before stays as it was.
    #[must_use]
    pub fn with_remove_on_error(mut self, remove: bool) -> Self {
        self.removes_on_error = remove;
        self
    }

    /// Saves the [page](anyget_core::Error::page) of an HTTP error that gets no retry, and gives the
    /// error as [`Saved::error`](super::Saved::error). A page never replaces bytes that are being resumed.
    #[must_use]
    pub fn with_error_pages(mut self, save: bool) -> Self {
        self.saves_error_pages = save;
        self
    }

    /// Starts the file with the heads that the [request's log](anyget_core::Request::with_log) has
    /// kept. Such a file is never resumed.
    #[must_use]
    pub fn with_heads(mut self, save: bool) -> Self {
        self.saves_heads = save;
        self
    }

    /// Gives the file its name only if all of it has this digest, and else removes the part. A file
    /// that is skipped or unchanged is checked too.
    #[cfg(feature = "checksum")]
    #[must_use]
    pub fn with_checksum(mut self, checksum: impl Into<Option<crate::Checksum>>) -> Self {
        self.checksum = checksum.into();
        self
    }

    /// Never replaces a file: the download becomes `NAME.1`, or the first such name that is free.
    #[must_use]
    pub fn with_no_clobber(self, no_clobber: bool) -> Self {
        Self { no_clobber, ..self }
    }

    /// In a folder, prefers the name that a web server suggests. That name never replaces a file.
    #[must_use]
    pub fn with_server_name(mut self, server_name: bool) -> Self {
        self.server_name = server_name;
        self
    }

    /// Makes the folders that the destination needs.
    #[must_use]
    pub fn with_create_dirs(mut self, create_dirs: bool) -> Self {
        self.create_dirs = create_dirs;
        self
    }

    /// Gives the file the resource's date, if the server tells it.
    #[must_use]
    pub fn with_remote_time(mut self, remote_time: bool) -> Self {
        self.remote_time = remote_time;
        self
    }

    /// Saves listings in this format.
    #[must_use]
    pub fn with_listing_format(mut self, format: ListingFormat) -> Self {
        self.listing_format = format;
        self
    }

    /// With `false`, a redirect ends the download as [`Outcome::Redirected`](super::Outcome).
    #[must_use]
    pub fn with_follow_redirects(mut self, follow: bool) -> Self {
        self.follows_redirects = follow;
        self
    }

    /// Runs one download at a time for each host, and leaves this much time between them.
    #[must_use]
    pub fn with_wait(self, wait: Duration) -> Self {
        let wait = wait.min(MAX_WAIT);
        Self { wait, ..self }
    }

    /// Tries again after a failure that may pass, continuing where that is safe.
    #[must_use]
    pub fn with_retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }

    /// Runs this many downloads at once: 24 by default, and at least 1. Fewer run if the process
    /// may open fewer than eight files for each.
    #[must_use]
    pub fn with_parallel_max(mut self, downloads: usize) -> Self {
        self.parallel_max = downloads.max(1);
        self
    }

    /// Runs this many downloads at once from one host and port: 6 by default, and at least 1.
    #[must_use]
    pub fn with_parallel_max_host(mut self, downloads: usize) -> Self {
        self.parallel_max_host = downloads.max(1);
        self
    }

    /// Reports each step, with the download's index in its batch or queue. The listener should be quick.
    #[must_use]
    pub fn with_progress(
        mut self,
        listener: impl Fn(usize, Event<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Saves what this function makes of each response, such as its text. That is never resumed.
    #[must_use]
    pub fn with_conversion<F>(
        mut self,
        convert: impl Fn(Response) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        self.conversion = Some(Arc::new(move |response| Box::pin(convert(response))));
        self
    }

    pub(super) fn report(&self, index: usize, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(index, event);
        }
    }
}

impl Default for SaveOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for SaveOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SaveOptions")
            .field("resume", &self.resume)
            .field("no_clobber", &self.no_clobber)
            .field("server_name", &self.server_name)
            .field("create_dirs", &self.create_dirs)
            .field("remote_time", &self.remote_time)
            .field("listing_format", &self.listing_format)
            .field("follows_redirects", &self.follows_redirects)
            .field("retry", &self.retry)
            .field("wait", &self.wait)
            .field("parallel_max", &self.parallel_max)
            .field("parallel_max_host", &self.parallel_max_host)
            .finish_non_exhaustive()
    }
}
