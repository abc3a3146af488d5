//! Folding away the differences that a text fragment ignores: case, accents and width.
//!
//! This follows the primary level of Unicode collation, which has no substring search to call.

use anyget_url::invisible::is_ignorable;
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use super::words::Class;

/// Enough for the everyday characters of any one language.
const CACHE_SLOTS: usize = 8192;

/// What the search needs to know of a character.
#[derive(Clone, Debug)]
pub(super) struct Folded {
    original: char,
    pub(super) class: Class,
    /// Empty for an accent, or a character that doesn't show.
    pub(super) letters: Box<[char]>,
}

/// Remembers recent characters, because folding one takes several table look-ups.
#[derive(Debug, Default)]
pub(super) struct Folder {
    cache: Vec<Option<Folded>>,
}

impl Folder {
    pub(super) fn fold(&mut self, c: char) -> &Folded {
        if self.cache.is_empty() {
            self.cache = vec![None; CACHE_SLOTS];
        }
        let slot = &mut self.cache[c as usize % CACHE_SLOTS];
        slot.take_if(|folded| folded.original != c);
        slot.get_or_insert_with(|| Folded {
            original: c,
            class: Class::of(c),
            letters: fold(c).collect(),
        })
    }
}

/// A term as the document's text will be seen: folded, with single blanks between its words.
pub(super) fn fold_term(term: &str) -> Vec<char> {
    let words = term.split_whitespace();
    let words = words.map(|word| word.chars().flat_map(fold).collect::<Vec<_>>());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join(&' ')
}

fn fold(c: char) -> impl Iterator<Item = char> {
    let folded = match c {
        // A letter of its own, though it decomposes as if accented.
        'й' | 'Й' => "й".to_owned(),
        _ => {
            let decomposed = UniCase::unicode(c.nfkd().collect::<String>());
            decomposed.to_folded_case().nfkd().collect()
        }
    };
    let mut letters = Vec::new();
    for c in folded.chars().filter(|&c| !is_ignored(c)) {
        match c {
            'æ' => letters.extend(['a', 'e']),
            'œ' => letters.extend(['o', 'e']),
            _ => letters.push(plain(c)),
        }
    }
    letters.into_iter()
}

fn is_ignored(c: char) -> bool {
    // Viramas, and the vowels of Telugu, Thai, Lao and Tibetan, combine but are spelling.
    let is_accent = !matches!(canonical_combining_class(c), 0 | 9 | 84..=132);
    // The blank is what a lone accent such as ´ decomposes to.
    is_accent || c == ' ' || is_ignorable(c)
}

/// Marked letters that don't decompose, quotes as a keyboard has them, and one kind of kana.
fn plain(c: char) -> char {
    const KATAKANA_TO_HIRAGANA: u32 = 0x60;
    match c {
        'ø' => 'o',
        'ł' => 'l',
        'đ' | 'ð' => 'd',
        'ħ' => 'h',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐' => '-',
        'ァ'..='ヶ' => char::from_u32(u32::from(c) - KATAKANA_TO_HIRAGANA).unwrap_or(c),
        _ => c,
    }
}
