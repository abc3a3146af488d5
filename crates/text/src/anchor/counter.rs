//! `#line=` and `#char=` in plain text (RFC 5147).

use super::place::Place;
use crate::piece::Piece;

/// Counts lines or characters up to a position, and on to a second one for a range.
///
/// Positions lie between items and count from 0. CR, LF and CR LF each end a line, and each is
/// one character.
#[derive(Debug)]
pub(super) struct Counter {
    counts_lines: bool,
    from: u64,
    to: Option<u64>,
    count: u64,
    after_cr: bool,
    start: Option<u64>,
    end: Option<u64>,
}

impl Counter {
    /// `None` for anything that the RFC says to ignore. `;length=` and `;md5=` are not checked.
    pub(super) fn parse(fragment: &str) -> Option<Self> {
        let (unit, positions) = fragment.split(';').next()?.split_once('=')?;
        let counts_lines = match unit {
            "line" => true,
            "char" => false,
            _ => return None,
        };
        let (from, to) = match positions.split_once(',') {
            None => (number(positions)?, None),
            Some((from, "")) => (number(from)?, None),
            Some(("", to)) => (0, Some(number(to)?)),
            Some((from, to)) => (number(from)?, Some(number(to)?)),
        };
        to.is_none_or(|to| from <= to).then_some(Self {
            counts_lines,
            from,
            to,
            count: 0,
            after_cr: false,
            start: None,
            end: None,
        })
    }

    pub(super) fn feed(&mut self, piece: Piece<'_>) {
        let text = piece.text;
        let mut at = 0;
        while self.end.is_none() {
            if self.after_cr {
                let Some(&byte) = text.as_bytes().get(at) else {
                    return;
                };
                at += usize::from(byte == b'\n');
            }
            self.after_cr = false;
            self.arrive(piece.offset(at));
            let rest = &text[at..];
            let item = match self.counts_lines {
                true => memchr::memchr2(b'\r', b'\n', rest.as_bytes()).map(|end| end + 1),
                false => rest.chars().next().map(char::len_utf8),
            };
            let Some(length) = item else { return };
            at += length;
            self.count += 1;
            self.after_cr = text.as_bytes()[at - 1] == b'\r';
        }
    }

    fn arrive(&mut self, offset: u64) {
        if self.count == self.from {
            self.start.get_or_insert(offset);
        }
        if self.count == self.to.unwrap_or(self.from) {
            self.end = Some(offset);
        }
    }

    pub(super) fn settled(&self) -> Option<Place> {
        self.end.map(|end| self.finish(end))
    }

    /// A position past the end of the text is its end.
    pub(super) fn finish(&self, length: u64) -> Place {
        Place {
            start: self.start.unwrap_or(length),
            end: self.end.unwrap_or(length),
            is_range: self.to.is_some(),
            is_text: false,
        }
    }
}

fn number(digits: &str) -> Option<u64> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}
