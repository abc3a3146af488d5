//! Filling lines with words, and keeping track of places in them.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::MAX_TEXT_LENGTH;
use crate::printable::stand_in;

const TAB_WIDTH: usize = 8;
const MIN_WIDTH: usize = 10;

/// A place in the text that stays right when blanks are put in before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot(usize);

/// Where the line can be broken: the blanks to remove, and the column after them.
#[derive(Debug)]
struct Break {
    blanks: Range<usize>,
    column: usize,
}

/// Blanks and line ends are only asked for, and written when a character follows them.
#[derive(Debug, Default)]
pub(super) struct Layout {
    text: String,
    pub(super) width: usize,
    pub(super) indent: usize,
    /// What the next line starts with, in the last columns of its indent.
    pub(super) bullet: String,
    /// The columns used on this line.
    column: usize,
    is_line_begun: bool,
    has_overflowed: bool,
    wanted_line_ends: usize,
    wanted_blanks: usize,
    last_break: Option<Break>,
    /// The offsets of the spots that are placed, in rising order.
    spots: Vec<usize>,
    /// For each spot that waits for a character, whether it takes in the indent before it.
    waiting_spots: Vec<bool>,
}

impl Layout {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width: width.max(MIN_WIDTH),
            ..Self::default()
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.has_overflowed || self.text.len() > MAX_TEXT_LENGTH
    }

    /// The indent, which leaves half the line for text however deep the nesting.
    pub(super) fn margin(&self) -> usize {
        self.indent.min(self.width / 2)
    }

    pub(super) fn want_blanks(&mut self, count: usize) {
        self.wanted_blanks = self.wanted_blanks.max(count);
    }

    /// One starts a new line; two leave an empty line too.
    pub(super) fn want_line_ends(&mut self, count: usize) {
        self.wanted_line_ends = self.wanted_line_ends.max(count);
    }

    /// Ends the line even if it is empty, leaving at most `most - 1` empty lines.
    pub(super) fn add_line_end(&mut self, most: usize) {
        self.want_line_ends((self.wanted_line_ends + 1).min(most));
        self.wanted_blanks = 0;
    }

    /// Writes a character of running text.
    pub(super) fn flow(&mut self, c: char) {
        match c {
            '\u{a0}' => self.put(' ', true),
            _ if c.is_whitespace() => self.want_blanks(1),
            _ => self.put(c, true),
        }
    }

    /// Writes a character of preformatted text, in which a line ends with LF alone.
    pub(super) fn keep(&mut self, c: char) {
        let is_new_line = self.wanted_line_ends > 0 || !self.is_line_begun;
        let used = match is_new_line {
            true => 0,
            false => self.column.saturating_sub(self.margin()),
        };
        match c {
            '\n' => self.add_line_end(usize::MAX),
            '\t' => (0..TAB_WIDTH - used % TAB_WIDTH).for_each(|_| self.put(' ', false)),
            '\u{a0}' | '\x0c' => self.put(' ', false),
            _ => self.put(c, false),
        }
    }

    fn put(&mut self, c: char, may_wrap: bool) {
        if self.is_full() || matches!(c, '\0' | '\u{ad}' | '\u{feff}') {
            return;
        }
        let c = stand_in(c).unwrap_or(c);
        let columns = c.width().unwrap_or(0);
        let line_start = self.begin_line();
        if line_start.is_none() && (self.wanted_blanks > 0 || breaks_before(c)) {
            let start = self.text.len();
            self.pad(self.wanted_blanks);
            self.last_break = Some(Break {
                blanks: start..self.text.len(),
                column: self.column,
            });
        }
        self.wanted_blanks = 0;
        if may_wrap && self.column + columns > self.width {
            self.wrap();
        }
        for takes_indent in self.waiting_spots.drain(..) {
            let start = line_start.filter(|_| takes_indent);
            self.spots.push(start.unwrap_or(self.text.len()));
        }
        self.text.push(c);
        self.column += columns;
    }

    /// Starts a line if one is due, and gives its offset.
    fn begin_line(&mut self) -> Option<usize> {
        let line_ends = std::mem::take(&mut self.wanted_line_ends);
        if self.is_line_begun {
            if line_ends == 0 {
                return None;
            }
            self.text.extend(std::iter::repeat_n('\n', line_ends));
        }
        let start = self.text.len();
        (self.is_line_begun, self.column, self.last_break) = (true, 0, None);
        self.pad(self.margin().saturating_sub(self.bullet.len()));
        self.column += self.bullet.len();
        self.text.extend(self.bullet.drain(..));
        Some(start)
    }

    fn pad(&mut self, count: usize) {
        self.text.extend(std::iter::repeat_n(' ', count));
        self.column += count;
    }

    /// Moves the word being written to a new line.
    fn wrap(&mut self) {
        let Some(Break { blanks, column }) = self.last_break.take() else {
            return;
        };
        let line_end = format!("\n{}", " ".repeat(self.margin()));
        let moved = self.spots.iter_mut().rev();
        // Where no blank parts two words, a spot between them may be the end of the first.
        let word_start =
            blanks.end + usize::from(blanks.is_empty() && blanks.end == self.text.len());
        for spot in moved.take_while(|spot| **spot >= word_start) {
            *spot = *spot + line_end.len() - blanks.len();
        }
        self.text.replace_range(blanks, &line_end);
        self.column = self.margin() + self.column - column;
    }

    /// The place of the next character.
    pub(super) fn spot_ahead(&mut self, takes_indent: bool) -> Spot {
        self.waiting_spots.push(takes_indent);
        Spot(self.spots.len() + self.waiting_spots.len() - 1)
    }

    /// The place after the last character; but no earlier than any spot made before.
    pub(super) fn spot_behind(&mut self) -> Spot {
        if !self.waiting_spots.is_empty() {
            return self.spot_ahead(false);
        }
        self.spots.push(self.text.len());
        Spot(self.spots.len() - 1)
    }

    pub(super) fn is_placed(&self, spot: Spot) -> bool {
        spot.0 < self.spots.len()
    }

    pub(super) fn offset(&self, spot: Spot) -> usize {
        self.spots.get(spot.0).copied().unwrap_or(self.text.len())
    }

    pub(super) fn between(&self, start: Spot, end: Spot) -> &str {
        let range = self.offset(start)..self.offset(end);
        self.text.get(range).unwrap_or_default()
    }

    /// Puts blanks in at these offsets, which are in rising order.
    pub(super) fn insert_blanks(&mut self, insertions: &[(usize, usize)]) {
        let Some(&(first, _)) = insertions.first() else {
            return;
        };
        let mut shift: usize = insertions.iter().map(|(_, count)| count).sum();
        self.has_overflowed |= self.text.len() + shift > MAX_TEXT_LENGTH;
        if self.has_overflowed {
            return;
        }
        let tail = self.text.split_off(first);
        let mut copied = first;
        for &(offset, count) in insertions {
            self.text.push_str(&tail[copied - first..offset - first]);
            copied = offset;
            self.text.extend(std::iter::repeat_n(' ', count));
        }
        self.text.push_str(&tail[copied - first..]);

        let mut insertions = insertions.iter().rev().peekable();
        let moved = self.spots.iter_mut().rev();
        for spot in moved.take_while(|spot| **spot >= first) {
            while let Some((_, count)) = insertions.next_if(|(offset, _)| offset > spot) {
                shift -= count;
            }
            *spot += shift;
        }
        self.last_break = None;
    }

    pub(super) fn end_last_line(&mut self) {
        if self.is_line_begun {
            self.text.push('\n');
        }
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }
}

/// Chinese and Japanese have no blanks, and break before any character but punctuation.
fn breaks_before(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30fa}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}
