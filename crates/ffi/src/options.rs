//! The options of `anyget_set`, which are named as the command's flags are.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyget::http::{HttpHandler, HttpOptions};
use anyget::nntp::{NntpHandler, NntpOptions};
use anyget::save::{Retry, SaveOptions};
use anyget::telnet::{TelnetHandler, TelnetOptions};
use anyget::{Charset, Client, Context, Login, Netrc, Proxies, Proxy, Request, Result, Trust, Url};

use crate::guard::misuse;
use crate::pointers::{path, text};

/// The options that a call reads when it is made.
#[derive(Clone, Debug, Default)]
pub(crate) struct CallOptions {
    user: Option<Vec<u8>>,
    password: Option<Vec<u8>>,
    pub(crate) charset: Option<Charset>,
    limit: Option<u64>,
    requires_tls: bool,
    pub(crate) numbers_links: bool,
    resumes: bool,
    no_clobber: bool,
    retries: u32,
    pub(crate) zmodem_folder: Option<PathBuf>,
}

impl CallOptions {
    /// `false` if the name is not one of these options.
    pub(crate) fn set(&mut self, name: &str, value: &[u8]) -> Result<bool> {
        match name {
            "user" => self.user = unless_empty(value, |it| Ok(it.to_vec()))?,
            "password" => self.password = unless_empty(value, |it| Ok(it.to_vec()))?,
            "charset" => self.charset = unless_empty(value, charset)?,
            "limit" => self.limit = unless_empty(value, count)?.filter(|&entries| entries > 0),
            "ssl-reqd" => self.requires_tls = switch(value)?,
            "links" => self.numbers_links = switch(value)?,
            "resume" => self.resumes = switch(value)?,
            "no-clobber" => self.no_clobber = switch(value)?,
            "zmodem" => self.zmodem_folder = unless_empty(value, |it| Ok(path(it)?.into()))?,
            "retry" => self.retries = unless_empty(value, count)?.unwrap_or(0),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(crate) fn request(&self, url: Url) -> Result<Request> {
        let login = match (self.user.clone(), self.password.clone()) {
            (Some(user), Some(password)) => Some(Login::new(user, password)),
            (Some(user), None) => Some(Login::without_password(user)),
            (None, Some(_)) => return Err(misuse("the option password needs the option user")),
            (None, None) => None,
        };
        Ok(self.apply(Request::new(url).with_login(login)))
    }

    /// Sets all but the login, which a server's link must not get.
    pub(crate) fn apply(&self, request: Request) -> Request {
        (request.with_charset(self.charset).with_limit(self.limit))
            .with_required_tls(self.requires_tls)
    }

    pub(crate) fn retry(&self) -> Retry {
        Retry::new(self.retries)
    }

    pub(crate) fn for_saving(&self) -> SaveOptions {
        (SaveOptions::new().with_resume(self.resumes))
            .with_no_clobber(self.no_clobber)
            .with_retry(self.retry())
    }
}

/// The options that connections are made with. A change starts new connections.
#[derive(Clone, Debug, Default)]
pub(crate) struct ConnectionOptions {
    connect_timeout: Option<Duration>,
    idle_timeout: Option<Duration>,
    max_time: Option<Duration>,
    pub(crate) max_size: Option<u64>,
    proxy: Option<Proxy>,
    authorities: Option<Trust>,
    is_insecure: bool,
    netrc: Option<Netrc>,
    http: Option<HttpOptions>,
    news: Option<NntpOptions>,
    telnet: Option<TelnetOptions>,
    asks_for_binary: bool,
}

impl ConnectionOptions {
    /// `false` if the name is not one of these options.
    pub(crate) fn set(&mut self, name: &str, value: &[u8]) -> Result<bool> {
        match name {
            "connect-timeout" => self.connect_timeout = unless_empty(value, seconds)?,
            "idle-timeout" => self.idle_timeout = unless_empty(value, seconds)?,
            "max-time" => self.max_time = unless_empty(value, seconds)?,
            "max-filesize" => {
                self.max_size = unless_empty(value, count)?.filter(|&bytes| bytes > 0)
            }
            "proxy" => self.proxy = unless_empty(value, |it| text(it)?.parse())?,
            "cacert" => {
                self.authorities = unless_empty(value, |it| Trust::from_paths([path(it)?]))?
            }
            "insecure" => self.is_insecure = switch(value)?,
            "netrc-file" => self.netrc = unless_empty(value, |it| Netrc::from_file(path(it)?))?,
            "user-agent" => {
                self.http = unless_empty(value, |it| HttpOptions::new().with_user_agent(text(it)?))?
            }
            "news-server" => {
                self.news = unless_empty(value, |it| NntpOptions::new().with_server(text(it)?))?
            }
            "binary" => self.asks_for_binary = switch(value)?,
            "term" => {
                let offering = |it| TelnetOptions::new().with_terminal_type(text(it)?);
                self.telnet = unless_empty(value, offering)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(crate) fn client(&self) -> Client {
        let own = self.clone();
        let telnet = own
            .telnet
            .unwrap_or_default()
            .with_binary(own.asks_for_binary);
        Client::new()
            .with_context(self.context())
            .with_netrc(own.netrc.unwrap_or_default())
            .with_total_timeout(own.max_time.and_then(limit))
            .with_max_size(own.max_size)
            .with_handler(HttpHandler::new().with_options(own.http.unwrap_or_default()))
            .with_handler(NntpHandler::new().with_options(own.news.unwrap_or_default()))
            .with_handler(TelnetHandler::new().with_options(telnet))
    }

    fn context(&self) -> Context {
        let mut context = Context::new().with_proxies(Proxies::new().with_all(self.proxy.clone()));
        if let Some(time) = self.connect_timeout {
            context = context.with_connect_timeout(limit(time));
        }
        if let Some(time) = self.idle_timeout.map(limit) {
            context = (context.with_idle_timeout(time)).with_session_idle_timeout(time);
        }
        match (self.is_insecure.then(Trust::insecure)).or_else(|| self.authorities.clone()) {
            Some(trust) => context.with_trust(trust),
            None => context,
        }
    }
}

/// An empty value gives an option its default back.
fn unless_empty<'a, T>(
    value: &'a [u8],
    read: impl FnOnce(&'a [u8]) -> Result<T>,
) -> Result<Option<T>> {
    (!value.is_empty()).then(|| read(value)).transpose()
}

fn switch(value: &[u8]) -> Result<bool> {
    match value {
        b"1" => Ok(true),
        b"0" | b"" => Ok(false),
        _ => Err(is_not(value, "1 or 0")),
    }
}

fn count<T: FromStr>(value: &[u8]) -> Result<T> {
    (text(value)?.parse()).map_err(|_| is_not(value, "a whole number"))
}

fn seconds(value: &[u8]) -> Result<Duration> {
    let number = text(value)?.parse().ok();
    (number.and_then(|number| Duration::try_from_secs_f64(number).ok()))
        .ok_or_else(|| is_not(value, "a number of seconds, such as 30 or 0.5"))
}

/// As in the command, 0 seconds is no limit.
fn limit(time: Duration) -> Option<Duration> {
    (!time.is_zero()).then_some(time)
}

fn charset(value: &[u8]) -> Result<Charset> {
    Charset::from_str(text(value)?).map_err(|unknown| misuse(unknown.to_string()))
}

fn is_not(value: &[u8], wanted: &str) -> anyget::Error {
    misuse(format!("\"{}\" is not {wanted}", value.escape_ascii()))
}
