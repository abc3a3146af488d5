//! From the bytes of a listing to entries whose URLs can be fetched.

use std::collections::VecDeque;

use anyget_core::{
    Charset, Entry, EntryKind, Error, ErrorKind, MAX_LINE_LENGTH, MediaType, Result, Url, Value,
    check_command,
};
use anyget_text::NameCharsets;
use anyget_url::{MAX_URL_LENGTH, percent};
use bytes::BytesMut;
use jiff::tz::Offset;

use super::{Item, Kind, Parser, Style};

/// How many lines are parsed ahead of the reader, for their names to show the charset.
const LINES_AHEAD: usize = 256;

/// Takes a listing in pieces of any size.
pub(crate) struct Entries {
    parser: Parser,
    names: NameCharsets,
    /// Ends in a slash.
    folder: Url,
    text: BytesMut,
    /// How much of the end of `text` is a line that has yet to end.
    unfinished: usize,
    has_ended: bool,
    items: VecDeque<Item>,
}

impl Entries {
    pub(crate) fn new(style: Style, folder: Url, charset: Option<Charset>) -> Self {
        Self {
            parser: Parser::new(style, Offset::UTC.to_datetime(jiff::Timestamp::now())),
            names: NameCharsets::new(charset),
            folder,
            text: BytesMut::new(),
            unfinished: 0,
            has_ended: false,
            items: VecDeque::new(),
        }
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<()> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished += piece.len();
            if self.unfinished > MAX_LINE_LENGTH {
                return Err(Error::new(
                    ErrorKind::Limit,
                    "the listing has a line longer than 1 MiB",
                ));
            }
            if piece.ends_with(b"\n") {
                self.unfinished = 0;
            }
        }
        self.text.extend_from_slice(chunk);
        Ok(())
    }

    /// Ends the listing, whose last line needs no line end.
    pub(crate) fn finish(&mut self) {
        self.text.extend_from_slice(b"\n");
        self.unfinished = 0;
        self.has_ended = true;
    }

    /// The next entry, or `None` until more has been pushed.
    pub(crate) fn pop(&mut self) -> Option<Entry> {
        if self.items.is_empty() {
            self.parse_ahead();
        }
        let item = self.items.pop_front()?;
        Some(self.entry(item))
    }

    fn parse_ahead(&mut self) {
        while self.items.len() < LINES_AHEAD
            && let Some(end) =
                memchr::memchr(b'\n', &self.text[..self.text.len() - self.unfinished])
        {
            let line = self.text.split_to(end + 1);
            // A server that converts line ends twice sends CR CR LF.
            let end = line[..end]
                .iter()
                .rposition(|&byte| byte != b'\r')
                .map_or(0, |at| at + 1);
            self.items.extend(self.parser.push(&line[..end]));
        }
        if self.has_ended && self.text.is_empty() {
            self.items.extend(self.parser.finish());
        }
        self.names
            .study(self.items.iter().map(|item| &item.name[..]));
    }

    fn entry(&self, item: Item) -> Entry {
        let kind = match item.kind {
            Kind::File | Kind::Special => EntryKind::File,
            Kind::Directory | Kind::Dot => EntryKind::Directory,
            Kind::Link => EntryKind::Link,
            Kind::Unknown => EntryKind::Info,
        };
        let mut entry = Entry::new(kind, self.names.decode(&item.name))
            .with_name_bytes(&item.name)
            .with_url(self.url(kind, &item.name))
            .with_size(item.size)
            .with_modified(item.modified.and_then(|time| time.timestamp()));
        if kind == EntryKind::File {
            entry = entry.with_media_type(MediaType::from_file_name(&item.name));
        }
        let attributes: [(_, Option<Value>); 4] = [
            (
                "target",
                item.target.map(|target| self.names.decode(&target).into()),
            ),
            ("permissions", item.permissions.map(Into::into)),
            (
                "version",
                item.version.map(|version| u64::from(version).into()),
            ),
            ("blocks", item.blocks.map(Into::into)),
        ];
        for (name, value) in attributes {
            if let Some(value) = value {
                entry = entry.with_attribute(name, value);
            }
        }
        entry
    }

    fn url(&self, kind: EntryKind, name: &[u8]) -> Option<Url> {
        if kind == EntryKind::Info || check_command(name).is_err() {
            return None;
        }
        let slash = if kind == EntryKind::Directory {
            "/"
        } else {
            ""
        };
        let path = [self.folder.path(), &percent::encode_segment(name), slash].concat();
        (path.len() < MAX_URL_LENGTH).then(|| self.folder.with_path(&path))
    }
}
