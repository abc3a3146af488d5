//! One link.

use std::ops::Range;

use anyget::Charset;
use anyget::text::decode_entities;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It leads to another document.
    Navigation,
    /// The document needs it, as it does a picture, a style or a frame.
    Requisite,
    /// Where a form is sent. It is never fetched.
    Form,
    /// What the other links are relative to.
    Base,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    /// Its bytes in the source, less any fragment and the blanks around it.
    pub(crate) range: Range<usize>,
    /// Those bytes, decoded.
    pub(crate) reference: String,
    pub(crate) purpose: Purpose,
    /// Whether it stands in an attribute, where `&` starts a character reference.
    pub(crate) is_in_attribute: bool,
}

impl Link {
    pub(super) fn new(
        source: &[u8],
        range: Range<usize>,
        charset: Charset,
        purpose: Purpose,
        is_in_attribute: bool,
    ) -> Self {
        let written = source[range.clone()].trim_ascii_start();
        let (start, written) = (range.end - written.len(), written.trim_ascii_end());
        // In `&#38;` the `#` starts no fragment.
        let starts_fragment = |&at: &usize| {
            written[at] == b'#' && !(is_in_attribute && written[..at].ends_with(b"&"))
        };
        let length = (0..written.len()).find(starts_fragment);
        let written = &written[..length.unwrap_or(written.len())];
        let text = charset.decode(written);
        let text = if is_in_attribute {
            decode_entities(&text)
        } else {
            text.as_ref().into()
        };
        Self {
            range: start..start + written.len(),
            reference: text.replace(['\t', '\r', '\n'], ""),
            purpose,
            is_in_attribute,
        }
    }
}
