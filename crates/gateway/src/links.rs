//! Links that lead a browser back through the gateway.

use anyget::url::percent;
use anyget::{Capability, Client, Error, ErrorKind, Request, Result, Url};

/// The schemes that every old browser can hand to a proxy.
const PROXIED: [&str; 5] = ["http", "ftp", "gopher", "news", "wais"];

/// Schemes that the gateway does not open, but that a browser may have a program for.
const LEFT_TO_BROWSER: [&str; 4] = ["mailto", "telnet", "tn3270", "ssh"];

/// Starts the path of a URL that stands for one of another scheme, which comes next.
const WRAPPER: &str = "/.anyget/";

/// How the browser reaches the gateway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// As a web site, with `/fetch?url=`. All that it shows is on the gateway's own origin.
    Site,
    /// As its proxy.
    Proxy,
}

/// Writes the links of one page.
#[derive(Clone)]
pub(crate) struct Links {
    pub(crate) client: Client,
    /// The request that gave the page.
    pub(crate) page: Request,
    pub(crate) mode: Mode,
}

impl Links {
    /// What to link to for `url`, unless it is unsafe or leads nowhere, as `javascript:` does.
    pub(crate) fn to(&self, url: &Url) -> Option<String> {
        if LEFT_TO_BROWSER.contains(&url.scheme()) {
            return Some(url.to_string());
        }
        self.client.follow_link(&self.page, url).ok()?;
        if self.client.supports(url, Capability::Session) {
            return None;
        }
        Some(match self.mode {
            Mode::Site => {
                let fragment = place_name(url).map(|name| format!("#{name}"));
                own_link("/fetch", url) + &fragment.unwrap_or_default()
            }
            Mode::Proxy => wrapped(url).ok()?.into(),
        })
    }
}

/// The name that a page of ours gives to the place that the URL's fragment points at.
///
/// A browser would decode an escape, and take `:~:text=` off and search by itself.
pub(crate) fn place_name(url: &Url) -> Option<&str> {
    let fragment = url.fragment().filter(|fragment| !fragment.is_empty())?;
    let is_plain = fragment
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    Some(if is_plain { fragment } else { "anyget-place" })
}

/// A link to a page of the gateway's that takes a `url` parameter.
pub(crate) fn own_link(path: &str, url: &Url) -> String {
    let url = percent::encode_component(url.as_str().as_bytes());
    format!("{path}?url={url}")
}

/// Refuses the addresses that no visitor may open: local files, sessions and unknown schemes.
pub(crate) fn check_served(client: &Client, url: &Url) -> Result<()> {
    let handler = client.registry().handler(url.scheme()).map_err(|_| {
        let message = format!("the gateway does not know {}: URLs", url.scheme());
        Error::new(ErrorKind::UnknownScheme, message)
    })?;
    let refusal = |message| Err(Error::new(ErrorKind::SchemeNotAllowed, message));
    if url.scheme() == "file" || handler.supports(url, Capability::LocalFiles) {
        refusal("the gateway opens no local file")
    } else if handler.supports(url, Capability::Session) {
        refusal("the gateway opens no session")
    } else {
        Ok(())
    }
}

/// Turns `https://host/a` into `http://host/.anyget/https/a`. Host and port stay, and so the
/// browser keeps sites and their logins apart.
fn wrapped(url: &Url) -> Result<Url> {
    let carrier = match url.scheme() {
        scheme if PROXIED.contains(&scheme) => return Ok(url.clone()),
        "nntp" | "nntps" | "snews" => "news",
        _ => "http",
    };
    let path = match url.path() {
        "" => "/",
        path if url.host().is_some() => path,
        _ => return Ok(url.clone()),
    };
    let path = format!("{WRAPPER}{}{path}", url.scheme());
    Ok(url.with_scheme(carrier)?.with_path(&path))
}

/// The URL that a [`wrapped`] one stands for. Any other stands for itself.
pub(crate) fn unwrapped(url: Url) -> Result<Url> {
    let Some(rest) = url.path().strip_prefix(WRAPPER) else {
        return Ok(url);
    };
    let (scheme, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    Ok(url.with_scheme(scheme)?.with_path(path))
}
