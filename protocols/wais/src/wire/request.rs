//! The three requests, each as a whole packet.

use std::ops::Range;

use super::element::Writer;
use super::{packet, tag};

/// The longest database name. With it, the header of a request fits its two-byte length.
pub(crate) const MAX_DATABASE_NAME: usize = 4096;

/// The size of reply that is offered; a server answers with its own, if that is smaller.
pub(crate) const OFFERED_SIZE: u32 = 1 << 20;

const INIT: u8 = 20;
const SEARCH: u8 = 22;
const ANY_DATE: u32 = 1;

pub(crate) fn init() -> Vec<u8> {
    // Servers read the first four elements by position, and refuse any option but search.
    let header = Writer::default()
        .fixed(&[INIT])
        .bytes(tag::PROTOCOL_VERSION, [0x80])
        .bytes(tag::OPTIONS, [0x80])
        .number(tag::PREFERRED_MESSAGE_SIZE, OFFERED_SIZE)
        .number(tag::MAXIMUM_RECORD_SIZE, OFFERED_SIZE)
        // A WAIS server only logs this. A Z39.50 server built on YAZ takes our ASCII for HTTP,
        // and would stay silent for want of an empty line. Any other reads the packet's first `00`
        // as a BER element of 50 bytes, which is our length: with fewer it would wait, and with
        // more its close would be a reset.
        .bytes(tag::AUTHENTICATION, "\r\n\r\n");
    message(header, Writer::default())
}

/// A ranked search for `words`.
pub(crate) fn search(database: &[u8], words: &[u8], max_hits: u32) -> Vec<u8> {
    let header = search_header([30, 5000, 30], "", database).bytes(tag::QUERY_TYPE, "3");
    let query = Writer::default()
        .bytes(tag::SEED_WORDS, words)
        .number(tag::DATE_FACTOR, ANY_DATE)
        .number(tag::MAX_HITS, max_hits);
    message(
        header,
        Writer::default().bytes(tag::USER_INFORMATION, query.finish()),
    )
}

/// A request for part of a document. WAIS has no Present, so this too is a search: for the id, and
/// the type, and an offset from `range.start`, and an offset below `range.end`.
pub(crate) fn retrieve(database: &[u8], id: &[u8], kind: &[u8], range: Range<u64>) -> Vec<u8> {
    let header = search_header([10, 16, 15], "FOO", database)
        .bytes(tag::QUERY_TYPE, "1")
        .bytes(tag::ELEMENT_SET_NAMES, " \x1fDocument Text")
        .bytes(tag::REFERENCE_ID, "3");
    let term = |query: Writer, attributes: &str, value: &[u8]| {
        query
            .bytes(tag::ATTRIBUTE_LIST, format!("{attributes} ig ig ig ig"))
            .bytes(tag::TERM, value)
    };
    let (start, end) = (range.start.to_string(), range.end.to_string());
    let mut query = term(Writer::default(), "un re", id);
    for (attributes, value) in [
        ("wt re", kind),
        ("wb ro", start.as_bytes()),
        ("wb rl", end.as_bytes()),
    ] {
        query = term(query, attributes, value).bytes(tag::OPERATOR, "a");
    }
    message(header, Writer::default().bytes(tag::QUERY, query.finish()))
}

/// Servers ignore the set bounds and the result set's name; ours are those of the original client,
/// which every server has met.
fn search_header(set_bounds: [u32; 3], result_set: &str, database: &[u8]) -> Writer {
    const REPLACE: u8 = 1;
    let mut header = Writer::default().fixed(&[SEARCH]);
    for bound in set_bounds {
        header = header.fixed(&bound.to_be_bytes()[1..]);
    }
    header
        .fixed(&[REPLACE])
        .bytes(tag::RESULT_SET_NAME, result_set)
        .bytes(tag::DATABASE_NAMES, database)
}

fn message(header: Writer, trailer: Writer) -> Vec<u8> {
    let header = header.finish();
    let length = (header.len() as u16).to_be_bytes();
    packet::wrap(&[&length[..], &header, &trailer.finish()].concat())
}
