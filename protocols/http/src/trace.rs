//! Requests and replies in the trace, without their secrets.

use anyget_core::{Context, TraceKind, Url};
use hyper::HeaderMap;
use hyper::header::{
    AUTHORIZATION, CONTENT_LOCATION, COOKIE, HeaderName, HeaderValue, LOCATION,
    PROXY_AUTHORIZATION, REFERER, SET_COOKIE,
};

use crate::message::Message;
use crate::reply::header_text;
use crate::status;

/// A header whose name holds one of these, such as `X-Api-Key`, is taken for a secret.
const SECRET_WORDS: [&str; 4] = ["key", "password", "secret", "token"];

pub(crate) fn sent(message: &Message, context: &Context) {
    if context.is_tracing() {
        context.trace(
            TraceKind::Sent,
            format!("{} {}", message.method, message.target()),
        );
        headers(&message.headers, TraceKind::Sent, context);
    }
}

pub(crate) fn received(answer: &reqwest::Response, context: &Context) {
    if context.is_tracing() {
        let (version, code) = (answer.version(), answer.status().as_u16());
        let line = format!("{version:?} {code} {}", status::reason(answer));
        context.trace(TraceKind::Received, line);
        headers(answer.headers(), TraceKind::Received, context);
    }
}

fn headers(headers: &HeaderMap, kind: TraceKind, context: &Context) {
    for (name, value) in headers {
        let value = match is_secret(name) {
            true => "***".to_owned(),
            false => without_password(name, value),
        };
        context.trace(kind, format!("{}: {value}", title_case(name)));
    }
}

fn is_secret(name: &HeaderName) -> bool {
    [AUTHORIZATION, PROXY_AUTHORIZATION, COOKIE, SET_COOKIE].contains(name)
        || SECRET_WORDS.iter().any(|word| name.as_str().contains(word))
}

/// A header's value as text, less the password of a URL in it.
pub(crate) fn without_password(name: &HeaderName, value: &HeaderValue) -> String {
    let text = header_text(value.as_bytes());
    if !([LOCATION, CONTENT_LOCATION, REFERER].contains(name) && text.contains('@')) {
        return text;
    }
    match Url::parse("http://base.invalid/").and_then(|base| base.join(&text)) {
        Ok(url) if url.password().is_none() => text,
        Ok(url) => url.without_password().into(),
        Err(_) => "***".to_owned(),
    }
}

fn title_case(name: &HeaderName) -> String {
    let mut title = String::new();
    for word in name.as_str().split_inclusive('-') {
        let (first, rest) = word.split_at(1);
        title.push_str(&first.to_ascii_uppercase());
        title.push_str(rest);
    }
    title
}
