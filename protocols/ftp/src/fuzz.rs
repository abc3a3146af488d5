//! Ways into the parsers for a fuzzer.

use anyget_core::Url;

use crate::listing::{Entries, Style};
use crate::reply::Reply;

/// Reads `data` as the answer to each command that lists, and as a reply.
pub fn listing(data: &[u8]) {
    let folder = Url::parse("ftp://ftp.example/pub/").expect("a URL");
    for style in [Style::Facts, Style::Long, Style::Names] {
        let mut entries = Entries::new(style, folder.clone(), None);
        if entries.push(data).is_ok() {
            entries.finish();
        }
        while let Some(entry) = entries.pop() {
            let Some(url) = entry.url() else { continue };
            assert_eq!(url.host(), folder.host());
            assert!(url.path().starts_with(folder.path()));
        }
    }
    if let Some(reply) = Reply::parse(data) {
        let _ = (
            reply.passive_port(),
            reply.size(),
            reply.modified(),
            reply.directory(),
        );
        let again = Reply::parse(&reply.to_bytes());
        assert_eq!(again.map(|again| again.code), Some(reply.code));
    }
}
