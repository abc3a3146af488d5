//! What keeps a web URL from being clean: parts that serve the site's software, not its readers.

use super::finding::{Finding, FindingKind};
use crate::{Url, scheme};

const SCRIPT_ENDINGS: [&str; 8] = ["asp", "aspx", "cfm", "cgi", "do", "jsp", "php", "phtml"];
const PAGE_KEYS: [&str; 5] = ["mod", "module", "option", "page", "title"];
const SESSION_KEYS: [&str; 3] = ["cftoken", "session", "sid"];
const NUMBER_KEYS: [&str; 6] = ["article", "cat", "category", "item", "p", "product"];

/// A `key=value` of the query or of a path segment, still encoded and so safe to print.
type Parameter<'a> = (&'a str, &'a str);

pub(super) fn check(url: &Url) -> Vec<Finding> {
    if !scheme::is_web(url.scheme()) {
        return Vec::new();
    }
    let in_path = url.path_segments().flat_map(|s| s.split(';').skip(1));
    let in_query = url.query().unwrap_or_default().split(['&', ';']);
    let parameters = in_path.chain(in_query).filter_map(|p| p.split_once('='));
    let (sessions, others): (Vec<_>, Vec<_>) = parameters.partition(|&p| is_session_id(p));

    let mut findings = Vec::new();
    let mut hint = |kind, message: String| findings.push(Finding::new(kind, message));
    if url.path_segments().any(|segment| segment == "cgi-bin") {
        let message = "cgi-bin shows how the site is built, which may change";
        hint(FindingKind::Script, message.to_owned());
    }
    if let Some(script) = url.path_segments().find_map(script_name) {
        let message = match others.iter().find(|&&p| names_page(p)) {
            Some((key, _)) => format!("{script}?{key}= picks the page, which a path could name"),
            None => format!("{script} shows how the site is built, which may change"),
        };
        hint(FindingKind::Script, message);
    }
    if let Some((key, _)) = sessions.first() {
        let message = format!("{key} is a session id: it expires, and lets others act as you");
        hint(FindingKind::SessionId, message);
    }
    if let Some((key, number)) = others.iter().find(|&&p| is_database_id(p)) {
        let message = format!("{key}={number} is a bare database id, which tells readers nothing");
        hint(FindingKind::DatabaseId, message);
    }
    findings
}

fn script_name(segment: &str) -> Option<&str> {
    let name = segment.split(';').next()?;
    is_among(name.rsplit_once('.')?.1, &SCRIPT_ENDINGS).then_some(name)
}

/// `page=2` only counts through a long list.
fn names_page((key, value): Parameter<'_>) -> bool {
    is_among(key, &PAGE_KEYS) && !is_number(value)
}

fn is_session_id((key, value): Parameter<'_>) -> bool {
    let key = key.to_ascii_lowercase().replace(['_', '-'], "");
    let named = key.contains("sessid") || key.contains("sessionid");
    !value.is_empty() && (named || is_among(&key, &SESSION_KEYS))
}

fn is_database_id((key, value): Parameter<'_>) -> bool {
    is_number(value) && (key.to_ascii_lowercase().ends_with("id") || is_among(key, &NUMBER_KEYS))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|item| item.eq_ignore_ascii_case(word))
}
