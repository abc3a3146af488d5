use anyget_core::{Body, Charset, Entry, EntryKind, ErrorKind, Result};

use super::script::*;
use crate::wire::error::MAX_RECORDS;
use crate::wire::request;

const SEARCH: &str = "wais://wais.example/db?tide";
const DATABASE: &str = "wais://wais.example/db";

async fn find(reply: &[Vec<u8>]) -> Result<Vec<Entry>> {
    entries(open(vec![init(300), search(b"tide", 10_000, reply)], get(SEARCH)).await).await
}

fn typed(headline: &str, kind: &str) -> Vec<u8> {
    let types = element(b"\x81\x04", element(b"\x81\x05", kind));
    hit_with(headline.as_bytes(), &types)
}

#[tokio::test]
async fn a_hit_has_a_tidy_name_and_its_documents_url() {
    // A score, a length, and an element with the unknown tag 999.
    let reply = [hit_with(
        b" Tide   tables\r\n",
        b"\x76\x02\x04\xb0\x78\x01\x4d\x87\x67\x01?",
    )];
    let [entry] = &find(&reply).await.unwrap()[..] else {
        panic!("not one hit")
    };
    assert_eq!(
        (entry.kind(), entry.name(), entry.size()),
        (EntryKind::Hit, "Tide tables", Some(77))
    );
    assert_eq!(entry.url().unwrap().as_str(), DOCUMENT);
    assert_eq!(entry.attributes().number("score"), Some(1200));
}

#[tokio::test]
async fn only_the_notice_of_no_result_is_hidden() {
    let headline = "Search produced no result. Here's the Catalog for database: db";
    let found = find(&[hit(headline, 0), hit(headline, 5), hit("faint", 0)])
        .await
        .unwrap();
    assert_eq!(
        found.iter().map(Entry::name).collect::<Vec<_>>(),
        [headline, "faint"]
    );
}

#[tokio::test]
async fn dates_are_read_in_each_spelling() {
    let cases = [
        ("940317", Some("1994-03-17")),
        ("010203", Some("2001-02-03")),
        ("1260105", Some("2026-01-05")),
        ("19931231", Some("1993-12-31")),
        ("17 Mar 1994", Some("1994-03-17")),
        ("0", None),
        ("941341", None),
        ("soon", None),
    ];
    for (digits, date) in cases {
        let found = find(&[hit_with(b"a", &element(b"\x7a", digits))])
            .await
            .unwrap();
        assert_eq!(
            found[0].modified().map(|day| day.to_string()).as_deref(),
            date
        );
    }
}

#[tokio::test]
async fn types_become_media_types() {
    let cases = [
        ("HTML", Some("text/html")),
        ("gif", Some("image/gif")),
        ("PS", Some("application/postscript")),
        ("WSRC", Some("application/x-wais-source")),
        ("image/png", Some("image/png")),
        ("ODDITY", None),
    ];
    for (kind, media_type) in cases {
        let found = find(&[typed("a", kind)]).await.unwrap();
        assert_eq!(
            found[0].media_type().map(|found| found.as_str()),
            media_type
        );
    }
}

#[tokio::test]
async fn a_url_hit_leads_to_its_headline_but_never_to_a_local_file() {
    let found = find(&[
        typed("http://www.example/a.html", "URL"),
        typed("file:///etc/passwd", "URL"),
    ])
    .await
    .unwrap();
    assert_eq!(
        found[0].url().unwrap().as_str(),
        "http://www.example/a.html"
    );
    assert_eq!(
        found[1].url().unwrap().as_str(),
        "wais://wais.example/db/URL/id"
    );
}

#[tokio::test]
async fn a_limit_asks_for_one_more_to_tell_whether_it_cut() {
    for (hits, is_cut) in [(2, false), (3, true)] {
        let script = vec![init(300), search(b"tide", 3, &vec![hit("a", 1); hits])];
        let response = open(script, get(SEARCH).with_limit_for(EntryKind::Hit, 2)).await;
        let mut listing = response.unwrap().into_listing().unwrap();
        let mut count = 0;
        while listing.next_entry().await.unwrap().is_some() {
            count += 1;
        }
        assert_eq!((count, listing.is_cut()), (2, is_cut));
    }
}

#[tokio::test]
async fn a_named_charset_serves_both_ways() {
    let script = vec![
        init(300),
        search(b"caf\x82", 10_000, &[hit_with(b"Caf\x82", b"")]),
    ];
    let request = get("wais://wais.example/db?café").with_charset(Charset::CP437);
    let found = entries(open(script, request).await).await.unwrap();
    assert_eq!(
        (found[0].name(), found[0].name_bytes()),
        ("Café", &b"Caf\x82"[..])
    );
}

#[tokio::test]
async fn words_that_the_charset_lacks_are_not_searched_for() {
    let request = get("wais://wais.example/db?한글").with_charset(Charset::CP437);
    let error = open(vec![init(300)], request).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
}

#[test]
fn the_init_reads_as_one_whole_ber_element() {
    let init = request::init();
    assert_eq!((init[0], usize::from(init[1])), (0x30, init.len() - 2));
}

#[tokio::test]
async fn a_diagnostic_is_an_error_in_the_servers_words() {
    let error = find(&[diagnostic("S1", "query syntax error: \x1b[2J(tide\n")])
        .await
        .unwrap_err();
    let expected =
        "the query was not understood (the server said: S1 query syntax error: ␛[2J(tide)";
    assert_eq!(error.to_string(), expected);
}

#[tokio::test]
async fn raw_is_the_replys_own_bytes() {
    let step = search(b"tide", 10_000, &[hit("a", 1)]);
    let response = open(vec![init(300), step.clone()], get(SEARCH).with_raw(true)).await;
    assert_eq!(content(response).await.unwrap().1, step.1[25..]);

    // A default limit would cut it unseen, and a stated one is exact.
    let raw = get(SEARCH)
        .with_raw(true)
        .with_limit_for(EntryKind::Hit, 50);
    for (request, max_hits) in [(raw.clone(), 10_000), (raw.with_limit(2), 2)] {
        let script = vec![init(300), search(b"tide", max_hits, &[])];
        open(script, request).await.unwrap();
    }
}

#[tokio::test]
async fn a_silent_database_is_told_from_a_missing_one() {
    let script = |probe| {
        vec![
            init(300),
            search(b"", 40, &[]),
            search(b"anyget", 1, &[probe]),
        ]
    };
    let found = entries(open(script(hit("a", 1)), get(DATABASE)).await)
        .await
        .unwrap();
    assert_eq!(
        found
            .iter()
            .map(|entry| (entry.kind(), entry.name()))
            .collect::<Vec<_>>(),
        [(EntryKind::Search, "db")]
    );

    let missing = diagnostic("S1", "The following database is not available: db");
    assert_eq!(
        open(script(missing), get(DATABASE))
            .await
            .unwrap_err()
            .kind(),
        ErrorKind::NotFound
    );
}

#[tokio::test]
async fn a_refused_init_fails_only_if_the_search_does() {
    let refused = (request::init(), packet(b"\x00\x02\x15\x00"));
    let (query, reply) = search(b"tide", 10_000, &[hit("a", 1)]);
    let response = open(vec![refused.clone(), (query.clone(), reply)], get(SEARCH)).await;
    assert_eq!(entries(response).await.unwrap().len(), 1);
    let error = open(vec![refused, (query, Vec::new())], get(SEARCH))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AccessDenied);
}

#[tokio::test]
async fn a_version_3_server_gets_the_search_but_not_a_document() {
    for reply in [
        &b"HTTP/1.1 400 Bad Request\r\n\r\n"[..],
        b"\xbf\x30\x05\x9f\x81\x53\x01\x06",
        b"",
    ] {
        let script = vec![(request::init(), reply.to_vec())];
        let response = open(
            script.clone(),
            get("wais://wais.example:2100/a+b?tide+%26+moon"),
        )
        .await;
        let Body::Redirect(redirect) = response.unwrap().into_body() else {
            panic!("no redirect")
        };
        assert!(redirect.is_hand_over());
        assert_eq!(
            redirect.url().as_str(),
            "z39.50s://wais.example:2100/a%2Bb/search?query=tide%20%26%20moon"
        );
        assert!(open(script, get(DOCUMENT)).await.is_err());
    }
}

#[tokio::test]
async fn another_protocol_or_a_huge_length_is_refused_at_once() {
    let cases = [
        (&b"220 FTP ready\r\n"[..], ErrorKind::Protocol),
        (b"4000000000z2wais        0abcde", ErrorKind::Limit),
    ];
    for (reply, kind) in cases {
        let error = open(vec![(request::init(), reply.to_vec())], get(SEARCH))
            .await
            .unwrap_err();
        assert_eq!(error.kind(), kind);
    }
}

#[tokio::test]
async fn the_records_of_a_reply_are_bounded() {
    let error = find(&vec![b"\x81\x16\x00".to_vec(); MAX_RECORDS + 1])
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[tokio::test]
async fn the_parts_of_a_hit_are_bounded() {
    let with_id = |length| hit_with(&[b'a'; 5000], &element(b"\x74", vec![0; length]));
    let found = find(&[with_id(8192), with_id(8193), with_id(0)])
        .await
        .unwrap();
    assert_eq!(found[0].name().len(), 4096);
    assert!(
        found
            .iter()
            .map(|hit| hit.url().is_some())
            .eq([true, false, false])
    );
}

#[tokio::test]
async fn hits_that_are_announced_and_not_sent_are_reported() {
    let find = async |hits: &[Vec<u8>]| {
        let step = (search(b"tide", 10_000, &[]).0, records_announcing(3, hits));
        entries(open(vec![init(300), step], get(SEARCH)).await).await
    };
    assert_eq!(find(&[]).await.unwrap_err().kind(), ErrorKind::CutShort);
    let found = find(&[hit("a", 1)]).await.unwrap();
    assert_eq!(
        (found[1].kind(), found[1].name()),
        (EntryKind::Error, "the server announced 3 hits, and sent 1")
    );
}

#[tokio::test]
async fn as_many_hits_as_can_be_asked_for_make_a_cut_listing() {
    let step = search(b"tide", 10_000, &vec![b"\x81\x16\x00".to_vec(); 10_000]);
    let response = open(vec![init(300), step], get(SEARCH)).await;
    assert!(response.unwrap().into_listing().unwrap().is_cut());
}
