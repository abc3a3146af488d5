//! Good exchanges, cut, split and stalled at every byte of every reply.

use std::time::Duration;

use anyget_core::{Body, ErrorKind, Result};
use tokio_test::io::Builder;

use super::script::*;

/// The names of the hits, the bytes of the document, or `None` for a hand-over.
async fn outcome(io: Builder, url: &str) -> Result<Option<Vec<u8>>> {
    Ok(match open_io(io, get(url)).await.0?.into_body() {
        Body::Stream(stream) => Some(stream.into_bytes(usize::MAX).await?),
        Body::Listing(hits) => Some(
            hits.into_entries()
                .await?
                .iter()
                .flat_map(|hit| hit.name().bytes())
                .collect(),
        ),
        _ => None,
    })
}

async fn torture(script: Script, url: &str, expected: &[u8]) {
    for (step, (request, reply)) in script.iter().enumerate() {
        for at in 0..reply.len() {
            let (head, tail) = reply.split_at(at);
            let start =
                || builder(&[&script[..step], &[(request.clone(), head.to_vec())]].concat());

            match outcome(start(), url).await {
                Ok(result) => assert_eq!((step, at, result), (0, 0, None)),
                // The third exchange is in the middle of a document.
                Err(error) if at == 0 && step < 2 => {
                    assert_eq!(error.kind(), ErrorKind::EmptyReply)
                }
                Err(error) => assert_eq!(error.kind(), ErrorKind::CutShort),
            }

            let mut stalled = start();
            stalled.wait(Duration::from_secs(3600));
            assert_eq!(
                outcome(stalled, url).await.unwrap_err().kind(),
                ErrorKind::Timeout
            );

            let mut split = start();
            split.wait(Duration::from_secs(1)).read(tail);
            for (request, reply) in &script[step + 1..] {
                split.write(request).read(reply);
            }
            assert_eq!(outcome(split, url).await.unwrap().unwrap(), expected);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_search() {
    let script = vec![
        init(300),
        search(b"tide", 10_000, &[hit("high", 9), hit("low", 2)]),
    ];
    torture(script, "wais://wais.example/db?tide", b"highlow").await;
}

#[tokio::test(start_paused = true)]
async fn a_document() {
    let whole = sample(320);
    let script = vec![
        init(300),
        retrieve(0..300, &[text(&whole[..300])]),
        retrieve(300..600, &[text(&whole[300..]), end()]),
    ];
    torture(script, DOCUMENT, &whole).await;
}
