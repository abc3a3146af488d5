//! The errors that a server's refusals become.
//!
//! One code serves for many causes, so the words have to tell them apart.

use anyget_core::{Error, ErrorKind, Remedy};

use crate::reply::{Reply, readable};

const BUSY: &[&str] = &[
    "too many connections",
    "too many users",
    "maximum number of",
    "connection limit",
    "user limit",
];
const FORBIDDEN: &[&str] = &[
    "denied",
    "not permitted",
    "not allowed",
    "forbidden",
    "prohibited",
    "privilege",
];
const MISSING: &[&str] = &[
    "no such",
    "not found",
    "not exist",
    "n't exist",
    "nonexistent",
    "not find",
    "n't find",
    "unable to find",
    "not be found",
];
const EMPTY: &[&str] = &[
    "no file",
    "nofiles",
    "no data sets",
    "no members",
    "no entries",
    "file not found",
    "file(s) not found",
    "-fnf",
    "is empty",
    "empty dir",
];
/// What vsftpd, Pure-FTPd and others put in a 226 after sending nothing.
const UNREADABLE: &[&str] = &[
    "failed to open",
    "unable to read",
    "unable to open",
    "not open",
    "n't open",
    "denied",
];
/// What a 226 says of data that is not whole, as Pure-FTPd's does at its limit on a listing.
const INCOMPLETE: &[&str] = &["truncated", "aborted"];
const ENCRYPTION: &[&str] = &["encrypt", "ssl", "tls"];

impl Reply {
    /// An error that quotes the reply. A code of 4xx says that the trouble will pass.
    pub(crate) fn error(&self, kind: ErrorKind, message: impl AsRef<str>) -> Error {
        Error::new(kind, message)
            .with_reply(u32::from(self.code), self.words())
            .with_retryable(self.code / 100 == 4)
    }

    pub(crate) fn busy(&self) -> Error {
        self.error(ErrorKind::Unavailable, "the server can't serve us now")
            .with_hint("try again later, or with fewer connections")
            .with_busy(true)
    }

    pub(crate) fn refused_greeting(&self) -> Error {
        match self.code {
            _ if self.mentions(BUSY) => self.busy(),
            400..500 => self.error(ErrorKind::Unavailable, "the server can't serve us now"),
            _ => self.error(ErrorKind::Server, "the server turned us away"),
        }
    }

    pub(crate) fn refused_login(&self, is_anonymous: bool, is_encrypted: bool) -> Error {
        if self.mentions(BUSY) {
            return self.busy();
        }
        let error = self.error(ErrorKind::Login, "the login was refused");
        match self.code {
            332 => error.with_remedy(Remedy::GiveAccount),
            _ if !is_encrypted && self.mentions(ENCRYPTION) => {
                error.with_remedy(Remedy::RequireTls)
            }
            _ if is_anonymous => error.with_remedy(Remedy::GiveLogin),
            _ => error.with_hint("check the user and password"),
        }
    }

    /// The error for a file or folder that can't be opened. `exists` is whether we know it does.
    pub(crate) fn refused(&self, what: &str, path: &[u8], exists: bool) -> Error {
        let is_missing = self.says(MISSING, path);
        let missing = || self.error(ErrorKind::NotFound, format!("no such {what}"));
        match self.code {
            521 | 522 | 534 => self.error(
                ErrorKind::Tls,
                "the server demands another protection of the data",
            ),
            530 | 532 => self.denied(what),
            450 | 451 | 500 | 551 if is_missing => missing().with_retryable(false),
            450 | 550 | 551 | 553 if !is_missing && self.says(FORBIDDEN, path) => self.denied(what),
            550 | 553 if exists && !is_missing => self.denied(what),
            501 | 550 | 553 => missing(),
            400.. => self.error(
                ErrorKind::Server,
                format!("the server can't open the {what}"),
            ),
            _ => self.error(ErrorKind::Protocol, "the reply does not fit the command"),
        }
    }

    pub(crate) fn denied(&self, what: &str) -> Error {
        let message = format!("the {what} may not be read");
        self.error(ErrorKind::AccessDenied, message)
    }

    /// Whether this could be the answer of a server that lacks or forbids the command itself.
    pub(crate) fn may_refuse_command(&self) -> bool {
        matches!(self.code, 202 | 500..=504) || self.mentions(FORBIDDEN)
    }

    /// Whether the refusal of a listing only means that the folder is empty.
    ///
    /// VMS lists the files that fit `*.*`, and so calls them missing.
    pub(crate) fn means_empty(&self, path: &[u8], is_vms: bool) -> bool {
        let lacks_files = is_vms && self.says(MISSING, path);
        matches!(self.code, 450..=452 | 501 | 550..=553)
            && (self.says(EMPTY, path) || lacks_files)
            && !self.says(&["directory not found", "-dnf"], path)
            && !self.says(FORBIDDEN, path)
    }

    pub(crate) fn says_unreadable(&self, path: &[u8]) -> bool {
        self.says(UNREADABLE, path)
    }

    pub(crate) fn says_incomplete(&self, path: &[u8]) -> bool {
        self.says(INCOMPLETE, path)
    }

    /// Whether the words include one of `phrases` outside the names of `path`, which they may quote.
    fn says(&self, phrases: &[&str], path: &[u8]) -> bool {
        let has_phrase = |text: &str| phrases.iter().any(|phrase| text.contains(phrase));
        let path = readable(path).to_lowercase();
        let names = path.split('/').filter(|name| has_phrase(name));
        let words = self.words().to_lowercase();
        has_phrase(&names.fold(words, |words, name| words.replacen(name, "", 1)))
    }
}
