//! Good replies split, cut and stalled at every byte, and replies without end.

use std::time::Duration;

use anyget_core::{Body, Connection, Context, ErrorKind, Result};
use tokio::io::{AsyncRead, AsyncReadExt, duplex, join, repeat, sink};

use super::{request, summary};
use crate::handler::exchange;

/// A path, its reply, the result, and whether the reply shows where it should end.
const EXCHANGES: [(&str, &str, &str, bool); 7] = [
    ("/0a", "3 ways\r\n..a\r\n.\r\n", "3 ways\r\n.a\r\n", false),
    ("/9a", "GIF89a\r\n.\r\n", "GIF89a\r\n.\r\n", false),
    (
        "/1",
        "3Hm\t\t\t\r\n0A\ta\tg\t70\r\n.",
        "error|Hm|\nfile|A|gopher://g/0a\n",
        false,
    ),
    (
        "/9a%09%09+",
        "+12\r\nhello\r\n.\r\n..",
        "hello\r\n.\r\n..",
        true,
    ),
    ("/0a%09%09+", "+-1\r\n..a\r\nb\r\n.", ".a\r\nb\r\n", true),
    ("/1%09%09+", "+-1\r\niHi\t\t\t\r\n.", "info|Hi|\n", true),
    ("/1%09%09+", "+8\r\niHi\t\t\t\r\n", "info|Hi|\n", true),
];

async fn fetch(path: &str, reply: impl AsyncRead + Send + Unpin + 'static) -> Result<String> {
    let connection = Connection::new(join(reply, sink()), &Context::new());
    Ok(
        match exchange(connection, &request(path)).await?.into_body() {
            Body::Stream(stream) => {
                String::from_utf8(stream.into_bytes(usize::MAX).await?).unwrap()
            }
            Body::Listing(menu) => menu
                .into_entries()
                .await?
                .iter()
                .map(|entry| summary(entry) + "\n")
                .collect(),
            other => panic!("{other:?}"),
        },
    )
}

#[tokio::test]
async fn a_split_changes_nothing() {
    for (path, reply, whole, _) in EXCHANGES {
        for at in 0..reply.len() {
            let (first, rest) = reply.as_bytes().split_at(at);
            assert_eq!(
                fetch(path, first.chain(rest)).await.unwrap(),
                whole,
                "{reply:?} at {at}"
            );
        }
    }
}

#[tokio::test]
async fn a_cut_is_an_error_where_the_reply_shows_it() {
    for (path, reply, _, is_framed) in EXCHANGES {
        for at in 0..reply.len() {
            let result = fetch(path, &reply.as_bytes()[..at]).await;
            // A cut just after the first of two dots is the closing line itself.
            let looks_whole = !is_framed || reply[..at].ends_with("-1\r\n.");
            assert!(
                looks_whole || result.is_err(),
                "{reply:?} at {at}: {result:?}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_stall_is_a_timeout() {
    for (path, reply, ..) in EXCHANGES {
        for at in 0..reply.len() {
            let (_server, silence) = duplex(1);
            let fetching = fetch(path, reply.as_bytes()[..at].chain(silence));
            let result = tokio::time::timeout(Duration::from_secs(61), fetching).await;
            assert_eq!(
                result.unwrap().unwrap_err().kind(),
                ErrorKind::Timeout,
                "{reply:?} at {at}"
            );
        }
    }
}

#[tokio::test]
async fn endless_lines_and_complaints_are_bounded() {
    for start in *b"i3" {
        let error = fetch("/1", repeat(start)).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
    }
    let error = fetch("/0%09%09+", b"--2\r\n".chain(repeat(b'x')))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
}
