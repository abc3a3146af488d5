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
        let server = replying(&[&first, &second]);
        let request = Way::Reqwest.request("/").with_resume_from(from);
        let (metadata, content) = whole(open(request, &reaching(&server)).await)
            .await
            .unwrap();
        assert_eq!(
            (metadata.offset(), &content[..]),
            (offset, &b"abcdef"[offset as usize..])
        );
        let heard = heard(&server);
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

/// The content, and the `Range` of each request.
async fn in_parts(request: Request, replies: &[Vec<u8>]) -> (Result<Vec<u8>>, Vec<String>) {
    let server = playing(replies.iter().map(answering));
    let outcome = whole(open(request, &reaching(&server)).await).await;
    let requests = server.transcript().into_iter();
    let ranges = requests.map(|it| it.header("range").unwrap_or_default().replace("bytes=", ""));
    (outcome.map(|(_, content)| content), ranges.collect())
}

#[tokio::test]
async fn the_rest_of_a_short_part_is_asked_for() {
    let (cd, ef) = (part("2-3/6", "cd"), part("4-5/6", "ef"));
    for (range, replies, asked, content) in [
        (
            "2-",
            vec![cd.clone(), ef.clone()],
            &["2-", "4-"][..],
            "cdef",
        ),
        ("-4", vec![cd.clone(), ef.clone()], &["-4", "4-"], "cdef"),
        (
            "2-4",
            vec![cd.clone(), part("4-4/6", "e")],
            &["2-4", "4-4"],
            "cde",
        ),
        (
            "2-",
            vec![cd.clone(), part("3-4/6", "de"), ef.clone()],
            &["2-", "4-", "5-"],
            "cdef",
        ),
        (
            "2-",
            vec![cd.clone(), reply("200 OK", "", "abcdef")],
            &["2-", "4-"],
            "cdef",
        ),
        (
            "2-",
            vec![part("2-3/*", "cd"), part("4-5/*", "ef"), refusal(6)],
            &["2-", "4-", "6-"],
            "cdef",
        ),
    ] {
        let (outcome, ranges) = in_parts(ranged(range), &replies).await;
        assert_eq!(outcome.unwrap(), content.as_bytes(), "{range}");
        assert_eq!(ranges, asked);
    }
    let unasked = [part("0-3/6", "abcd"), ef];
    let (outcome, _) = in_parts(Way::Reqwest.request("/"), &unasked).await;
    assert_eq!(outcome.unwrap(), b"abcdef");
}

#[tokio::test]
async fn parts_of_two_versions_or_with_a_gap_are_not_joined() {
    let tagged = |tag: &str, range: &str, content: &str| {
        let headers = format!("ETag: \"{tag}\"\r\nContent-Range: bytes {range}\r\n");
        reply("206 Partial", &headers, content)
    };
    for (second, words) in [
        (tagged("b", "4-5/6", "EF"), "changed"),
        (tagged("a", "4-6/7", "efg"), "changed"),
        (tagged("a", "5-5/6", "f"), "does not send the next part"),
        (tagged("a", "2-3/6", "cd"), "does not send the next part"),
    ] {
        let (outcome, _) = in_parts(ranged("2-"), &[tagged("a", "2-3/6", "cd"), second]).await;
        let error = outcome.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::CutShort);
        assert!(error.message().contains(words), "{error}");
    }
}
