//! From a request to the message that is sent.

use anyget_core::{ByteRange, Error, ErrorKind, Login, Request, Result, TransferLog, Url};
use hyper::header::{
    ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, CONNECTION, COOKIE, HOST, HeaderName, HeaderValue,
    IF_MODIFIED_SINCE, IF_NONE_MATCH, IF_UNMODIFIED_SINCE, RANGE, REFERER, TE, TRANSFER_ENCODING,
    USER_AGENT,
};
use hyper::{HeaderMap, Method};

use crate::options::{Field, is_login};
use crate::{AuthScheme, CookieJar, HttpOptions, HttpVersion, coding, date};

const DEFAULT_USER_AGENT: HeaderValue =
    HeaderValue::from_static(concat!("anyget/", env!("CARGO_PKG_VERSION")));

/// More than anyone sends, and far fewer than a `HeaderMap` can hold.
const MAX_CALLERS_HEADERS: usize = 1000;

/// A request as HTTP has it.
#[derive(Clone)]
pub(crate) struct Message {
    pub(crate) method: Method,
    /// It has no login and no fragment.
    pub(crate) url: reqwest::Url,
    /// The URL as it was written, if it is of another protocol and a proxy is to fetch it.
    pub(crate) foreign_url: Option<String>,
    /// In the order of sending. `Host` is the first, and is always there.
    pub(crate) headers: Vec<(HeaderName, HeaderValue)>,
    /// The names that the caller did not write in title case, as written.
    pub(crate) spellings: Vec<String>,
    /// The request's range. A `Range` header that the caller wrote does not count.
    pub(crate) range: Option<ByteRange>,
    pub(crate) auth_scheme: AuthScheme,
    pub(crate) max_version: HttpVersion,
    pub(crate) log: Option<TransferLog>,
}

impl Message {
    pub(crate) fn new(request: &Request, options: &HttpOptions) -> Result<Self> {
        let bare = request.url().without_userinfo().without_fragment();
        let url = reqwest::Url::parse(bare.as_str()).map_err(unusable_url)?;
        let is_foreign = !matches!(url.scheme(), "http" | "https");
        let (method, range) = match request.is_metadata_only() {
            true => (Method::HEAD, None),
            // Squid 5 skips to the start of an FTP file's range twice, and so sends other bytes.
            false => (Method::GET, request.range().filter(|_| !is_foreign)),
        };
        let login = (options.auth_scheme == AuthScheme::Basic)
            .then(|| request.login())
            .flatten();
        let offers_codings = options.compression && range.is_none() && !is_foreign;
        let since = request.if_modified_since();
        let etag = request.if_none_match().map(str::to_owned);
        let ours = [
            (HOST, HeaderValue::from_str(url.authority()).ok()),
            (
                USER_AGENT,
                options.user_agent.clone().or(Some(DEFAULT_USER_AGENT)),
            ),
            (ACCEPT, Some(HeaderValue::from_static("*/*"))),
            (AUTHORIZATION, login.as_ref().and_then(authorization)),
            (ACCEPT_ENCODING, offers_codings.then_some(coding::OFFER)),
            (IF_MODIFIED_SINCE, since.map(date::format).and_then(ascii)),
            (IF_NONE_MATCH, etag.and_then(ascii)),
        ];
        let mut message = Self {
            method,
            foreign_url: is_foreign.then(|| bare.into()),
            url,
            headers: (ours.into_iter())
                .filter_map(|(name, value)| Some((name, value?)))
                .collect(),
            spellings: Vec::new(),
            range: None,
            auth_scheme: options.auth_scheme,
            max_version: options.max_version,
            log: request.log().cloned(),
        };
        if let Some(time) = request.if_unmodified_since() {
            message.set(IF_UNMODIFIED_SINCE, ascii(date::format(time)));
        }
        if options.transfer_compression {
            message.set(TE, Some(HeaderValue::from_static("gzip")));
            message.set(CONNECTION, Some(HeaderValue::from_static("TE")));
        }
        message.add_callers_headers(&options.headers, request)?;
        if let Some(previous) = request.redirected_from().filter(|_| options.auto_referer) {
            let is_private = previous.scheme() == "https" && !message.is_secure();
            let referer = previous.without_userinfo().without_fragment();
            message.set(REFERER, ascii(referer.into()).filter(|_| !is_private));
        }
        if let Some(jar) = options.cookie_jar.as_ref().filter(|_| !is_foreign) {
            message.add_cookies(jar, request.url());
        }
        if range.is_some() {
            message.set_range(range);
        }
        Ok(message)
    }

    pub(crate) fn set_range(&mut self, range: Option<ByteRange>) {
        self.range = range;
        self.set(
            RANGE,
            range.and_then(|range| ascii(format!("bytes={range}"))),
        );
    }

    /// Replaces or removes a header.
    pub(crate) fn set(&mut self, name: HeaderName, value: Option<HeaderValue>) {
        self.headers.retain(|(held, _)| *held != name);
        self.headers.extend(value.map(|value| (name, value)));
    }

    /// A request may have only one `Cookie` header, so the caller's goes behind the jar's.
    fn add_cookies(&mut self, jar: &CookieJar, url: &Url) {
        let mut pairs = jar.pairs_for(url);
        if !pairs.is_empty() {
            let own = self.headers.iter().filter(|(name, _)| name == COOKIE);
            pairs.extend(own.map(|(_, value)| value.as_bytes().to_vec()));
            self.set(
                COOKIE,
                HeaderValue::from_bytes(&pairs.join(&b"; "[..])).ok(),
            );
        }
    }

    /// Whether the case of header names counts, which reqwest loses over HTTP/1.
    pub(crate) fn needs_exact_case(&self) -> bool {
        !self.spellings.is_empty() || self.log.as_ref().is_some_and(TransferLog::keeps_heads)
    }

    /// Makes a proxy fetch an FTP file byte for byte. False for any other URL, or one with a type.
    pub(crate) fn ask_for_binary_mode(&mut self) -> bool {
        let is_untyped_file = |url: &&mut String| {
            url.starts_with("ftp:") && !self.url.path().ends_with('/') && !url.contains(";type=")
        };
        let url = self.foreign_url.as_mut().filter(is_untyped_file);
        url.map(|url| url.push_str(";type=i")).is_some()
    }

    pub(crate) fn header(&self, wanted: HeaderName) -> Option<&HeaderValue> {
        let found = self.headers.iter().find(|(name, _)| *name == wanted);
        found.map(|(_, value)| value)
    }

    /// The headers whose names pass a test.
    pub(crate) fn header_map(&self, is_sent: impl Fn(&HeaderName) -> bool) -> HeaderMap {
        let mut map = HeaderMap::with_capacity(self.headers.len());
        for (name, value) in self.headers.iter().filter(|(name, _)| is_sent(name)) {
            map.append(name, value.clone());
        }
        map
    }

    /// Whether "not modified" would be an answer.
    pub(crate) fn is_conditional(&self) -> bool {
        (self
            .header(IF_MODIFIED_SINCE)
            .or(self.header(IF_NONE_MATCH)))
        .is_some()
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// What the request line asks a server for.
    pub(crate) fn origin_form(&self) -> String {
        match self.url.query() {
            Some(query) => format!("{}?{query}", self.url.path()),
            None => self.url.path().to_owned(),
        }
    }

    /// What the request line asks a proxy for.
    pub(crate) fn absolute_form(&self) -> String {
        (self.foreign_url.clone()).unwrap_or_else(|| self.url.to_string())
    }

    fn add_callers_headers(&mut self, fields: &[Field], request: &Request) -> Result<()> {
        if fields.len() > MAX_CALLERS_HEADERS {
            let message = format!("a request can have {MAX_CALLERS_HEADERS} headers at most");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let fields = fields.iter().filter(|field| match field.value {
            // It would announce a body, and a request of ours has none.
            _ if field.name == TRANSFER_ENCODING => false,
            Some(_) if request.is_at_first_origin() => true,
            Some(_) if is_login(&field.name) => request.trusts_redirects(),
            Some(_) => field.name != HOST,
            None => field.name != HOST,
        });
        for field in fields.clone() {
            self.headers.retain(|(name, _)| *name != field.name);
        }
        for field in fields {
            if let Some(value) = &field.value {
                self.headers.push((field.name.clone(), value.clone()));
                self.spellings.extend(field.spelling.clone());
            }
        }
        self.headers.sort_by_key(|(name, _)| name != HOST);
        Ok(())
    }
}

pub(crate) fn authorization(login: &Login) -> Option<HeaderValue> {
    ascii(login.basic_authorization())
}

/// For a value that we made, and so know to be valid.
fn ascii(value: String) -> Option<HeaderValue> {
    HeaderValue::try_from(value).ok()
}

pub(crate) fn unusable_url(reason: impl std::fmt::Display) -> Error {
    let message = format!("HTTP can't ask for this URL: {reason}");
    Error::new(ErrorKind::BadUrl, message)
}
