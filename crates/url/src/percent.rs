//! Percent-encoding, over bytes: old servers have names that are not UTF-8.
//!
//! ```
//! use anyget_url::percent;
//!
//! assert_eq!(percent::encode_segment(b"caf\xE9 #1"), "caf%E9%20%231");
//! assert_eq!(&*percent::decode("caf%E9%20%231"), b"caf\xE9 #1");
//! ```

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// The characters that give a URL its structure, in JavaScript's reckoning.
const URI_RESERVED: &[u8] = b";/?:@&=+$,#";

const fn without(set: &AsciiSet, bytes: &[u8]) -> AsciiSet {
    match bytes {
        [] => set.union(AsciiSet::EMPTY),
        [first, rest @ ..] => without(&set.remove(*first), rest),
    }
}

const COMPONENT: &AsciiSet = &without(NON_ALPHANUMERIC, b"-._~!*'()");
const SEGMENT: &AsciiSet = &without(COMPONENT, b"$&+,=:@");
const SEGMENTS: &AsciiSet = &without(SEGMENT, b"/");
const URI: &AsciiSet = &without(COMPONENT, URI_RESERVED);

// What may not stand raw in each part of a URL. None has `%`, so escapes pass through.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');
pub(crate) const FRAGMENT: &AsciiSet = &UNSAFE.add(b'`');
pub(crate) const QUERY: &AsciiSet = &UNSAFE.add(b'#');
pub(crate) const PATH: &AsciiSet = &without(NON_ALPHANUMERIC, b"-._~!$&'()*+,;=:@/%[]|");
pub(crate) const USERINFO: &AsciiSet = &without(COMPONENT, b"$&+,%");

/// Decodes every escape, once. A `%` that starts no escape stays, and so does `+`.
pub fn decode(text: &str) -> Cow<'_, [u8]> {
    percent_decode_str(text).into()
}

/// Encodes one segment of a path: all but letters, digits and `-._~!$&'()*+,=:@`.
pub fn encode_segment(bytes: &[u8]) -> String {
    encode(bytes, SEGMENT)
}

/// Encodes a path as [`encode_segment`] does, but keeps each `/`.
pub fn encode_path(bytes: &[u8]) -> String {
    encode(bytes, SEGMENTS)
}

/// Encodes a key, a value, a user or a password, as JavaScript's `encodeURIComponent` does.
pub fn encode_component(bytes: &[u8]) -> String {
    encode(bytes, COMPONENT)
}

/// Encodes a whole URL but for `;/?:@&=+$,#`, as JavaScript's `encodeURI` does.
pub fn encode_uri(bytes: &[u8]) -> String {
    encode(bytes, URI)
}

/// Encodes only the bytes that are not UTF-8, so that a URL in an old charset can be parsed.
pub fn encode_invalid_utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            push_escape(&mut text, byte);
        }
    }
    text
}

/// Decodes a whole URL but for escapes of `;/?:@&=+$,#`, as JavaScript's `decodeURI` does.
///
/// Where that would throw, this goes on: a stray `%` stays, and the result need not be UTF-8.
pub fn decode_uri(text: &str) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(text.len());
    for unit in units(text) {
        match unit.escaped {
            Some(byte) if !URI_RESERVED.contains(&byte) => decoded.push(byte),
            _ => decoded.extend_from_slice(unit.text.as_bytes()),
        }
    }
    decoded
}

fn encode(bytes: &[u8], set: &'static AsciiSet) -> String {
    let mut encoded = String::with_capacity(bytes.len());
    encoded.extend(percent_encode(bytes, set));
    encoded
}

pub(crate) fn push_encoded(out: &mut String, text: &str, set: &'static AsciiSet) {
    out.extend(percent_encode(text.as_bytes(), set));
}

pub(crate) fn push_escape(out: &mut String, byte: u8) {
    out.push_str(percent_encoding::percent_encode_byte(byte));
}

pub(crate) fn decode_lossy(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// One escape, or one character that is not part of an escape.
pub(crate) struct Unit<'a> {
    pub(crate) text: &'a str,
    /// The byte that an escape stands for.
    pub(crate) escaped: Option<u8>,
}

pub(crate) fn units(mut rest: &str) -> impl Iterator<Item = Unit<'_>> {
    std::iter::from_fn(move || {
        let escaped = leading_escape(rest);
        let length = match escaped {
            Some(_) => 3,
            None => rest.chars().next()?.len_utf8(),
        };
        let text;
        (text, rest) = rest.split_at(length);
        Some(Unit { text, escaped })
    })
}

fn leading_escape(text: &str) -> Option<u8> {
    let &[b'%', high, low, ..] = text.as_bytes() else {
        return None;
    };
    let digit = |byte| char::from(byte).to_digit(16);
    u8::try_from(digit(high)? * 16 + digit(low)?).ok()
}
