//! WAIS declares no charset, so its text is read in the caller's or in the likeliest one.

use std::borrow::Cow;

use anyget_core::Charset;

pub(crate) fn decode(bytes: &[u8], charset: Option<Charset>) -> Cow<'_, str> {
    match (charset, str::from_utf8(bytes)) {
        (Some(charset), _) => charset.decode(bytes),
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => Charset::detect(bytes).decode(bytes),
    }
}

/// Words as the server wants them. Bytes that are not UTF-8 are taken to be so already.
pub(crate) fn encode(words: &[u8], charset: Option<Charset>) -> Cow<'_, [u8]> {
    match (charset, str::from_utf8(words)) {
        (Some(charset), Ok(words)) => charset.encode(words),
        _ => words.into(),
    }
}
