//! The `Url` type: its text, and where each part lies in it.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::str::FromStr;

use percent_encoding::AsciiSet;

use crate::{Host, ParseError, default_port, percent};

/// An absolute URL of any scheme, held as printable ASCII.
///
/// The parts come back as they stand in the URL, still percent-encoded; see [`percent::decode`].
/// URLs are equal when their texts are, so [`normalize`](Self::normalize) both to compare what they
/// name. `Display` gives the whole text, password included; `Debug` hides the password.
#[derive(Clone)]
pub struct Url {
    text: String,
    scheme_end: usize,
    has_authority: bool,
    user: Option<Range<usize>>,
    password: Option<Range<usize>>,
    host: Option<Host>,
    port: Option<u16>,
    path: Range<usize>,
    query: Option<Range<usize>>,
    fragment: Option<Range<usize>>,
}

/// A URL taken apart. The texts may hold escapes, and characters that still need them.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub(crate) scheme: &'a str,
    pub(crate) authority: Option<Authority<'a>>,
    pub(crate) path: &'a str,
    pub(crate) query: Option<&'a str>,
    pub(crate) fragment: Option<&'a str>,
}

/// What stands between `//` and the path.
#[derive(Clone, Copy, Default)]
pub(crate) struct Authority<'a> {
    pub(crate) user: Option<&'a str>,
    pub(crate) password: Option<&'a str>,
    pub(crate) host: Option<&'a Host>,
    pub(crate) port: Option<u16>,
}

impl Url {
    /// The whole URL, password included.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The scheme, in lower case.
    pub fn scheme(&self) -> &str {
        &self.text[..self.scheme_end]
    }

    /// The user. It is empty in `ftp://@host/`, which RFC 1738 tells apart from having none.
    pub fn user(&self) -> Option<&str> {
        self.slice(&self.user)
    }

    /// The password. It is empty in `ftp://ann:@host/`.
    pub fn password(&self) -> Option<&str> {
        self.slice(&self.password)
    }

    /// The host, unless it is absent (`news:comp.misc`) or empty (`file:///etc`).
    pub fn host(&self) -> Option<&Host> {
        self.host.as_ref()
    }

    /// The port that the URL states, even if that is the default.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// The port that the URL states, or else the [well-known one](default_port) of its scheme.
    pub fn port_or_default(&self) -> Option<u16> {
        self.port.or_else(|| default_port(self.scheme()))
    }

    /// The path, with any `.` and `..` that it was written with. It may be empty.
    pub fn path(&self) -> &str {
        &self.text[self.path.clone()]
    }

    /// The path's segments. `/a/b/` has `a`, `b` and an empty one; an empty path has none.
    pub fn path_segments(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        let path = self.path();
        let mut segments = path.split('/');
        if path.is_empty() || path.starts_with('/') {
            segments.next();
        }
        segments
    }

    /// The query, without its `?`.
    pub fn query(&self) -> Option<&str> {
        self.slice(&self.query)
    }

    /// The query's keys and values in order, decoded as UTF-8, with `+` read as a blank.
    ///
    /// ```
    /// let url = anyget_url::Url::parse("http://h.example/?q=caf%C3%A9+noir&all")?;
    /// let pairs: Vec<_> = url.query_pairs().collect();
    /// assert_eq!(pairs, [("q".into(), "café noir".into()), ("all".into(), "".into())]);
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn query_pairs(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        let pairs = self.query().unwrap_or_default().split('&');
        pairs.filter(|pair| !pair.is_empty()).map(|pair| {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            (decode_form(key), decode_form(value))
        })
    }

    /// The fragment, without its `#`.
    pub fn fragment(&self) -> Option<&str> {
        self.slice(&self.fragment)
    }

    fn slice(&self, range: &Option<Range<usize>>) -> Option<&str> {
        range.clone().map(|range| &self.text[range])
    }

    pub(crate) fn parts(&self) -> Parts<'_> {
        Parts {
            scheme: self.scheme(),
            authority: self.has_authority.then(|| Authority {
                user: self.user(),
                password: self.password(),
                host: self.host(),
                port: self.port,
            }),
            path: self.path(),
            query: self.query(),
            fragment: self.fragment(),
        }
    }
}

impl Parts<'_> {
    /// Puts the URL together, encoding whatever could not stand in its part.
    pub(crate) fn build(self) -> Url {
        /// Enough for most schemes and hosts, so that the text is allocated once.
        const ORIGIN_LENGTH: usize = 48;
        let tail = self.query.map_or(0, str::len) + self.fragment.map_or(0, str::len);
        let mut text = String::with_capacity(ORIGIN_LENGTH + self.path.len() + tail);
        text.push_str(self.scheme);
        text.push_str(if self.authority.is_some() { "://" } else { ":" });

        let authority = self.authority.unwrap_or_default();
        let user = push_part(&mut text, "", authority.user, percent::USERINFO);
        let password = push_part(&mut text, ":", authority.password, percent::USERINFO);
        if user.is_some() {
            text.push('@');
        }
        // Writing to a string can't fail.
        if let Some(host) = authority.host {
            let _ = write!(text, "{host}");
        }
        if let Some(port) = authority.port {
            let _ = write!(text, ":{port}");
        }

        let path_start = text.len();
        text.push_str(self.path_prefix());
        percent::push_encoded(&mut text, self.path, percent::PATH);
        Url {
            scheme_end: self.scheme.len(),
            has_authority: self.authority.is_some(),
            user,
            password,
            host: authority.host.cloned(),
            port: authority.port,
            path: path_start..text.len(),
            query: push_part(&mut text, "?", self.query, percent::QUERY),
            fragment: push_part(&mut text, "#", self.fragment, percent::FRAGMENT),
            text,
        }
    }

    /// What keeps the path from being read as a host, or as more of one.
    fn path_prefix(&self) -> &'static str {
        match self.authority {
            Some(_) if !self.path.is_empty() && !self.path.starts_with('/') => "/",
            None if self.path.starts_with("//") => "/.",
            _ => "",
        }
    }
}

fn push_part(
    text: &mut String,
    delimiter: &str,
    part: Option<&str>,
    set: &'static AsciiSet,
) -> Option<Range<usize>> {
    let part = part?;
    text.push_str(delimiter);
    let start = text.len();
    percent::push_encoded(text, part, set);
    Some(start..text.len())
}

fn decode_form(text: &str) -> Cow<'_, str> {
    if text.contains('+') {
        Cow::Owned(percent::decode_lossy(&text.replace('+', " ")).into_owned())
    } else {
        percent::decode_lossy(text)
    }
}

impl PartialEq for Url {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Url {}

impl Hash for Url {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Url").field(&self.redacted()).finish()
    }
}

impl FromStr for Url {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

impl AsRef<str> for Url {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl From<Url> for String {
    fn from(url: Url) -> Self {
        url.text
    }
}
