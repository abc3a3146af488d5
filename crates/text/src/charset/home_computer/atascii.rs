//! ATASCII, as Atari's 8-bit computers have it.
//!
//! The characters are those of the mappings that came with Unicode's Symbols for Legacy Computing.

use super::code::{Code, Direction};

/// The bit that shows a character in reverse video.
const REVERSE: u8 = 0x80;

/// The code of a byte.
pub(super) fn code_of(byte: u8) -> Code {
    match byte {
        0x1B => Code::Escape,
        0x1C => Code::Move(Direction::Up),
        0x1D => Code::Move(Direction::Down),
        0x1E => Code::Move(Direction::Left),
        0x1F => Code::Move(Direction::Right),
        0x7D => Code::Clear,
        0x7E => Code::Backspace,
        0x7F => Code::Tab,
        0x9B => Code::NewLine,
        0x9C => Code::DeleteLine,
        0x9D => Code::InsertLine,
        // These clear and set a tab stop.
        0x9E | 0x9F => Code::Nothing,
        0xFD => Code::Bell,
        0xFE => Code::DeleteCharacter,
        0xFF => Code::InsertCharacter,
        _ => glyph_of(byte),
    }
}

/// What the screen shows for a byte. After an escape, a control code is shown too.
pub(super) fn glyph_of(byte: u8) -> Code {
    let plain = match byte & !REVERSE {
        low @ ..0x20 => GRAPHICS[usize::from(low)],
        0x60 => '♦',
        0x7B => '♠',
        0x7D => '↰',
        0x7E => '◀',
        0x7F => '▶',
        ascii => char::from(ascii),
    };
    match (byte & REVERSE, plain) {
        (0, _) => Code::Character(plain),
        (_, '◢') => Code::Character('◤'),
        (_, '▗') => Code::Character('▛'),
        (_, '◣') => Code::Character('◥'),
        (_, '▝') => Code::Character('▙'),
        (_, '▘') => Code::Character('▟'),
        (_, '▖') => Code::Character('▜'),
        (_, '•') => Code::Character('◘'),
        (_, '▄') => Code::Character('▀'),
        (_, '▌') => Code::Character('▐'),
        _ => Code::ReversedCharacter(plain),
    }
}

#[rustfmt::skip]
const GRAPHICS: [char; 32] = [
    '♥', '├', '⎹', '┘', '┤', '┐', '╱', '╲', '◢', '▗', '◣', '▝', '▘', '⎺', '⎽', '▖',
    '♣', '┌', '─', '┼', '•', '▄', '⎸', '┬', '┴', '▌', '└', '␛', '↑', '↓', '←', '→',
];
