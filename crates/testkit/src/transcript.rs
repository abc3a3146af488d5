//! What clients have sent.

use std::fmt;

use crate::text::{escaped, lossy, without_line_end};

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

/// One request that a mock received. `Display` and `Debug` hide passwords.
#[derive(Clone)]
pub struct Received {
    connection: u64,
    text: String,
    bytes: Vec<u8>,
}

impl Received {
    pub(crate) fn new(connection: u64, text: String, bytes: &[u8]) -> Self {
        Self {
            connection,
            text,
            bytes: bytes.to_vec(),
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

    /// The value of an HTTP header, whatever the case of its name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.text.lines().skip(1).find_map(|line| {
            let (key, value) = line.split_once(':')?;
            key.eq_ignore_ascii_case(name).then(|| value.trim())
        })
    }

    /// The bytes as they arrived, or as they were decrypted.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The [`text`](Self::text) with `***` for passwords.
    pub fn redacted(&self) -> String {
        redacted(&self.text)
    }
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
