//! A server's text, whose charset the protocol does not declare.

use std::borrow::Cow;

use anyget_core::Charset;

/// How many bytes are kept of a name or a message.
const MAX_LABEL_LEN: usize = 4096;

/// The text in the caller's charset, or else in the likeliest one.
pub(crate) fn decode(bytes: &[u8], charset: Option<Charset>) -> Cow<'_, str> {
    charset
        .unwrap_or_else(|| Charset::detect(bytes))
        .decode(bytes)
}

/// The start of a name or a message.
pub(crate) fn label(bytes: &[u8]) -> String {
    decode(&bytes[..bytes.len().min(MAX_LABEL_LEN)], None).into()
}
