//! What kind of content some bytes are.

use std::borrow::Cow;
use std::fmt;

/// A media type in lower case and without parameters, such as `text/html`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MediaType(Cow<'static, str>);

/// Extensions that meant plain text on the old Internet, whatever they have come to mean since.
const OLD_TEXT_EXTENSIONS: [&str; 8] = ["1st", "ans", "asc", "diz", "faq", "lsm", "me", "nfo"];

impl MediaType {
    /// `text/plain`
    pub const TEXT: Self = Self::from_static("text/plain");
    /// `text/html`
    pub const HTML: Self = Self::from_static("text/html");
    /// `application/octet-stream`
    pub const BINARY: Self = Self::from_static("application/octet-stream");

    /// A media type that is known when the program is written. It must be in lower case.
    pub const fn from_static(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// Reads a `Content-Type`, leaving out its parameters. `None` if it is not a media type.
    ///
    /// ```
    /// use anyget_core::MediaType;
    ///
    /// assert_eq!(MediaType::parse("Text/HTML; charset=latin1"), Some(MediaType::HTML));
    /// assert_eq!(MediaType::parse("text"), None);
    /// ```
    pub fn parse(content_type: &str) -> Option<Self> {
        let is_token = |part: &str| {
            let allowed = |b: u8| b.is_ascii_alphanumeric() || b"!#$&^_.+-".contains(&b);
            (1..=127).contains(&part.len()) && part.bytes().all(allowed)
        };
        let name = content_type.split([';', ',']).next()?.trim();
        let (family, member) = name.split_once('/')?;
        (is_token(family) && is_token(member)).then(|| Self(name.to_ascii_lowercase().into()))
    }

    /// The media type that a file name's extension suggests.
    pub fn from_file_name(name: impl AsRef<[u8]>) -> Option<Self> {
        let name = name.as_ref();
        let dot = name.iter().rposition(|&b| b == b'.')?;
        let extension = str::from_utf8(&name[dot + 1..]).ok()?.to_ascii_lowercase();
        if OLD_TEXT_EXTENSIONS.contains(&extension.as_str()) {
            return Some(Self::TEXT);
        }
        Self::parse(mime_guess::from_ext(&extension).first_raw()?)
    }

    /// The name, such as `text/html`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is HTML or XHTML.
    pub fn is_html(&self) -> bool {
        matches!(self.as_str(), "text/html" | "application/xhtml+xml")
    }

    /// Whether the content is characters, in some charset.
    pub fn is_text(&self) -> bool {
        let (family, member) = self.0.split_once('/').unwrap_or_default();
        let syntax = member.rsplit('+').next().unwrap_or(member);
        matches!(family, "text" | "message")
            || matches!(syntax, "json" | "xml" | "javascript" | "x-sh" | "mbox")
    }
}

impl fmt::Display for MediaType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
