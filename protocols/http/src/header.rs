//! Reading the text of a reply's head.

use std::borrow::Cow;

use anyget_core::{Url, header_text};
use hyper::ext::ReasonPhrase;
use hyper::header::{CONTENT_LOCATION, HeaderName, HeaderValue, LOCATION, REFERER};
use hyper::http::Extensions;
use hyper::{HeaderMap, StatusCode};

/// A header whose name holds one of these, such as `X-Api-Key`, is taken for a secret.
const SECRET_WORDS: [&str; 6] = [
    "authorization",
    "cookie",
    "key",
    "password",
    "secret",
    "token",
];

/// Whether the header is kept out of traces and archives.
pub(crate) fn is_secret(name: &HeaderName) -> bool {
    SECRET_WORDS.iter().any(|word| name.as_str().contains(word))
}

/// The server's own words for its status, or the standard ones where HTTP/2 has none.
pub(crate) fn reason(status: StatusCode, extensions: &Extensions) -> String {
    match extensions.get::<ReasonPhrase>() {
        Some(words) => header_text(words.as_bytes()),
        None => status.canonical_reason().unwrap_or_default().to_owned(),
    }
}

/// The first header of this name.
pub(crate) fn text(headers: &HeaderMap, name: HeaderName) -> Option<Cow<'_, str>> {
    let value = headers.get(name)?.as_bytes();
    Some(str::from_utf8(value).map_or_else(|_| header_text(value).into(), Cow::from))
}

/// The items of a list, in lower case, from all headers of this name.
pub(crate) fn items(headers: &HeaderMap, name: HeaderName) -> Vec<String> {
    let mut items = Vec::new();
    for value in headers.get_all(name) {
        let list = header_text(value.as_bytes());
        items.extend(list.split(',').map(|item| item.trim().to_ascii_lowercase()));
    }
    items
}

/// A header's value, less the password of a URL in it.
pub(crate) fn without_password<'a>(name: &HeaderName, value: &'a HeaderValue) -> Cow<'a, [u8]> {
    let value = value.as_bytes();
    if !([LOCATION, CONTENT_LOCATION, REFERER].contains(name) && value.contains(&b'@')) {
        return value.into();
    }
    match Url::parse("http://base.invalid/").and_then(|base| base.join(&header_text(value))) {
        Ok(url) if url.password().is_none() => value.into(),
        Ok(url) => String::from(url.without_password()).into_bytes().into(),
        Err(_) => b"***".into(),
    }
}

/// A name as it is sent over HTTP/1, unless the caller spelled it otherwise.
pub(crate) fn title_case(name: &HeaderName) -> String {
    let mut title = String::new();
    for word in name.as_str().split_inclusive('-') {
        let (first, rest) = word.split_at(1);
        title.push_str(&first.to_ascii_uppercase());
        title.push_str(rest);
    }
    title
}
