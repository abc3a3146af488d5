use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyget::{ByteStream, Bytes, Context};
use anyget_testkit::HttpMock;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use tokio::time::timeout;

use super::{Browser, gateway};
use crate::budget::Budget;
use crate::time_limit::TimeLimit;

const MIB: usize = 1 << 20;

/// A document of this many MiB, which counts the MiB that are read from it.
fn document(length: usize, read: &Arc<AtomicUsize>) -> ByteStream {
    let read = Arc::clone(read);
    ByteStream::from_stream(stream::iter(0..length).map(move |_| {
        read.fetch_add(1, Ordering::Relaxed);
        Ok(Bytes::from(vec![b'a'; MIB]))
    }))
}

#[tokio::test(start_paused = true)]
async fn a_large_page_waits_for_room_and_a_small_one_does_not() {
    let (budget, read) = (Budget::new(4 * MIB), Arc::default());
    let take = async |stream| {
        budget
            .read(stream, &mut TimeLimit::new(&Context::new()))
            .await
            .unwrap()
    };
    let within_budget = take(document(4, &read)).await;
    let _on_overdraft = take(document(8, &read)).await;

    // The wait is far longer than a server may take, and is not held against it.
    let mut waiting = std::pin::pin!(take(document(4, &read)));
    assert!(
        timeout(Duration::from_secs(3600), &mut waiting)
            .await
            .is_err()
    );
    assert_eq!(read.load(Ordering::Relaxed), 4 + 8 + 1);
    assert_eq!(take(ByteStream::from_bytes("small")).await, "small");

    drop(within_budget);
    assert_eq!(waiting.await.len(), 4 * MIB);
}

#[tokio::test]
async fn pages_that_do_not_all_fit_all_arrive_whole() {
    let (web, page) = (HttpMock::start(), "<p>Some words.".repeat(50_000));
    web.file("/a.html", &page);
    let mut server = gateway().bind(([127, 0, 0, 1], 0).into()).await.unwrap();
    server.budget = Arc::new(Budget::new(300_000));
    let browser = Browser(([127, 0, 0, 1], server.url().port().unwrap()).into());
    tokio::spawn(server.run());

    let url = web.url("/a.html");
    for got in join_all((0..6).map(|_| browser.get(&url))).await {
        assert!(got.is(200).body == page.as_bytes());
    }
}
