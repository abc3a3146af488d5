//! The handler on the test kit's server, which shares no code with it.

use anyget_core::{Context, Handler, Request};
use anyget_testkit::{Conformance, Document, WaisMock};

use super::script::{content, entries, get, sample};
use crate::WaisHandler;

/// A server with one document of several chunks, and that document's URL.
async fn harbour(chart: &[u8]) -> (WaisMock, Request) {
    let server = WaisMock::start();
    server.document("harbour", Document::new("Chart", chart));
    let hits = WaisHandler::new()
        .open(get(&server.url("/harbour?chart")), &Context::new())
        .await;
    let document = entries(hits).await.unwrap()[0].url().unwrap().into();
    (server, document)
}

#[tokio::test]
async fn it_conforms() {
    let chart = sample(250_000);
    let (server, document) = harbour(&chart).await;
    Conformance::new(WaisHandler::new())
        .server(&server)
        .wire_checks()
        .stream(document.url().as_str(), &chart)
        .listing(&server.url("/harbour?chart"), ["Chart"])
        .listing(
            &server.url("/harbour"),
            [
                "harbour",
                "Information on database: harbour",
                "Catalog for database: harbour",
            ],
        )
        .missing(&server.url("/nosuch?chart"))
        .missing(&server.url("/nosuch"))
        .run()
        .await;
}

#[tokio::test]
async fn a_connection_is_reused_and_a_stale_one_replaced() {
    let (server, document) = harbour(b"soundings").await;
    let (handler, context) = (WaisHandler::new(), Context::new());
    let before = server.connections();
    let fetch = async || {
        content(handler.open(document.clone(), &context).await)
            .await
            .unwrap()
            .1
    };
    assert_eq!([fetch().await, fetch().await], [b"soundings"; 2]);
    assert_eq!(server.connections(), before + 1);
    server.hang_up().assert_closed();
    assert_eq!(fetch().await, b"soundings");
    assert_eq!(server.connections(), before + 2);
}

#[tokio::test]
async fn the_size_is_found_wherever_the_document_ends() {
    for size in [0, 1, 4095, 4096, 4097, 8192, 12_288, 20_000, 24_576] {
        let (_server, document) = harbour(&sample(size)).await;
        let response = WaisHandler::new()
            .open(document.with_metadata_only(true), &Context::new())
            .await;
        assert_eq!(response.unwrap().metadata().size(), Some(size as u64));
    }
}

#[tokio::test]
async fn a_source_description_leads_back_to_its_database() {
    let (server, _) = harbour(b"soundings").await;
    let open = async |request| WaisHandler::new().open(request, &Context::new()).await;
    let found = entries(open(get(&server.url("/harbour"))).await)
        .await
        .unwrap();
    let (metadata, _) = content(open(found[1].url().unwrap().into()).await)
        .await
        .unwrap();
    assert_eq!(
        metadata.attributes().text("target"),
        Some(&*server.url("/harbour"))
    );
}
