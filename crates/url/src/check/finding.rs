//! What a check finds.

use std::fmt;

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// Warning: the host is one slip of the finger away from a known one.
    Typo,
    /// Warning: the host has letters that could pass for others.
    Lookalike,
    /// Warning: something that reads like the host is not, as in `https://bank.example@evil.example`.
    Disguise,
    /// Warning: a password would travel unencrypted.
    ExposedPassword,
    /// Hint: the scheme has no TLS.
    NoTls,
    /// Hint: the URL shows how the site is built, as `cgi-bin` and `index.php?page=` do.
    Script,
    /// Hint: the URL holds a session id.
    SessionId,
    /// Hint: the query names a thing by its number in a database.
    DatabaseId,
}

impl FindingKind {
    /// A name for scripts, such as `no-tls`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Typo => "typo",
            Self::Lookalike => "lookalike",
            Self::Disguise => "disguise",
            Self::ExposedPassword => "exposed-password",
            Self::NoTls => "no-tls",
            Self::Script => "script",
            Self::SessionId => "session-id",
            Self::DatabaseId => "database-id",
        }
    }
}

/// One reason to look again. It displays as a line of text with no password or control character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    kind: FindingKind,
    message: String,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message }
    }

    /// What it is about.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// Whether opening the URL could do harm. If not, this is only a hint.
    pub fn is_warning(&self) -> bool {
        use FindingKind::{Disguise, ExposedPassword, Lookalike, Typo};
        matches!(self.kind, Typo | Lookalike | Disguise | ExposedPassword)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.message)
    }
}
