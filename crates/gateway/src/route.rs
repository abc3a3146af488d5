//! What a request's target asks for.

use std::net::SocketAddr;

use anyget::url::percent;
use anyget::{Error, ErrorKind, Host, Result, Url};

use crate::charset::BrowserCharset;
use crate::links::{Mode, unwrapped};

/// The field of a search box that holds the words, named so that no site's own query has it.
pub(crate) const WORDS_FIELD: &str = "anyget-words";

/// The field that keeps a searched URL's own query, which a form would replace.
pub(crate) const QUERY_FIELD: &str = "anyget-query";

/// The field that says that the browser's own address has the fragment of the URL's place.
pub(crate) const PLACED_FIELD: &str = "anyget-placed";

pub(crate) const STYLE_PATH: &str = "/style.css";

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Home,
    Style,
    Open(Target),
    /// The exact bytes of a URL, as a download.
    Save(Url),
    /// A page of ours was asked for under this name, which is not ours.
    ForeignHost(String),
    NoSuchPage,
}

/// A URL to show.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) url: Url,
    pub(crate) words: Option<String>,
    pub(crate) mode: Mode,
}

/// The names by which one connection may call the gateway.
pub(crate) struct OwnNames<'a> {
    /// The address that the browser has reached.
    pub(crate) address: SocketAddr,
    pub(crate) others: &'a [Host],
}

impl OwnNames<'_> {
    fn include(&self, host: &Host) -> bool {
        let own = self.address.ip().to_canonical();
        self.others.contains(host)
            || match host {
                Host::Name(name) => name == "localhost" && own.is_loopback(),
                Host::Ipv4(address) => own == *address,
                Host::Ipv6(address) => own == address.to_canonical(),
                _ => false,
            }
    }

    /// The port is not compared: old browsers leave it out, and a forwarded one differs.
    fn include_header(&self, header: &str) -> bool {
        Url::parse(&format!("http://{header}"))
            .is_ok_and(|url| url.host().is_some_and(|host| self.include(host)))
    }

    fn include_url(&self, url: &Url) -> bool {
        url.scheme() == "http"
            && url.port_or_default() == Some(self.address.port())
            && url.host().is_some_and(|host| self.include(host))
    }
}

impl Route {
    /// Reads a target: a path for the gateway's own pages, or a URL for the proxy.
    pub(crate) fn read(
        target: &str,
        host_header: Option<&str>,
        names: &OwnNames<'_>,
        charset: BrowserCharset,
    ) -> Result<Self> {
        if target.starts_with('/') {
            // A foreign name here is a page elsewhere that has pointed its own name at us.
            if let Some(foreign) = host_header.filter(|host| !names.include_header(host)) {
                return Ok(Self::ForeignHost(foreign.to_owned()));
            }
            let (path, query) = target.split_once('?').unwrap_or((target, ""));
            return Self::own_page(path, &Form { query, charset });
        }
        let url = Url::parse(target)?.without_fragment();
        let query = url.query().unwrap_or_default();
        let form = Form { query, charset };
        // Passing these through would put foreign pages on our origin.
        if names.include_url(&url) {
            return Self::own_page(url.path(), &form);
        }
        let words = form.field(WORDS_FIELD);
        let url = match words {
            Some(_) => url.with_query(form.field(QUERY_FIELD).as_deref()),
            None => url,
        };
        Ok(Self::Open(Target {
            url: unwrapped(url)?,
            words,
            mode: Mode::Proxy,
        }))
    }

    fn own_page(path: &str, form: &Form<'_>) -> Result<Self> {
        Ok(match path {
            "" | "/" => Self::Home,
            "/fetch" => Self::Open(Target {
                url: form.url()?,
                words: form.field(WORDS_FIELD),
                mode: Mode::Site,
            }),
            STYLE_PATH => Self::Style,
            "/save" => Self::Save(form.url()?),
            _ => Self::NoSuchPage,
        })
    }
}

/// What a request for `/fetch` says beside its route.
pub(crate) struct Fetch<'a>(Form<'a>);

impl<'a> Fetch<'a> {
    /// A browser that has the gateway as its proxy too asks for the gateway's pages by whole URLs.
    pub(crate) fn of(
        target: &'a str,
        names: &OwnNames<'_>,
        charset: BrowserCharset,
    ) -> Option<Self> {
        let (place, query) = target.split_once('?')?;
        let is_own = |url: Url| names.include_url(&url) && url.path() == "/fetch";
        (place == "/fetch" || Url::parse(place).is_ok_and(is_own))
            .then_some(Self(Form { query, charset }))
    }

    pub(crate) fn is_placed(&self) -> bool {
        self.0.field(PLACED_FIELD).is_some()
    }

    /// The address as it was typed, less whatever may be a password.
    pub(crate) fn typed_address(&self) -> Option<String> {
        let mut typed = self.0.field("url")?;
        match Url::guess(&typed) {
            Ok(url) if url.password().is_some() => return Some(url.without_password().into()),
            Ok(url) if url.host().is_some() => return Some(typed),
            _ => {}
        }
        if let Some(at) = typed.rfind('@') {
            let user = typed[..at].find(":/").map_or(0, |colon| colon + 1);
            let password = typed[user..at].find(':').map_or(at, |colon| user + colon);
            typed.replace_range(password..at, "");
        }
        Some(typed)
    }
}

/// The fields of a query, in the browser's charset.
struct Form<'a> {
    query: &'a str,
    charset: BrowserCharset,
}

impl Form<'_> {
    fn field(&self, name: &str) -> Option<String> {
        let mut pairs = self.query.split('&');
        let value = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
        let typed = value.replace('+', " ");
        Some(self.charset.decode_typed(&percent::decode(&typed)))
    }

    fn url(&self) -> Result<Url> {
        let url = Url::guess(&self.field("url").unwrap_or_default())?;
        // A guessed path would show the gateway's own folder in the refusal.
        if url.scheme() == "file" {
            let message = "the gateway opens no local file";
            return Err(Error::new(ErrorKind::SchemeNotAllowed, message));
        }
        Ok(url)
    }
}
