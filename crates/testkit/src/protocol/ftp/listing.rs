//! The lines of FTP's listings.

use jiff::Timestamp;

use crate::content::{Node, default_date};

/// `ls` shows the time of day in place of the year for files newer than this.
const HALF_A_YEAR: i64 = 182 * 24 * 60 * 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Unix,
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
        let start = match style {
            Style::Unix => unix_columns(&node),
            Style::Names => String::new(),
            Style::Facts => facts(&node),
        };
        listing.extend([start.as_bytes(), &name, b"\r\n"].concat());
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

fn unix_columns(node: &Node) -> String {
    let (mode, size, modified) = match node {
        Node::File(file) => ("-r--r--r--", file.size, file.modified),
        Node::Directory => ("dr-xr-xr-x", 4096, default_date()),
    };
    let age = Timestamp::now().as_second() - modified.as_second();
    let date = modified.strftime(match age {
        0..HALF_A_YEAR => "%b %e %H:%M",
        _ => "%b %e  %Y",
    });
    format!("{mode}   1 ftp      ftp      {size:>10} {date} ")
}
