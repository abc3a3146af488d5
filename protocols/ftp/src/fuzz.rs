//! Ways into the parsers for a fuzzer.

use anyget_core::Url;
use suppaftp::Status;
use suppaftp::types::Response;

use crate::control::Framer;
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
    for command in [&b"PWD"[..], b"EPSV", b"PASV"] {
        if let Some(reply) = reply(data, command) {
            let _ = (reply.size(), reply.modified(), reply.directory());
            assert!((100..700).contains(&reply.code));
        }
    }
}

/// The first reply in `data`, as suppaftp gives it for `command`.
pub(crate) fn reply(data: &[u8], command: &[u8]) -> Option<Reply> {
    let mut framer = Framer::default();
    let mut lines = data.split(|&byte| byte == b'\n');
    let frame = lines.find_map(|line| framer.push(line).transpose())?.ok()?;
    Some(Response::new(Status::Unknown, frame.repaired(command)).into())
}
