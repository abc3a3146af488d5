//! HTTP's own settings.

use std::fmt;

use anyget_core::{Error, ErrorKind, Result};
use hyper::header::{AUTHORIZATION, COOKIE, HeaderName, HeaderValue, USER_AGENT};

use crate::CookieJar;
use crate::header::title_case;

/// What to send with a request, and which replies to accept.
///
/// Give them to [`HttpHandler::with_options`](crate::HttpHandler::with_options), or to one request
/// in place of those. `Debug` shows no header's value.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct HttpOptions {
    pub(crate) headers: Vec<Field>,
    /// It replaces ours, and gives way to one among the headers.
    pub(crate) user_agent: Option<HeaderValue>,
    pub(crate) compression: bool,
    pub(crate) http09: bool,
    pub(crate) cookie_jar: Option<CookieJar>,
    pub(crate) auth_scheme: AuthScheme,
    pub(crate) max_version: HttpVersion,
    pub(crate) auto_referer: bool,
    pub(crate) transfer_compression: bool,
    pub(crate) error_pages: bool,
    pub(crate) redirect_pages: bool,
}

/// How a request's login is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AuthScheme {
    /// At once, as Basic, which anyone who sees the request can read.
    #[default]
    Basic,
    /// Only in answer to a Digest challenge.
    Digest,
    /// Only when the server asks: as Digest if it offers that, and else as Basic.
    Any,
}

/// A version of HTTP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum HttpVersion {
    /// HTTP/1.0.
    V1_0,
    /// HTTP/1.1.
    V1_1,
    /// HTTP/2, which is spoken to a TLS server that offers it, unless a proxy is in between.
    #[default]
    V2,
}

/// A header of the caller's.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) name: HeaderName,
    /// The name as it was written, unless that is title case.
    pub(crate) spelling: Option<String>,
    /// `None` for a header that must not be sent.
    pub(crate) value: Option<HeaderValue>,
    /// Whether it holds the bearer token, which a later header of the same name replaces.
    is_bearer_token: bool,
}

impl HttpOptions {
    /// No headers of the caller's, no compression, and no HTTP/0.9.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a header, in place of any of that name that the handler would send.
    ///
    /// `Authorization`, `Cookie` and `Host` follow no redirect to another scheme, host or port, and
    /// `Proxy-Authorization` goes only to a proxy. Over HTTP/1 the name keeps its case.
    pub fn with_header(mut self, name: &str, value: &str) -> Result<Self> {
        let (spelling, name) = (name.trim(), header_name(name)?);
        self.headers
            .retain(|field| !(field.is_bearer_token && field.name == name));
        self.headers.push(Field {
            value: Some(header_value(&name, value)?),
            spelling: (spelling != title_case(&name)).then(|| spelling.to_owned()),
            name,
            is_bearer_token: false,
        });
        Ok(self)
    }

    /// Leaves out a header, even one that the handler would send. HTTP demands `Host`, which stays.
    pub fn without_header(mut self, name: &str) -> Result<Self> {
        let name = header_name(name)?;
        self.headers.retain(|field| field.name != name);
        self.headers.push(Field {
            name,
            spelling: None,
            value: None,
            is_bearer_token: false,
        });
        Ok(self)
    }

    /// Reads a header as curl's `-H` does: `Name: value` adds, `Name:` removes, `Name;` is empty.
    pub fn with_header_line(self, line: &str) -> Result<Self> {
        match (line.split_once(':'), line.trim_end().strip_suffix(';')) {
            (Some((name, value)), _) if value.trim().is_empty() => self.without_header(name),
            (Some((name, value)), _) => self.with_header(name, value),
            (None, Some(name)) => self.with_header(name, ""),
            (None, None) => Err(not_a_header("a header has no colon")),
        }
    }

    /// Sets the `User-Agent`, unless a header of that name is added later. An empty one is not sent.
    pub fn with_user_agent(mut self, name: &str) -> Result<Self> {
        if name.is_empty() {
            return self.without_header(USER_AGENT.as_str());
        }
        self.user_agent = Some(header_value(&USER_AGENT, name)?);
        self.headers.retain(|field| field.name != USER_AGENT);
        Ok(self)
    }

    /// Drops the `Authorization` and `Cookie` headers, for a host that they are not meant for.
    #[must_use]
    pub fn without_login_headers(mut self) -> Self {
        self.headers
            .retain(|field| field.value.is_none() || !is_login(&field.name));
        self
    }

    /// Offers gzip, deflate, Brotli and zstd, and decodes the reply. A range is never compressed.
    #[must_use]
    pub fn with_compression(mut self, compression: bool) -> Self {
        self.compression = compression;
        self
    }

    /// Takes a reply with no status line as content, as HTTP/0.9 has it.
    #[must_use]
    pub fn with_http09(mut self, allowed: bool) -> Self {
        self.http09 = allowed;
        self
    }

    /// Sends the jar's cookies, and keeps there those that replies set.
    #[must_use]
    pub fn with_cookie_jar(mut self, jar: impl Into<Option<CookieJar>>) -> Self {
        self.cookie_jar = jar.into();
        self
    }

    /// Sets how a request's login is sent.
    #[must_use]
    pub fn with_auth_scheme(mut self, scheme: AuthScheme) -> Self {
        self.auth_scheme = scheme;
        self
    }

    /// Sends an OAuth 2 token in the `Authorization` header, in place of any login or earlier token.
    /// An `Authorization` header that is added later replaces it.
    pub fn with_bearer_token(mut self, token: &str) -> Result<Self> {
        self.headers.retain(|field| field.name != AUTHORIZATION);
        self.headers.push(Field {
            name: AUTHORIZATION,
            spelling: None,
            value: Some(header_value(&AUTHORIZATION, &format!("Bearer {token}"))?),
            is_bearer_token: true,
        });
        Ok(self)
    }

    /// Speaks no later version than this.
    #[must_use]
    pub fn with_max_version(mut self, version: HttpVersion) -> Self {
        self.max_version = version;
        self
    }

    /// After a redirect, sends the URL that redirected as the `Referer`, less its login and fragment.
    /// An `https:` URL is never told to an `http:` server.
    #[must_use]
    pub fn with_auto_referer(mut self, auto: bool) -> Self {
        self.auto_referer = auto;
        self
    }

    /// Offers gzip as a transfer coding, over HTTP/1.1. The content stays the resource's own bytes.
    #[must_use]
    pub fn with_transfer_compression(mut self, compression: bool) -> Self {
        self.transfer_compression = compression;
        self
    }

    /// Reads the page of an error status, up to 16 MiB, for [`Error::page`] to give.
    #[must_use]
    pub fn with_error_pages(mut self, wanted: bool) -> Self {
        self.error_pages = wanted;
        self
    }

    /// Gives a redirect's own page as the content, so that nothing is followed.
    #[must_use]
    pub fn with_redirect_pages(mut self, wanted: bool) -> Self {
        self.redirect_pages = wanted;
        self
    }
}

impl fmt::Debug for HttpOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.headers.iter().map(|field| &field.name).collect();
        f.debug_struct("HttpOptions")
            .field("headers", &names)
            .field("compression", &self.compression)
            .field("http09", &self.http09)
            .field("cookie_jar", &self.cookie_jar)
            .field("auth_scheme", &self.auth_scheme)
            .field("max_version", &self.max_version)
            .finish_non_exhaustive()
    }
}

pub(crate) fn is_login(name: &HeaderName) -> bool {
    name == AUTHORIZATION || name == COOKIE
}

/// The error doesn't quote the text, which may be a misplaced secret.
fn header_name(name: &str) -> Result<HeaderName> {
    HeaderName::from_bytes(name.trim().as_bytes())
        .map_err(|_| not_a_header("a header's name is empty, or holds a blank or odd character"))
}

fn header_value(name: &HeaderName, value: &str) -> Result<HeaderValue> {
    HeaderValue::from_bytes(value.trim().as_bytes()).map_err(|_| {
        let message = format!("the value of the header {name} holds a control character");
        Error::new(ErrorKind::Usage, message).with_hint("give each header on one line")
    })
}

fn not_a_header(complaint: &str) -> Error {
    Error::new(ErrorKind::Usage, complaint).with_hint("write it as \"Name: value\"")
}
