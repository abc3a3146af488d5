//! Small jobs on bytes that several protocols need.

use std::fmt::Write;
use std::str::FromStr;

pub(crate) fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The text on one line, with control characters spelled out.
pub(crate) fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character.is_control() {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}

/// The bytes as the text of an HTML or XML element.
pub(crate) fn markup(text: &[u8]) -> String {
    lossy(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

pub(crate) fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    memchr::memmem::find(haystack, needle)
}

pub(crate) fn starts_ignoring_case(text: &[u8], prefix: &[u8]) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// What comes before and after the first `separator`. Without one, the second part is empty.
pub(crate) fn split_at_byte(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    match memchr::memchr(separator, bytes) {
        Some(at) => (&bytes[..at], &bytes[at + 1..]),
        None => (bytes, &[]),
    }
}

/// A command's verb in upper case, and the rest of its line.
pub(crate) fn verb_and_argument(line: &[u8]) -> (String, &[u8]) {
    let (verb, argument) = split_at_byte(line, b' ');
    (lossy(verb).to_ascii_uppercase(), argument)
}

/// The same for FTP, where telnet's interrupt signals may come before `ABOR`.
pub(crate) fn ftp_command(line: &[u8]) -> (String, &[u8]) {
    let signals = line.iter().take_while(|byte| !byte.is_ascii()).count();
    verb_and_argument(&line[signals..])
}

pub(crate) fn parse<T: FromStr>(bytes: &[u8]) -> Option<T> {
    str::from_utf8(bytes).ok()?.trim().parse().ok()
}

pub(crate) fn without_line_end(line: &[u8]) -> &[u8] {
    match line.strip_suffix(b"\n") {
        Some(line) => line.strip_suffix(b"\r").unwrap_or(line),
        None => line,
    }
}

pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(without_line_end)
}

/// Lines that end in CR LF, have a leading dot doubled, and are followed by a lone dot.
pub(crate) fn dotted_block(text: &[u8]) -> Vec<u8> {
    let mut lines = Crlf::dotted();
    [lines.convert(text), lines.end()].concat()
}

/// Gives text CR LF line ends, piece by piece.
pub(crate) struct Crlf {
    previous: u8,
    is_dotted: bool,
}

impl Crlf {
    pub(crate) fn plain() -> Self {
        Self {
            previous: b'\n',
            is_dotted: false,
        }
    }

    /// It also makes a [`dotted_block`].
    pub(crate) fn dotted() -> Self {
        Self {
            is_dotted: true,
            ..Self::plain()
        }
    }

    pub(crate) fn convert(&mut self, text: &[u8]) -> Vec<u8> {
        let mut converted = Vec::with_capacity(text.len() + 8);
        for &byte in text {
            match (std::mem::replace(&mut self.previous, byte), byte) {
                (b'\n', b'.') if self.is_dotted => converted.push(b'.'),
                (previous, b'\n') if previous != b'\r' => converted.push(b'\r'),
                _ => {}
            }
            converted.push(byte);
        }
        converted
    }

    /// What ends the last line, and the block.
    pub(crate) fn end(&self) -> Vec<u8> {
        let line_end = if self.previous == b'\n' { "" } else { "\r\n" };
        let dot = if self.is_dotted { ".\r\n" } else { "" };
        [line_end, dot].concat().into()
    }
}

/// The bytes with blanks for whatever would end a field or a line.
pub(crate) fn one_field(bytes: &[u8]) -> Vec<u8> {
    let blanked = |&byte: &u8| {
        if b"\t\r\n\0".contains(&byte) {
            b' '
        } else {
            byte
        }
    };
    bytes.iter().map(blanked).collect()
}

/// The path and query of an HTTP target, which may be a whole URL.
pub(crate) fn origin_form(target: &[u8]) -> &[u8] {
    match target.strip_prefix(b"http://") {
        Some(rest) => memchr::memchr(b'/', rest).map_or(b"/", |at| &rest[at..]),
        None => target,
    }
}

pub(crate) fn percent_decode(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = text {
        text = rest;
        if let (b'%', [high, low, rest @ ..]) = (first, rest)
            && let (Some(high), Some(low)) = (digit(high), digit(low))
        {
            bytes.push((high * 16 + low) as u8);
            text = rest;
        } else {
            bytes.push(*first);
        }
    }
    bytes
}

pub(crate) fn percent_encode_path(bytes: &[u8]) -> String {
    let mut text = String::new();
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            text.push(char::from(byte));
        } else {
            let _ = write!(text, "%{byte:02X}");
        }
    }
    text
}
