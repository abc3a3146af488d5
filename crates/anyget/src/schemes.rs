//! Sets of schemes that may be opened.

use std::collections::BTreeSet;

use crate::{Error, ErrorKind, Registry, Result};

/// Which schemes are allowed.
///
/// ```
/// let schemes = anyget::SchemeFilter::for_redirects().with("gopher").without("http");
/// assert!(schemes.allows("gopher") && schemes.allows("https"));
/// assert!(!schemes.allows("http"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemeFilter {
    by_default: bool,
    exceptions: BTreeSet<String>,
}

impl SchemeFilter {
    /// Every scheme.
    pub fn all() -> Self {
        Self::uniform(true)
    }

    /// No scheme.
    pub fn none() -> Self {
        Self::uniform(false)
    }

    /// Where a server may redirect by default: `http`, `https`, `ftp` and `ftps`.
    pub fn for_redirects() -> Self {
        let schemes = ["http", "https", "ftp", "ftps"];
        schemes.into_iter().fold(Self::none(), Self::with)
    }

    /// Allows a scheme as well.
    #[must_use]
    pub fn with(self, scheme: &str) -> Self {
        self.set(scheme, true)
    }

    /// Forbids a scheme.
    #[must_use]
    pub fn without(self, scheme: &str) -> Self {
        self.set(scheme, false)
    }

    /// Applies changes written as for curl's `--proto`, such as `=https,ftps` or `-all,+gopher`.
    ///
    /// `+` allows, as does no sign; `-` forbids; `=` allows that alone. Allowing a scheme that the
    /// registry lacks has no effect, but forbidding one is an error: a slip would leave it allowed.
    pub fn with_changes(mut self, changes: &str, registry: &Registry) -> Result<Self> {
        for change in changes.split(',').map(str::trim) {
            let scheme = change.trim_start_matches(['+', '-', '=']);
            let allowed = !change.starts_with('-');
            if change.starts_with('=') {
                self = Self::none();
            }
            if scheme.eq_ignore_ascii_case("all") {
                self = Self::uniform(allowed);
                continue;
            }
            if (!allowed || scheme.is_empty())
                && let Err(unknown) = registry.handler(scheme)
            {
                return Err(Error::new(ErrorKind::Usage, unknown.to_string()));
            }
            self = self.set(scheme, allowed);
        }
        Ok(self)
    }

    /// Whether the scheme is allowed.
    pub fn allows(&self, scheme: &str) -> bool {
        self.by_default != self.exceptions.contains(&scheme.to_ascii_lowercase())
    }

    fn uniform(allowed: bool) -> Self {
        Self {
            by_default: allowed,
            exceptions: BTreeSet::new(),
        }
    }

    fn set(mut self, scheme: &str, allowed: bool) -> Self {
        let scheme = scheme.to_ascii_lowercase();
        match allowed == self.by_default {
            true => self.exceptions.remove(&scheme),
            false => self.exceptions.insert(scheme),
        };
        self
    }
}
