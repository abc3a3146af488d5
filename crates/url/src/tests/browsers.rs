//! The URL cases of web-platform-tests, read from `../shared` beside the workspace.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::url;
use crate::{Host, ParseError, Url};

fn cases(file: &str) -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    let path = folder.join(file);
    let json = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let all: Vec<Value> = serde_json::from_str(&json).unwrap();
    let cases: Vec<_> = all.into_iter().filter(Value::is_object).collect();
    assert!(!cases.is_empty(), "{file} has no cases");
    cases
}

fn read(case: &Value) -> Result<Url, ParseError> {
    let input = case["input"].as_str().unwrap();
    match case["base"].as_str() {
        Some(base) => Url::parse(base)?.join(input),
        None => Url::parse(input),
    }
}

/// Names the way in which our normal form differs from what a browser makes of a case.
fn difference(case: &Value) -> Option<&'static str> {
    let theirs = case["href"].as_str().unwrap();
    let ours = match read(case) {
        Ok(url) => url.normalize(),
        Err(_) if theirs.starts_with("ftp:") => return Some("ftp: without //"),
        Err(error) => panic!("{case}: {error}"),
    };
    if ours.as_str() == theirs {
        None
    } else if ours == url(theirs).normalize() {
        Some("escapes are normalised")
    } else if ours.as_str() == theirs.replace("%27", "'") {
        Some("' stays in a query")
    } else {
        panic!("{case}: we make it {ours}")
    }
}

#[test]
#[ignore = "needs ../shared"]
fn web_urls_are_read_as_browsers_read_them() {
    let mut cases = cases("urltestdata.json");
    cases.retain(|case| matches!(case["protocol"].as_str(), Some("http:" | "https:" | "ftp:")));
    let mut differences = BTreeMap::new();
    for kind in cases.iter().filter_map(difference) {
        *differences.entry(kind).or_insert(0) += 1;
    }
    let known = [
        ("' stays in a query", 2),
        ("escapes are normalised", 14),
        ("ftp: without //", 4),
    ];
    assert_eq!(differences, BTreeMap::from(known));
    assert_eq!(cases.len(), 254);
}

#[test]
#[ignore = "needs ../shared"]
fn what_browsers_refuse_is_refused() {
    let mut cases = cases("urltestdata.json");
    cases.retain(|case| case["failure"] == true);
    let accepted = cases.iter().filter_map(|case| read(case).ok());
    // A file may be on an FTP server with a port, and RFC 3986 lets any base take a query.
    assert_eq!(
        accepted.map(String::from).collect::<Vec<_>>(),
        ["file://example:1/", "sc:sd?i", "sc:sd/sd?i"]
    );
    assert_eq!(cases.len(), 267);
}

#[test]
#[ignore = "needs ../shared"]
fn hosts_become_the_same_ascii_as_in_browsers() {
    for case in cases("toascii.json") {
        let host = Host::parse(case["input"].as_str().unwrap());
        let ours = host.ok().map(|host| host.to_string());
        assert_eq!(ours.as_deref(), case["output"].as_str(), "{case}");
    }
}
