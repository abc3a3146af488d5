//! The schemes, grouped by how they are mirrored, and what is read from their URLs.

use anyget::Url;
use anyget::url::{default_port, percent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Folders that hold files and folders.
    Tree,
    Web,
    Gopher,
    News,
    /// The hits of a search.
    Search,
    /// The listings of a handler that we don't know.
    Other,
}

impl Family {
    pub(crate) fn of(url: &Url) -> Self {
        match url.scheme() {
            "file" | "ftp" | "ftps" => Self::Tree,
            "http" | "https" => Self::Web,
            "gopher" | "gophers" => Self::Gopher,
            "news" | "snews" | "nntp" | "nntps" => Self::News,
            "wais" | "z39.50r" | "z39.50s" => Self::Search,
            _ => Self::Other,
        }
    }

    /// Whether its resources are found by links, so that one may be there though nothing lists it.
    pub(crate) fn is_hypertext(self) -> bool {
        matches!(self, Self::Web | Self::Gopher)
    }
}

/// The one form of a URL under which it is remembered. It has no password.
pub(crate) fn identity(url: &Url) -> Url {
    let url = url.without_fragment().normalize();
    match Family::of(&url) {
        Family::Web => url.without_userinfo(),
        // Another user may have another tree.
        _ => url.without_password(),
    }
}

/// `HOST` or `HOST+PORT`. URLs of one family that have the same one are of the same server.
pub(crate) fn host_folder(url: &Url) -> String {
    let host = match url.host() {
        Some(host) => host.to_string().replace(['[', ']'], ""),
        None if url.scheme() == "file" => "localhost".to_owned(),
        None => url.scheme().to_owned(),
    };
    match url
        .port()
        .filter(|&port| Some(port) != default_port(url.scheme()))
    {
        Some(port) => format!("{host}+{port}"),
        None => host,
    }
}

/// The item type and the selector of a gopher URL.
pub(crate) fn gopher_item(url: &Url) -> (u8, Vec<u8>) {
    let mut written = url.path().to_owned();
    written.extend(url.query().map(|query| format!("?{query}")));
    match &*percent::decode(&written) {
        [_slash, item_type, selector @ ..] => (*item_type, selector.to_owned()),
        _ => (b'1', Vec::new()),
    }
}

/// A gopher URL's selector as a path. Gophernicus writes a blank, and some other bytes, as `#040`.
pub(crate) fn gopher_path(url: &Url) -> Vec<u8> {
    let (_, selector) = gopher_item(url);
    let escape = |at: usize| {
        let digits = selector[at..].strip_prefix(b"#")?.get(..3)?;
        let digits = str::from_utf8(digits)
            .ok()
            .filter(|it| !it.starts_with('+'))?;
        (u8::from_str_radix(digits, 8).ok())
            .filter(|byte| !(b'+'..=b'~').contains(byte) && *byte >= b' ')
    };
    let (mut path, mut at) = (Vec::new(), 0);
    while let Some(&byte) = selector.get(at) {
        let escaped = escape(at);
        path.push(escaped.unwrap_or(byte));
        at += if escaped.is_some() { 4 } else { 1 };
    }
    path
}
