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
mod finding;
mod hosts;
mod login;
mod slip;

use crate::{Host, Url};
pub use finding::{Finding, FindingKind};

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
