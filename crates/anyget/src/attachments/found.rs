//! What the decoders find in an article.

use anyget_core::{Charset, ErrorKind};
use anyget_nntp::plumbing::{Span, charset_of};

use super::alphabet::Alphabet;
use super::spool::{Data, Spool};
use super::subject::Counter;

/// The most bytes of a name or a subject that are kept.
const MAX_NAME_LENGTH: usize = 500;

/// What the decoders of one article work with, and what they have found.
pub(super) struct Findings {
    pub(super) spool: Spool,
    /// The charset of names, if the caller knows it.
    pub(super) charset: Option<Charset>,
    pub(super) subject: String,
    /// Which part of a series the article's subject says that it is.
    pub(super) counter: Option<Counter>,
    pub(super) found: Vec<Found>,
    /// The longest stretch that may be a part or only text. It counts if no sure part turns up.
    doubtful: Option<Box<Part>>,
    has_sure_part: bool,
}

impl Findings {
    pub(super) fn new(spool: Spool, charset: Option<Charset>) -> Self {
        Self {
            spool,
            charset,
            subject: String::new(),
            counter: None,
            found: Vec::new(),
            doubtful: None,
            has_sure_part: false,
        }
    }

    /// Says that the article is over.
    pub(super) fn end(&mut self) {
        let doubtful = self.doubtful.take().filter(|_| !self.has_sure_part);
        self.found.extend(doubtful.map(Found::Part));
    }

    pub(super) fn add_whole(&mut self, name: Option<String>, content: Result<Data, Flaw>) {
        self.found.push(Found::Whole { name, content });
    }

    pub(super) fn add_part(&mut self, part: Part) {
        let length = |part: &Part| part.content.as_ref().map_or(0, |piece| piece.data.len());
        if !part.is_doubtful {
            self.has_sure_part = true;
            self.found.push(Found::Part(Box::new(part)));
        } else if self
            .doubtful
            .as_deref()
            .is_none_or(|kept| length(kept) <= length(&part))
        {
            self.doubtful = Some(Box::new(part));
        }
    }

    pub(super) fn name_from(&self, bytes: &[u8]) -> String {
        let bytes = bytes.trim_ascii();
        let unquoted = bytes
            .strip_prefix(b"\"")
            .and_then(|rest| rest.strip_suffix(b"\""));
        let bytes = unquoted.unwrap_or(bytes);
        shortened(&charset_of(bytes, self.charset).decode(bytes))
    }
}

/// The end is kept, since it has the extension.
pub(super) fn shortened(name: &str) -> String {
    name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_LENGTH))..].to_owned()
}

pub(super) enum Found {
    Whole {
        name: Option<String>,
        content: Result<Data, Flaw>,
    },
    Part(Box<Part>),
}

/// What the parts of one file have in common, besides their poster.
#[derive(Hash)]
pub(super) enum Series {
    /// The positions are the file's bytes.
    Yenc { size: u64 },
    /// Only the articles' subjects say that they belong together. The positions are their numbers.
    Subject(Alphabet),
    /// A `message/partial`, whose parts make an article. The positions are their numbers.
    Message { id: String },
}

/// A part of a file that was sent in several articles.
pub(super) struct Part {
    pub(super) series: Series,
    pub(super) name: Option<String>,
    pub(super) number: Option<u64>,
    pub(super) total: Option<u64>,
    pub(super) content: Result<Piece, Flaw>,
    /// It may be ordinary text, and so says nothing of a file unless other parts do.
    pub(super) is_doubtful: bool,
}

/// The content of a part that is not damaged.
pub(super) struct Piece {
    pub(super) positions: Span,
    pub(super) data: Data,
    /// The CRC-32 that it states for the whole file.
    pub(super) file_crc: Option<u32>,
    pub(super) ending: Ending,
}

impl Piece {
    /// What a second posting of the part has in common with the first.
    pub(super) fn fingerprint(&self) -> (u64, u64, (u64, u32)) {
        (
            self.positions.first(),
            self.positions.last(),
            self.data.fingerprint(),
        )
    }
}

/// How the encoded data of a part stops.
#[derive(PartialEq, Eq)]
pub(super) enum Ending {
    /// With the line that says so.
    Marked,
    /// In the middle of the file. The bytes are of a last line that may be data or text.
    Open(Vec<u8>),
    /// MIME's base64 has no end line. If `may_be_whole`, it is the file unless more parts come.
    Unmarked { may_be_whole: bool },
}

/// Why a file or a part is of no use.
pub(super) struct Flaw {
    pub(super) kind: ErrorKind,
    pub(super) reason: String,
}

impl Flaw {
    pub(super) fn new(kind: ErrorKind, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { kind, reason }
    }

    pub(super) fn cut(reason: impl Into<String>) -> Self {
        Self::new(ErrorKind::CutShort, reason)
    }

    pub(super) fn damaged(reason: impl Into<String>) -> Self {
        Self::new(ErrorKind::Checksum, reason)
    }

    pub(super) fn too_large(max_size: u64) -> Self {
        Self::new(
            ErrorKind::TooLarge,
            format!("it is larger than {max_size} bytes"),
        )
    }

    pub(super) fn unless_crcs_match(found: u32, stated: u32) -> Result<(), Self> {
        match found == stated {
            true => Ok(()),
            false => Err(Self::damaged(format!(
                "its CRC is {found:08x} and should be {stated:08x}"
            ))),
        }
    }
}
