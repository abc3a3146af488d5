//! A line as blank-separated columns.

use std::ops::Range;

use crate::scan::number;

/// More columns than any server puts before a name.
const MAX_COLUMNS: usize = 24;

/// The first words of a line, with the rest of it at hand, since a name may hold blanks.
#[derive(Debug)]
pub(super) struct Columns<'a> {
    line: &'a [u8],
    spans: Vec<Range<usize>>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(line: &'a [u8]) -> Self {
        let mut spans = Vec::with_capacity(MAX_COLUMNS);
        let mut start = 0;
        for word in line.split(u8::is_ascii_whitespace) {
            if spans.len() == MAX_COLUMNS {
                break;
            }
            if !word.is_empty() {
                spans.push(start..start + word.len());
            }
            start += word.len() + 1;
        }
        Self { line, spans }
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    /// A column, which is empty if there are not so many.
    pub(super) fn get(&self, index: usize) -> &'a [u8] {
        let span = self.spans.get(index);
        span.map_or(b"", |span| &self.line[span.clone()])
    }

    pub(super) fn all(&self) -> Vec<&'a [u8]> {
        (0..self.len()).map(|index| self.get(index)).collect()
    }

    /// How many bytes the first `count` columns take.
    pub(super) fn width(&self, count: usize) -> usize {
        let last = self.spans[..count.min(self.len())].last();
        last.map_or(0, |span| span.end)
    }

    /// The first `count` columns, as they stand in the line.
    pub(super) fn first(&self, count: usize) -> &'a [u8] {
        self.line[..self.width(count)].trim_ascii_start()
    }

    /// All that follows the first `count` columns, with the blanks before it.
    pub(super) fn after(&self, count: usize) -> &'a [u8] {
        &self.line[self.width(count)..]
    }

    pub(super) fn blanks_before(&self, index: usize) -> usize {
        let rest = self.after(index);
        rest.len() - rest.trim_ascii_start().len()
    }
}

pub(super) fn is_digits(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

/// The digits that a word starts with, and the rest.
pub(super) fn split_digits(word: &[u8]) -> (&[u8], &[u8]) {
    word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// Reads a column of sizes. The inner `None` is a size that is unknown, or rounded as `4.0K` is.
pub(super) fn size(word: &[u8]) -> Option<Option<u64>> {
    if is_digits(word) {
        return Some(number(word));
    }
    if matches!(word, b"-" | b"?") || word.strip_prefix(b"-").is_some_and(is_digits) {
        return Some(None);
    }
    if !word.first()?.is_ascii_digit() {
        return None;
    }
    let unit_at = word.iter().position(u8::is_ascii_alphabetic);
    let (amount, unit) = word.split_at(unit_at.unwrap_or(word.len()));
    let is_mark = |byte: &u8| b",.'".contains(byte) || !byte.is_ascii();
    let groups = amount.split(is_mark).filter(|group| !group.is_empty());
    let groups: Vec<_> = groups.collect();
    if !groups.iter().all(|group| is_digits(group)) {
        return None;
    }
    match &unit.to_ascii_uppercase()[..] {
        // Thousands, or India's hundreds of them.
        [] if groups.len() > 1 && groups.last()?.len() == 3 => Some(number(&groups.concat())),
        [b'B'] if groups.len() == 1 => Some(number(amount)),
        [b'K' | b'M' | b'G' | b'T' | b'P', unit @ ..] => {
            matches!(unit, b"" | b"B" | b"IB").then_some(None)
        }
        _ => None,
    }
}
