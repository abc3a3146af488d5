//! Good exchanges split, cut, stalled and dropped at every byte, and replies without end.

use std::io::Cursor;

use anyget_core::{Context, ErrorKind, Login, Pool, Request, Result};
use anyget_testkit::{Script, Torture};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, duplex, join, repeat, sink};

use super::{key, mbox, open_on, read, request, wire};

/// Each request, all that the server sends for it, and the result.
fn exchanges() -> Vec<(Request, Vec<u8>, &'static str)> {
    let mailbox = "From a Thu Jan  1 00:00:00 1970\nFrom: a\n\n.\n\n";
    [
        (
            request("g/1").with_login(Login::new("a", "b")),
            "381|281|211 1 1 1 g|220|A: b||..|.",
            "A: b||.|",
        ),
        (
            request("a@x"),
            "220|A: b||x\n.|..y\n..z|.\n|.",
            "A: b||x\n.|.y\n..z|.\n|",
        ),
        (
            request("g").with_limit(1),
            "211 3 1 3 g|211|2|3|.|224|3\tc|.",
            "c",
        ),
        (
            request("g"),
            "211 2 1 2 g|500|500|500|221|Subject: a|.|423",
            "a",
        ),
        (
            request("a*"),
            "215|a words|.|215|a 1 1 y|ab 1 1 y|.",
            "a,ab",
        ),
        (
            mbox("g"),
            "211 2 1 2 g|211|1|2|.|220|From: a||..|.|423",
            mailbox,
        ),
    ]
    .map(|(request, replies, result)| (request, wire(&format!("200|200|{replies}")), result))
    .into()
}

fn bytes(bytes: &[u8]) -> Cursor<Vec<u8>> {
    Cursor::new(bytes.to_vec())
}

async fn fetch(
    request: &Request,
    replies: impl AsyncRead + Send + Unpin + 'static,
) -> Result<String> {
    read(
        open_on(
            join(replies, sink()),
            request,
            &Context::new(),
            &Pool::new(),
        )
        .await,
    )
    .await
}

#[tokio::test(start_paused = true)]
async fn damage_is_an_error_and_only_a_finished_exchange_keeps_its_connection() {
    for (request, replies, result) in exchanges() {
        Torture::expecting(result.to_owned())
            .script(&Script::new().send(replies), async |server| {
                let (context, pool) = (Context::new(), Pool::new());
                let outcome = read(open_on(server, &request, &context, &pool).await).await;
                assert_eq!(
                    pool.take(&key(&request, &context)).is_some(),
                    outcome.is_ok()
                );
                outcome
            })
            .await;
    }
}

#[tokio::test]
async fn descriptions_that_do_not_fit_are_left_out_but_must_end() {
    let line = |n| format!("g{n} {}\n", "x".repeat(1_000_000));
    let descriptions: String = (1..=44).map(line).collect();
    let replies = format!("200\n200\n215\n{descriptions}.\n215\ng1 1 1 y\ng44 1 1 y\n.\n");
    let server = join(Cursor::new(replies), sink());
    let response = open_on(server, &request("*"), &Context::new(), &Pool::new()).await;
    let listing = response.unwrap().into_listing().unwrap();
    let groups = listing.into_entries().await.unwrap();
    let described = groups
        .iter()
        .map(|g| g.attributes().get("description").is_some());
    assert!(described.eq([true, false]));

    let (mut server, endless) = duplex(1 << 20);
    let line = line(1);
    tokio::spawn(async move { while server.write_all(line.as_bytes()).await.is_ok() {} });
    let replies = bytes(b"200\n200\n215\n").chain(endless);
    let error = fetch(&request("*"), replies).await.unwrap_err();
    assert!(error.message().contains("descriptions"), "{error}");
}

#[tokio::test]
async fn what_the_server_controls_is_bounded() {
    let lines = |count, line: fn(u64) -> String| (1..=count).map(line).collect::<String>();
    let wide = |_| format!("A: {}\n", "x".repeat(100_000));
    let vast = "211 9 1 9999999999 g\n";
    for (request, replies, complaint) in [
        (request("a@x"), String::new(), "line"),
        (request("a@x"), "220\nA: b\n\n".into(), "line"),
        (
            request("a@x"),
            format!("220\n{}", lines(11, wide)),
            "header",
        ),
        (
            mbox("g"),
            format!("{vast}211\n{}", lines(500_002, |n| format!("{}\n", n * 2))),
            "gaps",
        ),
        (
            mbox("g"),
            format!("{vast}500\n500\n500\n{}", "423\n".repeat(100_001)),
            "a gap",
        ),
    ] {
        let endless = bytes(b"200\n200\n")
            .chain(Cursor::new(replies))
            .chain(repeat(b'x'));
        let error = fetch(&request, endless).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        assert!(error.message().contains(complaint), "{error}");
    }
}

#[tokio::test]
async fn a_server_that_uses_bare_line_feeds_throughout_is_understood() {
    for replies in [
        "200\n200\n220\nA: b\n\n..x\r\ny\n.\n",
        "200\r\n200\r\n220\r\nA: b\n\n..x\ny\n.\r\n",
    ] {
        let article = fetch(&request("a@x"), bytes(replies.as_bytes()))
            .await
            .unwrap();
        assert_eq!(article.replace('|', "\n"), "A: b\n\n.x\ny\n");
    }
}

#[tokio::test]
async fn a_long_body_with_no_empty_line_before_it_is_no_header() {
    let article = format!("A: b|{}", "some words|".repeat(100_000));
    let replies = wire(&format!("200|200|220|{article}."));
    assert!(fetch(&request("a@x"), bytes(&replies)).await.unwrap() == article);
}
