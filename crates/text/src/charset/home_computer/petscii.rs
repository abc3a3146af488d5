//! PETSCII, as the Commodore 64 has it.
//!
//! The characters are those of the mappings that came with Unicode's Symbols for Legacy Computing.

use super::code::{Code, Direction};

/// The code of a byte. `is_upper_case` chooses the set with capitals and the most graphics.
pub(super) fn code_of(byte: u8, is_upper_case: bool) -> Code {
    if let Some(color) = color_of(byte) {
        return Code::Color(color);
    }
    match byte {
        0x07 => Code::Bell,
        0x0D | 0x8D => Code::NewLine,
        0x0E => Code::UpperCase(false),
        0x8E => Code::UpperCase(true),
        0x11 => Code::Move(Direction::Down),
        0x91 => Code::Move(Direction::Up),
        0x1D => Code::Move(Direction::Right),
        0x9D => Code::Move(Direction::Left),
        0x12 => Code::Reverse(true),
        0x92 => Code::Reverse(false),
        0x13 => Code::Home,
        0x93 => Code::Clear,
        0x14 => Code::Backspace,
        0x94 => Code::InsertCharacter,
        0x00..=0x1F | 0x80..=0x9F => Code::Nothing,
        _ => Code::Character(character_of(byte, is_upper_case)),
    }
}

/// Every byte once, in the order in which an encoder prefers them: a keyboard sends 0xC1 for `A`.
pub(super) fn preferred_bytes() -> impl Iterator<Item = u8> {
    (0x00..0x60).chain(0x80..0xE0)
}

/// What to send for the ASCII that a Commodore lacks, where something looks like it.
pub(super) fn lookalike(c: char) -> char {
    match c {
        '^' => '↑',
        '_' => '▁',
        '|' => '│',
        '`' => '\'',
        '\t' => ' ',
        _ => c,
    }
}

fn character_of(byte: u8, is_upper_case: bool) -> char {
    // Two rows of the table repeat two others.
    let byte = match byte {
        0x60..=0x7F => byte + 0x60,
        0xE0..=0xFE => byte - 0x40,
        0xFF => 0xDE,
        _ => byte,
    };
    match (byte, is_upper_case) {
        (b'A'..=b'Z', false) => char::from(byte.to_ascii_lowercase()),
        (0xC1..=0xDA, false) => char::from(byte - 0x80),
        (0xA9, false) => '\u{1fb99}',
        (0xBA, false) => '✓',
        (0xDE, false) => '\u{1fb96}',
        (0xDF, false) => '\u{1fb98}',
        (0x5C, _) => '£',
        (0x5E, _) => '↑',
        (0x5F, _) => '←',
        (0xA0.., _) => GRAPHICS[usize::from(byte - 0xA0)],
        _ => char::from(byte),
    }
}

/// The nearest of xterm's 256 colours.
fn color_of(byte: u8) -> Option<u8> {
    Some(match byte {
        0x90 => 16,  // black
        0x05 => 231, // white
        0x1C => 124, // red
        0x9F => 116, // cyan
        0x9C => 133, // purple
        0x1E => 71,  // green
        0x1F => 62,  // blue
        0x9E => 227, // yellow
        0x81 => 172, // orange
        0x95 => 94,  // brown
        0x96 => 210, // light red
        0x97 => 239, // dark grey
        0x98 => 244, // grey
        0x99 => 157, // light green
        0x9A => 111, // light blue
        0x9B => 250, // light grey
        _ => return None,
    })
}

/// The bytes 0xA0 to 0xDF of the upper-case set.
#[rustfmt::skip]
const GRAPHICS: [char; 64] = [
    '\u{a0}', '▌', '▄', '▔', '▁', '▏', '▒', '▕',
    '\u{1fb8f}', '◤', '\u{1fb87}', '├', '▗', '└', '┐', '▂',
    '┌', '┴', '┬', '┤', '▎', '▍', '\u{1fb88}', '\u{1fb82}',
    '\u{1fb83}', '▃', '\u{1fb7f}', '▖', '▝', '┘', '▘', '▚',
    '─', '♠', '\u{1fb72}', '\u{1fb78}', '\u{1fb77}', '\u{1fb76}', '\u{1fb7a}', '\u{1fb71}',
    '\u{1fb74}', '╮', '╰', '╯', '\u{1fb7c}', '╲', '╱', '\u{1fb7d}',
    '\u{1fb7e}', '•', '\u{1fb7b}', '♥', '\u{1fb70}', '╭', '╳', '○',
    '♣', '\u{1fb75}', '♦', '┼', '\u{1fb8c}', '│', 'π', '◥',
];
