//! Filling lines with words, and keeping track of places in them.

use std::iter::repeat_n;
use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::offsets::{Offsets, Padding};
use super::style::Style;
use super::styled_text::StyledText;
use crate::printable::replacement;
use crate::repertoire::Repertoire;

/// Indents and rules can make text longer than its source, but no real page's text is this long.
const MAX_TEXT_LENGTH: usize = 64 * 1024 * 1024;
const TAB_WIDTH: usize = 8;
const MIN_WIDTH: usize = 10;

/// The place before a character. It moves with that character when lines are wrapped or padded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Start(u32);

/// The place after a character. It moves with that character too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct End(u32);

/// Where the line can be broken: the blanks to remove, and the column after them.
#[derive(Debug)]
struct Break {
    blanks: Range<usize>,
    column: usize,
}

/// Text such as an opening quote, which is written only if a character follows it.
#[derive(Debug)]
struct Opener {
    text: &'static str,
    /// The index of the first [`Start`] that comes after it.
    next_start: u32,
}

/// Blanks and line ends are only asked for, and written when a character follows them.
#[derive(Debug, Default)]
pub(super) struct Layout {
    text: String,
    pub(super) width: usize,
    repertoire: Repertoire,
    /// The last character that was written, before it was transliterated.
    previous: char,
    pub(super) indent: usize,
    /// What the next line starts with, in the last columns of its indent.
    pub(super) bullet: String,
    /// The style of the characters to come.
    pub(super) style: Style,
    /// The columns used on this line.
    column: usize,
    is_line_begun: bool,
    has_overflowed: bool,
    wanted_line_ends: usize,
    wanted_blanks: usize,
    openers: Vec<Opener>,
    /// The last character of a superscript or the like, which the next must not seem to continue.
    script_end: Option<char>,
    last_break: Option<Break>,
    /// How many starts have been given out. Those not yet in `starts` wait for a character.
    start_count: u32,
    starts: Offsets,
    ends: Offsets,
    /// Where each of `styles` begins.
    style_changes: Offsets,
    styles: Vec<Style>,
    /// The start made by `next_line_or_character`, and whether its character began a line.
    line_start: Option<(Start, bool)>,
}

impl Layout {
    pub(super) fn new(width: usize, repertoire: Repertoire) -> Self {
        Self {
            width: width.max(MIN_WIDTH),
            repertoire,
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

    pub(super) fn write(&mut self, text: &str) {
        text.chars().for_each(|c| self.write_flowing(c));
    }

    /// Writes a character of running text.
    pub(super) fn write_flowing(&mut self, c: char) {
        match c {
            '\u{a0}' => self.put(' ', true),
            _ if c.is_whitespace() => self.want_blanks(1),
            _ => self.put(c, true),
        }
    }

    /// Writes a character of preformatted text, in which a line ends with LF alone.
    pub(super) fn write_preformatted(&mut self, c: char) {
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

    /// Puts `opener` before the next character, and gives the start of what it encloses.
    pub(super) fn open(&mut self, opener: &'static str) -> Start {
        self.openers.push(Opener {
            text: opener,
            next_start: self.start_count,
        });
        self.next_character()
    }

    /// Puts `closer` right behind the last character, or drops the opener if it encloses nothing.
    pub(super) fn close(&mut self, content: Start, closer: &str) {
        if !self.is_placed(content) {
            self.openers.pop();
            return;
        }
        self.append(closer, !self.style.contains(Style::PREFORMATTED));
    }

    /// Puts text right behind the last character, before any blank or line end that is wanted.
    pub(super) fn append(&mut self, text: &str, may_wrap: bool) {
        for c in text.chars() {
            self.make_room(c, may_wrap);
            self.text.push(c);
            self.script_end = None;
        }
    }

    /// Whether the next character will start a line.
    pub(super) fn is_line_over(&self) -> bool {
        self.wanted_line_ends > 0
    }

    /// Takes back the `(` before `content`, which is on the last line. False if it is not there.
    pub(super) fn remove_parenthesis(&mut self, content: Start) -> bool {
        let Some(before) = self.text[..self.start(content)].strip_suffix('(') else {
            return false;
        };
        let at = before.len();
        self.text.remove(at);
        self.column = self.column.saturating_sub(1);
        for offsets in [&mut self.starts, &mut self.ends, &mut self.style_changes] {
            offsets.shift(at + 1, -1);
        }
        self.last_break.take_if(|last| last.blanks.start > at);
        self.script_end = self.text.chars().next_back();
        true
    }

    fn put(&mut self, c: char, may_wrap: bool) {
        if self.is_full() || matches!(c, '\0' | '\u{ad}' | '\u{feff}') {
            return;
        }
        if !self.openers.is_empty() {
            self.put_openers(may_wrap);
        }
        self.transliterate(self.start_count, replacement(c).unwrap_or(c), may_wrap);
    }

    fn put_openers(&mut self, may_wrap: bool) {
        for opener in std::mem::take(&mut self.openers) {
            for c in opener.text.chars() {
                match c {
                    ' ' => self.want_blanks(1),
                    _ => self.transliterate(opener.next_start, c, may_wrap),
                }
            }
        }
    }

    fn transliterate(&mut self, next_start: u32, c: char, may_wrap: bool) {
        let previous = std::mem::replace(&mut self.previous, c);
        if self.repertoire.contains(c) {
            return self.put_after(next_start, c, may_wrap);
        }
        let ascii = self.repertoire.similar_ascii(previous, c);
        for c in ascii.as_deref().unwrap_or("?").chars() {
            self.put_after(next_start, c, may_wrap);
        }
    }

    /// Writes what was asked for, then places the starts below `next_start`, then writes `c`.
    fn put_after(&mut self, next_start: u32, c: char, may_wrap: bool) {
        if self.script_end.take().is_some_and(|end| continues(end, c)) {
            self.want_blanks(1);
        }
        let begins_line = self.begin_line();
        if !begins_line && (self.wanted_blanks > 0 || breaks_before(c)) {
            let start = self.text.len();
            self.pad(self.wanted_blanks);
            self.last_break = Some(Break {
                blanks: start..self.text.len(),
                column: self.column,
            });
        }
        self.wanted_blanks = 0;
        self.make_room(c, may_wrap);
        while self.starts.len() < next_start {
            if let Some((start, is_first)) = &mut self.line_start {
                *is_first |= begins_line && start.0 == self.starts.len();
            }
            self.starts.push(self.text.len());
        }
        self.change_style(self.style);
        self.text.push(c);
    }

    fn change_style(&mut self, style: Style) {
        if style != self.styles.last().copied().unwrap_or_default() {
            self.style_changes.push(self.text.len());
            self.styles.push(style);
        }
    }

    /// Counts the columns of `c`, and wraps the line if they don't fit on it.
    fn make_room(&mut self, c: char, may_wrap: bool) {
        self.column += c.width().unwrap_or(0);
        if may_wrap && self.column > self.width {
            self.wrap();
        }
    }

    /// Starts a line if one is due, and says whether it did.
    fn begin_line(&mut self) -> bool {
        let line_ends = std::mem::take(&mut self.wanted_line_ends);
        if self.is_line_begun {
            if line_ends == 0 {
                return false;
            }
            self.text.extend(repeat_n('\n', line_ends));
        }
        (self.is_line_begun, self.column, self.last_break) = (true, 0, None);
        self.pad(self.margin().saturating_sub(self.bullet.len()));
        if !self.bullet.is_empty() {
            self.change_style(Style::PLAIN);
        }
        self.column += self.bullet.width();
        self.text.extend(self.bullet.drain(..));
        true
    }

    fn pad(&mut self, count: usize) {
        self.text.extend(repeat_n(' ', count));
        self.column += count;
    }

    /// Moves the word being written to a new line.
    fn wrap(&mut self) {
        let Some(Break { blanks, column }) = self.last_break.take() else {
            return;
        };
        let line_end = format!("\n{}", " ".repeat(self.margin()));
        let growth = line_end.len() as isize - blanks.len() as isize;
        self.starts.shift(blanks.end, growth);
        self.style_changes.shift(blanks.end, growth);
        self.ends.shift(blanks.end + 1, growth);
        self.text.replace_range(blanks, &line_end);
        self.column = self.margin() + self.column.saturating_sub(column);
    }

    pub(super) fn next_character(&mut self) -> Start {
        self.start_count += 1;
        Start(self.start_count - 1)
    }

    /// As `next_character`, but before the indent and bullet if that character begins a line.
    ///
    /// A layout has one such place at most.
    pub(super) fn next_line_or_character(&mut self) -> Start {
        let start = self.next_character();
        self.line_start = Some((start, false));
        start
    }

    pub(super) fn last_character(&mut self) -> End {
        self.ends.push(self.text.len());
        End(self.ends.len() - 1)
    }

    /// Whether a character has been written since `start` was made.
    pub(super) fn is_placed(&self, start: Start) -> bool {
        start.0 < self.starts.len()
    }

    pub(super) fn start(&self, start: Start) -> usize {
        let offset = self.starts.get(start.0).unwrap_or(self.text.len());
        match self.line_start == Some((start, true)) {
            true => self.text[..offset].rfind('\n').map_or(0, |end| end + 1),
            false => offset,
        }
    }

    pub(super) fn end(&self, end: End) -> usize {
        self.ends.get(end.0).unwrap_or(self.text.len())
    }

    pub(super) fn between(&self, start: Start, end: End) -> &str {
        let range = self.start(start)..self.end(end);
        self.text.get(range).unwrap_or_default()
    }

    pub(super) fn since(&self, start: Start) -> &str {
        &self.text[self.start(start)..]
    }

    /// Puts blanks into lines that have been written. The paddings are in rising order.
    pub(super) fn insert_blanks(&mut self, paddings: &[Padding]) {
        let Some(first) = paddings.first().map(|first| first.offset as usize) else {
            return;
        };
        let total: usize = paddings.iter().map(|padding| padding.blanks as usize).sum();
        self.has_overflowed |= self.text.len() + total > MAX_TEXT_LENGTH;
        if self.has_overflowed {
            return;
        }
        let tail = self.text.split_off(first);
        let mut copied = 0;
        for padding in paddings {
            let offset = padding.offset as usize - first;
            self.text.push_str(&tail[copied..offset]);
            self.text.extend(repeat_n(' ', padding.blanks as usize));
            copied = offset;
        }
        self.text.push_str(&tail[copied..]);
        for offsets in [&mut self.starts, &mut self.ends, &mut self.style_changes] {
            offsets.shift_past(paddings, total as u32);
        }
        self.last_break = None;
    }

    pub(super) fn end_last_line(&mut self) {
        if self.is_line_begun {
            self.text.push('\n');
        }
    }

    pub(super) fn into_styled_text(self) -> StyledText {
        StyledText {
            text: self.text,
            changes: self.style_changes,
            styles: self.styles,
        }
    }
}

/// Whether `next` would be read as part of a script that ends in `end`. The O of `H_2O` is not.
fn continues(end: char, next: char) -> bool {
    next.is_numeric() || (next.is_alphabetic() && !end.is_numeric())
}

/// Chinese and Japanese have no blanks, and break before any character but punctuation.
fn breaks_before(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30fa}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}
