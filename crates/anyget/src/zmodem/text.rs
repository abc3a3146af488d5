//! Telling a session's text from the remains of frames.

use super::frame::{ZDLE, ZPAD};

fn is_text(byte: &u8) -> bool {
    !byte.is_ascii_control() || b"\x07\x08\t\n\r\x1b".contains(byte)
}

/// `bytes` without the stars that begin a header, if they are all text.
pub(super) fn text_before_header(bytes: &[u8]) -> &[u8] {
    let pads = bytes.iter().rev().take_while(|&&byte| byte == ZPAD).count();
    let text = &bytes[..bytes.len() - pads];
    if text.iter().all(is_text) { text } else { &[] }
}

/// The end of `bytes` that is no part of a file. A file's bytes have escapes among them.
pub(super) fn last_text(bytes: &[u8]) -> &[u8] {
    if !bytes.contains(&ZDLE) {
        return bytes;
    }
    let last_other = bytes.iter().rposition(|byte| !is_text(byte));
    &bytes[last_other.map_or(0, |at| at + 1)..]
}
