//! HTTP's exchanges.

use std::io::Write;

use anyget::http::HttpOptions;
use anyget_testkit::{Fault, HttpMock, Reply};
use flate2::write::GzEncoder;

use super::*;

#[tokio::test]
async fn a_payload_is_stored_as_sent_under_true_headers() {
    let mut packed = GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(b"unpacked").unwrap();
    let (web, packed) = (HttpMock::start(), packed.finish().unwrap());
    let reply = Reply::new(200).header("Content-Encoding", "gzip");
    web.reply("/a", reply.body(&packed).chunked());
    let unpacking = request(web.url("/a")).with_options(HttpOptions::new().with_compression(true));
    let shelf = Shelf::new("a.warc");
    assert_eq!(
        see(&shelf.recording(), unpacking.clone()).await.text(),
        "unpacked"
    );

    let (head, block) = &shelf.records("response")[0];
    assert!(!head.is_partial() && block.ends_with(&[b"\r\n\r\n", &packed[..]].concat()));
    assert!(
        shelf.records("request")[0]
            .1
            .starts_with(b"GET /a HTTP/1.1\r\nHost: ")
    );
    assert!(!shelf.text().contains("Transfer-Encoding"));
    let client = shelf.replaying();
    assert_eq!(see(&client, unpacking).await.text(), "unpacked");
    assert_eq!(see(&client, web.url("/a")).await.bytes, packed);
    assert_eq!(web.connections(), 1);
}

#[tokio::test]
async fn redirects_and_refusals_replay_as_such_and_keep_their_pages() {
    let web = HttpMock::start();
    web.redirect("/old", "/a").file("/a", "here");
    web.reply("/robots.txt", Reply::new(404).body("No robots today"));
    web.reply("/busy", Reply::new(503));
    let shelf = Shelf::new("a.warc");
    let recording = shelf.recording();
    for path in ["/old", "/a", "/robots.txt", "/busy"] {
        let live = see(&recording, web.url(path)).await;
        assert_eq!(see(&shelf.replaying(), web.url(path)).await, live);
    }
    assert!(shelf.records("response")[2].1.ends_with(b"No robots today"));
    assert!(!shelf.text().contains(field::TRUNCATED));
    let client = shelf.replaying();
    let followed = client.open(web.url("/old")).await.unwrap();
    assert_eq!(followed.metadata().url().path(), "/a");
    let busy = client.open(web.url("/busy")).await.unwrap_err();
    assert_eq!(
        (busy.server_code(), busy.is_retryable()),
        (Some(503), false)
    );
}

#[tokio::test]
async fn the_latest_whole_record_wins() {
    let web = HttpMock::start();
    let (shelf, url) = (Shelf::new("a.warc"), &web.url("/a"));
    let client = shelf.recording();
    web.file("/a", "first");
    see(&client, url).await;
    web.file("/a", "the second");
    let etag = see(&client, url)
        .await
        .metadata
        .unwrap()
        .etag()
        .map(str::to_owned);
    see(&client, request(url).with_if_none_match(etag.clone())).await;
    see(&client, request(url).with_metadata_only(true)).await;
    see(&client, request(url).with_range("1-2".parse().ok())).await;
    web.file("/a", noise(1, 9000)).fault(Fault::cut_after(1000));
    web.hang_up();
    assert_eq!(see(&client, url).await.kind(), Some(ErrorKind::CutShort));

    let summary = |(head, block): &(Head, Vec<u8>)| {
        let status = String::from_utf8_lossy(&block[9..12]);
        format!("{status}{}", head.get(field::TRUNCATED).unwrap_or_default())
    };
    let stored: Vec<_> = shelf.records("response").iter().map(summary).collect();
    assert_eq!(stored, ["200", "200", "304", "200", "206", "200disconnect"]);
    let client = shelf.replaying();
    assert_eq!(see(&client, url).await.text(), "the second");
    let unchanged = see(&client, request(url).with_if_none_match(etag)).await;
    assert!(unchanged.metadata.unwrap().is_unchanged());
    let head = see(&client, request(url).with_metadata_only(true)).await;
    assert_eq!(head.metadata.unwrap().size(), Some(10));
    let part = see(&client, request(url).with_range("1-2".parse().ok())).await;
    assert_eq!(part.text(), "he");
}

#[tokio::test]
async fn a_chunked_reply_that_broke_never_replays_as_whole() {
    let web = HttpMock::start();
    web.reply("/a", Reply::new(200).body(noise(1, 9000)).chunked());
    web.fault(Fault::cut_after(5000));
    let shelf = Shelf::new("a.warc");
    see(&shelf.recording(), web.url("/a")).await;
    let replayed = see(&shelf.replaying(), web.url("/a")).await;
    assert_eq!(replayed.kind(), Some(ErrorKind::CutShort));
}

#[tokio::test]
async fn no_secret_is_recorded() {
    let web = HttpMock::start();
    let reply = Reply::new(302).header("Set-Cookie", "id=swordfish");
    web.reply(
        "/a",
        reply.header("Location", "http://ann:swordfish@web.example/"),
    );
    let headers = ["Cookie", "X-Api-Key", "Proxy-Authorization"].into_iter();
    let options = headers.fold(HttpOptions::new(), |all, name| {
        all.with_header(name, "swordfish").unwrap()
    });
    let url = web.url("/a").replace("://", "://ann:swordfish@");
    let shelf = Shelf::new("a.warc");
    see(&shelf.recording(), request(url).with_options(options)).await;
    web.assert_received("swordfish");
    for secret in ["swordfish", "Authorization", "Cookie"] {
        assert!(!shelf.text().contains(secret), "{secret}");
    }
    assert!(
        see(&shelf.replaying(), web.url("/a"))
            .await
            .redirect
            .is_some()
    );
}

#[tokio::test]
async fn parallel_bodies_become_whole_records_before_they_end() {
    let web = HttpMock::start();
    let content = |seed| noise(seed, if seed % 2 == 0 { 400_000 } else { 900 });
    let shelf = Shelf::new("a.warc");
    let client = shelf.recording();
    let fetch = async |seed: u64| {
        let path = &format!("/{seed}");
        web.file(path, content(seed));
        see(&client, web.url(path)).await;
        assert!(see(&shelf.replaying(), web.url(path)).await.bytes == content(seed));
    };
    futures_util::future::join_all((0..8).map(fetch)).await;
    assert_eq!(shelf.records("response").len(), 8);
    assert_eq!(std::fs::read_dir(&shelf.folder).unwrap().count(), 1);
}
