//! Entry points for fuzzers. Each must return whatever it is given.

use anyget_core::{Charset, EntryKind, Error, Metadata};
use anyget_url::Url;
use bytes::Bytes;

use crate::source;
use crate::target::Target;
use crate::wire::{Reply, packet};

/// Reads `data` as a packet's header, as its body, and as a source description.
pub fn reply(data: &[u8]) {
    let database = Url::parse("wais://wais.example/db").expect("a URL");
    let _ = packet::body_len(data);
    let _ = source::format().render(data, &Metadata::new(&database));
    let Ok(Reply::Records(records)) = Reply::decode(&Bytes::copy_from_slice(data)) else {
        return;
    };
    for diagnostic in &records.diagnostics {
        assert!(
            !Error::from(diagnostic)
                .to_string()
                .contains(char::is_control)
        );
    }
    for hit in &records.hits {
        let entry = hit.to_entry(EntryKind::Hit, &database, Charset::WINDOWS_1252);
        if let Some(url) = entry.url().filter(|url| url.host() == database.host()) {
            assert!(
                Target::parse(url).is_ok() || hit.types[0] == "URL",
                "{url} does not open"
            );
        }
    }
}
