//! MIME's transfer encodings, undone a line at a time.

use anyget_nntp::plumbing::unquote;
use base64::Engine;

use super::alphabet::{BASE64, is_base64};
use super::found::Flaw;

/// A word in a signature is shorter than this, and a line of data is longer.
const MIN_DATA_LINE: usize = 40;

pub(super) enum Decoder {
    Lines {
        is_quoted: bool,
        line_end: &'static [u8],
        /// A line's end is held back, because the one before a boundary is the boundary's.
        owes_line_end: bool,
    },
    Base64(Base64),
}

impl Decoder {
    pub(super) fn lines(is_quoted: bool, line_end: &'static [u8]) -> Self {
        Self::Lines {
            is_quoted,
            line_end,
            owes_line_end: false,
        }
    }

    pub(super) fn push(&mut self, line: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Base64(base64) => base64.push(line, out),
            Self::Lines {
                is_quoted,
                line_end,
                owes_line_end,
            } => {
                if std::mem::replace(owes_line_end, true) {
                    out.extend_from_slice(line_end);
                }
                if !*is_quoted {
                    return out.extend_from_slice(line);
                }
                let line = line.trim_ascii_end();
                let continued = line.strip_suffix(b"=");
                *owes_line_end = continued.is_none();
                out.extend(unquote(continued.unwrap_or(line)));
            }
        }
    }

    /// The last line's end, for a body that no boundary follows.
    pub(super) fn owed(&self) -> &'static [u8] {
        match *self {
            Self::Lines {
                line_end,
                owes_line_end: true,
                ..
            } => line_end,
            _ => b"",
        }
    }
}

#[derive(Default)]
pub(super) struct Base64 {
    /// The characters that make no whole group of four yet.
    held: Vec<u8>,
    first_width: usize,
    last_width: usize,
    is_padded: bool,
    follows_empty_line: bool,
    /// A signature or a footer has begun, which some servers add to any article.
    has_text: bool,
    is_garbled: bool,
}

impl Base64 {
    fn push(&mut self, line: &[u8], out: &mut Vec<u8>) {
        let line = line.trim_ascii();
        let follows_empty_line = std::mem::replace(&mut self.follows_empty_line, line.is_empty());
        if line.is_empty() {
            return;
        }
        let (is_valid, is_long) = (is_base64(line), line.len() >= MIN_DATA_LINE);
        if self.has_text {
            self.is_garbled |= is_valid && is_long && !self.is_padded;
        } else if !is_valid || self.is_padded && !is_long && !line.ends_with(b"=") {
            let may_be_over = self.is_padded || follows_empty_line || line == b"--";
            self.is_garbled |= !may_be_over || self.first_width == 0;
            self.has_text = true;
        } else {
            self.decode(line, out);
        }
    }

    fn decode(&mut self, line: &[u8], out: &mut Vec<u8>) {
        self.held.extend_from_slice(line);
        let whole = self.held.len() / 4 * 4;
        self.is_garbled |= BASE64.decode_vec(&self.held[..whole], out).is_err();
        self.held.drain(..whole);
        self.is_padded = line.ends_with(b"=") && self.held.is_empty();
        self.last_width = line.len();
        if self.first_width == 0 {
            self.first_width = line.len();
        }
    }

    pub(super) fn is_padded(&self) -> bool {
        self.is_padded
    }

    /// Whether the data stops after a line of the usual width, as a part of a file does.
    pub(super) fn may_go_on(&self) -> bool {
        !self.is_padded && self.last_width >= self.first_width.max(MIN_DATA_LINE)
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        if self.is_garbled {
            Err(Flaw::damaged("a line of its base64 is garbled"))
        } else if !self.held.is_empty() {
            Err(Flaw::cut("its base64 lacks some characters"))
        } else {
            Ok(())
        }
    }
}
