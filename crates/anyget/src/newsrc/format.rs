//! The text of a `.newsrc` file: a line for each group, as in `rec.gardening: 1-5,7`.

use std::ops::Range;

use anyget_core::Charset;
use anyget_nntp::plumbing::{Numbers, Span, number};

use crate::text_file::{UTF_8_MARK, without_padding};

/// A file's lines. Only those of the group that is asked for are parsed or changed.
pub(super) struct Lines {
    text: Vec<u8>,
    encoding: Encoding,
}

/// How the file was stored, and so is stored again.
enum Encoding {
    Bytes { mark: &'static [u8] },
    Utf16(fn(u16) -> [u8; 2]),
}

/// Text among a group's numbers that is neither a number nor a range.
pub(super) struct BadRange {
    pub(super) line: usize,
    pub(super) text: String,
}

impl Lines {
    /// `None` if the bytes are no text.
    pub(super) fn new(bytes: &[u8]) -> Option<Self> {
        let encoding = match bytes {
            [0xff, 0xfe, ..] => Encoding::Utf16(u16::to_le_bytes),
            [0xfe, 0xff, ..] => Encoding::Utf16(u16::to_be_bytes),
            _ if bytes.starts_with(UTF_8_MARK) => Encoding::Bytes { mark: UTF_8_MARK },
            _ => Encoding::Bytes { mark: b"" },
        };
        let text = Charset::strip_bom(bytes).into_owned();
        (!without_padding(&text).contains(&0)).then_some(Self { text, encoding })
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        match self.encoding {
            Encoding::Bytes { mark } => [mark, &self.text].concat(),
            Encoding::Utf16(bytes_of) => {
                let text = format!("\u{feff}{}", String::from_utf8_lossy(&self.text));
                text.encode_utf16().flat_map(bytes_of).collect()
            }
        }
    }

    /// The numbers on all of the group's lines, whether it is subscribed to or not.
    pub(super) fn read_in(&self, group: &[u8]) -> Result<Numbers, BadRange> {
        let mut read = Numbers::default();
        for place in self.places_of(group) {
            for range in self.text[place.clone()].split(|&byte| byte == b',') {
                read.extend(parse_range(range.trim_ascii()).ok_or_else(|| BadRange {
                    line: 1 + self.line_count_before(place.start),
                    text: String::from_utf8_lossy(range.trim_ascii()).into_owned(),
                })?);
            }
        }
        Ok(read)
    }

    /// Puts the numbers on the group's first line. A group that has none gets one at the end.
    pub(super) fn set_read_in(&mut self, group: &[u8], read: &Numbers) {
        let numbers = format!(" {read}").into_bytes();
        let place = self.places_of(group).next();
        if let Some(place) = place {
            self.text.splice(place, numbers);
            return;
        }
        let (line_end, end) = (self.line_end(), without_padding(&self.text).len());
        let is_line_open = self.text[..end]
            .last()
            .is_some_and(|byte| !is_line_end(byte));
        let before = if is_line_open { line_end } else { b"" };
        self.text
            .splice(end..end, [before, group, b":", &numbers, line_end].concat());
    }

    /// Where the numbers of each of the group's lines are.
    fn places_of(&self, group: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.text.split(is_line_end).filter_map(move |whole| {
            let line = without_padding(whole);
            let end = start + line.len();
            start += whole.len() + 1;
            match (line.strip_prefix(UTF_8_MARK).unwrap_or(line))
                .trim_ascii_start()
                .strip_prefix(group)?
                .trim_ascii_start()
            {
                [b':' | b'!', numbers @ ..] => Some(end - numbers.len()..end),
                _ => None,
            }
        })
    }

    fn line_end(&self) -> &'static [u8] {
        let first = self.text.iter().position(is_line_end);
        match first.map(|first| &self.text[first..]) {
            Some([b'\r', b'\n', ..]) => b"\r\n",
            Some([b'\r', ..]) => b"\r",
            _ => b"\n",
        }
    }

    fn line_count_before(&self, offset: usize) -> usize {
        let last_byte = self.line_end().last();
        let before = self.text[..offset].iter();
        before.filter(|&byte| Some(byte) == last_byte).count()
    }
}

/// Whether a line can have this name. A server's `Xref` may give any.
pub(super) fn is_group_name(name: &[u8]) -> bool {
    let is_fit = |byte: &u8| !byte.is_ascii_control() && !b" :!".contains(byte);
    !name.is_empty() && name.iter().all(is_fit)
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The inner `None` is for the ways in which newsreaders say that nothing was read: `0` and `1-0`.
fn parse_range(range: &[u8]) -> Option<Option<Span>> {
    if range.is_empty() {
        return Some(None);
    }
    let mut ends = range.splitn(2, |&byte| byte == b'-');
    let first = number(ends.next()?.trim_ascii())?;
    let last = ends
        .next()
        .map_or(Some(first), |last| number(last.trim_ascii()))?;
    (first.saturating_sub(1) <= last).then(|| Span::new(first, last))
}
