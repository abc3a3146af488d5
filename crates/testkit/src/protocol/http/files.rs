//! Files and directories over HTTP: dates, ranges, index pages and changes.

use std::fmt::Write;
use std::io::{self, ErrorKind};
use std::ops::Range;

use jiff::fmt::rfc2822::DateTimeParser;

use super::request::Request;
use crate::Reply;
use crate::content::{Content, Node, Tree, join};
use crate::text::{markup, percent_encode_path};

pub(super) fn get(tree: &Tree, path: &[u8], request: &Request) -> Option<Reply> {
    Some(match tree.find(path)? {
        Node::File(_) if path.ends_with(b"/") => return None,
        Node::File(content) => file(path, content, request),
        Node::Directory if path.ends_with(b"/") => {
            let page = join(path, b"index.html");
            match tree.find(&page) {
                Some(Node::File(content)) => file(&page, content, request),
                _ => index(tree, path),
            }
        }
        Node::Directory => {
            let place = percent_encode_path(&join(b"/", path));
            Reply::plain(301).header("Location", format!("{}/", place.trim_end_matches('/')))
        }
    })
}

pub(super) fn put(tree: &Tree, path: &[u8], request: &Request) -> Reply {
    // RFC 9110, section 14.5: a part must not be taken for the whole.
    if path.ends_with(b"/") || request.header("content-range").is_some() {
        return Reply::plain(400);
    }
    let content = request.body.clone().ok().flatten().unwrap_or_else(|| {
        let mut empty = Content::new(b"");
        empty.modified = jiff::Timestamp::now();
        empty
    });
    match tree.lock().store(path, content) {
        Ok(true) => Reply::new(204),
        Ok(false) => Reply::plain(201),
        Err(error) => refusal(&error),
    }
}

pub(super) fn delete(tree: &Tree, path: &[u8]) -> Reply {
    let removed = match tree.find(path) {
        Some(Node::Directory) => tree.lock().remove_directory(path),
        _ => tree.lock().remove_file(path),
    };
    removed.map_or_else(|error| refusal(&error), |()| Reply::new(204))
}

fn refusal(error: &io::Error) -> Reply {
    Reply::plain(match error.kind() {
        ErrorKind::NotFound => 404,
        ErrorKind::InvalidFilename => 400,
        ErrorKind::PermissionDenied => 403,
        ErrorKind::QuotaExceeded => 413,
        _ => 409,
    })
}

fn file(path: &[u8], content: Content, request: &Request) -> Reply {
    let date = content
        .modified
        .strftime("%a, %d %b %Y %H:%M:%S GMT")
        .to_string();
    let (seconds, size) = (content.modified.as_second(), content.size);
    // A file may be replaced twice in a second.
    let etag = match content.modified.subsec_nanosecond() {
        0 => format!("\"{seconds:x}-{size:x}\""),
        fraction => format!("\"{seconds:x}.{fraction:x}-{size:x}\""),
    };
    let reply = |status| {
        Reply::new(status)
            .header("Content-Type", content.media_type(path))
            .header("Last-Modified", &date)
            .header("ETag", &etag)
            .header("Accept-Ranges", "bytes")
    };

    let since = request.header("if-modified-since");
    let since = since.and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
    let is_unchanged = match request.header("if-none-match") {
        Some(tags) => tags == "*" || tags.contains(&etag),
        None => since.is_some_and(|since| seconds <= since.as_second()),
    };
    if is_unchanged {
        return reply(304);
    }

    let is_same = request
        .header("if-range")
        .is_none_or(|mark| mark == etag || mark == date);
    match request
        .header("range")
        .filter(|_| is_same)
        .and_then(|range| part(range, size))
    {
        None => reply(200).part_of(content.clone(), 0..size),
        Some(part) if part.is_empty() => {
            Reply::plain(416).header("Content-Range", format!("bytes */{size}"))
        }
        Some(part) => reply(206)
            .header(
                "Content-Range",
                format!("bytes {}-{}/{size}", part.start, part.end - 1),
            )
            .part_of(content.clone(), part),
    }
}

/// The bytes that a `Range` header names, unless it is not one range and so is ignored.
fn part(header: &str, size: u64) -> Option<Range<u64>> {
    let number = |digits: &str| digits.parse::<u64>().ok();
    match header.strip_prefix("bytes=")?.split_once('-')? {
        ("", length) => Some(size.saturating_sub(number(length)?)..size),
        (first, "") => Some(number(first)?..size),
        (first, last) => {
            let (first, last) = (number(first)?, number(last)?);
            (first <= last).then(|| first..size.min(last.saturating_add(1)))
        }
    }
}

fn index(tree: &Tree, path: &[u8]) -> Reply {
    let title = format!("Index of {}", markup(path));
    let mut page = format!("<!DOCTYPE html>\n<title>{title}</title>\n<h1>{title}</h1>\n<ul>\n");
    for (mut name, node) in tree.list(path) {
        if let Node::Directory = node {
            name.push(b'/');
        }
        let link = percent_encode_path(&name);
        let _ = writeln!(page, "<li><a href=\"{link}\">{}</a>", markup(&name));
    }
    page.push_str("</ul>\n");
    Reply::new(200)
        .header("Content-Type", "text/html; charset=utf-8")
        .body(page)
}
