//! From the bytes of a listing to entries whose URLs can be fetched.

use std::borrow::Cow;
use std::time::SystemTime;

use anyget_core::{
    Charset, Entry, EntryKind, Error, ErrorKind, MAX_LINE_LENGTH, MediaType, Result, Timestamp,
    Url, attribute, check_command,
};
use anyget_text::NameCharsets;
use anyget_url::{MAX_URL_LENGTH, percent};
use bytes::BytesMut;

use super::item::{Item, Kind};
use super::parser::{Parser, SAMPLE_LINES, Style};
use crate::reply::readable;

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
    lines: usize,
    has_studied: bool,
    has_ended: bool,
    /// The name of the last file that had a version.
    versioned: Vec<u8>,
}

impl Entries {
    pub(crate) fn new(style: Style, folder: Url, charset: Option<Charset>) -> Self {
        Self {
            parser: Parser::new(style, Timestamp::from_system_time(SystemTime::now())),
            names: NameCharsets::new(charset),
            folder,
            text: BytesMut::new(),
            unfinished: 0,
            lines: 0,
            has_studied: false,
            has_ended: false,
            versioned: Vec::new(),
        }
    }

    pub(crate) fn push(&mut self, chunk: &[u8]) -> Result<()> {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            if self.unfinished + piece.len() > MAX_LINE_LENGTH {
                let message = "the listing has a line longer than 1 MiB";
                return Err(Error::new(ErrorKind::Limit, message));
            }
            self.text.extend_from_slice(piece);
            self.unfinished += piece.len();
            if piece.ends_with(b"\n") {
                (self.lines, self.unfinished) = (self.lines.saturating_add(1), 0);
            }
        }
        Ok(())
    }

    /// Ends the listing, whose last line needs no line end.
    pub(crate) fn finish(&mut self) {
        self.text.extend_from_slice(b"\n");
        self.unfinished = 0;
        self.has_ended = true;
    }

    /// Ends a listing that broke off, whose last line may not be whole.
    pub(crate) fn cut(&mut self) {
        self.text.truncate(self.text.len() - self.unfinished);
        self.finish();
    }

    /// The next entry, or `None` until more has been pushed.
    pub(crate) fn pop(&mut self) -> Option<Entry> {
        if self.parser.items.is_empty() {
            self.parse_ahead();
        }
        let item = self.parser.items.pop_front()?;
        Some(self.entry(item))
    }

    /// Fails if all that the listing held was a refusal. Call it after the last entry.
    pub(crate) fn check_for_refusal(&self) -> Result<()> {
        let Some(words) = self.parser.refusal() else {
            return Ok(());
        };
        let denied = Error::new(ErrorKind::AccessDenied, "the folder may not be read");
        Err(denied.with_reply(None, readable(words)))
    }

    fn parse_ahead(&mut self) {
        if !self.has_studied {
            if self.lines < SAMPLE_LINES && !self.has_ended {
                return;
            }
            self.parser.study(&self.text);
            self.has_studied = true;
        }
        while self.parser.items.len() < LINES_AHEAD
            && let Some(end) =
                memchr::memchr(b'\n', &self.text[..self.text.len() - self.unfinished])
        {
            let line = self.text.split_to(end + 1);
            self.parser.push(&line[..end]);
        }
        if self.has_ended && self.text.is_empty() {
            self.parser.finish();
        }
        self.names
            .study(self.parser.items.iter().map(|item| &item.name[..]));
    }

    fn entry(&mut self, item: Item) -> Entry {
        let (kind, special, unparsed) = match item.kind {
            Kind::File => (EntryKind::File, None, None),
            Kind::Special(what) => (EntryKind::File, Some(what.to_owned()), None),
            Kind::Directory | Kind::Dot => (EntryKind::Directory, None, None),
            Kind::Link => (EntryKind::Link, None, None),
            Kind::Unparsed(line) => (EntryKind::Info, None, Some(line)),
        };
        let media_type = MediaType::from_file_name(&item.name).filter(|_| kind == EntryKind::File);
        let argument = self.argument(&item);
        let target = item.target.as_ref().map(|it| self.names.decode(it));
        Entry::new(kind, self.names.decode(&item.name))
            .with_name_bytes(&item.name)
            .with_url(self.url(kind, &argument))
            .with_size(item.size)
            .with_modified(item.modified)
            .with_media_type(media_type)
            .with_value(attribute::TARGET, target)
            .with_value(attribute::PERMISSIONS, item.permissions)
            .with_value(attribute::FILE_VERSION, item.version.map(u64::from))
            .with_value(attribute::BLOCKS, item.blocks)
            .with_value(attribute::SPECIAL_FILE, special)
            .with_value(attribute::UNPARSED_LINE, unparsed)
    }

    /// What to ask the server for. VMS lists a file's newest version first, and gives that one for
    /// the name alone.
    fn argument<'a>(&mut self, item: &'a Item) -> Cow<'a, [u8]> {
        match item.version {
            Some(version) if item.name == self.versioned => {
                return [&item.name, format!(";{version}").as_bytes()]
                    .concat()
                    .into();
            }
            Some(_) => self.versioned.clone_from(&item.name),
            None => {}
        }
        Cow::Borrowed(&item.name)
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
