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
    /// The one host that gets `-u` and login headers. `news:group` has none, and counts as one.
    first_host: Option<Host>,
    login: Option<Login>,
    newer_than: Option<Timestamp>,
    options: ProtocolOptions,
}

impl<'a> RequestMaker<'a> {
    pub(super) fn new(run: Run<'a>, first_url: Option<&Url>) -> Result<Self> {
        let asked = &run.args.request;
        let login = asked.user.as_deref().zip(first_url);
        Ok(Self {
            run,
            first_host: first_url.and_then(Url::host).cloned(),
            login: login
                .map(|(text, url)| login::from_flag(run, text, url))
                .transpose()?,
            newer_than: asked
                .time_cond
                .as_deref()
                .map(|path| date_of(path, run.console))
                .transpose()?
                .flatten(),
            options: ProtocolOptions::new(run.args)?,
        })
    }

    /// `is_read` says that the result goes to a person at a terminal.
    pub(super) fn request(&self, url: Url, is_read: bool) -> Result<Request> {
        let args = self.run.args;
        let asked = &args.request;
        let url = match &asked.search {
            Some(words) => self.run.client.search_url(&url, words)?,
            None => url,
        };
        let gets_secrets = url.host() == self.first_host.as_ref();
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
            None if is_read && !args.protocol.mbox && !args.presentation.raw => request
                .with_limit_for(EntryKind::Hit, DEFAULT_HITS)
                .with_limit_for(EntryKind::Article, DEFAULT_ARTICLES_TO_READ),
            None => request.with_limit_for(EntryKind::Hit, DEFAULT_HITS),
        };
        Ok(self.options.apply(request, gets_secrets))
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
