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
