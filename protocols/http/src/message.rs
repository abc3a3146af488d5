//! From a request to the message that is sent.

use anyget_core::{ByteRange, Error, ErrorKind, Login, Request, Result, Url};
use hyper::header::{
    ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, HOST, HeaderName, HeaderValue, IF_MODIFIED_SINCE,
    IF_NONE_MATCH, RANGE, USER_AGENT,
};
use hyper::{HeaderMap, Method};

use crate::options::is_login;
use crate::{HttpOptions, coding, date};

const OUR_NAME: &str = concat!("anyget/", env!("CARGO_PKG_VERSION"));

/// More than anyone sends, and far fewer than a `HeaderMap` can hold.
const MAX_OWN_HEADERS: usize = 1000;

/// A request as HTTP has it.
#[derive(Clone)]
pub(crate) struct Message {
    pub(crate) method: Method,
    /// It has no login and no fragment.
    pub(crate) url: reqwest::Url,
    pub(crate) headers: HeaderMap,
    /// The range that we ask for, which is not one in a header of the caller's.
    pub(crate) range: Option<ByteRange>,
}

impl Message {
    pub(crate) fn new(request: &Request, options: &HttpOptions) -> Result<Self> {
        let url = wire_url(request.url())?;
        let (method, range) = match request.is_metadata_only() {
            true => (Method::HEAD, None),
            false => (Method::GET, request.range()),
        };
        let since = request.if_modified_since();
        let ours = [
            (HOST, Some(url.authority().to_owned())),
            (USER_AGENT, Some(OUR_NAME.to_owned())),
            (ACCEPT, Some("*/*".to_owned())),
            (
                AUTHORIZATION,
                request.login().as_ref().map(Login::basic_authorization),
            ),
            (
                ACCEPT_ENCODING,
                (options.compression && range.is_none()).then(|| coding::OFFER.to_owned()),
            ),
            (IF_MODIFIED_SINCE, since.map(date::format)),
        ];
        let mut message = Self {
            method,
            url,
            headers: HeaderMap::new(),
            range: None,
        };
        for (name, value) in ours {
            message.set(name, value);
        }
        message.add_callers_headers(options, request.is_at_first_origin())?;
        if range.is_some() {
            message.set_range(range);
        }
        Ok(message)
    }

    pub(crate) fn set_range(&mut self, range: Option<ByteRange>) {
        self.range = range;
        self.set(RANGE, range.map(|range| format!("bytes={range}")));
    }

    /// Whether "not modified" would be an answer.
    pub(crate) fn is_conditional(&self) -> bool {
        self.headers.contains_key(IF_MODIFIED_SINCE) || self.headers.contains_key(IF_NONE_MATCH)
    }

    /// The path and query.
    pub(crate) fn target(&self) -> String {
        match self.url.query() {
            Some(query) => format!("{}?{query}", self.url.path()),
            None => self.url.path().to_owned(),
        }
    }

    /// Sets or removes a header whose value we made, and so know to be ASCII.
    pub(crate) fn set(&mut self, name: HeaderName, value: Option<String>) {
        match value.and_then(|value| HeaderValue::try_from(value).ok()) {
            Some(value) => self.headers.insert(name, value),
            None => self.headers.remove(name),
        };
    }

    fn add_callers_headers(&mut self, options: &HttpOptions, at_first_origin: bool) -> Result<()> {
        if options.headers.len() > MAX_OWN_HEADERS {
            let message = format!("a request can have {MAX_OWN_HEADERS} headers at most");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let headers = options.headers.iter().filter(|(name, value)| match value {
            Some(_) => at_first_origin || !(is_login(name) || name == HOST),
            None => name != HOST,
        });
        for (name, _) in headers.clone() {
            self.headers.remove(name);
        }
        for (name, value) in headers {
            if let Some(value) = value {
                self.headers.append(name, value.clone());
            }
        }
        Ok(())
    }
}

fn wire_url(url: &Url) -> Result<reqwest::Url> {
    let bare = url.without_userinfo().without_fragment();
    reqwest::Url::parse(bare.as_str()).map_err(|error| {
        Error::new(
            ErrorKind::BadUrl,
            format!("HTTP can't ask for this URL: {error}"),
        )
    })
}
