//! Decodes MARC-8, which switches sets by escape sequences and writes an accent before its letter.

use super::charsets::{Set, is_mark, is_second_half};

const ESCAPE: u8 = 0x1b;
const EAST_ASIAN_WIDTH: usize = 3;

/// The longest character reference that is read, as in `&#x0010FFFF;`.
const MAX_REFERENCE_LEN: usize = 12;

/// The sets in force for the low and the high half of a byte. They last until the field ends.
#[derive(Debug)]
pub(super) struct Decoder {
    low: Set,
    high: Set,
}

impl Decoder {
    pub(super) fn new(high: Set) -> Self {
        Self {
            low: Set::Ascii,
            high,
        }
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
                character_reference(input).filter(|_| self.low == Set::Ascii)
            {
                *input = rest;
                return Some(character);
            }
            let byte = *input.split_off_first()?;
            let set = match byte {
                ESCAPE => {
                    self.switch(input);
                    continue;
                }
                // These bracket an article that sorting skips.
                0x88 | 0x89 => continue,
                0x8d => return Some('\u{200d}'),
                0x8e => return Some('\u{200c}'),
                ..=b' ' => return Some(byte.into()),
                b'!'..0x80 => self.low,
                _ => self.high,
            };
            if set == Set::EastAsian {
                *input = input.get(EAST_ASIAN_WIDTH - 1..).unwrap_or_default();
            }
            return Some(set.get(byte & 0x7f).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
    }

    /// Reads what follows an escape: bytes that say which half, then a letter that names the set.
    fn switch(&mut self, input: &mut &[u8]) {
        let mut is_high = false;
        while let Some(&byte) = input.split_off_first() {
            match byte {
                b')' | b'-' => is_high = true,
                b'(' | b',' | b'$' | b'!' => {}
                letter => {
                    let half = if is_high {
                        &mut self.high
                    } else {
                        &mut self.low
                    };
                    *half = Set::named(letter);
                    return;
                }
            }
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
