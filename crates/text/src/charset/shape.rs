//! What the bytes of a word or two say of their charset, where there are too few for statistics.

/// The signs of windows-1252, and its Œ and œ, that Western text often has.
const WESTERN_SIGNS: &[u8] =
    b"\x80\x85\x8c\x91\x92\x93\x94\x95\x96\x97\x99\x9c\xa0\xa1\xa3\xa7\xa9\xab\xae\xb0\xb4\xb7\xbb\xbd\xbf";
const APOSTROPHE: u8 = 0x92;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Words of plain letters with accents among them, as in `café`.
    Latin,
    /// Lone letters and signs, as in `à la` or `£5`, which any script may have.
    Sparse,
    /// Syllables of EUC-KR. Some Chinese, Japanese and Cyrillic words have this shape too.
    Hangul,
    Other,
}

impl Shape {
    pub(super) fn of(text: &[u8]) -> Self {
        let words = text.split(|&byte| !byte.is_ascii_alphabetic() && !is_accent(byte));
        let mut accented = words.filter(|word| word.len() > 1 && !word.is_ascii());
        if has_only_western_signs(text) && accented.clone().all(is_latin_word) {
            return accented.next().map_or(Self::Sparse, |_| Self::Latin);
        }
        let mut pairs = text.split(u8::is_ascii).flat_map(|run| run.chunks(2));
        match pairs.all(|pair| matches!(pair, [0xb0..=0xc8, 0xa1..=0xfe])) {
            true => Self::Hangul,
            false => Self::Other,
        }
    }
}

fn is_accent(byte: u8) -> bool {
    byte >= 0xc0
}

/// Whether each byte that is no letter is a common sign, and not half of a wider character.
fn has_only_western_signs(text: &[u8]) -> bool {
    let is_sign = |at: &usize| !text[*at].is_ascii() && !is_accent(text[*at]);
    (0..text.len()).filter(is_sign).all(|at| {
        let (sign, before) = (text[at], text[..at].last().unwrap_or(&b' '));
        let stands_alone = match text[at + 1..] {
            _ if sign == APOSTROPHE && before.is_ascii_alphabetic() => true,
            [] | [..0x40, ..] => true,
            [first, second, ..] => first.is_ascii_alphabetic() && second.is_ascii_alphabetic(),
            [_] => false,
        };
        WESTERN_SIGNS.contains(&sign) && before.is_ascii() && stands_alone
    })
}

fn is_latin_word(word: &[u8]) -> bool {
    // So ends a plain word with one Korean or Chinese character behind it.
    let ends_in_pair = matches!(word, [.., 0xc0..=0xde, 0xc0..=0xff]);
    !ends_in_pair
        && word.iter().any(u8::is_ascii)
        && word.split(u8::is_ascii).all(|accents| accents.len() <= 2)
}

/// Whether all beyond ASCII is letters, and no capital among them follows a small one.
pub(super) fn reads_as_words(text: &str) -> bool {
    let mut neighbours = text.chars().zip(text.chars().skip(1));
    text.chars().all(|c| c.is_ascii() || c.is_alphabetic())
        && !neighbours.any(|(a, b)| a.is_lowercase() && b.is_uppercase() && !b.is_ascii())
}
