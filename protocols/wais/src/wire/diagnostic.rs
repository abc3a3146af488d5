//! Diagnostics: a code of two characters and the server's words.

use anyget_core::{Error, ErrorKind};
use bytes::Bytes;

use super::element::{Reader, number};
use super::error::WireError;

/// Follows a diagnostic, and is not counted in its length.
const END_OF_RECORD: u8 = 0x1d;

const OUT_OF_RANGE: [u8; 2] = *b"SF";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Diagnostic {
    pub(crate) code: [u8; 2],
    pub(crate) message: Bytes,
}

impl Diagnostic {
    /// Reads the tag, a length of two plain bytes, the code, the message and a flag.
    pub(super) fn decode(reader: &mut Reader<'_>, body: &Bytes) -> Result<Self, WireError> {
        reader.byte()?;
        let length = number(reader.take(2)?)?;
        let [class, condition, message @ .., _is_surrogate] = reader.take(length)? else {
            return Err(WireError::Overrun);
        };
        if reader.peek() == Some(END_OF_RECORD) {
            reader.byte()?;
        }
        Ok(Self {
            code: [*class, *condition],
            message: body.slice_ref(message),
        })
    }

    /// Whether it only says that the document ends. Every failed retrieval has the same code, so
    /// unless text came with it, the words decide.
    pub(crate) fn is_end_of_document(&self, came_with_text: bool) -> bool {
        self.code == OUT_OF_RANGE
            && (came_with_text || self.mentions("range") || self.message.trim_ascii().is_empty())
    }

    fn mentions(&self, words: &str) -> bool {
        let mut places = self.message.windows(words.len());
        places.any(|place| place.eq_ignore_ascii_case(words.as_bytes()))
    }

    /// Servers give nearly every failure the code `S1`, so the words have to be read too.
    fn meaning(&self) -> (ErrorKind, &'static str) {
        const NO_DATABASE: [&str; 3] = ["not available", "unknown database", "no such database"];
        match &self.code {
            &OUT_OF_RANGE => (ErrorKind::NotFound, "no such document"),
            b"S2" => (ErrorKind::Unavailable, "the server has a temporary fault"),
            b"S3" => (ErrorKind::Server, "the server can't do this kind of search"),
            b"S5" => (
                ErrorKind::Server,
                "the words are all too common to search for",
            ),
            b"SV" => (ErrorKind::Unavailable, "the database is locked"),
            b"SH" | b"T2" | b"T3" | b"T4" => (ErrorKind::AccessDenied, "access is denied"),
            b"SI" | b"SJ" => (
                ErrorKind::Server,
                "the record is too large for the server to send",
            ),
            _ if self.mentions("syntax error") => {
                (ErrorKind::Server, "the query was not understood")
            }
            _ if NO_DATABASE.iter().any(|words| self.mentions(words)) => {
                (ErrorKind::NotFound, "no such database")
            }
            _ => (ErrorKind::Server, "the request failed"),
        }
    }
}

impl From<&Diagnostic> for Error {
    fn from(diagnostic: &Diagnostic) -> Self {
        let (kind, cause) = diagnostic.meaning();
        let words = [&diagnostic.code[..], b" ", &diagnostic.message].concat();
        Error::new(kind, cause).with_reply(None, crate::text::decode(&words, None))
    }
}
