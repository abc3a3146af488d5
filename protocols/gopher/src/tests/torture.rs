//! Good replies split, cut and stalled at every byte, and replies without end.

use std::io;

use anyget_core::{Body, Connection, Context, ErrorKind, Result};
use anyget_testkit::{Script, Torture};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, duplex, join, repeat, sink};
use tokio_test::io::Builder;

use super::{request, summary};
use crate::closing::SILENCE_AFTER_DOT;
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

#[tokio::test(start_paused = true)]
async fn damage_gives_a_wrong_result_only_where_the_reply_cannot_show_a_cut() {
    for (path, reply, whole, is_framed) in EXCHANGES {
        // A cut just after the first of two dots is the closing line itself.
        let starts_with_dots = reply.starts_with("+-1\r\n..");
        Torture::expecting(whole.to_owned())
            .allow_after_cut(move |short| !is_framed || (starts_with_dots && short.is_empty()))
            .script(&Script::new().send(reply), |server| fetch(path, server))
            .await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_closing_dot_ends_a_reply_that_the_server_leaves_open() {
    for (path, reply, result) in [
        ("/0a", "..a\r\n.\r\n", Ok(".a\r\n")),
        ("/0a", ".\n", Ok("")),
        ("/ha", "3 ways\n.\n", Ok("3 ways\n")),
        ("/0a%09%09+", "+-1\r\na\r\n.\r\n", Ok("a\r\n")),
        (
            "/0a%09%09+",
            "--1\r\n1 No\r\n.\r\n",
            Err(ErrorKind::NotFound),
        ),
        ("/9a", "3No\t\th\t1\r\n.\r\n", Err(ErrorKind::NotFound)),
        ("/0a", "a sentence.\r\n", Err(ErrorKind::Timeout)),
        ("/9a", "a\r\n.\r\n", Err(ErrorKind::Timeout)),
        ("/0a%09%09+", "+-2\r\na\r\n.\r\n", Err(ErrorKind::Timeout)),
    ] {
        for at in 0..reply.len() {
            let (first, rest) = reply.as_bytes().split_at(at);
            let (_server, silence) = duplex(1);
            let start = tokio::time::Instant::now();
            let fetched = fetch(path, first.chain(rest).chain(silence)).await;
            assert_eq!(
                fetched.as_deref().map_err(|e| e.kind()),
                result,
                "{reply:?}"
            );
            assert_eq!(
                start.elapsed() == SILENCE_AFTER_DOT,
                result != Err(ErrorKind::Timeout)
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_raw_menu_ends_at_its_dot_even_if_the_idle_timeout_is_short() {
    let (mut server, client) = duplex(64);
    server.write_all(b"iHi\r\n.\r\n").await.unwrap();
    let context = Context::new().with_idle_timeout(SILENCE_AFTER_DOT / 2);
    let request = request("/1").with_raw(true);
    let response = exchange(Connection::new(client, &context), &request).await;
    assert_eq!(super::content(response).await.unwrap(), b"iHi\r\n.\r\n");
}

#[tokio::test(start_paused = true)]
async fn a_lone_dot_before_a_short_pause_is_text() {
    let reply = Builder::new()
        .read(b"a\n.\n")
        .wait(SILENCE_AFTER_DOT / 2)
        .read(b"b\n")
        .build();
    assert_eq!(fetch("/0a", reply).await.unwrap(), "a\n.\nb\n");
}

#[tokio::test]
async fn a_reset_is_an_error_only_before_the_closing_dot() {
    let reset_after = |text: &[u8]| {
        let reset = io::ErrorKind::ConnectionReset.into();
        fetch("/0a", Builder::new().read(text).read_error(reset).build())
    };
    assert_eq!(reset_after(b"a\n.\n").await.unwrap(), "a\n");
    assert_eq!(
        reset_after(b"a\n").await.unwrap_err().kind(),
        ErrorKind::Broken
    );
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
