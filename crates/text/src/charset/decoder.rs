//! Decoding a text that arrives in pieces.

use std::fmt;

use super::dos::{CodePage, glyph_of};
use super::{Charset, Family};

/// Decodes one text, however it is split. Made by [`Charset::decoder`].
///
/// ```
/// let mut decoder = anyget_text::Charset::UTF_8.decoder();
/// assert_eq!(decoder.decode(b"caf\xc3", false), "caf");
/// assert_eq!(decoder.decode(b"\xa9", true), "é");
/// ```
pub struct Decoder {
    charset: Charset,
    state: State,
    shows_glyphs: bool,
}

enum State {
    Web(encoding_rs::Decoder),
    Dos(&'static CodePage),
}

impl Decoder {
    pub(super) fn new(charset: Charset) -> Self {
        let state = match charset.0 {
            // "UTF-16" names either byte order, and leaves it to the mark to say which.
            Family::Web(encoding) if charset.is_utf16() => State::Web(encoding.new_decoder()),
            Family::Web(encoding) => State::Web(encoding.new_decoder_with_bom_removal()),
            Family::Dos(page) => State::Dos(page),
        };
        Self {
            charset,
            state,
            shows_glyphs: false,
        }
    }

    /// In a code page of DOS, gives `☺`, `♥` and their like for the control codes that have them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_glyphs(mut self) -> Self {
        self.shows_glyphs = true;
        self
    }

    /// The text that `bytes` complete. Bad bytes become U+FFFD.
    ///
    /// `last` ends the text, so that half a character is not kept waiting; the decoder is then
    /// ready for another.
    pub fn decode(&mut self, bytes: &[u8], last: bool) -> String {
        let mut text = String::new();
        self.decode_into(bytes, last, &mut text);
        text
    }

    pub(crate) fn decode_into(&mut self, mut bytes: &[u8], last: bool, text: &mut String) {
        match &mut self.state {
            State::Dos(page) => text.extend(bytes.iter().map(|&byte| {
                let glyph = glyph_of(byte).filter(|_| self.shows_glyphs);
                glyph.unwrap_or_else(|| page.char_of(byte))
            })),
            State::Web(decoder) => loop {
                text.reserve(bytes.len() + 16);
                let (result, read, _) = decoder.decode_to_string(bytes, text, last);
                bytes = &bytes[read..];
                if result == encoding_rs::CoderResult::InputEmpty {
                    break;
                }
            },
        }
        if last {
            self.state = Self::new(self.charset).state;
        }
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decoder({})", self.charset)
    }
}
