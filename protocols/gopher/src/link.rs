//! Where a menu's item leads.

use anyget_core::{Endpoint, EntryKind, Host, Url};
use anyget_url::{default_port, percent};

use crate::item::{Class, ItemType};
use crate::target;

const PHONE_BOOK_PORT: u16 = 105;

/// The fields of a menu line after its text. Those that the server left off are empty.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link<'a> {
    pub(crate) item: ItemType,
    pub(crate) selector: &'a [u8],
    pub(crate) host: &'a [u8],
    pub(crate) port: &'a [u8],
}

impl Link<'_> {
    /// What the item is and its URL, if it has one that a menu from `menu` may point at.
    pub(crate) fn resolve(self, menu: &Endpoint) -> Option<(EntryKind, Url)> {
        if let Some(text) = self.foreign_url() {
            return foreign(text);
        }
        let (host, port) = self.server(menu)?;
        let kind = match self.item.class() {
            Class::Menu => EntryKind::Directory,
            Class::Search => EntryKind::Search,
            Class::Text | Class::Binary => EntryKind::File,
            Class::Session => {
                let url = session_url(self.item, self.selector, &host, port)?;
                return Some((EntryKind::Session, url));
            }
            Class::Info | Class::Error => return None,
        };
        // Before `URL:`, a web page was linked by making the selector an HTTP request.
        if let (ItemType::HTML, Some(path @ [b'/', ..])) =
            (self.item, self.selector.strip_prefix(b"GET "))
        {
            let path = path.split(|&byte| byte == b' ').next()?;
            let url = format!(
                "http://{host}:{}{}",
                port.or(default_port("http"))?,
                percent::encode_invalid_utf8(path)
            );
            return Some((EntryKind::Link, Url::parse(&url).ok()?));
        }
        let usual_port = default_port("gopher")?;
        let port = port.unwrap_or(usual_port);
        // A menu can't say which servers speak TLS. Its own does, by whichever of its names.
        let is_same_server = port == menu.port() && (host == *menu.host() || port != usual_port);
        let scheme = if is_same_server {
            menu.scheme()
        } else {
            "gopher"
        };
        let path = target::path(self.item, self.selector);
        let url = format!("{scheme}://{}{path}", authority(scheme, &host, Some(port)));
        Some((kind, Url::parse(&url).ok()?))
    }

    fn foreign_url(&self) -> Option<&[u8]> {
        let selector = self.selector.strip_prefix(b"/").unwrap_or(self.selector);
        match selector.split_at_checked(4) {
            Some((mark, url)) if mark.eq_ignore_ascii_case(b"URL:") => Some(url),
            _ => (self.item == ItemType::WEB).then_some(self.selector),
        }
    }

    /// With no host, the item is on the menu's own server. Port 0 stands for the usual one.
    fn server(self, menu: &Endpoint) -> Option<(Host, Option<u16>)> {
        let host = match str::from_utf8(self.host.trim_ascii()).ok()? {
            "" => menu.host().clone(),
            name => Host::parse(name).ok()?,
        };
        let is_here = host == *menu.host() && self.item.class() != Class::Session;
        let port = match str::from_utf8(self.port).ok()?.split_whitespace().next() {
            Some(digits) => Some(digits.parse().ok()?).filter(|&port| port != 0),
            None => is_here.then_some(menu.port()),
        };
        Some((host, port))
    }
}

/// The URL of a telnet, TN3270 or CSO item. A telnet item's selector is the name to log in with.
pub(crate) fn session_url(
    item: ItemType,
    selector: &[u8],
    host: &Host,
    port: Option<u16>,
) -> Option<Url> {
    let scheme = if item == ItemType::TN3270 {
        "tn3270"
    } else {
        "telnet"
    };
    // Servers put their menu's folder before a selector, even where it is a name.
    let name = selector.rsplit(|&byte| byte == b'/').next()?;
    let (user, port) = match name.trim_ascii() {
        _ if item == ItemType::PHONE_BOOK => (String::new(), port.or(Some(PHONE_BOOK_PORT))),
        b"" => (String::new(), port),
        user => (percent::encode_component(user) + "@", port),
    };
    // TN3270 has telnet's port.
    Url::parse(&format!(
        "{scheme}://{user}{}",
        authority("telnet", host, port)
    ))
    .ok()
}

/// The host, and the port unless it is the scheme's own.
fn authority(scheme: &str, host: &Host, port: Option<u16>) -> String {
    match port.filter(|&port| Some(port) != default_port(scheme)) {
        Some(port) => format!("{host}:{port}"),
        None => host.to_string(),
    }
}

fn foreign(text: &[u8]) -> Option<(EntryKind, Url)> {
    let url = Url::parse(&percent::encode_invalid_utf8(text.trim_ascii())).ok()?;
    let kind = match url.scheme() {
        // A server may not point at the reader's own files.
        "file" => return None,
        "telnet" | "tn3270" | "rlogin" | "ssh" => EntryKind::Session,
        "gopher" | "gophers" => match target::Target::parse(&url) {
            target if target.item.class() == Class::Session => EntryKind::Session,
            target if target.lacks_words() => EntryKind::Search,
            _ => EntryKind::Link,
        },
        _ => EntryKind::Link,
    };
    Some((kind, url))
}
