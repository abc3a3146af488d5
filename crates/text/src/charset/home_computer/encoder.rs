//! Text and keys as a home computer's bytes.

use super::code::{Code, Direction};
use super::machine::Machine;
use super::{atascii, petscii};

/// What a terminal sends for the keys that these computers have too. Longer ones come first.
const KEYS: [(&str, Code); 19] = [
    ("\r\n", Code::NewLine),
    ("\r", Code::NewLine),
    ("\n", Code::NewLine),
    ("\x08", Code::Backspace),
    ("\x7f", Code::Backspace),
    ("\x07", Code::Bell),
    ("\t", Code::Tab),
    ("\x1b[A", Code::Move(Direction::Up)),
    ("\x1b[B", Code::Move(Direction::Down)),
    ("\x1b[C", Code::Move(Direction::Right)),
    ("\x1b[D", Code::Move(Direction::Left)),
    ("\x1bOA", Code::Move(Direction::Up)),
    ("\x1bOB", Code::Move(Direction::Down)),
    ("\x1bOC", Code::Move(Direction::Right)),
    ("\x1bOD", Code::Move(Direction::Left)),
    ("\x1b[H", Code::Home),
    ("\x1b[1~", Code::Home),
    ("\x1b[2~", Code::InsertCharacter),
    ("\x1b[3~", Code::DeleteCharacter),
];

/// A Commodore gets its lower-case set. What the computer lacks becomes `?`.
pub(in crate::charset) fn encode(machine: Machine, mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(c) = text.chars().next() {
        let key = (KEYS.iter()).find(|(sequence, _)| c.is_control() && text.starts_with(sequence));
        let (length, byte) = match key.map(|&(sequence, code)| (sequence, byte_of(machine, code))) {
            // A key that the computer lacks is left out.
            Some((sequence, byte)) if byte.is_some() || c == '\x1b' => (sequence.len(), byte),
            _ => (c.len_utf8(), Some(byte_for(machine, c))),
        };
        bytes.extend(byte);
        text = &text[length..];
    }
    bytes
}

pub(in crate::charset) fn can_encode(machine: Machine, c: char) -> bool {
    c.is_ascii_control() || byte_of(machine, Code::Character(c)).is_some()
}

fn byte_for(machine: Machine, c: char) -> u8 {
    let c = match machine {
        Machine::Commodore => petscii::lookalike(c),
        Machine::Atari => c,
    };
    match c.is_ascii_control() {
        // Ctrl with a letter sends the same byte everywhere, and boards have commands on those.
        true => c as u8,
        false => byte_of(machine, Code::Character(c)).unwrap_or(b'?'),
    }
}

fn byte_of(machine: Machine, code: Code) -> Option<u8> {
    match machine {
        Machine::Commodore => {
            petscii::preferred_bytes().find(|&byte| petscii::code_of(byte, false) == code)
        }
        Machine::Atari => (0..=u8::MAX).find(|&byte| atascii::code_of(byte) == code),
    }
}
