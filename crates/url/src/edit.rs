//! Copies of a URL with one part changed.

use crate::parse::lower_case;
use crate::url::{Authority, Parts};
use crate::{ParseError, ParseErrorKind, Url, scheme};

impl Url {
    /// A copy with another scheme. It fails if that is ill-formed, or needs a host that isn't there.
    pub fn with_scheme(&self, scheme: &str) -> Result<Self, ParseError> {
        if !scheme::is_valid(scheme) {
            return Err(ParseError::whole(ParseErrorKind::Scheme, scheme));
        }
        let scheme = &*lower_case(scheme);
        let url = Parts {
            scheme,
            ..self.parts()
        }
        .build();
        if scheme::needs_host(scheme) && url.host().is_none() {
            return Err(ParseError::whole(ParseErrorKind::MissingHost, url.as_str()));
        }
        Ok(url)
    }

    /// A copy with another path, and the same query and fragment.
    ///
    /// Escapes stay as they are, and what can't stand in a path is encoded. Put a name that may
    /// hold `%` through [`percent::encode_path`](crate::percent::encode_path) first.
    #[must_use]
    pub fn with_path(&self, path: &str) -> Self {
        Parts {
            path,
            ..self.parts()
        }
        .build()
    }

    /// A copy with another query, or none. Escapes stay, and what needs one is encoded.
    #[must_use]
    pub fn with_query(&self, query: Option<&str>) -> Self {
        Parts {
            query,
            ..self.parts()
        }
        .build()
    }

    /// A copy with another fragment, or none. Escapes stay, and what needs one is encoded.
    #[must_use]
    pub fn with_fragment(&self, fragment: Option<&str>) -> Self {
        if fragment == self.fragment() {
            return self.clone();
        }
        Parts {
            fragment,
            ..self.parts()
        }
        .build()
    }

    /// A copy with no fragment.
    #[must_use]
    pub fn without_fragment(&self) -> Self {
        self.with_fragment(None)
    }

    /// A copy with the same user, but no password.
    #[must_use]
    pub fn without_password(&self) -> Self {
        self.with_login(self.user(), None)
    }

    /// A copy with neither user nor password.
    #[must_use]
    pub fn without_userinfo(&self) -> Self {
        self.with_login(None, None)
    }

    pub(crate) fn with_login(&self, user: Option<&str>, password: Option<&str>) -> Self {
        if (user, password) == (self.user(), self.password()) {
            return self.clone();
        }
        let parts = self.parts();
        let authority = parts.authority.map(|authority| Authority {
            user,
            password,
            ..authority
        });
        Parts { authority, ..parts }.build()
    }
}
