//! What a rule asks of a request.

use std::fmt;
use std::sync::Arc;

use crate::Received;
use crate::text::{find, lossy, origin_form, percent_decode, split_at_byte};
use crate::transcript::{is_secret_name, redacted};

/// How many letters of a line are compared to find the nearest rule.
pub(super) const MAX_COMPARED: usize = 200;

#[derive(Clone)]
pub(super) enum Condition {
    Line(String),
    Prefix(String),
    Predicate(Arc<dyn Fn(&Received) -> bool + Send + Sync>),
    /// The method and the path.
    Http(String, String),
    Query(String, String),
    Header(String, String),
    Body(Vec<u8>),
    BodyPart(Vec<u8>),
}

impl Condition {
    pub(super) fn is_met(&self, request: &Received, ignores_case: bool) -> bool {
        let fold = |text: &[u8]| match ignores_case {
            true => text.to_ascii_lowercase(),
            false => text.to_vec(),
        };
        let is_same = |found: &str, wanted: &str| fold(found.as_ref()) == fold(wanted.as_ref());
        match self {
            Self::Line(line) => is_same(request.line(), line),
            Self::Prefix(start) => fold(request.text().as_ref()).starts_with(&fold(start.as_ref())),
            Self::Predicate(predicate) => predicate(request),
            Self::Http(method, path) => {
                is_same(&method_and_path(request), &format!("{method} {path}"))
            }
            Self::Query(name, value) => {
                (request.parameters()).any(|it| is_same(&it.0, name) && is_same(&it.1, value))
            }
            Self::Header(name, value) => request.headers(name).any(|it| is_same(it, value)),
            Self::Body(body) => {
                request.body_size() == body.len() as u64 && fold(&request.body()) == fold(body)
            }
            Self::BodyPart(part) => find(&fold(&request.body()), &fold(part)).is_some(),
        }
    }

    /// How many letters of the request's line would have to change.
    pub(super) fn distance(&self, request: &Received, ignores_case: bool) -> usize {
        let start = |text: &str, length: usize| -> String {
            text.chars().take(length.min(MAX_COMPARED)).collect()
        };
        let (found, wanted) = match self {
            _ if self.is_met(request, ignores_case) => return 0,
            Self::Line(line) => (request.line().to_owned(), line.clone()),
            Self::Prefix(it) => (start(request.text(), it.chars().count()), it.clone()),
            Self::Http(method, path) => (method_and_path(request), format!("{method} {path}")),
            _ => return usize::MAX,
        };
        strsim::levenshtein(&start(&found, usize::MAX), &start(&wanted, usize::MAX))
    }
}

fn method_and_path(request: &Received) -> String {
    let (method, rest) = split_at_byte(request.line().as_bytes(), b' ');
    let target = origin_form(split_at_byte(rest, b' ').0);
    let path = percent_decode(split_at_byte(target, b'?').0);
    format!("{} {}", lossy(method), lossy(&path))
}

/// It shows no password, and so no body.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |name, value| if is_secret_name(name) { "***" } else { value };
        match self {
            Self::Line(line) => write!(f, "{:?}", redacted(line)),
            Self::Prefix(start) => write!(f, "the start {:?}", redacted(start)),
            Self::Predicate(_) => f.write_str("what its function takes"),
            Self::Http(method, path) => write!(f, "{method} {path}"),
            Self::Query(name, value) => write!(f, "the query {name}={}", shown(name, value)),
            Self::Header(name, value) => write!(f, "the header {name}: {}", shown(name, value)),
            Self::Body(body) => write!(f, "a certain body of {} bytes", body.len()),
            Self::BodyPart(part) => write!(f, "a body with certain {} bytes in it", part.len()),
        }
    }
}
