//! From the flags and a URL to a request.

use anyget::{EntryKind, Host, Login, Request, Result, Url};

use super::conditions::Conditions;
use super::login;
use super::protocol_options::ProtocolOptions;
use super::query::Query;
use super::run::Run;

const DEFAULT_HITS: u64 = 50;
const DEFAULT_ARTICLES_TO_READ: u64 = 500;

pub(super) struct RequestMaker<'a> {
    run: Run<'a>,
    /// The first URL's host, which alone gets `-u` and login headers. `news:group` has none, and
    /// counts as one.
    first_host: Option<Option<Host>>,
    login: Option<Login>,
    conditions: Conditions,
    query: Query,
    options: ProtocolOptions,
}

impl<'a> RequestMaker<'a> {
    pub(super) fn new(run: Run<'a>) -> Result<Self> {
        Ok(Self {
            run,
            first_host: None,
            login: None,
            conditions: Conditions::new(run)?,
            query: Query::new(&run.args.http)?,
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
        let request = Request::new(self.query.add_to(url))
            .with_login(self.login.clone().filter(|_| gets_secrets))
            .with_range(asked.range)
            .with_metadata_only(asked.head)
            .with_required_tls(asked.ssl_reqd)
            .with_trusted_redirects(asked.location_trusted)
            .with_raw(args.presentation.raw)
            .with_charset(args.presentation.charset);
        let request = self.conditions.apply(request);
        let request = match asked.limit {
            Some(0) => request,
            Some(entries) => request.with_limit(entries),
            None if args.is_mirroring() => request,
            None if is_read && !args.takes_articles() && !args.presentation.raw => request
                .with_limit_for(EntryKind::Hit, DEFAULT_HITS)
                .with_limit_for(EntryKind::Article, DEFAULT_ARTICLES_TO_READ),
            None => request.with_limit_for(EntryKind::Hit, DEFAULT_HITS),
        };
        self.options.apply(request, gets_secrets)
    }
}
