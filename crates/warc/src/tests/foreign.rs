//! Archives that this build did not write.

use std::io::Write;

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::*;

/// Every later release must open this file, so it is never made anew.
pub(super) const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.warc.gz");

/// Its URLs, and what [`outline`] says of each.
pub(super) const VERSION_1_CONTENT: &[(&str, &str)] = &[
    ("http://web.example/sub", "to http://web.example/sub/"),
    ("http://web.example/tides.txt", r"The tides turn.\n"),
    ("http://web.example/robots.txt", "(Status, Some(404))"),
    (
        "ftp://ftp.example/",
        "file café.txt, directory sub, file tides.txt",
    ),
    ("ftp://ftp.example/caf%E9.txt", r"Coffee\n"),
    ("ftp://ftp.example/absent", "(NotFound, Some(550))"),
    (
        "gopher://gopher.example/",
        "file café.txt, directory sub, file tides.txt",
    ),
    ("gopher://gopher.example/0/tides.txt", r"The tides turn.\n"),
    (
        "gopher://bbs.example/8guest",
        "to telnet://guest@bbs.example",
    ),
    ("nntp://news.example/", "group mock.files"),
    (
        "nntp://news.example/mock.files",
        "article café.txt, article tides.txt",
    ),
    (
        "nntp://news.example/mock.files/2",
        concat!(
            r"Subject: tides.txt\r\nDate: Wed, 30 Nov 2011 12:34:56 +0000\r\n",
            r"From: Mock <mock@mock.test>\r\nNewsgroups: mock.files\r\n",
            r"Message-ID: <2.mock.files@mock.test>\r\n\r\nThe tides turn.\r\n"
        ),
    ),
    ("wais://wais.example/files?tides", "hit tides.txt"),
    (
        concat!(
            "wais://wais.example/files/TEXT/%01%0Dmock.test%3A210%02%05files%03%0D0%2016%20%2F",
            "files%2F2%04%0Dmock.test%3A210%05%05files%06%0D0%2016%20%2Ffiles%2F2%07%01%00"
        ),
        r"The tides turn.\n",
    ),
    (
        "z39.50s://library.example/files/search?query=tides",
        "hit tides.txt",
    ),
    (
        "z39.50s://library.example/files/search?query=tides&record=1",
        concat!(
            r"00106nam a2200061   4500001001000000245001400010520002000024\x1etides.txt",
            r"\x1e00\x1fatides.txt\x1e  \x1faThe tides turn.\x1e\x1d"
        ),
    ),
    (
        "file:///tmp/tides/",
        "file café.txt, directory sub, file tides.txt",
    ),
    ("file:///tmp/tides/tides.txt", r"The tides turn.\n"),
];

fn outline(seen: &Seen) -> String {
    match (seen.failure, &seen.redirect) {
        (Some(failure), _) => format!("{failure:?}"),
        (_, Some(redirect)) => format!("to {}", redirect.url().as_str()),
        _ if seen.entries.is_empty() => seen.bytes.escape_ascii().to_string(),
        _ => {
            let line = |entry: &Entry| format!("{} {}", entry.kind(), entry.name());
            Vec::from_iter(seen.entries.iter().map(line)).join(", ")
        }
    }
}

/// [`VERSION_1`], plain and with no digest that is checked.
pub(super) fn undigested() -> Vec<u8> {
    let mut plain = Vec::new();
    MultiGzDecoder::new(VERSION_1)
        .read_to_end(&mut plain)
        .unwrap();
    let lines = plain.split_inclusive(|&byte| byte == b'\n');
    let kept = lines.filter(|line| !line.starts_with(field::BLOCK_DIGEST.as_bytes()));
    kept.flatten().copied().collect()
}

#[tokio::test]
async fn an_archive_of_version_1_opens() {
    let shelf = Shelf::holding(VERSION_1);
    let client = shelf.replaying();
    for (url, expected) in VERSION_1_CONTENT {
        assert_eq!(outline(&see(&client, *url).await), *expected, "{url}");
    }
    let file = &see(&client, "ftp://ftp.example/").await.entries[0];
    assert_eq!(
        (file.name_bytes(), file.size()),
        (&b"caf\xe9.txt"[..], Some(7))
    );
    assert_eq!(file.modified().unwrap().to_string(), "2011-11-30T12:34:56Z");
    let followed = see(&client, file.url().unwrap()).await;
    assert_eq!(followed.metadata.unwrap().modified(), file.modified());
}

fn record(kind: &str, id: u32, fields: &str, block: &str) -> String {
    let length = block.len();
    let http = match kind {
        "resource" => String::new(),
        _ => format!("content-type: application/http;\r\n msgtype={kind}\r\n"),
    };
    format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:x:{id}>\r\n{fields}\r\n{http}\
         WARC-Date: 2011-11-30T12:34:56.5Z\r\ncontent-length: {length}\r\n\r\n{block}\r\n\r\n"
    )
}

#[tokio::test]
async fn the_habits_of_other_programs_are_understood() {
    let page = "WARC-Target-URI: <http://WEB.example:80/%7ea>";
    let about = |id| format!("{page}\r\nWARC-Concurrent-To: <urn:x:{id}>");
    let ok = "HTTP/1.1 200 OK\r\n";
    let chunked = format!("{ok}Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n");
    let plain = [
        record("response", 1, page, &chunked),
        record("request", 2, page, "POST /~a HTTP/1.1\r\n\r\n"),
        record("response", 3, &about(2), &format!("{ok}\r\nposted")),
        record("response", 4, page, &format!("{ok}\r\n")),
        record("request", 5, &about(4), "HEAD /~a HTTP/1.1\r\n\r\n"),
        record("revisit", 6, page, &format!("{ok}\r\n")),
        record(
            "response",
            7,
            page,
            "HTTP/1.1 206 Part\r\nContent-Range: bytes 0-0/3\r\n\r\na",
        ),
        record(
            "resource",
            8,
            "WARC-Target-URI: gopher://hole.example/",
            "iHello\t\t\t\r\n.\r\n",
        ),
    ]
    .concat();
    let mut as_a_whole = GzEncoder::new(Vec::new(), Default::default());
    as_a_whole.write_all(plain.as_bytes()).unwrap();
    let as_a_whole = as_a_whole.finish().unwrap();
    for content in [plain.as_bytes(), &as_a_whole] {
        let shelf = Shelf::holding(content);
        let client = shelf.replaying();
        assert_eq!(
            see(&client, "http://web.example/~a#top").await.text(),
            "abc"
        );
        assert_eq!(
            see(&client, "gopher://hole.example").await.names(),
            ["Hello"]
        );
    }
    let cut = Shelf::holding(&as_a_whole[..as_a_whole.len() - 4]);
    let refusal = Recorder::open(&cut.path).unwrap_err();
    assert!(
        refusal.message().contains("gzipped as a whole"),
        "{refusal}"
    );
}
