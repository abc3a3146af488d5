//! Entry points for fuzzers. Each must return whatever it is given.

use anyget_core::{Bytes, Metadata, Url};

use crate::ber::Framer;
use crate::collection::Collection;
use crate::pdu::reply;
use crate::query::Query;
use crate::record::Record;
use crate::syntax::Syntax;

/// Reads `data` as each kind of reply, and checks that its end is found however it arrives.
pub fn ber(data: &[u8]) {
    let mut framer = Framer::default();
    let mut arrivals = (0..=data.len()).map(|length| framer.advance(&data[..length]));
    let in_pieces = arrivals
        .find(|outcome| *outcome != Ok(None))
        .unwrap_or(Ok(None));
    assert_eq!(in_pieces, Framer::default().advance(data));

    let _ = reply::init(data);
    let _ = reply::search(data);
    if let Ok(Ok(items)) = reply::present(data, 50, &Syntax::usmarc()) {
        items
            .iter()
            .flatten()
            .for_each(|record| drop(record.summary(None)));
    }
}

/// Reads `data` as a record of each syntax, and as a query.
pub fn record(data: &[u8]) {
    for syntax in Syntax::fallbacks() {
        Record {
            syntax,
            content: Bytes::copy_from_slice(data),
        }
        .summary(None);
    }
    let url = Url::parse("z39.50r://library.example/books?1").expect("a URL");
    let _ = crate::marc::format().render(data, &Metadata::new(&url));
    let _ = Query::parse(data);

    // Whatever goes into a collection leaves it one document.
    let mut collection = Collection::default();
    if let Some(start) = collection.add(&String::from_utf8_lossy(data)) {
        let whole = start + collection.end();
        assert!(Collection::default().add(&whole).is_some(), "{whole}");
    }
}
