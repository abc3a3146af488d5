//! Character references: `&eacute;`, `&#233;` and `&#xE9;`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use encoding_rs::WINDOWS_1252;

/// The characters of each name, which starts with its `&`.
static NAMED: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let all = entities::ENTITIES.iter();
    all.map(|one| (one.entity, one.characters)).collect()
});

/// More than the longest name, `&CounterClockwiseContourIntegral;`.
pub(super) const MAX_LENGTH: usize = 40;

/// One decoded reference.
pub(super) struct Reference {
    first: char,
    second: Option<char>,
    /// How many bytes it took, from its `&`.
    pub(super) length: usize,
}

impl Reference {
    /// Reads the reference at the start of `text`, which starts with `&`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.as_bytes() {
            [b'&', b'#', b'x' | b'X', ..] => Self::numeric(text, 3, 16),
            [b'&', b'#', ..] => Self::numeric(text, 2, 10),
            _ => Self::named(text),
        }
    }

    pub(super) fn chars(&self) -> impl Iterator<Item = char> {
        std::iter::once(self.first).chain(self.second)
    }

    fn numeric(text: &str, digits_start: usize, radix: u32) -> Option<Self> {
        let digits = text[digits_start..]
            .chars()
            .map_while(|c| c.to_digit(radix));
        let (count, code) = digits.fold((0, 0_u32), |(count, code), digit| {
            (count + 1, code.saturating_mul(radix).saturating_add(digit))
        });
        let first = match code {
            0 => None,
            // Pages give Windows' code for a quote or dash, and browsers have always obliged.
            0x80..=0x9F => WINDOWS_1252.decode(&[code as u8]).0.chars().next(),
            _ => char::from_u32(code),
        };
        let end = digits_start + count;
        (count > 0).then(|| Self {
            first: first.unwrap_or(char::REPLACEMENT_CHARACTER),
            second: None,
            length: end + usize::from(text[end..].starts_with(';')),
        })
    }

    /// The longest name wins, and the oldest need no semicolon.
    fn named(text: &str) -> Option<Self> {
        let letters = text.bytes().take(MAX_LENGTH).skip(1);
        let end = 1 + letters.take_while(u8::is_ascii_alphanumeric).count();
        let longest = end + usize::from(text[end..].starts_with(';'));
        let longest_without_semicolon = end.min("&eacute".len());
        let mut lengths = std::iter::once(longest).chain((3..=longest_without_semicolon).rev());
        lengths.find_map(|length| {
            let mut characters = NAMED.get(&text[..length])?.chars();
            Some(Self {
                first: characters.next()?,
                second: characters.next(),
                length,
            })
        })
    }
}

/// Decodes HTML's character references, as a browser does in an attribute's value.
///
/// So `&eacute;` and `&#233;` are `é`, but `?a=1&copy=2` is a query and has no copyright sign.
pub fn decode_entities(value: &str) -> Cow<'_, str> {
    if !value.contains('&') {
        return Cow::Borrowed(value);
    }
    let (mut decoded, mut rest) = (String::new(), value);
    while let Some(at) = rest.find('&') {
        decoded.push_str(&rest[..at]);
        rest = &rest[at..];
        let is_meant = |reference: &Reference| {
            let (written, after) = rest.split_at(reference.length);
            written.ends_with(';')
                || written.starts_with("&#")
                || !after.starts_with(|c: char| c == '=' || c.is_ascii_alphanumeric())
        };
        match Reference::parse(rest).filter(is_meant) {
            Some(reference) => {
                decoded.extend(reference.chars());
                rest = &rest[reference.length..];
            }
            None => {
                decoded.push('&');
                rest = &rest[1..];
            }
        }
    }
    Cow::Owned(decoded + rest)
}
