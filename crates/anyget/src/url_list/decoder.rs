//! From the bytes of a list to its lines of text, by the text crate's decoders.

use std::borrow::Cow;

use anyget_text::{Charset, Decoder, NameCharsets, Sniffer};

use super::line::without_comment;
use crate::text_file::LineSplitter;

/// UTF-16 with no byte order mark can be told from no fewer bytes than these, and needs no more.
const MIN_START: usize = 8;
const MAX_START: usize = 512;

const ESCAPE: u8 = 0x1B;

pub(super) struct ListDecoder {
    scope: Scope,
    splitter: LineSplitter,
    /// For lines that are not UTF-8. Like the names in a listing, each is too short to judge alone.
    charsets: NameCharsets,
}

/// What a charset is chosen for.
enum Scope {
    /// These first bytes don't tell yet.
    Unknown(Vec<u8>),
    /// The file has a byte order mark, or is UTF-16.
    File(Decoder),
    Line,
}

impl ListDecoder {
    pub(super) fn new() -> Self {
        Self {
            scope: Scope::Unknown(Vec::new()),
            splitter: LineSplitter::default(),
            charsets: NameCharsets::new(None),
        }
    }

    /// The lines that `bytes` complete, each with an LF.
    pub(super) fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
        let lines = match &mut self.scope {
            Scope::Unknown(start) => {
                start.extend_from_slice(bytes);
                let Some(scope) = Scope::of(start, is_last) else {
                    return String::new();
                };
                let start = std::mem::take(start);
                self.scope = scope;
                return self.decode(&start, is_last);
            }
            Scope::File(decoder) => {
                let text = decoder.decode(bytes, is_last);
                self.splitter.split(text.as_bytes(), is_last)
            }
            Scope::Line => self.splitter.split(bytes, is_last),
        };
        let lines = lines.split_inclusive(|&byte| byte == b'\n');
        self.charsets.study(lines.clone());
        let text: String = lines.map(|line| self.decode_line(line)).collect();
        // Files that were joined have byte order marks inside.
        text.replace('\u{feff}', "")
    }

    pub(super) fn unfinished_line(&self) -> &[u8] {
        self.splitter.unfinished()
    }

    fn decode_line<'a>(&self, line: &'a [u8]) -> Cow<'a, str> {
        match String::from_utf8_lossy(line) {
            // ISO-2022-JP has only ASCII bytes, and shifts to kanji by escapes.
            _ if line.is_ascii() && line.contains(&ESCAPE) => Charset::detect(line).decode(line),
            Cow::Owned(text) if without_comment(&text).contains(char::REPLACEMENT_CHARACTER) => {
                self.charsets.of(line).decode(line)
            }
            text => text,
        }
    }
}

impl Scope {
    /// `None` only while `start` holds no whole line, so no line is kept waiting.
    fn of(start: &[u8], is_last: bool) -> Option<Self> {
        if let Some(charset) = Sniffer::marked(start) {
            return Some(Self::File(charset.decoder()));
        }
        let has_line = (start.trim_ascii_start().iter()).any(|byte| matches!(byte, b'\r' | b'\n'));
        let may_be_utf16 = start.len() < MIN_START && start.contains(&0);
        if !is_last && start.len() < MAX_START && (!has_line || may_be_utf16) {
            return None;
        }
        let charset = Charset::detect(&start[..start.len().min(MAX_START)]);
        Some(match charset.is_utf16() {
            true => Self::File(charset.decoder()),
            false => Self::Line,
        })
    }
}
