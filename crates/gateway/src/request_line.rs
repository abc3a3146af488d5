//! The first line of a request, as old browsers write it.
//!
//! hyper would refuse much that they send: blanks and Latin-1 in a URL, `news:a/b@host`, no version.

use std::fmt::Write;

/// The most bytes in a request's first line, and in its headers.
pub(crate) const MAX_HEAD_LENGTH: usize = 64 * 1024;

/// What a connection began with.
pub(crate) enum FirstLine {
    Request(RequestLine),
    TooLong,
    NotHttp,
}

/// What a browser asks for.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RequestLine {
    pub(crate) method: Method,
    /// The path or URL, with bytes outside printable ASCII percent-encoded.
    pub(crate) target: String,
    /// False for HTTP/0.9, in which neither the request nor the reply has headers.
    pub(crate) has_headers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Get,
    Head,
    Other,
}

impl RequestLine {
    pub(crate) fn parse(line: &[u8]) -> Option<Self> {
        let line = line.trim_ascii();
        let (method, rest) = line.split_at(line.iter().position(|&b| b == b' ')?);
        let method = match method {
            b"GET" => Method::Get,
            b"HEAD" => Method::Head,
            _ if method.iter().all(u8::is_ascii_uppercase) => Method::Other,
            _ => return None,
        };
        let (before, last_word) = rest.split_at(rest.iter().rposition(|&b| b == b' ')?);
        let has_headers = last_word.starts_with(b" HTTP/");
        let target = encoded(if has_headers { before } else { rest }.trim_ascii());
        (!target.is_empty() && (has_headers || method == Method::Get)).then_some(Self {
            method,
            target,
            has_headers,
        })
    }
}

fn encoded(target: &[u8]) -> String {
    let mut text = String::with_capacity(target.len());
    for &byte in target {
        if byte.is_ascii_graphic() {
            text.push(byte.into());
        } else {
            // Writing to a string can't fail.
            let _ = write!(text, "%{byte:02X}");
        }
    }
    text
}
