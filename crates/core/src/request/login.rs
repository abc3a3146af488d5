//! A user and password.

use std::fmt;

use anyget_url::{Url, percent};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// A user, perhaps with a password. Both are bytes, as old servers know no charset.
///
/// `Debug` hides the password.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Login {
    user: Vec<u8>,
    password: Option<Vec<u8>>,
}

impl Login {
    /// A user with a password.
    pub fn new(user: impl Into<Vec<u8>>, password: impl Into<Vec<u8>>) -> Self {
        Self {
            user: user.into(),
            password: Some(password.into()),
        }
    }

    /// A user whose password is not known.
    pub fn without_password(user: impl Into<Vec<u8>>) -> Self {
        Self {
            user: user.into(),
            password: None,
        }
    }

    /// The login that a URL holds, decoded.
    pub fn from_url(url: &Url) -> Option<Self> {
        let login = Self {
            user: percent::decode(url.user()?).into_owned(),
            password: url.password().map(|text| percent::decode(text).into()),
        };
        (!login.user.is_empty() || login.password.is_some()).then_some(login)
    }

    /// The user's name.
    pub fn user(&self) -> &[u8] {
        &self.user
    }

    /// The password.
    pub fn password(&self) -> Option<&[u8]> {
        self.password.as_deref()
    }

    /// The login as the value of an HTTP `Authorization` header.
    #[doc(hidden)]
    pub fn basic_authorization(&self) -> String {
        let pair = [self.user(), b":", self.password().unwrap_or_default()].concat();
        format!("Basic {}", BASE64_STANDARD.encode(pair))
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Login")
            .field("user", &String::from_utf8_lossy(&self.user))
            .finish_non_exhaustive()
    }
}
