//! The charset that text is sent in.

use std::fmt::{self, Write};
use std::str::FromStr;

use anyget::text::Repertoire;
use anyget::{Charset, Error, ErrorKind};

use crate::markup::push_escaped;

/// The charset that a browser reads, parsed from a name such as `latin1`, `macroman` or `ascii`.
///
/// Unlike a [`Charset`], `latin1` and `ascii` mean just those: old browsers have nothing more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BrowserCharset {
    /// It has every character of the repertoire, and may have more.
    encoding: Charset,
    repertoire: Repertoire,
}

impl BrowserCharset {
    pub(crate) const UTF_8: Self = Self {
        encoding: Charset::UTF_8,
        repertoire: Repertoire::UNICODE,
    };
    pub(crate) const ASCII: Self = Self {
        encoding: Charset::WINDOWS_1252,
        repertoire: Repertoire::ASCII,
    };

    /// Encodes plain text, and transliterates what the charset lacks.
    pub(crate) fn encode_text(self, text: &str) -> Vec<u8> {
        self.encoding
            .encode(&self.repertoire.transliterate(text))
            .into_owned()
    }

    /// Encodes HTML. Old browsers know entities for Latin-1 alone, so beyond it ASCII comes first.
    pub(crate) fn encode_html(self, html: String) -> Vec<u8> {
        if self == Self::UTF_8 || html.is_ascii() {
            return html.into_bytes();
        }
        let reduced = self.repertoire.transliterate_with(&html, |c, ascii, out| {
            match ascii.filter(|_| c > '\u{FF}') {
                Some(ascii) => push_escaped(out, ascii),
                None => push_entity(out, c),
            }
        });
        self.encoding.encode(&reduced).into_owned()
    }

    /// Reads what was typed into a form. Today's browsers send UTF-8, as our forms ask.
    pub(crate) fn decode_typed(self, bytes: &[u8]) -> String {
        let charset = match str::from_utf8(bytes) {
            Ok(_) => Charset::UTF_8,
            Err(_) if self == Self::UTF_8 => Charset::WINDOWS_1252,
            Err(_) => self.encoding,
        };
        charset.decode(bytes).into_owned()
    }
}

pub(crate) fn push_entity(out: &mut String, c: char) {
    // Writing to a string can't fail.
    let _ = write!(out, "&#{};", u32::from(c));
}

/// The standard name, fit for a `charset=` parameter.
impl fmt::Display for BrowserCharset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.repertoire {
            Repertoire::ASCII => "US-ASCII",
            Repertoire::LATIN_1 => "ISO-8859-1",
            _ => self.encoding.name(),
        })
    }
}

impl FromStr for BrowserCharset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let refusal = |why| {
            Error::new(ErrorKind::Usage, format!("\"{name}\" {why}"))
                .with_hint("use latin1, macroman, ascii, utf-8, or a name such as koi8-r")
        };
        let charset = Charset::from_label(name).ok_or_else(|| refusal("is not a known charset"))?;
        // In these, the bytes of a letter can be those of markup.
        if matches!(
            charset.name(),
            "UTF-16LE" | "UTF-16BE" | "ISO-2022-JP" | "PETSCII" | "ATASCII"
        ) {
            return Err(refusal("does not extend ASCII"));
        }
        let name = name.to_ascii_lowercase();
        let repertoire = match charset {
            _ if charset != Charset::WINDOWS_1252 || name.contains("1252") => charset.into(),
            _ if name.contains("ascii") || name.starts_with("ansi") => Repertoire::ASCII,
            _ => Repertoire::LATIN_1,
        };
        Ok(Self {
            encoding: charset,
            repertoire,
        })
    }
}
