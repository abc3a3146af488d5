//! An answer that names another URL.

use anyget_url::Url;

/// A pointer to the URL that has the resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    url: Url,
    hand_over: bool,
    hint: Option<String>,
}

impl Redirect {
    /// A redirect that a server sent. The client decides whether it may be followed.
    pub fn to(url: Url) -> Self {
        Self {
            url,
            hand_over: false,
            hint: None,
        }
    }

    /// A handler's own choice of another URL for the same host, which also gets the login.
    ///
    /// No server may have a say in `url`.
    pub fn hand_over(url: Url) -> Self {
        Self {
            hand_over: true,
            ..Self::to(url)
        }
    }

    /// Adds advice to give if the new URL fails.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// The URL to open instead.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Whether the handler, and not a server, chose the URL.
    pub fn is_hand_over(&self) -> bool {
        self.hand_over
    }

    /// Advice to give if the new URL fails.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }
}
