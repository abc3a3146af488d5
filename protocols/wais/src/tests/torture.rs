//! Good exchanges, cut, split and stalled at every byte of every reply.

use std::sync::atomic::{AtomicU32, Ordering};

use anyget_core::{
    Body, Connection, Context, Endpoint, ErrorKind, Exchange, Pool, PoolKey, Result,
};
use anyget_testkit::Torture;
use tokio::io::DuplexStream;

use super::script::*;
use crate::association::Association;
use crate::handler::Fetch;

/// The names of the hits, the bytes of the document, or `None` for a hand-over.
async fn outcome(server: DuplexStream, url: &str) -> Result<Option<Vec<u8>>> {
    let (request, context) = (get(url), Context::new());
    let key = PoolKey::new(&Endpoint::from_url(request.url())?, &request, &context);
    let association = Pool::new().lend(&key, Association::new(Connection::new(server, &context)));
    let response = Fetch::new(&request, &context)?.run(association).await?;
    Ok(match response.into_body() {
        Body::Stream(stream) => Some(stream.into_bytes(usize::MAX).await?),
        Body::Listing(hits) => {
            let hits = hits.into_entries().await?;
            Some(hits.iter().flat_map(|hit| hit.name().bytes()).collect())
        }
        _ => None,
    })
}

async fn check(steps: &[Step], url: &str, expected: &[u8]) {
    let client = |server| async move {
        outcome(server, url).await.inspect_err(|error| {
            use ErrorKind::{CutShort, EmptyReply, Timeout};
            assert!(matches!(error.kind(), EmptyReply | CutShort | Timeout));
        })
    };
    // A server that closes before its first byte may speak version 3.
    let hand_overs = AtomicU32::new(0);
    Torture::expecting(Some(expected.to_vec()))
        .allow_after_cut(move |result| {
            result.is_none() && hand_overs.fetch_add(1, Ordering::Relaxed) == 0
        })
        .script(&script(steps), client)
        .await;
}

#[tokio::test(start_paused = true)]
async fn a_search() {
    let steps = [
        init(300),
        search(b"tide", 10_000, &[hit("high", 9), hit("low", 2)]),
    ];
    check(&steps, "wais://wais.example/db?tide", b"highlow").await;
}

#[tokio::test(start_paused = true)]
async fn a_document() {
    let whole = sample(320);
    let steps = [
        init(300),
        retrieve(0..300, &[text(&whole[..300])]),
        retrieve(300..600, &[text(&whole[300..]), end()]),
    ];
    check(&steps, DOCUMENT, &whole).await;
}
