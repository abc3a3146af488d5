//! Directory listings, as pure code over lines of bytes.
//!
//! LIST has no standard form, so the dialect is chosen anew for each line.

mod dos;
mod entries;
mod facts;
mod unix;
mod vms;

use jiff::civil::DateTime;

pub(crate) use entries::Entries;

use crate::date::Modified;
use crate::scan::{Words, number, rsplit_once};

/// The command that a listing answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// MLSD: facts and a name (RFC 3659).
    Facts,
    /// LIST: whatever the server's system shows to people.
    Long,
    /// NLST: names alone.
    Names,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    File,
    Directory,
    Link,
    /// A device, pipe or socket.
    Special,
    /// The listed directory itself, or its parent.
    Dot,
    /// A line in no known dialect, whose text stands as the name.
    Unknown,
}

/// What one line, or one wrapped pair of lines, says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) name: Vec<u8>,
    pub(crate) size: Option<u64>,
    pub(crate) modified: Option<Modified>,
    pub(crate) target: Option<Vec<u8>>,
    pub(crate) permissions: Option<String>,
    /// The version of a VMS file.
    pub(crate) version: Option<u32>,
    /// The room that a VMS file takes in blocks of 512 bytes, which is not its exact size.
    pub(crate) blocks: Option<u64>,
}

impl Item {
    fn new(kind: Kind, name: &[u8]) -> Self {
        let name = name.to_vec();
        Self {
            kind,
            name,
            ..Self::default()
        }
    }

    fn is_worth_listing(&self) -> bool {
        self.kind != Kind::Dot && !matches!(&self.name[..], b"" | b"." | b"..")
    }
}

/// Turns the lines of one listing into items.
#[derive(Debug)]
pub(crate) struct Parser {
    style: Style,
    /// The present in UTC, for dates that have no year.
    now: DateTime,
    /// A long VMS name whose details are due on the next line.
    wrapped: Option<Item>,
}

impl Parser {
    pub(crate) fn new(style: Style, now: DateTime) -> Self {
        Self {
            style,
            now,
            wrapped: None,
        }
    }

    /// The items that `line`, given without its line end, completes: two at most.
    pub(crate) fn push(&mut self, line: &[u8]) -> impl Iterator<Item = Item> + use<> {
        let mut earlier = self.wrapped.take();
        let continues = earlier
            .as_mut()
            .and_then(|item| vms::add_details(item, line));
        let item = if continues.is_some() {
            None
        } else {
            self.read(line)
        };
        earlier
            .into_iter()
            .chain(item)
            .filter(Item::is_worth_listing)
    }

    /// The item still held back when the listing ends.
    pub(crate) fn finish(&mut self) -> Option<Item> {
        self.wrapped.take().filter(Item::is_worth_listing)
    }

    fn read(&mut self, line: &[u8]) -> Option<Item> {
        match (self.style, line) {
            (Style::Names, _) => return Some(bare_name(line)),
            (Style::Facts, [b' ', name @ ..]) => return Some(Item::new(Kind::File, name)),
            _ if is_heading_or_total(line) => return None,
            _ => {}
        }
        if let Some(item) = vms::lone_name(line) {
            self.wrapped = Some(item);
            return None;
        }
        unix::parse(line, self.now)
            .or_else(|| facts::mlsd(line))
            .or_else(|| facts::eplf(line))
            .or_else(|| dos::parse(line))
            .or_else(|| vms::parse(line))
            .or_else(|| Some(Item::new(Kind::Unknown, line)))
    }
}

/// A line of NLST. Some servers put the directory before each name, or a slash after it.
fn bare_name(line: &[u8]) -> Item {
    let (kind, path) = match line.strip_suffix(b"/") {
        Some(path) => (Kind::Directory, path),
        None => (Kind::File, line),
    };
    Item::new(kind, rsplit_once(path, b'/').map_or(path, |(_, name)| name))
}

fn is_heading_or_total(line: &[u8]) -> bool {
    let mut words = Words::new(line);
    let is_count = |word: &[u8]| number::<u8>(&word[..1]).is_some();
    match (words.next(), words.next(), words.next()) {
        (None, ..) => true,
        (Some(b"total" | b"Total"), Some(count), None) => is_count(count),
        (Some(b"Total"), Some(b"of"), Some(count)) => is_count(count),
        (Some(b"Grand"), Some(b"total"), Some(b"of")) => true,
        (Some(b"Directory"), Some(path), None) => path.ends_with(b"]"),
        _ => false,
    }
}
