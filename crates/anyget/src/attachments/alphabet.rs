//! One line of uuencode or of base64: whether it looks like data, and its bytes.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

/// The bytes in each line of a file but its last, as nearly all encoders write them. Some put more.
const FULL_LINE: usize = 45;

const CUT_LINES: [&[u8]; 7] = [b"-- ", b"----", b"====", b"****", b"BEGIN", b"END", b"CUT"];

/// Old encoders leave stray bits in the last character.
pub(super) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Alphabet {
    Uuencode,
    Base64,
}

/// A line that can be decoded.
pub(super) struct DataLine {
    pub(super) bytes: Vec<u8>,
    /// Whether it has all its characters. If not, it is text, or has lost its trailing blanks.
    pub(super) is_exact: bool,
    /// The characters after its data, which some encoders add as a check.
    pub(super) extra: usize,
    /// Whether zeros are backquotes, so that the encoder wrote no blanks that could be lost.
    pub(super) has_backquote: bool,
    /// Whether it starts as the lines do that posters put around data.
    pub(super) is_like_cut_line: bool,
    /// Whether it lacks characters, and reads as words in capitals.
    pub(super) is_like_words: bool,
}

impl DataLine {
    pub(super) fn is_full(&self) -> bool {
        self.bytes.len() >= FULL_LINE
    }
}

impl Alphabet {
    pub(super) fn decode(self, line: &[u8]) -> Option<DataLine> {
        match self {
            Self::Uuencode => uudecode(line),
            Self::Base64 => Some(DataLine {
                bytes: BASE64.decode(line.trim_ascii_end()).ok()?,
                is_exact: true,
                extra: 0,
                has_backquote: false,
                is_like_cut_line: false,
                is_like_words: false,
            }),
        }
    }

    pub(super) fn end_line(self) -> &'static [u8] {
        match self {
            Self::Uuencode => b"end",
            Self::Base64 => b"====",
        }
    }
}

pub(super) fn is_base64(line: &[u8]) -> bool {
    line.iter()
        .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'='))
}

fn uudecode(line: &[u8]) -> Option<DataLine> {
    const MAX_EXTRA: usize = 2;
    const MIN_WORDS: usize = 5;
    let is_digit = |byte: &u8| (b' '..=b'`').contains(byte);
    let value = |digit: u8| (digit - b' ') & 63;
    let (count, rest) = line.split_first().filter(|(count, _)| is_digit(count))?;
    let length = usize::from(value(*count));
    let width = length.div_ceil(3) * 4;
    let digits = &rest[..rest.len().min(width)];
    let extra = rest.trim_ascii_end().len().saturating_sub(width);
    if extra > MAX_EXTRA || (length == 0 && extra > 0) || !digits.iter().all(is_digit) {
        return None;
    }
    let mut bytes = Vec::with_capacity(width);
    for group in digits.chunks(4) {
        let bits = group
            .iter()
            .fold(0, |bits, &digit| bits << 6 | u32::from(value(digit)));
        bytes.extend_from_slice(&(bits << (6 * (4 - group.len()))).to_be_bytes()[1..]);
    }
    bytes.resize(length, 0);
    let is_exact = digits.len() >= (length * 4).div_ceil(3);
    let is_prose = |byte: &u8| byte.is_ascii_uppercase() || b" .,:!".contains(byte);
    Some(DataLine {
        bytes,
        is_exact,
        is_like_words: !is_exact && line.len() >= MIN_WORDS && line.iter().all(is_prose),
        extra,
        has_backquote: digits.contains(&b'`'),
        is_like_cut_line: CUT_LINES.iter().any(|start| line.starts_with(start)),
    })
}
