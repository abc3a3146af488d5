//! Decodes MARC-8 and UNIMARC's 8-bit sets. Both switch sets by escape sequences, and write an
//! accent before its letter.

use super::charsets::{Set, is_mark, is_second_half};

pub(super) const ESCAPE: u8 = 0x1b;
const EAST_ASIAN_WIDTH: usize = 3;

/// The longest character reference that is read, as in `&#x0010FFFF;`.
const MAX_REFERENCE_LEN: usize = 12;

const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;

/// The state of ISO 2022, which lasts until the field ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Decoder {
    /// G0 to G3.
    sets: [Set; 4],
    /// Which of them are in force for the low and the high half of a byte.
    low: usize,
    high: usize,
    /// UNIMARC shifts between the four sets. MARC-8 only replaces the first two.
    has_shifts: bool,
}

impl Decoder {
    pub(super) fn marc_8() -> Self {
        Self {
            has_shifts: false,
            ..Self::unimarc([None, Some(Set::Ansel), None, None])
        }
    }

    /// Starts with the sets that field 100 names, and the usual ones where it names none.
    pub(super) fn unimarc(named: [Option<Set>; 4]) -> Self {
        let usual = [Set::Ascii, Set::Iso5426, Set::Unknown, Set::Unknown];
        let mut sets = std::array::from_fn(|index| named[index].unwrap_or(usual[index]));
        // Only Cyrillic has the digits and punctuation that G0 needs. Others are meant as G1.
        if !matches!(sets[0], Set::Ascii | Set::Cyrillic) {
            let high = named[1].filter(|&set| set != Set::Ascii);
            (sets[0], sets[1]) = (Set::Ascii, high.unwrap_or(sets[0]));
        }
        Self {
            sets,
            low: 0,
            high: 1,
            has_shifts: true,
        }
    }

    pub(super) fn in_ascii(mut self) -> Self {
        self.sets[0] = Set::Ascii;
        self
    }

    /// The text with each accent after its letter, and U+FFFD for what no table has.
    pub(super) fn decode(&mut self, mut input: &[u8]) -> String {
        let (mut text, mut marks) = (String::new(), String::new());
        while let Some(character) = self.next(&mut input) {
            if is_mark(character) {
                marks.push(character);
            } else if !is_second_half(character) {
                text.push(character);
                text.push_str(&marks);
                marks.clear();
            }
        }
        text + &marks
    }

    fn next(&mut self, input: &mut &[u8]) -> Option<char> {
        loop {
            // This is how MARC-8 holds a character that it lacks.
            if let Some((character, rest)) =
                character_reference(input).filter(|_| self.sets[self.low] == Set::Ascii)
            {
                *input = rest;
                return Some(character);
            }
            let byte = *input.split_off_first()?;
            let set = match byte {
                ESCAPE if self.starts_sequence(input) => {
                    self.switch(input);
                    continue;
                }
                ESCAPE => return Some(char::REPLACEMENT_CHARACTER),
                SHIFT_IN | SHIFT_OUT if self.has_shifts => {
                    self.low = usize::from(byte == SHIFT_OUT);
                    continue;
                }
                // These bracket words that sorting skips.
                0x88 | 0x89 | 0x98 | 0x9c => continue,
                0x8d => return Some('\u{200d}'),
                0x8e => return Some('\u{200c}'),
                ..=b' ' => return Some(byte.into()),
                b'!'..0x80 => self.sets[self.low],
                _ => self.sets[self.high],
            };
            if set == Set::EastAsian {
                *input = input.get(EAST_ASIAN_WIDTH - 1..).unwrap_or_default();
            }
            return Some(set.get(byte & 0x7f).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
    }

    /// Whether the escape before `input` is meant. A stray one must not cost the rest of the field.
    fn starts_sequence(&self, input: &[u8]) -> bool {
        match input.first() {
            None | Some(b'$' | b'('..=b'/') => true,
            Some(b'n' | b'o' | b'|'..=b'~') => self.has_shifts,
            Some(&letter) => Set::named(letter) != Set::Unknown,
        }
    }

    /// Reads what follows an escape: a shift, or else bytes that say which of G0 to G3 is replaced
    /// and a letter that names the set.
    fn switch(&mut self, input: &mut &[u8]) {
        let mut replaced = 0;
        while let Some(&byte) = input.split_off_first() {
            match byte {
                b'(' | b',' | b'$' | b'!' => continue,
                b')'..=b'+' | b'-'..=b'/' => {
                    replaced = usize::from(byte & 3);
                    continue;
                }
                b'n' if self.has_shifts => self.low = 2,
                b'o' if self.has_shifts => self.low = 3,
                b'~' if self.has_shifts => self.high = 1,
                b'}' if self.has_shifts => self.high = 2,
                b'|' if self.has_shifts => self.high = 3,
                letter => self.sets[replaced] = Set::named(letter),
            }
            return;
        }
    }
}

/// The character of the `&#N;` or `&#xN;` that starts `input`, and what follows it.
fn character_reference(input: &[u8]) -> Option<(char, &[u8])> {
    let rest = input.strip_prefix(b"&#")?;
    let end = rest
        .iter()
        .take(MAX_REFERENCE_LEN)
        .position(|&byte| byte == b';')?;
    let digits = str::from_utf8(&rest[..end]).ok()?;
    let code = match digits.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    Some((char::from_u32(code.ok()?)?, &rest[end + 1..]))
}
