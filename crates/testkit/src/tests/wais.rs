use std::io::BufRead;

use super::Client;
use crate::protocol::wais::codec::{Elements, element, number, tag};
use crate::text::{lossy, parse};
use crate::{Document, WaisMock};

/// A search response's status, count of records, and records.
pub(super) fn response(packet: &[u8]) -> (u8, u8, Elements<'_>) {
    let body = &packet[25..];
    let records = Elements::parse(&body[13..])
        .unwrap()
        .get(tag::USER_INFORMATION)
        .unwrap();
    (body[3], body[9], Elements::parse(records).unwrap())
}

/// The reply, or `None` if the server closes.
pub(super) fn ask(client: &mut Client, packet: &[u8]) -> Option<Vec<u8>> {
    client.send(packet).0.fill_buf().unwrap().first()?;
    let header = client.bytes(25);
    let body = client.bytes(parse(&header[..10]).unwrap());
    Some([header, body].concat())
}

fn query(database: &str, kind: &str, trailer: Vec<u8>) -> Vec<u8> {
    let head = [
        &[22; 1][..],
        &[0; 10],
        &element(tag::DATABASES, database),
        &element(tag::QUERY_TYPE, kind),
    ]
    .concat();
    let body = [&[0, head.len() as u8][..], &head, &trailer].concat();
    [
        format!("{:010}z2wais        0", body.len()).into_bytes(),
        body,
    ]
    .concat()
}

pub(super) fn search(database: &str, words: &str) -> Vec<u8> {
    let information = [element(tag::SEED_WORDS, words), number(tag::MAX_HITS, 40)];
    query(
        database,
        "3",
        element(tag::USER_INFORMATION, information.concat()),
    )
}

pub(super) fn retrieval(unit: &str, start: &str, end: &str) -> Vec<u8> {
    let terms = [("un", "id"), ("wt", "TEXT"), (unit, start), (unit, end)];
    let terms = terms
        .map(|(kind, term)| [element(tag::ATTRIBUTES, kind), element(tag::TERM, term)].concat());
    query("db", "1", element(tag::QUERY, terms.concat()))
}

fn harbour() -> WaisMock {
    let wais = WaisMock::start();
    wais.document("db", Document::new("A", "morning tide\nlantern\n").id("id"));
    wais.document("db", Document::new("B", "Tide, tide! Morning light"));
    wais
}

#[test]
fn seed_words_are_a_small_language() {
    let wais = harbour();
    let mut client = Client::to(wais.address());
    let catalog = "Search produced no result. Here's the Catalog for database: db";
    for (database, words, status, headlines) in [
        ("db", "TIDE", 1, "B|A"),
        ("db", "lantern light", 1, "A|B"),
        ("db", "tide and lantern", 1, "A"),
        ("db", "tide not (lantern or fog)", 1, "B"),
        ("db", "lig*", 1, "B"),
        ("db", "\"morning tide\"", 1, "A"),
        ("db", "lig", 1, catalog),
        ("db", "(tide", 0, catalog),
        ("db", "tide and", 0, catalog),
        ("db", " ", 0, catalog),
        ("DB", "tide", 0, ""),
        ("DB", "", 1, ""),
        ("", "db", 1, "Information on database: db"),
    ] {
        let reply = ask(&mut client, &search(database, words)).unwrap();
        let (found, _, records) = response(&reply);
        let headline = |hit| lossy(Elements::parse(hit).unwrap().get(tag::HEADLINE).unwrap());
        let found = (
            found,
            records
                .all(tag::HIT)
                .map(headline)
                .collect::<Vec<_>>()
                .join("|"),
        );
        assert_eq!(found, (status, headlines.to_owned()), "{words}");
    }
    wais.assert_received("search db tide and lantern");
}

#[test]
fn ranges_count_bytes_or_lines() {
    let wais = harbour();
    let mut client = Client::to(wais.address());
    for (unit, start, end, text, diagnostics) in [
        ("wb", "8", "12", Some("tide"), 0),
        ("wl", "1", "2", Some("lantern\n"), 0),
        ("wb", "21", "22", Some(""), 1),
        ("wb", "22", "23", None, 1),
        ("wp", "0", "1", None, 0),
    ] {
        let reply = ask(&mut client, &retrieval(unit, start, end)).unwrap();
        let records = response(&reply).2;
        let found = records
            .get(tag::TEXT_RECORD)
            .map(|it| lossy(Elements::parse(it).unwrap().get(tag::TEXT).unwrap()));
        assert_eq!(
            (found.as_deref(), records.all(tag::DIAGNOSTIC).count()),
            (text, diagnostics)
        );
    }
    assert_eq!(ask(&mut client, &retrieval("wb", "2", "1")), None);
}

#[test]
fn pipelining_and_ber_end_the_connection() {
    let wais = harbour();
    for request in [search("db", "tide").repeat(2), vec![0xb4; 41]] {
        assert_eq!(ask(&mut Client::to(wais.address()), &request), None);
    }
}
