//! Conversations with a real freeWAIS-sf server, which are kept outside the repository.

use std::fs;
use std::path::Path;

use anyget_core::{Entry, EntryKind, ErrorKind};
use bytes::Bytes;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::script::{Step, content, entries, get, open};
use crate::doc_id;
use crate::target::document_url;
use crate::wire::{Hit, Reply, packet, request};

/// The captures in the order of their names.
fn captures() -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/wais/captures");
    let files = fs::read_dir(folder).expect("../shared/wais/captures is beside the workspace");
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
        .iter()
        .map(|path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap())
        .collect()
}

fn unhex(hex: &Value) -> Vec<u8> {
    let pairs = hex.as_str().unwrap().as_bytes().chunks(2);
    pairs
        .map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap())
        .collect()
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn digest(bytes: &[u8]) -> Value {
    let sha256: String = Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    json!({ "length": bytes.len(), "sha256": sha256 })
}

/// Each packet from one side, with what it is known to say.
fn steps<'a>(capture: &'a Value, side: &'a str) -> impl Iterator<Item = (Vec<u8>, &'a Value)> {
    let decoded = capture["expect"]["decoded"].as_array().unwrap();
    let steps = capture["steps"].as_array().unwrap().iter().zip(decoded);
    steps
        .filter(move |(step, _)| step["from"] == side)
        .map(|(step, decoded)| (unhex(&step["hex"]), decoded))
}

fn check_hit(hit: &Hit, expected: &Value) {
    assert_eq!(hit.headline, unhex(&expected["headline_hex"]));
    assert_eq!(hit.id, unhex(&expected["doc_id_hex"]));
    assert_eq!(
        hit.id,
        doc_id::from_fields(expected["doc_id_url"].as_str().unwrap()).unwrap()
    );
    let types: Vec<_> = hit.types.iter().map(|kind| latin1(kind)).collect();
    let found = json!([
        hit.score,
        hit.length,
        hit.lines,
        hit.date.as_deref().map(latin1),
        types
    ]);
    assert_eq!(
        found,
        json!(["score", "length", "lines", "date", "types"].map(|key| &expected[key]))
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_reply_decodes() {
    for capture in captures() {
        eprintln!("{}", capture["name"]);
        let (mut hits, mut texts, mut diagnostics) = (Vec::new(), Vec::new(), Vec::new());
        for (bytes, expected) in steps(&capture, "server") {
            let body = Bytes::copy_from_slice(&bytes[packet::HEADER_LEN..]);
            assert_eq!(packet::body_len(&bytes), Ok(Some(body.len())));
            match Reply::decode(&body).unwrap() {
                Reply::Empty => assert_eq!(expected["kind"], "empty"),
                Reply::Init(init) => {
                    let found = json!([init.accepted, init.message_size, latin1(&init.name)]);
                    let keys = ["accepted", "maximum_record_size", "implementation_name"];
                    assert_eq!(found, json!(keys.map(|key| &expected[key])));
                }
                Reply::Records(records) => {
                    assert_eq!(
                        expected["texts"],
                        Value::from_iter(records.texts.iter().map(|text| digest(text)))
                    );
                    hits.extend(records.hits);
                    texts.extend(records.texts);
                    diagnostics.extend(records.diagnostics);
                }
            }
        }
        let expected = &capture["expect"];
        let list = |key: &str| expected[key].as_array().cloned().unwrap_or_default();
        assert_eq!(hits.len(), list("hits").len());
        hits.iter()
            .zip(list("hits"))
            .for_each(|(hit, expected)| check_hit(hit, &expected));
        assert_eq!(
            expected["document"],
            json!((!texts.is_empty()).then(|| digest(&texts.concat())))
        );
        assert_eq!(
            Value::from_iter(
                diagnostics
                    .iter()
                    .map(|one| json!([latin1(&one.code), latin1(&one.message)]))
            ),
            Value::from_iter(
                list("diagnostics")
                    .iter()
                    .map(|one| json!([one["code"], one["message"]]))
            ),
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn our_requests_are_the_captured_ones() {
    for capture in captures() {
        for (bytes, step) in steps(&capture, "client") {
            let text = |key: &str| step[key].as_str().unwrap().as_bytes();
            let number = |key: &str| step[key].as_u64().unwrap();
            let ours = match step["kind"].as_str().unwrap() {
                "search" if step["feedback_doc_ids_hex"] == json!([]) => request::search(
                    text("database"),
                    text("seed_words"),
                    number("max_documents") as u32,
                ),
                "retrieve" => {
                    let range = number("start")..number("end");
                    request::retrieve(
                        text("database"),
                        &unhex(&step["doc_id_hex"]),
                        text("type"),
                        range,
                    )
                }
                _ => continue,
            };
            assert_eq!(ours, bytes, "{}", capture["name"]);
        }
    }
}

/// The real server's init, then its `index`th reply as the answer to `request`.
fn replay(captures: &[Value], name: &str, index: usize, request: Vec<u8>) -> Vec<Step> {
    let reply = |name: &str, index| {
        let capture = captures
            .iter()
            .find(|capture| capture["name"] == name)
            .unwrap();
        steps(capture, "server").nth(index).unwrap().0
    };
    vec![
        (request::init(), reply("init", 0)),
        (request, reply(name, index)),
    ]
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_handler_makes_sense_of_real_replies() {
    let captures = captures();
    let search = async |name| {
        let script = replay(&captures, name, 1, request::search(b"db", b"x", 10_000));
        entries(open(script, get("wais://wais.example/db?x")).await).await
    };
    assert_eq!(search("search-no-hits-catalog").await.unwrap(), []);
    assert_eq!(
        search("search-unknown-database").await.unwrap_err().kind(),
        ErrorKind::NotFound
    );
    assert_eq!(
        search("search-question-mark")
            .await
            .unwrap_err()
            .server_words(),
        Some("S1 query syntax error: ?")
    );
    let foreign = &search("retrieve-latin1").await.unwrap()[0];
    assert_eq!(
        foreign.name(),
        latin1(foreign.name_bytes())
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    );

    let script = replay(
        &captures,
        "search-empty",
        0,
        request::search(b"db", b"", 40),
    );
    let database = get("wais://wais.example/db");
    let found = entries(open(script, database.clone()).await).await.unwrap();
    assert_eq!(
        found.iter().map(Entry::kind).collect::<Vec<_>>(),
        [EntryKind::Search, EntryKind::File, EntryKind::File]
    );

    let fetch = async |name, index| {
        let id = b"\x03\x0c0 9 /w/a.src";
        let script = replay(
            &captures,
            name,
            index,
            request::retrieve(b"db", id, b"WSRC", 0..287),
        );
        let request = get(document_url(database.url(), b"WSRC", id).as_str());
        content(open(script, request.with_range("0-286".parse().ok())).await).await
    };
    assert_eq!(
        fetch("retrieve-bad-doc-id", 0).await.unwrap_err().kind(),
        ErrorKind::NotFound
    );
    let (metadata, bytes) = fetch("directory-of-servers-inria", 2).await.unwrap();
    assert_eq!(metadata.name(), Some("a.src"));
    let page = crate::source::format().render(&bytes, &metadata).unwrap();
    assert!(
        page.contains("URL: wais://inria-software.example.org:210/inria-software\n"),
        "{page}"
    );
}
