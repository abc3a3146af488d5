//! The part of a page's lines that is on the screen, with its selected link and its match.

use std::ops::Range;

use anyget::view::{Line, Link, Position, find};

use crate::rows;

/// The bytes of a line that fill one row of the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) line: usize,
    pub(crate) bytes: Range<usize>,
}

impl Row {
    fn start(&self) -> Position {
        Position {
            line: self.line,
            offset: self.bytes.start,
        }
    }

    fn end(&self) -> Position {
        Position {
            line: self.line,
            offset: self.bytes.end,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

#[derive(Debug)]
pub(crate) struct Viewport {
    pub(crate) lines: Vec<Line>,
    size: Size,
    /// A place in the first row.
    top: Position,
    /// Where the link that was chosen last starts. It may have left the screen.
    chosen: Option<Position>,
    pub(crate) found: Option<Range<Position>>,
}

impl Viewport {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            lines: Vec::new(),
            size,
            top: Position::default(),
            chosen: None,
            found: None,
        }
    }

    pub(crate) fn resize(&mut self, size: Size) {
        self.size = size;
    }

    pub(crate) fn top(&self) -> Position {
        self.top
    }

    pub(crate) fn set_top(&mut self, top: Position) {
        self.top = top;
    }

    pub(crate) fn visible_rows(&self) -> Vec<Row> {
        self.rows_from(self.top).take(self.size.rows).collect()
    }

    pub(crate) fn shows_end(&self) -> bool {
        self.rows_from(self.top).nth(self.size.rows).is_none()
    }

    /// Scrolls down, but no further than to show the last row.
    pub(crate) fn scroll_down(&mut self, count: usize) {
        let rows: Vec<_> = self
            .rows_from(self.top)
            .take(count + self.size.rows)
            .collect();
        if let Some(row) = rows.get(rows.len().saturating_sub(self.size.rows)) {
            self.top = row.start();
        }
    }

    pub(crate) fn scroll_up(&mut self, count: usize) {
        self.top = self.rows_above(self.top, count);
    }

    pub(crate) fn screen_down(&mut self) {
        self.scroll_down(self.screen_step());
    }

    pub(crate) fn screen_up(&mut self) {
        self.scroll_up(self.screen_step());
    }

    pub(crate) fn go_to_start(&mut self) {
        (self.top, self.chosen) = (Position::default(), None);
    }

    pub(crate) fn go_to_end(&mut self) {
        let past_end = Position {
            line: self.lines.len(),
            offset: 0,
        };
        self.top = self.rows_above(past_end, self.size.rows);
        let last = self.links().next_back().map(|(place, _)| place);
        self.chosen = last;
    }

    /// The link that was chosen if it is on the screen, or else the first that is.
    pub(crate) fn selected(&self) -> Option<(Position, &Link)> {
        let shown = self.shown();
        let lines = shown.start.line..self.lines.len().min(shown.end.line + 1);
        let visible = || {
            self.links_in(lines.clone())
                .filter(|(place, _)| shown.contains(place))
        };
        visible()
            .find(|&(place, _)| Some(place) == self.chosen)
            .or_else(|| visible().next())
    }

    pub(crate) fn link_numbered(&self, number: u64) -> Option<(Position, &Link)> {
        self.links().find(|(_, link)| link.number() == number)
    }

    pub(crate) fn choose(&mut self, link: Position) {
        self.chosen = Some(link);
        self.reveal(link);
    }

    /// Selects the next link. Unless it `may_skip` text, one that is far off is only scrolled towards.
    pub(crate) fn next_link(&mut self, may_skip: bool) {
        let (from, number) = self.selection_or(self.top);
        let next = self
            .links_in(from.line..self.lines.len())
            .find(|(place, link)| *place >= from && Some(link.number()) != number);
        let too_far = self
            .rows_from(self.top)
            .nth(self.size.rows + self.screen_step());
        match next.map(|(place, _)| place) {
            Some(next) if may_skip || too_far.is_none_or(|row| next < row.start()) => {
                self.choose(next)
            }
            Some(_) => self.screen_down(),
            None => self.scroll_down(1),
        }
    }

    /// As [`next_link`](Self::next_link), upwards.
    pub(crate) fn previous_link(&mut self, may_skip: bool) {
        let (from, number) = self.selection_or(self.top);
        let earlier = self.links_in(0..self.lines.len().min(from.line + 1));
        let previous = earlier
            .rev()
            .find(|(place, link)| *place < from && Some(link.number()) != number);
        let reach = self.rows_above(self.top, self.screen_step());
        match previous.map(|(place, _)| place) {
            Some(previous) if may_skip || previous >= reach => self.choose(previous),
            Some(_) => self.screen_up(),
            None => self.scroll_up(1),
        }
    }

    /// Shows the next match whatever its case and accents, going round past the end. False if there is none.
    pub(crate) fn find(&mut self, words: &str) -> bool {
        let shown = self.shown();
        let last = (self.found.take()).filter(|found| shown.contains(&found.start));
        let from = last.map_or(shown.start, |found| found.end);
        self.found = find(&self.lines, words, from)
            .or_else(|| find(&self.lines, words, Position::default()));
        let Some(Range { start, .. }) = self.found else {
            return false;
        };
        if !shown.contains(&start) {
            self.top = self.rows_above(start, self.size.rows / 3);
        }
        // Enter then follows the entry that was found.
        let links = self.lines[start.line].links();
        let around = links.iter().find(|link| link.range().end > start.offset);
        if let Some(link) = around.or(links.last()) {
            self.chosen = Some(Position {
                line: start.line,
                offset: link.range().start,
            });
        }
        true
    }

    fn screen_step(&self) -> usize {
        self.size.rows.saturating_sub(1).max(1)
    }

    fn selection_or(&self, otherwise: Position) -> (Position, Option<u64>) {
        self.selected().map_or((otherwise, None), |(place, link)| {
            (place, Some(link.number()))
        })
    }

    /// Scrolls as little as will show the place.
    fn reveal(&mut self, place: Position) {
        let shown = self.shown();
        if place < shown.start {
            self.top = place;
        } else if place >= shown.end {
            self.top = self.rows_above(place, self.size.rows.saturating_sub(1));
        }
    }

    fn shown(&self) -> Range<Position> {
        let rows = self.visible_rows();
        rows.first().map_or(self.top, Row::start)..rows.last().map_or(self.top, Row::end)
    }

    fn rows_of(&self, line: usize) -> impl DoubleEndedIterator<Item = Row> + use<> {
        let rows = rows::of_line(&self.lines[line], self.size.columns);
        rows.into_iter().map(move |bytes| Row { line, bytes })
    }

    /// The rows from the one that holds `place` on.
    fn rows_from(&self, place: Position) -> impl Iterator<Item = Row> {
        let rows = (place.line..self.lines.len()).flat_map(|line| self.rows_of(line));
        rows.skip_while(move |row| {
            row.end() <= place && row.bytes.end < self.lines[row.line].text().len()
        })
    }

    /// The start of the row that is `count` above the one that holds `place`, or of the first.
    fn rows_above(&self, place: Position, count: usize) -> Position {
        let own = self
            .rows_from(place)
            .next()
            .map_or(place, |row| row.start());
        let lines = (0..self.lines.len().min(place.line + 1)).rev();
        let above = lines
            .flat_map(|line| self.rows_of(line).rev())
            .map(|row| row.start());
        above
            .filter(|&start| start < own)
            .take(count)
            .last()
            .unwrap_or(own)
    }

    fn links(&self) -> impl DoubleEndedIterator<Item = (Position, &Link)> {
        self.links_in(0..self.lines.len())
    }

    fn links_in(&self, lines: Range<usize>) -> impl DoubleEndedIterator<Item = (Position, &Link)> {
        lines.flat_map(|line| {
            let links = self.lines[line].links().iter();
            links.map(move |link| {
                (
                    Position {
                        line,
                        offset: link.range().start,
                    },
                    link,
                )
            })
        })
    }
}
