//! From the bytes that a terminal sends to keys.

const ESC: u8 = 0x1b;
/// No key sends a longer sequence.
const MAX_SEQUENCE_LENGTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Char(char),
    /// With its letter in lower case.
    Control(char),
    Enter,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Escape,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
}

#[derive(Debug, Default)]
pub(crate) struct KeyDecoder {
    /// The start of a key whose other bytes have not arrived.
    pending: Vec<u8>,
}

impl KeyDecoder {
    pub(crate) fn decode(&mut self, bytes: &[u8]) -> Vec<Key> {
        self.pending.extend_from_slice(bytes);
        let (mut keys, mut used) = (Vec::new(), 0);
        while let Some((key, length)) = first_key(&self.pending[used..]) {
            keys.extend(key);
            used += length;
        }
        self.pending.drain(..used);
        keys
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Ends the wait. Only a pause tells the Esc key from the start of a sequence.
    pub(crate) fn give_up(&mut self) -> Option<Key> {
        (std::mem::take(&mut self.pending) == [ESC]).then_some(Key::Escape)
    }
}

/// The first key, if it is a known one, and its length. `None` if more bytes are needed.
fn first_key(bytes: &[u8]) -> Option<(Option<Key>, usize)> {
    let key = match *bytes {
        [] | [ESC] => return None,
        [ESC, b'[' | b'O', ..] => return sequence(bytes),
        [ESC, ..] => Key::Escape,
        [b'\r', b'\n', ..] => return Some((Some(Key::Enter), 2)),
        [b'\r' | b'\n', ..] => Key::Enter,
        [b'\t', ..] => Key::Tab,
        [0x08 | 0x7f, ..] => Key::Backspace,
        [byte @ ..=0x1f, ..] => Key::Control(char::from(byte | 0x60)),
        _ => return character(bytes),
    };
    Some((Some(key), 1))
}

fn sequence(bytes: &[u8]) -> Option<(Option<Key>, usize)> {
    let Some(length) = bytes[2..]
        .iter()
        .position(|byte| !matches!(byte, b' '..=b'?'))
    else {
        return (bytes.len() > MAX_SEQUENCE_LENGTH).then_some((None, bytes.len()));
    };
    let key = match (&bytes[2..2 + length], bytes[2 + length]) {
        (_, b'A') => Some(Key::Up),
        (_, b'B') => Some(Key::Down),
        (_, b'C') => Some(Key::Right),
        (_, b'D') => Some(Key::Left),
        (_, b'Z') => Some(Key::BackTab),
        (_, b'T') | (b"1" | b"7", b'~') => Some(Key::Home),
        (_, b'F') | (b"4" | b"8", b'~') => Some(Key::End),
        (b"3", b'~') => Some(Key::Delete),
        (b"5", b'~') => Some(Key::PageUp),
        (b"6", b'~') => Some(Key::PageDown),
        _ => None,
    };
    Some((key, length + 3))
}

fn character(bytes: &[u8]) -> Option<(Option<Key>, usize)> {
    let start = &bytes[..bytes.len().min(4)];
    match start.utf8_chunks().next()?.valid().chars().next() {
        Some(c) => Some(((!c.is_control()).then_some(Key::Char(c)), c.len_utf8())),
        None => Some((None, str::from_utf8(start).err()?.error_len()?)),
    }
}
