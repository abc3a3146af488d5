//! From what people type to a URL.

use std::path::Path;

use crate::parse::{lower_case, within_limit};
use crate::url::{Authority, Parts};
use crate::{ParseError, ParseErrorKind, Url, bidi, default_port, percent, scheme};

/// What people put around a URL, beside quotes.
const BRACKETS: [(char, char); 3] = [('<', '>'), ('(', ')'), ('「', '」')];
/// Any of these closes any other, since languages and word processors pair them every way.
const QUOTES: [char; 13] = [
    '"', '\'', '`', '“', '”', '„', '‘', '’', '‚', '«', '»', '‹', '›',
];
/// What a sentence or a list puts after the closing quote or bracket.
const PUNCTUATION: [char; 3] = ['.', ',', ';'];

/// Schemes whose URLs could be taken for `host:port` or `user:password@host`.
const SCHEMES_WITHOUT_SLASHES: [&str; 16] = [
    "acct",
    "callto",
    "cid",
    "data",
    "fax",
    "file",
    "finger",
    "javascript",
    "magnet",
    "mailto",
    "mid",
    "sip",
    "sips",
    "sms",
    "tel",
    "xmpp",
];

impl Url {
    /// Reads what a person typed or pasted. Never give it a server's text: it can name local files.
    ///
    /// Quotes and `<URL:…>` around the text are dropped. A path that starts with `/`, `./` or `../`
    /// is a local file, and all of it is the file's name. With no scheme, a host that starts with
    /// `ftp.` or `gopher.` has that scheme, and any other has `http`.
    ///
    /// ```
    /// use anyget_url::Url;
    ///
    /// assert_eq!(Url::guess("“ftp.example/pub”")?.as_str(), "ftp://ftp.example/pub");
    /// assert_eq!(Url::guess("localhost:8080/a")?.as_str(), "http://localhost:8080/a");
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn guess(text: &str) -> Result<Self, ParseError> {
        // A file's name may end in a blank, so a bare path is not trimmed.
        let text = if is_file_path(text) {
            text
        } else {
            unwrap(text)
        };
        if is_file_path(text) {
            Self::from_file_path(text)
        } else if text.is_empty() || has_scheme(text) {
            Self::parse(text)
        } else {
            Self::parse(&format!("{}://{text}", likely_scheme(text)))
        }
    }

    /// The `file:` URL of a path. A relative path starts from the current folder.
    pub fn from_file_path(path: impl AsRef<Path>) -> Result<Self, ParseError> {
        let path = path.as_ref();
        let absolute = std::path::absolute(path)
            .map_err(|_| ParseError::whole(ParseErrorKind::FilePath, &path.to_string_lossy()))?;
        let bytes = absolute.as_os_str().as_encoded_bytes().iter();
        let bytes: Vec<u8> = bytes
            .map(|&b| {
                if char::from(b) == std::path::MAIN_SEPARATOR {
                    b'/'
                } else {
                    b
                }
            })
            .collect();
        let parts = Parts {
            scheme: "file",
            authority: Some(Authority::default()),
            path: &percent::encode_path(&bytes),
            query: None,
            fragment: None,
        };
        within_limit(parts.build())
    }
}

fn unwrap(mut text: &str) -> &str {
    loop {
        text = text.trim_matches(is_padding);
        let unlabelled = text
            .split_at_checked(4)
            .filter(|(label, _)| label.eq_ignore_ascii_case("URL:"));
        match unlabelled.map(|(_, rest)| rest).or_else(|| enclosed(text)) {
            Some(inner) => text = inner,
            None => return text,
        }
    }
}

fn enclosed(text: &str) -> Option<&str> {
    let text = text.trim_end_matches(PUNCTUATION);
    let between = |&(open, close): &(char, char)| text.strip_prefix(open)?.strip_suffix(close);
    let quoted = || text.strip_prefix(QUOTES)?.strip_suffix(QUOTES);
    BRACKETS.iter().find_map(between).or_else(quoted)
}

/// Blanks, and the unseen marks of width and direction that come along with copied text.
fn is_padding(c: char) -> bool {
    c.is_whitespace()
        || bidi::is_control(c)
        || matches!(c, '\u{FEFF}' | '\u{200B}'..='\u{200D}' | '\u{2060}'..='\u{2065}')
}

fn is_file_path(text: &str) -> bool {
    let first = text.split(std::path::is_separator).next();
    !text.is_empty() && (matches!(first, Some("" | "." | "..")) || Path::new(text).is_absolute())
}

/// Tells `mailto:ann@example` from `example.org:8080` and `ann:secret@example.org`.
fn has_scheme(text: &str) -> bool {
    let Some((scheme, rest)) = scheme::split(text) else {
        // Let the parser point at a scheme that was meant but is ill-formed, as in `ht tp://` or `http//`.
        return text.split_once('/').is_some_and(|(head, rest)| {
            (head.ends_with(':') || default_port(head).is_some()) && rest.starts_with('/')
        });
    };
    let scheme = &*lower_case(scheme);
    if rest.starts_with("//")
        || default_port(scheme).is_some()
        || SCHEMES_WITHOUT_SLASHES.contains(&scheme)
    {
        return true;
    }
    let next = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_port = !next.is_empty() && next.bytes().all(|b| b.is_ascii_digit());
    !(is_port || rest.contains('@') || scheme.contains('.') || scheme == "localhost")
}

fn likely_scheme(text: &str) -> &'static str {
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let (first_label, _) = host.split_once('.').unwrap_or_default();
    ["ftp", "gopher"]
        .into_iter()
        .find(|scheme| first_label.eq_ignore_ascii_case(scheme))
        .unwrap_or("http")
}
