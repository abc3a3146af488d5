//! Good exchanges split, cut, stalled and dropped at every byte, and replies without end.

use std::io::Cursor;
use std::time::Duration;

use anyget_core::{Context, ErrorKind, Login, Pool, Request, Result};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, duplex, join, repeat, sink};
use tokio::time::timeout;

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

#[tokio::test]
async fn a_split_changes_nothing() {
    for (request, replies, result) in exchanges() {
        for at in 0..replies.len() {
            let split = bytes(&replies[..at]).chain(bytes(&replies[at..]));
            assert_eq!(fetch(&request, split).await.unwrap(), result, "at {at}");
        }
    }
}

#[tokio::test]
async fn every_cut_is_an_error() {
    for (request, replies, result) in exchanges() {
        for at in 0..replies.len() {
            let expected = if at == 0 {
                ErrorKind::EmptyReply
            } else {
                ErrorKind::CutShort
            };
            let error = fetch(&request, bytes(&replies[..at])).await.unwrap_err();
            assert_eq!(error.kind(), expected, "{result:?} at {at}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn every_stall_is_a_timeout() {
    for (request, replies, result) in exchanges() {
        for at in 0..replies.len() {
            let (_server, silence) = duplex(1);
            let fetching = fetch(&request, bytes(&replies[..at]).chain(silence));
            let error = timeout(Duration::from_secs(61), fetching)
                .await
                .unwrap()
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Timeout, "{result:?} at {at}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn only_a_finished_exchange_leaves_its_connection_in_the_pool() {
    for (request, replies, result) in exchanges() {
        for at in 0..=replies.len() {
            let (context, pool, (_server, silence)) = (Context::new(), Pool::new(), duplex(1));
            let server = join(bytes(&replies[..at]).chain(silence), sink());
            let fetching = async { read(open_on(server, &request, &context, &pool).await).await };
            let is_finished = timeout(Duration::from_secs(1), fetching).await.is_ok();
            assert_eq!(is_finished, at == replies.len());
            let is_pooled = pool.take(&key(&request, &context)).is_some();
            assert_eq!(is_pooled, is_finished, "{result:?} at {at}");
        }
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
    let wide = |_| "x".repeat(100_000) + "\n";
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
