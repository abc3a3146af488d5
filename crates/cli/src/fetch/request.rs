//! From the flags and a URL to a request.

use std::path::Path;

use anyget::{EntryKind, Error, ErrorKind, Host, Login, Request, Result, Timestamp, Url};

use super::login;
use super::protocol_options::ProtocolOptions;
use super::run::Run;
use crate::console::Console;

const DEFAULT_HITS: u64 = 50;
const DEFAULT_ARTICLES_TO_READ: u64 = 500;

pub(super) struct RequestMaker<'a> {
    run: Run<'a>,
    /// The first URL's host, which alone gets `-u` and login headers. `news:group` has none, and
    /// counts as one.
    first_host: Option<Option<Host>>,
    login: Option<Login>,
    newer_than: Option<Timestamp>,
    options: ProtocolOptions,
}

impl<'a> RequestMaker<'a> {
    pub(super) fn new(run: Run<'a>) -> Result<Self> {
        let asked = &run.args.request;
        Ok(Self {
            run,
            first_host: None,
            login: None,
            newer_than: asked
                .time_cond
                .as_deref()
                .map(|path| date_of(path, run.console))
                .transpose()?
                .flatten(),
            options: ProtocolOptions::new(run.args)?,
        })
    }

    /// Settles who gets the secrets, if this is the first URL. A person may be asked for a password.
    pub(super) fn log_in_to_first(&mut self, url: &Url) -> Result<()> {
        if self.first_host.is_none() {
            self.first_host = Some(url.host().cloned());
            let flag = self.run.args.request.user.as_deref();
            self.login = (flag.map(|text| login::from_flag(self.run, text, url))).transpose()?;
        }
        Ok(())
    }

    /// `is_read` says that the result goes to a person at a terminal.
    pub(super) fn request(&self, url: Url, is_read: bool) -> Result<Request> {
        let url = match &self.run.args.request.search {
            Some(words) => self.run.client.search_url(&url, words)?,
            None => url,
        };
        Ok(self.request_without_search(url, is_read))
    }

    pub(super) fn request_without_search(&self, url: Url, is_read: bool) -> Request {
        let args = self.run.args;
        let asked = &args.request;
        let gets_secrets = self.first_host.as_ref().map(Option::as_ref) == Some(url.host());
        let request = Request::new(url)
            .with_login(self.login.clone().filter(|_| gets_secrets))
            .with_range(asked.range)
            .with_metadata_only(asked.head)
            .with_required_tls(asked.ssl_reqd)
            .with_if_modified_since(self.newer_than)
            .with_raw(args.presentation.raw)
            .with_charset(args.presentation.charset);
        let request = match asked.limit {
            Some(0) => request,
            Some(entries) => request.with_limit(entries),
            None if args.is_mirroring() => request,
            None if is_read && !args.protocol.mbox && !args.presentation.raw => request
                .with_limit_for(EntryKind::Hit, DEFAULT_HITS)
                .with_limit_for(EntryKind::Article, DEFAULT_ARTICLES_TO_READ),
            None => request.with_limit_for(EntryKind::Hit, DEFAULT_HITS),
        };
        self.options.apply(request, gets_secrets)
    }
}

/// A missing file is older than anything, as on a nightly job's first run.
fn date_of(path: &Path, console: Console) -> Result<Option<Timestamp>> {
    match path.metadata().and_then(|facts| facts.modified()) {
        Ok(time) => Ok(Timestamp::from_system_time(time)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let name = path.to_string_lossy();
            if looks_like_a_date(&name) {
                console.warning(format_args!(
                    "there is no file {name}, and -z takes no date"
                ));
            }
            Ok(None)
        }
        Err(error) => {
            let doing = format!("can't read the date of {}", path.display());
            Err(Error::from_io(ErrorKind::ReadFile, doing, error))
        }
    }
}

/// curl's `-z` also takes a date, such as `1 Jan 2030` or `20300101`.
fn looks_like_a_date(name: &str) -> bool {
    !name.contains(['.', '/']) && name.bytes().filter(u8::is_ascii_digit).count() >= 4
}
