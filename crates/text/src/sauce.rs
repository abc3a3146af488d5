//! SAUCE, the record at the end of a file of ANSI art that says who drew it.

use crate::charset::Charset;

const RECORD_MARK: &[u8] = b"SAUCE00";
const RECORD_LENGTH: usize = 128;
const COMMENTS_MARK: &[u8] = b"COMNT";
const COMMENT_LENGTH: usize = 64;
/// DOS's end of file, which keeps `TYPE` from printing the record.
const END_OF_FILE: u8 = 0x1A;
/// The data type of text. Others are pictures, sound and archives.
const CHARACTERS: u8 = 1;

/// The SAUCE record of a file. A field that was left blank is `None`.
#[derive(Clone, Copy, Debug)]
pub struct Sauce<'a> {
    content: &'a [u8],
    comments: &'a [u8],
    record: &'a [u8; RECORD_LENGTH],
}

impl<'a> Sauce<'a> {
    /// The most bytes that a record takes, with its comments and the end-of-file mark.
    pub const MAX_LENGTH: usize = 1 + COMMENTS_MARK.len() + 255 * COMMENT_LENGTH + RECORD_LENGTH;

    /// The record that `file` ends with.
    pub fn of(file: &'a [u8]) -> Option<Self> {
        let (before, record) = file.split_last_chunk::<RECORD_LENGTH>()?;
        record.starts_with(RECORD_MARK).then_some(())?;
        let length = COMMENTS_MARK.len() + usize::from(record[104]) * COMMENT_LENGTH;
        let (content, comments) = (before.len().checked_sub(length))
            .and_then(|at| Some((&before[..at], before[at..].strip_prefix(COMMENTS_MARK)?)))
            .unwrap_or((before, &[]));
        Some(Self {
            content: content.strip_suffix(&[END_OF_FILE]).unwrap_or(content),
            comments,
            record,
        })
    }

    /// How many of the bytes that have arrived are content, whatever follows them.
    pub fn certain_content(bytes: &[u8]) -> usize {
        let window = bytes.len().saturating_sub(Self::MAX_LENGTH);
        let may_start = |&at: &usize| {
            let rest = &bytes[at..];
            let agrees = |mark: &[u8]| rest.starts_with(mark) || mark.starts_with(rest);
            agrees(COMMENTS_MARK) || (rest.len() <= 2 * RECORD_LENGTH && agrees(RECORD_MARK))
        };
        let mut letters = memchr::memchr2_iter(b'S', b'C', &bytes[window..]).map(|at| window + at);
        let start = letters.find(may_start).unwrap_or(bytes.len());
        start - usize::from(bytes[..start].ends_with(&[END_OF_FILE]))
    }

    /// The bytes before any record. One that a transfer as text has damaged is known by its marks.
    pub fn strip(end: &[u8]) -> &[u8] {
        let is_marked =
            |rest: &[u8]| rest.starts_with(RECORD_MARK) || rest.starts_with(COMMENTS_MARK);
        let damaged =
            || memchr::memchr_iter(END_OF_FILE, end).find(|&at| is_marked(&end[at + 1..]));
        Sauce::of(end).map_or_else(|| &end[..damaged().unwrap_or(end.len())], Sauce::content)
    }

    /// The file without the record.
    pub fn content(self) -> &'a [u8] {
        self.content
    }

    /// The charset of the font that the record names, if the file is text and not UTF-8.
    pub fn charset(self) -> Option<Charset> {
        let is_utf8 = !self.content.is_ascii() && str::from_utf8(self.content).is_ok();
        let font = self.font().unwrap_or_default();
        (self.record[94] == CHARACTERS && !is_utf8).then(|| match font.rsplit_once(' ') {
            _ if font.starts_with("Amiga") => Charset::WINDOWS_1252,
            Some((_, page)) => Charset::from_label(&format!("cp{page}")).unwrap_or(Charset::CP437),
            None => Charset::CP437,
        })
    }

    /// The work's title.
    pub fn title(self) -> Option<String> {
        text(&self.record[7..42])
    }

    /// Who made it.
    pub fn author(self) -> Option<String> {
        text(&self.record[42..62])
    }

    /// The group that published it.
    pub fn group(self) -> Option<String> {
        text(&self.record[62..82])
    }

    /// The day that it was made, as `1996-04-30`.
    pub fn date(self) -> Option<String> {
        let digits = text(&self.record[82..90])?;
        let is_date = digits.len() == 8 && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_date.then(|| format!("{}-{}-{}", &digits[..4], &digits[4..6], &digits[6..]))
    }

    /// How many columns wide it is.
    pub fn columns(self) -> Option<u64> {
        self.dimension(96)
    }

    /// How many lines long it is.
    pub fn lines(self) -> Option<u64> {
        self.dimension(98)
    }

    /// The font that it was drawn in, such as `IBM VGA`.
    pub fn font(self) -> Option<String> {
        text(&self.record[106..])
    }

    /// The lines of comment.
    pub fn comments(self) -> Option<Vec<String>> {
        let lines: Vec<_> = self
            .comments
            .chunks(COMMENT_LENGTH)
            .filter_map(text)
            .collect();
        (!lines.is_empty()).then_some(lines)
    }

    fn dimension(self, at: usize) -> Option<u64> {
        // For RIP, the one kind of text that is a picture, the numbers are pixels.
        const RIP: u8 = 3;
        let number = u16::from_le_bytes([self.record[at], self.record[at + 1]]);
        (self.record[94] == CHARACTERS && self.record[95] != RIP && number > 0)
            .then_some(number.into())
    }
}

/// Fields are padded with blanks or with zeros.
fn text(field: &[u8]) -> Option<String> {
    let field = field.split(|&byte| byte == 0).next()?.trim_ascii();
    (!field.is_empty()).then(|| Charset::CP437.decode(field).into_owned())
}
