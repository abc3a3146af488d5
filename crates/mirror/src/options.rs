//! What to take, and how.

use std::time::Duration;

use anyget::save::{Event, Retry, SaveOptions};
use anyget::{Error, ErrorKind, Host, ListingFormat, Result};
use globset::{GlobBuilder, GlobMatcher};

/// What a [`Mirror`](crate::Mirror) takes, and how. By default it takes all that lies under its URLs,
/// obeys `robots.txt` and removes nothing.
#[derive(Clone, Debug)]
pub struct MirrorOptions {
    pub(crate) strips_prefix: bool,
    pub(crate) depth: Option<u32>,
    pub(crate) accepted: Vec<GlobMatcher>,
    pub(crate) rejected: Vec<GlobMatcher>,
    pub(crate) spanned_hosts: Vec<Host>,
    pub(crate) converts_links: bool,
    pub(crate) deletes: bool,
    pub(crate) is_dry_run: bool,
    pub(crate) obeys_robots: bool,
    pub(crate) wait: Duration,
    pub(crate) retry: Retry,
    pub(crate) parallel_max_host: usize,
    pub(crate) saving: SaveOptions,
}

impl MirrorOptions {
    /// The defaults.
    pub fn new() -> Self {
        let saving = (SaveOptions::new().with_resume(true).with_remote_time(true))
            .with_follow_redirects(false)
            .with_listing_format(ListingFormat::Json);
        let options = Self {
            strips_prefix: false,
            depth: None,
            accepted: Vec::new(),
            rejected: Vec::new(),
            spanned_hosts: Vec::new(),
            converts_links: false,
            deletes: false,
            is_dry_run: false,
            obeys_robots: true,
            wait: Duration::ZERO,
            retry: Retry::new(0),
            parallel_max_host: 0,
            saving,
        };
        options.with_parallel_max_host(6)
    }

    /// Puts what lies under a URL straight into the folder, and not under its host and path.
    #[must_use]
    pub fn with_strip_prefix(mut self, strip: bool) -> Self {
        self.strips_prefix = strip;
        self
    }

    /// Follows this many links or levels at most. 0 is the URL alone, with its pictures and styles.
    ///
    /// This replaces the built-in limits against loops and endless sites.
    #[must_use]
    pub fn with_depth(mut self, depth: impl Into<Option<u32>>) -> Self {
        self.depth = depth.into();
        self
    }

    /// Saves only files that fit this glob, or another that is accepted. Folders and pages are
    /// still walked. A glob with no slash matches a name, and one with a slash a path.
    pub fn with_accept(mut self, glob: &str) -> Result<Self> {
        self.accepted.push(compile(glob)?);
        Ok(self)
    }

    /// Leaves out the files and folders that fit this glob.
    pub fn with_reject(mut self, glob: &str) -> Result<Self> {
        self.rejected.push(compile(glob)?);
        Ok(self)
    }

    /// Also follows web and gopher links to this host and to its subdomains.
    #[must_use]
    pub fn with_span_host(mut self, host: Host) -> Self {
        self.spanned_hosts.push(host);
        self
    }

    /// Makes saved pages and styles point at the saved files, and at absolute URLs for the rest.
    #[must_use]
    pub fn with_convert_links(mut self, convert: bool) -> Self {
        self.converts_links = convert;
        self
    }

    /// Removes what an earlier run saved and the server no longer has, unless the user changed it.
    #[must_use]
    pub fn with_delete(mut self, delete: bool) -> Self {
        self.deletes = delete;
        self
    }

    /// Reports what would happen, and changes nothing. Listings and pages are still fetched.
    #[must_use]
    pub fn with_dry_run(mut self, dry_run: bool) -> Self {
        self.is_dry_run = dry_run;
        self
    }

    /// Says whether to obey the `robots.txt` of web and gopher servers.
    #[must_use]
    pub fn with_robots(mut self, obey: bool) -> Self {
        self.obeys_robots = obey;
        self
    }

    /// See [`SaveOptions::with_wait`].
    #[must_use]
    pub fn with_wait(mut self, wait: Duration) -> Self {
        (self.wait, self.saving) = (wait, self.saving.with_wait(wait));
        self
    }

    /// See [`SaveOptions::with_retry`].
    #[must_use]
    pub fn with_retry(mut self, retry: Retry) -> Self {
        (self.retry, self.saving) = (retry, self.saving.with_retry(retry));
        self
    }

    /// See [`SaveOptions::with_parallel_max`].
    #[must_use]
    pub fn with_parallel_max(mut self, downloads: usize) -> Self {
        self.saving = self.saving.with_parallel_max(downloads);
        self
    }

    /// See [`SaveOptions::with_parallel_max_host`].
    #[must_use]
    pub fn with_parallel_max_host(mut self, downloads: usize) -> Self {
        self.parallel_max_host = downloads.max(1);
        self.saving = self.saving.with_parallel_max_host(downloads);
        self
    }

    /// See [`SaveOptions::with_progress`]. The paths in its events are those of temporary files.
    #[must_use]
    pub fn with_progress(
        mut self,
        listener: impl Fn(usize, Event<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.saving = self.saving.with_progress(listener);
        self
    }

    /// The options that decide which URLs are taken and where they go, as text to compare.
    pub(crate) fn scope_text(&self) -> String {
        let globs = |globs: &[GlobMatcher]| {
            Vec::from_iter(globs.iter().map(|it| it.glob().to_string())).join("\n")
        };
        let hosts = Vec::from_iter(self.spanned_hosts.iter().map(Host::to_string)).join(",");
        let (accepted, rejected) = (globs(&self.accepted), globs(&self.rejected));
        let depth = self.depth.map_or(-1, i64::from);
        let (strips, converts, robots) =
            (self.strips_prefix, self.converts_links, self.obeys_robots);
        format!("{strips} {converts} {robots} {depth} {hosts}\0{accepted}\0{rejected}")
    }
}

impl Default for MirrorOptions {
    fn default() -> Self {
        Self::new()
    }
}

fn compile(glob: &str) -> Result<GlobMatcher> {
    let pattern = glob.trim_end_matches('/');
    match GlobBuilder::new(pattern).literal_separator(true).build() {
        Ok(compiled) => Ok(compiled.compile_matcher()),
        Err(error) => {
            let message = format!("\"{glob}\" is not a glob: {}", error.kind());
            Err(Error::new(ErrorKind::Usage, message)
                .with_hint("write one such as *.txt or old/**"))
        }
    }
}
