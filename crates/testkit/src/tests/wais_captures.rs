//! The mock against connections that were recorded from freeWAIS-sf 2.2.10.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::wais::{ask, response};
use super::{Client, unhex};
use crate::protocol::wais::codec::{Elements, INIT_RESPONSE, tag};
use crate::text::{find, lossy};
use crate::{Document, WaisMock};

/// Texts for the documents that were found and never fetched, by the end of their ids.
const SUBSTITUTE_TEXTS: [(&str, &str); 4] = [
    ("ferry.txt", "lighthouse tide"),
    ("nets.txt", "tide"),
    ("notices.txt", "lighthouses and quay"),
    ("bibs-inria.src", "inria"),
];

/// A client's packet and the server's answer, unless it closed.
type Exchange = (Vec<u8>, Option<Vec<u8>>);

fn captures() -> BTreeMap<String, Vec<Exchange>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/wais/captures");
    let read = |entry: fs::DirEntry| {
        let capture: Value = serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap();
        let packet = |step: &Value| unhex(step["hex"].as_str().unwrap());
        let pairs = capture["steps"].as_array().unwrap().chunks(2);
        let exchanges = pairs.map(|pair| (packet(&pair[0]), pair.get(1).map(packet)));
        (
            capture["name"].as_str().unwrap().to_owned(),
            exchanges.collect(),
        )
    };
    let files = fs::read_dir(folder).expect("../shared/wais/captures is beside the workspace");
    files.map(Result::unwrap).map(read).collect()
}

/// A mock with the documents that the real server's replies reveal.
fn rebuilt(captures: &BTreeMap<String, Vec<Exchange>>) -> WaisMock {
    let (mut headlines, mut texts) = (BTreeMap::new(), BTreeMap::new());
    for exchanges in captures.values() {
        let mut fetched: BTreeMap<&[u8], Vec<u8>> = BTreeMap::new();
        let replies = exchanges.iter().filter_map(|(_, reply)| reply.as_ref());
        for reply in
            replies.filter(|reply| reply.get(27).is_some_and(|kind| *kind != INIT_RESPONSE))
        {
            for (_, record) in response(reply)
                .2
                .0
                .into_iter()
                .filter(|(tag, _)| *tag != tag::DIAGNOSTIC)
            {
                let fields = Elements::parse(record).unwrap();
                let id = fields.get(tag::DOC_ID).unwrap();
                let headline = headlines.entry(id).or_insert(&b""[..]);
                *headline = fields.get(tag::HEADLINE).unwrap_or(headline);
                if let Some(text) = fields.get(tag::TEXT) {
                    fetched.entry(id).or_default().extend(text);
                }
            }
        }
        texts.extend(fetched);
    }

    let wais = WaisMock::start();
    wais.without_catalog("slipway");
    // The description and the catalog, whose ids name no server, are the mock's own work.
    for (id, headline) in headlines.into_iter().filter(|(id, _)| id[0] == 1) {
        let has = |part: &str| find(id, part.as_bytes()).is_some();
        let substitute = || {
            SUBSTITUTE_TEXTS
                .iter()
                .find(|(name, _)| has(name))
                .unwrap()
                .1
                .into()
        };
        let text = texts.remove(id).unwrap_or_else(substitute);
        let database = if has("directory-of-servers") {
            "directory-of-servers"
        } else {
            "harbour"
        };
        wais.document(database, Document::new(headline, text).id(id));
    }
    wais
}

/// A search response without what is each server's own: scores, their order, and its paths.
fn comparable_parts(reply: &[u8], names_hits: bool) -> (Vec<u8>, Vec<String>) {
    let describe = |(tag, record): (u32, &[u8])| match tag {
        tag::HIT if names_hits => {
            lossy(Elements::parse(record).unwrap().get(tag::HEADLINE).unwrap())
        }
        tag::DIAGNOSTIC => lossy(record).replace("/srv/wais/index/", ""),
        other => other.to_string(),
    };
    let mut records: Vec<_> = response(reply).2.0.into_iter().map(describe).collect();
    records.sort();
    (reply[10..41].to_vec(), records)
}

#[test]
#[ignore = "needs ../shared"]
fn the_mock_answers_each_client_step_as_the_real_server_did() {
    let captures = captures();
    assert!(!captures.is_empty());
    let wais = rebuilt(&captures);
    for (name, exchanges) in &captures {
        let mut client = Client::to(wais.address());
        for (request, real) in exchanges {
            let ours = ask(&mut client, request);
            let (Some(ours), Some(real)) = (&ours, real) else {
                assert_eq!(&ours, real, "{name}");
                continue;
            };
            let is_retrieval = find(request, b"un re ig").is_some();
            if real.get(27) == Some(&INIT_RESPONSE) {
                // All but the length, and the name of the implementation.
                let fixed_parts = |reply: &[u8]| {
                    [&reply[10..25], &reply[27..45], &reply[reply.len() - 8..]].concat()
                };
                assert_eq!(fixed_parts(ours), fixed_parts(real), "{name}");
            } else if is_retrieval && name != "search-empty" {
                assert!(ours == real, "{name}: {}", ours.escape_ascii());
            } else {
                // Which five documents are most like an example is a matter of ranking.
                let names_hits = name != "search-relevance-feedback";
                assert_eq!(
                    comparable_parts(ours, names_hits),
                    comparable_parts(real, names_hits),
                    "{name}"
                );
            }
        }
    }
}
