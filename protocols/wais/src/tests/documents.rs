use std::slice;

use anyget_core::{ErrorKind, Handler, MediaType, Metadata, Request, Result};
use anyget_testkit::ScriptedMock;

use super::script::*;
use crate::WaisHandler;
use crate::wire::request;

async fn fetch(script: Vec<Step>, request: Request) -> Result<(Metadata, Vec<u8>)> {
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
        (hit("a", 1), ErrorKind::Protocol),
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

/// How many connections two fetches take, if the first reads its body only when `reads` says so.
async fn connections_for(first: &[Step], reads: bool) -> u64 {
    let second = retrieve(0..300, &[text(b"a"), end()]);
    let server = ScriptedMock::play("wais", script(&[first, slice::from_ref(&second)].concat()));
    server.script(script(&[init(300), second]));
    let (handler, context) = (WaisHandler::new(), context_for(&server));
    let response = handler.open(get(DOCUMENT), &context).await;
    match reads {
        true => drop(content(response).await.unwrap()),
        false => drop(response.unwrap()),
    }
    let response = handler.open(get(DOCUMENT), &context).await;
    assert_eq!(content(response).await.unwrap().1, b"a");
    server.connections()
}

#[tokio::test]
async fn a_connection_is_kept_only_after_the_last_chunk() {
    let steps = [
        init(300),
        retrieve(0..300, &[text(&sample(300))]),
        retrieve(300..600, &[end()]),
    ];
    assert_eq!(connections_for(&steps[..2], false).await, 2);
    assert_eq!(connections_for(&steps, true).await, 1);
}

#[tokio::test]
async fn a_connection_with_stray_bytes_is_not_kept() {
    let (request, reply) = retrieve(0..300, &[text(b"a"), end()]);
    let steps = [init(300), (request, [&reply[..], b"0000"].concat())];
    assert_eq!(connections_for(&steps, true).await, 2);
}

#[tokio::test]
async fn only_the_servers_word_ends_a_document_before_its_known_length() {
    let step = |range, reply: &[Vec<u8>]| {
        let request = request::retrieve(b"db", b"\x03\x0810 312 f", b"TEXT", range);
        (request, records(reply))
    };
    let ending = async |last: &[Vec<u8>]| {
        let script = vec![init(308), step(0..300, &[text(b"ab")]), step(2..302, last)];
        fetch(
            script,
            get("wais://wais.example/db/TEXT/%03%0810%20312%20f"),
        )
        .await
    };
    assert_eq!(ending(&[end()]).await.unwrap().1, b"ab");
    for last in [vec![], vec![text(b"")]] {
        let error = ending(&last).await.unwrap_err();
        assert_eq!(error.message(), "the document ended after 2 of 302 bytes");
    }
}

#[tokio::test]
async fn a_text_record_without_text_is_no_empty_document() {
    let script = vec![init(300), retrieve(0..300, &[b"\x81\x19\x00".to_vec()])];
    let error = fetch(script, get(DOCUMENT)).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
}

#[tokio::test]
async fn a_server_that_ignores_offsets_is_told_from_a_text_that_repeats() {
    let same = [text(b"ab")];
    let start = vec![init(300), retrieve(0..300, &same), retrieve(2..302, &same)];
    let far = 2_147_483_645..2_147_483_647;

    let script = [start.clone(), vec![retrieve(far.clone(), &same)]].concat();
    let error = fetch(script, get(DOCUMENT)).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Protocol);

    let rest = vec![retrieve(far, &[end()]), retrieve(4..304, &[end()])];
    let (_, bytes) = fetch([start, rest].concat(), get(DOCUMENT)).await.unwrap();
    assert_eq!(bytes, b"abab");
}

#[tokio::test]
async fn no_offset_is_asked_for_that_would_wrap_round() {
    let last = retrieve(2_147_483_645..2_147_483_647, &[text(b"ab")]);
    let error = fetch(vec![init(300), last], ranged("2147483645-")).await;
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Limit);
}
