//! The part of a page's lines that is on the screen, with its selected link and its match.

use std::ops::Range;

use anyget::view::{Line, Link};

use crate::rows;

/// A byte of a line. Unlike a row's number, it means the same at any width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) line: usize,
    pub(crate) offset: usize,
}

/// The bytes of a line that fill one row of the screen, or that were found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub(crate) line: usize,
    pub(crate) bytes: Range<usize>,
}

impl Stretch {
    fn start(&self) -> Place {
        Place {
            line: self.line,
            offset: self.bytes.start,
        }
    }

    fn end(&self) -> Place {
        Place {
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
    top: Place,
    /// Where the link that was chosen last starts. It may have left the screen.
    chosen: Option<Place>,
    pub(crate) found: Option<Stretch>,
}

impl Viewport {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            lines: Vec::new(),
            size,
            top: Place::default(),
            chosen: None,
            found: None,
        }
    }

    pub(crate) fn resize(&mut self, size: Size) {
        self.size = size;
    }

    pub(crate) fn top(&self) -> Place {
        self.top
    }

    pub(crate) fn set_top(&mut self, top: Place) {
        self.top = top;
    }

    pub(crate) fn visible_rows(&self) -> Vec<Stretch> {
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
        (self.top, self.chosen) = (Place::default(), None);
    }

    pub(crate) fn go_to_end(&mut self) {
        let past_end = Place {
            line: self.lines.len(),
            offset: 0,
        };
        self.top = self.rows_above(past_end, self.size.rows);
        let last = self.links().next_back().map(|(place, _)| place);
        self.chosen = last;
    }

    /// The link that was chosen if it is on the screen, or else the first that is.
    pub(crate) fn selected(&self) -> Option<(Place, &Link)> {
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

    pub(crate) fn link_numbered(&self, number: u64) -> Option<(Place, &Link)> {
        self.links().find(|(_, link)| link.number() == number)
    }

    pub(crate) fn choose(&mut self, link: Place) {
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

    /// Shows the next match in any letter case, going round past the end. False if there is none.
    pub(crate) fn find(&mut self, words: &str) -> bool {
        let (words, shown) = (lower_case(words).collect::<String>(), self.shown());
        let last = self
            .found
            .take()
            .filter(|found| shown.contains(&found.start()));
        let from = last.map_or(shown.start, |found| found.end());
        let rest = (from.line..self.lines.len())
            .map(|line| (line, if line == from.line { from.offset } else { 0 }));
        let again = (0..self.lines.len().min(from.line + 1)).map(|line| (line, 0));
        self.found = rest.chain(again).find_map(|(line, offset)| {
            let bytes = find_in(&self.lines[line].text()[offset..], &words)?;
            Some(Stretch {
                line,
                bytes: offset + bytes.start..offset + bytes.end,
            })
        });
        let Some(found) = self.found.clone() else {
            return false;
        };
        if !shown.contains(&found.start()) {
            self.top = self.rows_above(found.start(), self.size.rows / 3);
        }
        // Enter then follows the entry that was found.
        let links = self.lines[found.line].links();
        let around = links
            .iter()
            .find(|link| link.range().end > found.bytes.start);
        if let Some(link) = around.or(links.last()) {
            self.chosen = Some(Place {
                line: found.line,
                offset: link.range().start,
            });
        }
        true
    }

    fn screen_step(&self) -> usize {
        self.size.rows.saturating_sub(1).max(1)
    }

    fn selection_or(&self, otherwise: Place) -> (Place, Option<u64>) {
        self.selected().map_or((otherwise, None), |(place, link)| {
            (place, Some(link.number()))
        })
    }

    /// Scrolls as little as will show the place.
    fn reveal(&mut self, place: Place) {
        let shown = self.shown();
        if place < shown.start {
            self.top = place;
        } else if place >= shown.end {
            self.top = self.rows_above(place, self.size.rows.saturating_sub(1));
        }
    }

    fn shown(&self) -> Range<Place> {
        let rows = self.visible_rows();
        rows.first().map_or(self.top, Stretch::start)..rows.last().map_or(self.top, Stretch::end)
    }

    fn rows_of(&self, line: usize) -> impl DoubleEndedIterator<Item = Stretch> + use<> {
        let rows = rows::of_line(&self.lines[line], self.size.columns);
        rows.into_iter().map(move |bytes| Stretch { line, bytes })
    }

    /// The rows from the one that holds `place` on.
    fn rows_from(&self, place: Place) -> impl Iterator<Item = Stretch> {
        let rows = (place.line..self.lines.len()).flat_map(|line| self.rows_of(line));
        rows.skip_while(move |row| {
            row.end() <= place && row.bytes.end < self.lines[row.line].text().len()
        })
    }

    /// The start of the row that is `count` above the one that holds `place`, or of the first.
    fn rows_above(&self, place: Place, count: usize) -> Place {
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

    fn links(&self) -> impl DoubleEndedIterator<Item = (Place, &Link)> {
        self.links_in(0..self.lines.len())
    }

    fn links_in(&self, lines: Range<usize>) -> impl DoubleEndedIterator<Item = (Place, &Link)> {
        lines.flat_map(|line| {
            let links = self.lines[line].links().iter();
            links.map(move |link| {
                (
                    Place {
                        line,
                        offset: link.range().start,
                    },
                    link,
                )
            })
        })
    }
}

fn lower_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

/// Where `words`, which are in lower case, first stand in the text.
fn find_in(text: &str, words: &str) -> Option<Range<usize>> {
    if text.is_ascii() {
        return text
            .to_ascii_lowercase()
            .find(words)
            .map(|at| at..at + words.len());
    }
    let start = lower_case(text).collect::<String>().find(words)?;
    // A letter's lower case may have another length.
    let original = |lowered: usize| {
        let mut length = 0;
        let mut characters = text.char_indices();
        let past = characters.find(|(_, c)| {
            let is_past = length >= lowered;
            length += c.to_lowercase().map(char::len_utf8).sum::<usize>();
            is_past
        });
        past.map_or(text.len(), |(at, _)| at)
    };
    Some(original(start)..original(start + words.len()))
}
