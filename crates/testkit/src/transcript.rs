//! What clients have sent.

use std::fmt;

use crate::content::Content;
use crate::text::{escaped, lossy, percent_decode, without_line_end};

/// What follows these words at the start of a line is a password.
const SECRET_MARKS: [&str; 9] = [
    "PASS",
    "ACCT",
    "AUTHINFO PASS",
    "AUTHINFO SIMPLE",
    "AUTHINFO GENERIC",
    "AUTHINFO SASL",
    "Authorization:",
    "Proxy-Authorization:",
    "password",
];

/// A header or a query's parameter is taken for a secret if its name holds one of these.
const SECRET_NAMES: [&str; 8] = [
    "auth", "cookie", "key", "pass", "pw", "secret", "session", "token",
];

/// One request that a mock received. `Display` and `Debug` hide passwords.
#[derive(Clone)]
pub struct Received {
    connection: u64,
    text: String,
    bytes: Vec<u8>,
    pub(crate) body: Option<Content>,
}

impl Received {
    pub(crate) fn new(connection: u64, text: String, bytes: &[u8]) -> Self {
        Self {
            connection,
            text,
            bytes: bytes.to_vec(),
            body: None,
        }
    }

    /// The text of a request that is made of lines.
    pub(crate) fn text_of(bytes: &[u8]) -> String {
        let bytes = without_line_end(without_line_end(bytes));
        lossy(bytes).replace("\r\n", "\n")
    }

    /// Which connection it came on, counting from 1.
    pub fn connection(&self) -> u64 {
        self.connection
    }

    /// The request in words: a command line, an HTTP head with `\n` between its lines, or a summary
    /// of a binary message, which each mock describes. Expectations and faults look at this.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first line of [`text`](Self::text).
    pub fn line(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    /// The value of an HTTP request's or an article's header, whatever the case of its name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers(name).next()
    }

    pub(crate) fn headers<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.text.lines().skip(1).filter_map(move |line| {
            let (key, value) = line.split_once(':')?;
            key.eq_ignore_ascii_case(name).then(|| value.trim())
        })
    }

    /// The decoded value of a parameter in an HTTP request's query.
    pub fn query(&self, name: &str) -> Option<String> {
        Some(self.parameters().find(|pair| pair.0 == name)?.1)
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = (String, String)> {
        let target = self.line().split(' ').nth(1).unwrap_or_default();
        let query = target.split_once('?').map(|parts| parts.1);
        let decoded = |text: &str| lossy(&percent_decode(text.replace('+', " ").as_bytes()));
        (query.into_iter().flat_map(|query| query.split('&'))).map(move |pair| {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            (decoded(name), decoded(value))
        })
    }

    /// The body of an HTTP request or of a posted article, as far as it came. It is never shown,
    /// as it may hold a password.
    ///
    /// # Panics
    /// If its temporary file has been removed.
    pub fn body(&self) -> Vec<u8> {
        let read = |body: &Content| body.read(0, u64::MAX).expect("an upload can be read");
        self.body.as_ref().map(read).unwrap_or_default()
    }

    /// The length of the [`body`](Self::body), without reading it.
    pub fn body_size(&self) -> u64 {
        self.body.as_ref().map_or(0, |body| body.size)
    }

    /// The bytes as they arrived, or as they were decrypted, without the [`body`](Self::body).
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The [`text`](Self::text) with `***` for passwords.
    pub fn redacted(&self) -> String {
        redacted(&self.text)
    }
}

pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_NAMES.iter().any(|secret| name.contains(secret))
}

pub(crate) fn redacted(text: &str) -> String {
    let hide = |line: &str| match SECRET_MARKS.iter().find_map(|mark| after(mark, line)) {
        Some(secret) => format!("{} ***", &line[..line.len() - secret.len()]),
        None => line
            .split(' ')
            .map(redacted_url)
            .collect::<Vec<_>>()
            .join(" "),
    };
    text.lines().map(hide).collect::<Vec<_>>().join("\n")
}

/// What follows the words of the mark. A client under test may get the blanks wrong.
fn after<'a>(mark: &str, line: &'a str) -> Option<&'a str> {
    mark.split(' ').try_fold(line, |rest, word| {
        let (start, rest) = rest.trim_start().split_at_checked(word.len())?;
        let is_whole = word.ends_with(':') || rest.starts_with(char::is_whitespace);
        (is_whole && start.eq_ignore_ascii_case(word)).then_some(rest)
    })
}

/// The word, without the password if it is a URL, as a proxy gets them.
fn redacted_url(word: &str) -> String {
    let hidden = || {
        let (scheme, rest) = word.split_once("://")?;
        let at = rest.split('/').next()?.rfind('@')?;
        let (user, _) = rest[..at].split_once(':')?;
        Some(format!("{scheme}://{user}:***{}", &rest[at..]))
    };
    hidden().unwrap_or_else(|| word.to_owned())
}

impl fmt::Display for Received {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.connection, escaped(&self.redacted()))
    }
}

impl fmt::Debug for Received {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
