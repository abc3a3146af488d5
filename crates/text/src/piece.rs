//! Text that remembers where in the source it stood.

use std::ops::Range;

/// Text and the source bytes that it came from: one character, or a run that is evenly spread.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub(crate) text: &'a str,
    start: u64,
    end: u64,
    /// Source bytes for each byte of the text.
    stride: u64,
}

impl<'a> Piece<'a> {
    pub(crate) fn new(text: &'a str, source: Range<u64>) -> Self {
        let length = source.end.saturating_sub(source.start);
        Self {
            text,
            start: source.start,
            end: source.end,
            stride: length.checked_div(text.len() as u64).unwrap_or(0),
        }
    }

    /// A text that is its own source.
    pub(crate) fn whole(text: &'a str) -> Self {
        Self::new(text, 0..text.len() as u64)
    }

    /// Where in the source the character at `index` starts.
    #[inline]
    pub(crate) fn offset(&self, index: usize) -> u64 {
        match index == self.text.len() {
            true => self.end,
            false => self.start + index as u64 * self.stride,
        }
    }

    #[inline]
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        Self {
            start: self.offset(range.start),
            end: self.offset(range.end),
            text: &self.text[range],
            stride: self.stride,
        }
    }

    /// Each character, with its source bytes.
    #[inline]
    pub(crate) fn chars(self) -> impl Iterator<Item = (char, Range<u64>)> {
        let chars = self.text.char_indices();
        chars.map(move |(at, c)| (c, self.offset(at)..self.offset(at + c.len_utf8())))
    }
}
