//! Chooses a record's charset, and decodes its text.

use anyget_core::Charset;
use unicode_normalization::UnicodeNormalization;

use super::charsets::Set;
use super::layout::Layout;
use super::leader::{self, SUBFIELD_START};
use super::marc8::{Decoder, ESCAPE};

/// The pairs that bracket words which sorting skips: MARC 21's, and UNIMARC's.
const NON_SORT_MARKS: [char; 4] = ['\u{98}', '\u{9c}', '\u{88}', '\u{89}'];

#[derive(Debug, Clone, Copy)]
pub(super) enum Encoding {
    Plain(Charset),
    /// MARC-8 or its UNIMARC counterpart, with the sets that each field starts in.
    Switching(Decoder),
}

impl Encoding {
    /// Goes by the bytes first, since many records are labelled with the wrong charset.
    pub(super) fn of(layout: &Layout<'_>) -> Self {
        let contents: Vec<_> = layout.fields.iter().map(|&(_, content)| content).collect();
        let text = contents.join(&b'\n');
        let (mut good, mut bad) = (0, 0);
        for chunk in text.utf8_chunks() {
            good += chunk.valid().chars().filter(|it| !it.is_ascii()).count();
            bad += chunk.invalid().len();
        }
        let has_escapes = text.contains(&ESCAPE);
        let codes = unimarc_codes(layout);
        let names = |code: &[u8]| codes.is_some_and(|codes| codes.chunks(2).any(|it| it == code));
        let claims_utf_8 = leader::claims_utf_8(layout.leader) || names(b"50");
        if good > bad || (claims_utf_8 && good * 4 >= bad && (good > 0 || !has_escapes)) {
            return Self::Plain(Charset::UTF_8);
        }

        // RUSMARC adds these codes.
        let pages = [
            (b"79", "ibm866"),
            (b"89", "windows-1251"),
            (b"99", "koi8-r"),
        ];
        let page = pages.iter().find(|(code, _)| names(*code));
        if let Some(charset) = page.and_then(|(_, label)| Charset::from_label(label)) {
            return Self::Plain(charset);
        }
        let sets = codes.map_or([None; 4], |codes| {
            std::array::from_fn(|index| Set::coded(codes.chunks(2).nth(index)?))
        });
        let is_latin = sets
            .iter()
            .flatten()
            .all(|set| matches!(set, Set::Ascii | Set::Iso5426));
        if is_latin && !has_escapes && is_mostly_long_runs(&text) {
            return Self::Plain(Charset::detect(&text));
        }
        let has = |wanted: &[u8]| layout.fields.iter().any(|&(tag, _)| tag == wanted);
        Self::Switching(match codes.is_some() || (has(b"200") && !has(b"245")) {
            true => Decoder::unimarc(sets),
            false => Decoder::marc_8(),
        })
    }

    /// The encoding that a field starts in. Below 200, UNIMARC holds codes, which are ASCII.
    pub(super) fn for_field(self, tag: &[u8]) -> Self {
        match self {
            Self::Switching(decoder) if tag < b"200".as_slice() => {
                Self::Switching(decoder.in_ascii())
            }
            other => other,
        }
    }

    /// Decodes the next part of a field.
    pub(super) fn decode(&mut self, bytes: &[u8]) -> String {
        normalize(&match self {
            // Latin-1 is read as windows-1252, which has signs where the non-sort marks are.
            Self::Plain(charset) if *charset == Charset::WINDOWS_1252 && bytes.contains(&0x88) => {
                charset.decode(bytes).replace(['ˆ', '‰'], "")
            }
            Self::Plain(charset) => charset.decode(bytes).into(),
            Self::Switching(decoder) => decoder.decode(bytes),
        })
    }
}

/// The text with its accents composed, and without non-sort marks.
pub(crate) fn normalize(text: &str) -> String {
    let shown = text.chars().filter(|it| !NON_SORT_MARKS.contains(it));
    shown.nfc().collect()
}

/// The two-digit codes of up to four sets, from `100 $a`. In MARC 21 that subfield is a name.
fn unimarc_codes<'a>(layout: &Layout<'a>) -> Option<&'a [u8]> {
    let (_, field) = layout.fields.iter().find(|(tag, _)| *tag == b"100")?;
    let mut subfields = field.split(|&byte| byte == SUBFIELD_START).skip(1);
    let data = subfields.find_map(|subfield| subfield.strip_prefix(b"a"))?;
    let start = if leader::is_authority(layout.leader) {
        13
    } else {
        26
    };
    let codes = data.get(start..data.len().min(start + 8))?;
    // It starts with the date of entry, which some leave blank.
    let has_date = data[..8].iter().all(|byte| !byte.is_ascii_alphabetic());
    (has_date && codes.get(..2)?.iter().all(u8::is_ascii_digit)).then_some(codes)
}

/// Whether the bytes outside ASCII make whole words. In a Latin set they are accents and the odd
/// letter, so this is another script in a charset that the record does not name.
fn is_mostly_long_runs(text: &[u8]) -> bool {
    const WORD_LEN: usize = 4;
    let runs = text.split(u8::is_ascii).map(<[u8]>::len);
    let in_words: usize = runs.clone().filter(|&length| length >= WORD_LEN).sum();
    in_words >= 2 * WORD_LEN && in_words * 2 > runs.sum()
}
