//! Ranges and resuming.

use anyget_core::{ByteRange, ErrorKind};

use super::*;
use crate::HttpOptions;

fn ranged(range: &str) -> Request {
    Way::Reqwest
        .request("/")
        .with_range(range.parse::<ByteRange>().unwrap())
}

fn part(range: &str, content: &str) -> Vec<u8> {
    reply(
        "206 Partial",
        &format!("Content-Range: bytes {range}\r\n"),
        content,
    )
}

fn refusal(size: u64) -> Vec<u8> {
    reply(
        "416 No",
        &format!("Content-Range: bytes */{size}\r\n"),
        "page",
    )
}

#[tokio::test]
async fn the_offset_is_where_the_server_says_that_it_starts() {
    for (range, answer, offset, size, content) in [
        ("4-", part("4-5/6", "ef"), 4, Some(6), "ef"),
        ("4-", part("2-5/6", "cdef"), 2, Some(6), "cdef"),
        ("4-99", part("4-5/*", "ef"), 4, None, "ef"),
        ("-2", part("4-5/6", "ef"), 4, Some(6), "ef"),
        ("4-", reply("200 OK", "", "abcdef"), 0, Some(6), "abcdef"),
        ("6-", refusal(6), 6, Some(6), ""),
    ] {
        let (metadata, got) = fetch(ranged(range), answer).await.unwrap();
        assert_eq!(
            (metadata.offset(), metadata.size(), &got[..]),
            (offset, size, content.as_bytes()),
            "{range}"
        );
    }
}

#[tokio::test]
async fn a_part_that_is_not_what_was_asked_for_is_no_success() {
    let whole = || Way::Reqwest.request("/");
    for (request, answer, kind) in [
        (ranged("2-"), part("4-5/6", "ef"), ErrorKind::Range),
        (ranged("2-"), part("2-3/6", "cd"), ErrorKind::CutShort),
        (ranged("2-"), part("2-5/6", "cd"), ErrorKind::CutShort),
        (
            ranged("2-"),
            reply("206 Partial", "", "cdef"),
            ErrorKind::Range,
        ),
        (ranged("9-"), refusal(6), ErrorKind::Range),
        (ranged("2-"), refusal(6), ErrorKind::Range),
        (whole(), part("0-3/6", "abcd"), ErrorKind::CutShort),
        (whole(), part("4-5/6", "ef"), ErrorKind::Range),
    ] {
        assert_eq!(
            fetch(request, &answer).await.unwrap_err().kind(),
            kind,
            "{}",
            answer.escape_ascii()
        );
    }
}

#[tokio::test]
async fn a_resume_that_cannot_be_served_starts_earlier() {
    let all = reply("200 OK", "", "abcdef");
    for (from, first, second, second_range, offset) in [
        (6, refusal(6), part("5-5/6", "f"), Some("5-"), 5),
        (9, refusal(6), all.clone(), None, 0),
        (2, part("4-5/6", "ef"), all.clone(), None, 0),
    ] {
        let server = Server::replying(&[&first, &second]).await;
        let request = Way::Reqwest.request("/").with_resume_from(from);
        let (metadata, content) = whole(open(request, &server.context()).await).await.unwrap();
        assert_eq!(
            (metadata.offset(), &content[..]),
            (offset, &b"abcdef"[offset as usize..])
        );
        let heard = server.heard();
        let range = |at: usize| {
            heard[at]
                .lines()
                .find_map(|line| line.strip_prefix("Range: bytes="))
        };
        assert_eq!(
            (range(0), range(1)),
            (Some(&*format!("{from}-")), second_range)
        );
    }
}

#[tokio::test]
async fn a_range_in_the_callers_own_header_is_passed_through() {
    let options = HttpOptions::new().with_header("Range", "bytes=4-").unwrap();
    let request = Way::Reqwest.request("/").with_options(options);
    assert_eq!(fetch(request, part("4-5/6", "ef")).await.unwrap().1, b"ef");
}
