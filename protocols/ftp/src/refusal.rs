//! The errors that a server's refusals become.

use anyget_core::{Error, ErrorKind, Remedy};

use crate::reply::Reply;

/// One code serves for many causes, so the words have to tell them apart.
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
    "privilege",
];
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

    /// The error for a greeting that is no welcome.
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
    pub(crate) fn refused(&self, what: &str, exists: bool) -> Error {
        // The words may repeat a name, which could hold any of the phrases.
        let is_missing = self.mentions(&["no such file", "not found", "not exist"]);
        let denied = || {
            self.error(
                ErrorKind::AccessDenied,
                format!("the {what} may not be read"),
            )
        };
        match self.code {
            521 | 522 | 534 => self.error(
                ErrorKind::Tls,
                "the server demands another protection of the data",
            ),
            530 | 532 => denied(),
            450 | 550 | 551 | 553 if !is_missing && self.mentions(FORBIDDEN) => denied(),
            550 | 553 if exists && !is_missing => denied(),
            501 | 550 | 553 => self.error(ErrorKind::NotFound, format!("no such {what}")),
            450 if is_missing => self
                .error(ErrorKind::NotFound, format!("no such {what}"))
                .with_retryable(false),
            400.. => self.error(
                ErrorKind::Server,
                format!("the server can't open the {what}"),
            ),
            _ => self.unexpected(),
        }
    }

    pub(crate) fn unexpected(&self) -> Error {
        self.error(ErrorKind::Protocol, "the reply does not fit the command")
    }
}
