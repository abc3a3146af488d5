//! Decoding a text that arrives in pieces.

use std::fmt;

use super::dos::{CodePage, glyph_of};
use super::home_computer::{self, Controls};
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
    HomeComputer(home_computer::Decoder),
}

impl Decoder {
    pub(super) fn new(charset: Charset) -> Self {
        let state = match charset.0 {
            // "UTF-16" names either byte order, and leaves it to the mark to say which.
            Family::Web(encoding) if charset.is_utf16() => State::Web(encoding.new_decoder()),
            Family::Web(encoding) => State::Web(encoding.new_decoder_with_bom_removal()),
            Family::Dos(page) => State::Dos(page),
            Family::HomeComputer(machine) => {
                State::HomeComputer(home_computer::Decoder::new(machine))
            }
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

    /// Gives ANSI sequences for the colours and the reverse video of PETSCII and ATASCII.
    #[doc(hidden)]
    #[must_use]
    pub fn with_colors(self) -> Self {
        self.with_controls(Controls::Colors)
    }

    /// Decodes a session's output for an ANSI terminal.
    ///
    /// The codes of PETSCII and ATASCII for colours and the cursor become ANSI sequences, and lines
    /// wrap at 40 columns as on those computers. Without this, they give plain text. Other charsets
    /// pass control codes on in either case.
    ///
    /// ```
    /// use anyget_text::Charset;
    ///
    /// let screen = b"\x93\x12\xc8I\r";
    /// assert_eq!(Charset::PETSCII.decode(screen), "Hi\n");
    /// let mut decoder = Charset::PETSCII.decoder().for_terminal();
    /// assert_eq!(decoder.decode(screen, false), "\x1b[H\x1b[2J\x1b[7mHi\x1b[27m\r\n");
    /// ```
    #[must_use]
    pub fn for_terminal(self) -> Self {
        self.with_controls(Controls::All)
    }

    fn with_controls(mut self, controls: Controls) -> Self {
        if let State::HomeComputer(decoder) = &mut self.state {
            decoder.controls = controls;
        }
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
            State::HomeComputer(decoder) => {
                bytes.iter().for_each(|&byte| decoder.decode(byte, text));
            }
            State::Web(decoder) => loop {
                text.reserve(bytes.len() + 16);
                let (result, read, _) = decoder.decode_to_string(bytes, text, last);
                bytes = &bytes[read..];
                if result == encoding_rs::CoderResult::InputEmpty {
                    break;
                }
            },
        }
        match &mut self.state {
            _ if !last => {}
            State::HomeComputer(decoder) => decoder.finish(text),
            state => *state = Self::new(self.charset).state,
        }
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decoder({})", self.charset)
    }
}
