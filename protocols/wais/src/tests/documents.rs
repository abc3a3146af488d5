use anyget_core::{ErrorKind, MediaType, Metadata, Request, Result};

use super::script::*;
use crate::wire::request;

async fn fetch(script: Script, request: Request) -> Result<(Metadata, Vec<u8>)> {
    content(open(script, request).await).await
}

fn ranged(range: &str) -> Request {
    get(DOCUMENT).with_range(range.parse().ok())
}

#[tokio::test]
async fn a_short_document_shows_its_size() {
    let script = vec![init(300), retrieve(0..300, &[text(b"tide\r\n"), end()])];
    let (metadata, bytes) = fetch(script, get(DOCUMENT)).await.unwrap();
    assert_eq!(bytes, b"tide\r\n");
    assert_eq!(
        (metadata.size(), metadata.media_type()),
        (Some(6), Some(&MediaType::TEXT))
    );
}

#[tokio::test]
async fn an_empty_document_is_not_a_missing_one() {
    let script = vec![init(300), retrieve(0..300, &[text(b""), end()])];
    let (metadata, bytes) = fetch(script, get(DOCUMENT)).await.unwrap();
    assert_eq!((metadata.size(), bytes.len()), (Some(0), 0));
}

#[tokio::test]
async fn each_way_of_ending_on_a_chunk_boundary_is_an_end() {
    for last in [
        vec![text(b""), end()],
        vec![end()],
        vec![text(b""), diagnostic("SF", "that is all")],
        vec![text(b"")],
        vec![],
    ] {
        let script = vec![
            init(300),
            retrieve(0..300, &[text(&sample(300))]),
            retrieve(300..600, &last),
        ];
        assert_eq!(fetch(script, get(DOCUMENT)).await.unwrap().1, sample(300));
    }
}

#[tokio::test]
async fn a_short_chunk_is_not_the_end() {
    let script = vec![
        init(300),
        retrieve(0..300, &[text(b"a"), text(b"b")]),
        retrieve(2..302, &[text(b"c"), end()]),
    ];
    assert_eq!(fetch(script, get(DOCUMENT)).await.unwrap().1, b"abc");
}

#[tokio::test]
async fn a_short_chunk_that_reaches_the_known_length_is_the_end() {
    let id = b"\x03\x0810 312 f";
    let step = |range, content: &[u8]| {
        let request = request::retrieve(b"db", id, b"TEXT", range);
        (request, records(&[text(content)]))
    };
    let request = get("wais://wais.example/db/TEXT/%03%0810%20312%20f");
    let whole = sample(302);
    let script = vec![
        init(308),
        step(0..300, &whole[..300]),
        step(300..600, &whole[300..]),
    ];
    assert_eq!(fetch(script, request.clone()).await.unwrap().1, whole);

    // A full chunk proves nothing, as the document may have grown.
    let script = vec![
        init(310),
        step(0..302, &whole),
        step(302..604, b"ab"),
        step(304..606, b""),
    ];
    assert_eq!(fetch(script, request).await.unwrap().1.len(), 304);
}

#[tokio::test]
async fn a_failure_halfway_is_not_the_end() {
    let cases = [
        (
            diagnostic("SF", "Missing DocID in request"),
            ErrorKind::NotFound,
        ),
        (
            diagnostic("SF", "File not present in specified database"),
            ErrorKind::NotFound,
        ),
        (diagnostic("S2", "disk trouble"), ErrorKind::Unavailable),
        (diagnostic("SH", "members only"), ErrorKind::AccessDenied),
        (text(&sample(301)), ErrorKind::Protocol),
    ];
    for (reply, kind) in cases {
        let script = vec![
            init(300),
            retrieve(0..300, &[text(&sample(300))]),
            retrieve(300..600, &[reply]),
        ];
        assert_eq!(fetch(script, get(DOCUMENT)).await.unwrap_err().kind(), kind);
    }
}

#[tokio::test]
async fn chunks_shrink_until_they_fit_and_no_further() {
    let too_large = |end| {
        (
            request::retrieve(b"db", b"id", b"TEXT", 0..end),
            packet(b""),
        )
    };
    let script = vec![
        init(4000),
        too_large(4000),
        retrieve(0..1000, &[text(b"fits"), end()]),
    ];
    assert_eq!(fetch(script, get(DOCUMENT)).await.unwrap().1, b"fits");

    let script = vec![init(4000), too_large(4000), too_large(1000), too_large(256)];
    assert_eq!(
        fetch(script, get(DOCUMENT)).await.unwrap_err().kind(),
        ErrorKind::Server
    );
}

#[tokio::test]
async fn a_server_cannot_choose_absurd_chunks() {
    for (stated, chunk) in [(0, 256), (4_000_000_000, (1 << 20) - 1002)] {
        let script = vec![init(stated), retrieve(0..chunk, &[text(b"a"), end()])];
        assert_eq!(fetch(script, get(DOCUMENT)).await.unwrap().1, b"a");
    }
}

#[tokio::test]
async fn a_range_fetches_only_its_bytes() {
    let script = vec![
        init(300),
        retrieve(100..400, &[text(&sample(300))]),
        retrieve(400..402, &[text(b"ab")]),
    ];
    let (metadata, bytes) = fetch(script, ranged("100-401")).await.unwrap();
    assert_eq!(
        (metadata.offset(), metadata.size(), bytes.len()),
        (100, None, 302)
    );
}

#[tokio::test]
async fn a_range_past_the_end_starts_again_to_learn_the_size() {
    let script = vec![
        init(300),
        retrieve(50..350, &[end()]),
        retrieve(0..300, &[text(b"abc"), end()]),
    ];
    let (metadata, _) = fetch(script, ranged("50-")).await.unwrap();
    assert_eq!((metadata.offset(), metadata.size()), (0, Some(3)));
}

#[tokio::test]
async fn a_stated_length_counts_only_once_the_server_confirms_it() {
    let step = |range, reply: &[Vec<u8>]| {
        (
            request::retrieve(b"db", b"\x03\x00", b"TEXT", range),
            records(reply),
        )
    };
    let request = get("wais://wais.example/db/TEXT/400/3=;");
    let first = step(0..300, &[text(&sample(300))]);
    let confirmed = step(399..401, &[text(b"z"), end()]);

    let script = vec![
        init(300),
        confirmed.clone(),
        first.clone(),
        step(300..400, &[text(&sample(100))]),
    ];
    let (metadata, bytes) = fetch(script, request.clone()).await.unwrap();
    assert_eq!((metadata.size(), bytes.len()), (Some(400), 400));

    let grown = step(399..401, &[text(b"yz")]);
    let script = vec![
        init(300),
        grown,
        first.clone(),
        step(300..600, &[text(&sample(200)), end()]),
    ];
    let (metadata, bytes) = fetch(script, request.clone()).await.unwrap();
    assert_eq!((metadata.size(), bytes.len()), (None, 500));

    let script = vec![
        init(300),
        confirmed,
        first,
        step(300..400, &[text(b"a"), end()]),
    ];
    assert_eq!(
        fetch(script, request).await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn the_size_is_sought_for_metadata_and_for_a_tail() {
    let full = [text(&sample(300))];
    let probes = vec![
        init(300),
        retrieve(0..300, &full),
        retrieve(600..900, &full),
        retrieve(1800..2100, &[end()]),
        retrieve(1350..1650, &[text(b"")]),
        retrieve(1125..1425, &[text(b"abcde"), end()]),
    ];
    let script = [probes.clone(), vec![retrieve(0..300, &full)]].concat();
    let (metadata, bytes) = fetch(script, get(DOCUMENT).with_metadata_only(true))
        .await
        .unwrap();
    assert_eq!((metadata.size(), bytes.len()), (Some(1130), 0));

    let script = [probes, vec![retrieve(1128..1428, &[text(b"de"), end()])]].concat();
    let (metadata, bytes) = fetch(script, ranged("-2")).await.unwrap();
    assert_eq!((metadata.offset(), &bytes[..]), (1128, &b"de"[..]));
}

#[tokio::test]
async fn a_link_is_kept_only_after_the_last_chunk() {
    let script = [
        init(300),
        retrieve(0..300, &[text(&sample(300))]),
        retrieve(300..600, &[end()]),
    ];
    let (response, home) = open_io(builder(&script[..2]), get(DOCUMENT)).await;
    drop(response.unwrap());
    assert!(home.pool.take(&home.key).is_none());

    let (response, home) = open_io(builder(&script), get(DOCUMENT)).await;
    content(response).await.unwrap();
    assert!(home.pool.take(&home.key).is_some());
}

#[tokio::test]
async fn a_link_with_stray_bytes_is_not_kept() {
    let (request, reply) = retrieve(0..300, &[text(b"a"), end()]);
    let script = [init(300), (request, [&reply[..], b"0000"].concat())];
    let (response, home) = open_io(builder(&script), get(DOCUMENT)).await;
    assert_eq!(content(response).await.unwrap().1, b"a");
    assert!(home.pool.take(&home.key).is_none());
}
