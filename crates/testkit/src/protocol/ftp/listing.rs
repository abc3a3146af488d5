//! The lines of FTP's listings.

use jiff::Timestamp;

use super::dialect::Dialect;
use crate::content::{Node, default_date};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Long { dialect: Dialect, is_writable: bool },
    Names,
    Facts,
}

pub(super) fn render(entries: impl IntoIterator<Item = (Vec<u8>, Node)>, style: Style) -> Vec<u8> {
    let mut listing = Vec::new();
    // No command can name a file with a line end in its name.
    for (name, node) in entries
        .into_iter()
        .filter(|(name, _)| !name.contains(&b'\n') && !name.contains(&b'\r'))
    {
        listing.extend(match style {
            Style::Long {
                dialect,
                is_writable,
            } => dialect.line(&name, &node, is_writable),
            Style::Names => name,
            Style::Facts => [facts(&node).into(), name].concat(),
        });
        listing.extend(b"\r\n");
    }
    listing
}

/// RFC 3659's facts, with the blank that comes before the name.
pub(super) fn facts(node: &Node) -> String {
    match node {
        Node::File(file) => format!(
            "type=file;size={};modify={}; ",
            file.size,
            time_value(file.modified)
        ),
        Node::Directory => format!("type=dir;modify={}; ", time_value(default_date())),
    }
}

pub(super) fn time_value(time: Timestamp) -> String {
    time.strftime("%Y%m%d%H%M%S").to_string()
}

/// A path as a 257 reply has it.
pub(crate) fn quoted(path: &[u8]) -> Vec<u8> {
    let parts: Vec<_> = path.split(|&byte| byte == b'"').collect();
    [b"\"", &parts.join(&b"\"\""[..])[..], b"\""].concat()
}
