//! The charset that text is sent in.

mod near;

use std::fmt::{self, Write};
use std::str::FromStr;

use anyget::{Charset, Error, ErrorKind};

use crate::markup::push_escaped;

/// The charset that a browser reads, parsed from a name such as `latin1`, `macroman` or `ascii`.
///
/// Unlike a [`Charset`], `latin1` and `ascii` mean just those: old browsers have nothing more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BrowserCharset(Repertoire);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Repertoire {
    Ascii,
    Latin1,
    Whole(Charset),
}

impl BrowserCharset {
    pub(crate) const UTF_8: Self = Self(Repertoire::Whole(Charset::UTF_8));
    pub(crate) const ASCII: Self = Self(Repertoire::Ascii);

    /// Encodes plain text, with near letters or `?` for what the charset lacks.
    pub(crate) fn encode_text(self, text: &str) -> Vec<u8> {
        self.encode(text, |c, out| {
            out.push_str(near::letters(c).as_deref().unwrap_or("?"));
        })
    }

    /// Encodes HTML. Browsers know entities for Latin-1 alone, so beyond it near letters come first.
    pub(crate) fn encode_html(self, html: &str) -> Vec<u8> {
        self.encode(html, |c, out| {
            match near::letters(c).filter(|_| c > '\u{FF}') {
                Some(letters) => push_escaped(out, &letters),
                None => push_entity(out, c),
            }
        })
    }

    /// Reads what was typed into a form. Today's browsers send UTF-8, as our forms ask.
    pub(crate) fn decode_typed(self, bytes: &[u8]) -> String {
        let charset = match self.0 {
            _ if str::from_utf8(bytes).is_ok() => Charset::UTF_8,
            Repertoire::Whole(charset) if self != Self::UTF_8 => charset,
            _ => Charset::WINDOWS_1252,
        };
        charset.decode(bytes).into_owned()
    }

    fn encode(self, text: &str, substitute: impl Fn(char, &mut String)) -> Vec<u8> {
        if self == Self::UTF_8 || text.is_ascii() {
            return text.into();
        }
        let mut reduced = String::with_capacity(text.len());
        for c in text.chars() {
            if self.has(c) {
                reduced.push(c);
            } else {
                substitute(c, &mut reduced);
            }
        }
        match self.0 {
            Repertoire::Whole(charset) => charset.encode(&reduced).into_owned(),
            _ => Charset::WINDOWS_1252.encode(&reduced).into_owned(),
        }
    }

    fn has(self, c: char) -> bool {
        c.is_ascii()
            || match self.0 {
                Repertoire::Ascii => false,
                Repertoire::Latin1 => matches!(c, '\u{A0}'..='\u{FF}'),
                Repertoire::Whole(charset) => charset.can_encode(c),
            }
    }
}

pub(crate) fn push_entity(out: &mut String, c: char) {
    // Writing to a string can't fail.
    let _ = write!(out, "&#{};", u32::from(c));
}

/// The standard name, fit for a `charset=` parameter.
impl fmt::Display for BrowserCharset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Repertoire::Ascii => "US-ASCII",
            Repertoire::Latin1 => "ISO-8859-1",
            Repertoire::Whole(charset) => charset.name(),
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
        if matches!(charset.name(), "UTF-16LE" | "UTF-16BE" | "ISO-2022-JP") {
            return Err(refusal("does not extend ASCII"));
        }
        let name = name.to_ascii_lowercase();
        Ok(Self(match charset {
            _ if charset != Charset::WINDOWS_1252 || name.contains("1252") => {
                Repertoire::Whole(charset)
            }
            _ if name.contains("ascii") || name.starts_with("ansi") => Repertoire::Ascii,
            _ => Repertoire::Latin1,
        }))
    }
}
