//! The lines of a menu as entries.

use anyget_core::{Charset, Endpoint, Entry, EntryKind, attribute};
use anyget_text::NameCharsets;

use crate::item::{Class, ItemType};
use crate::link::Link;

/// Reads one menu. Whatever is wrong with a line, its text is still shown.
#[derive(Debug)]
pub(crate) struct MenuParser {
    server: Endpoint,
    charsets: NameCharsets,
    /// Whether a name that is not UTF-8 has come, and those behind it have been studied.
    has_studied: bool,
    previous: Option<ItemType>,
}

impl MenuParser {
    pub(crate) fn new(server: Endpoint, charset: Option<Charset>) -> Self {
        Self {
            server,
            charsets: NameCharsets::new(charset),
            has_studied: false,
            previous: None,
        }
    }

    /// The entry of a line. `following` is what has arrived after it, to guess the charset by.
    pub(crate) fn entry(&mut self, line: &[u8], following: &[u8]) -> Entry {
        let line = without_line_end(line);
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let mut fields = line.split(|&byte| byte == b'\t');
        let mut next = || fields.next().unwrap_or_default();
        let (item, text) = match next() {
            [b'i', text @ ..] => (ItemType(b'i'), text),
            [item @ b'!'..=b'~', text @ ..] if line.contains(&b'\t') => (ItemType(*item), text),
            // Plain text in a menu has no type to drop.
            text => return self.named(EntryKind::Info, text, following),
        };
        let link = Link {
            item: self.inherited(item),
            selector: next(),
            host: next(),
            port: next(),
        };
        let (kind, url) = match link.item.class() {
            Class::Info => (EntryKind::Info, None),
            Class::Error => (EntryKind::Error, None),
            _ => match link.resolve(&self.server) {
                Some((kind, url)) => (kind, Some(url)),
                None => (EntryKind::Info, None),
            },
        };
        let is_file = kind == EntryKind::File;
        self.named(kind, text, following)
            .with_url(url)
            .with_media_type(
                is_file
                    .then(|| link.item.media_type(link.selector))
                    .flatten(),
            )
            .with_value(attribute::GOPHER_TYPE, item.label())
    }

    fn inherited(&mut self, item: ItemType) -> ItemType {
        match item {
            ItemType::MIRROR => self.previous.unwrap_or(item),
            _ if matches!(item.class(), Class::Info | Class::Error) => item,
            _ => *self.previous.insert(item),
        }
    }

    fn named(&mut self, kind: EntryKind, text: &[u8], following: &[u8]) -> Entry {
        if !self.has_studied && str::from_utf8(text).is_err() {
            // One name is little to go by, so the later ones count too.
            self.charsets
                .study([text].into_iter().chain(names(following)));
            self.has_studied = true;
        }
        Entry::new(kind, self.charsets.decode(text)).with_name_bytes(text)
    }
}

fn names(menu: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = menu.split_inclusive(|&byte| byte == b'\n');
    lines.filter_map(|line| line.get(1..)?.split(|&byte| byte == b'\t').next())
}

pub(crate) fn is_closing_line(line: &[u8]) -> bool {
    without_line_end(line) == b"."
}

/// Whether a line stops among its fields with no line end, as only a broken transfer does.
pub(crate) fn is_cut_short(line: &[u8]) -> bool {
    let port = line.split(|&byte| byte == b'\t').nth(3).unwrap_or_default();
    !line.ends_with(b"\n") && !line.starts_with(b"i") && line.contains(&b'\t') && port.is_empty()
}

fn without_line_end(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r' | b'\n'] = line {
        line = rest;
    }
    line
}
