//! Why a URL deserves a second look.
//!
//! A [`Checker`] judges the text alone: it can't say that a URL is safe, only that it looks odd.
//!
//! ```
//! use anyget_url::Url;
//! use anyget_url::check::{Checker, FindingKind};
//!
//! let findings = Checker::new().check(&Url::parse("https://www.gooogle.com/")?);
//! assert_eq!(findings[0].kind(), FindingKind::Typo);
//! assert!(findings[0].is_warning());
//! assert_eq!(findings[0].to_string(), "gooogle.com is one slip away from google.com");
//! # Ok::<(), anyget_url::ParseError>(())
//! ```

mod clutter;
mod hosts;
mod login;
mod slip;

use std::fmt;

use crate::{Host, Url};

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
    fn new(kind: FindingKind, message: impl Into<String>) -> Self {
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

/// Checks URLs against a short list of well-known hosts, and any that are added.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    known: Vec<String>,
}

impl Checker {
    /// A checker that knows only the built-in hosts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trusts a host and the names under it, and suspects its near misses. An address has none.
    #[must_use]
    pub fn with_known_host(mut self, host: &Host) -> Self {
        if let Host::Name(name) = host {
            let name = hosts::spelled_out(name);
            let site = name.strip_prefix("www.").filter(|site| site.contains('.'));
            self.known.push(site.unwrap_or(&name).to_owned());
        }
        self
    }

    /// All that is odd about the URL, warnings first.
    pub fn check(&self, url: &Url) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some(Host::Name(name)) = url.host() {
            findings.extend(hosts::check(name, &self.known));
        }
        findings.extend(login::disguise(url));
        findings.extend(login::exposed_password(url));
        findings.extend(login::no_tls(url));
        findings.extend(clutter::check(url));
        findings
    }
}
