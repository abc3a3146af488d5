//! One line of a view, and its parts.

use std::ops::Range;

use anyget_text::Style;

use crate::{Entry, Url};

/// One line of a [`View`](super::View). Its offsets count bytes of its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub(super) text: String,
    /// In order, and no two overlap. The same holds for the links.
    pub(super) styles: Vec<(Range<usize>, Style)>,
    pub(super) links: Vec<Link>,
    pub(super) colors: Vec<(Range<usize>, Colors)>,
    pub(super) matched: Range<usize>,
    pub(super) anchors: Vec<(String, usize)>,
    pub(super) fragment_start: Option<usize>,
    pub(super) entry: Option<Box<Entry>>,
    pub(super) depth: usize,
}

/// The colours that an escape sequence chose, as numbers of xterm's 256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Colors {
    pub(super) foreground: Option<u8>,
    pub(super) background: Option<u8>,
}

impl Line {
    /// The text, with no line end and no other control character.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// All of the text, cut wherever its style or its link changes.
    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        let (mut styles, mut links) = (self.styles.iter().peekable(), self.links.iter().peekable());
        let mut colors = self.colors.iter().peekable();
        let mut start = 0;
        std::iter::from_fn(move || {
            while colors.next_if(|(range, _)| range.end <= start).is_some() {}
            while styles.next_if(|(range, _)| range.end <= start).is_some() {}
            while links.next_if(|link| link.range.end <= start).is_some() {}
            let mut end = self.text.len();
            // The span ends at the nearest edge of any of the ranges.
            let mut covers = |range: &Range<usize>| {
                let edges = [range.start, range.end]
                    .into_iter()
                    .filter(|&edge| edge > start);
                end = edges.fold(end, usize::min);
                range.contains(&start)
            };
            let style = styles.peek().filter(|(range, _)| covers(range));
            let style = style.map_or(Style::PLAIN, |(_, style)| *style);
            let colors = colors.peek().filter(|(range, _)| covers(range));
            let colors = colors.map(|(_, colors)| *colors).unwrap_or_default();
            let link = links.peek().copied().filter(|link| covers(&link.range));
            let style = match covers(&self.matched) {
                true => style | Style::MATCHED,
                false => style,
            };
            let text = &self.text[std::mem::replace(&mut start, end)..end];
            (!text.is_empty()).then_some(Span {
                text,
                style,
                colors,
                link,
            })
        })
    }

    /// The links, in order.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Each `id` and `<a name>` of a page that points into this line, with its offset.
    pub fn anchors(&self) -> impl Iterator<Item = (&str, usize)> {
        self.anchors.iter().map(|(name, at)| (name.as_str(), *at))
    }

    /// The offset at which the URL's fragment points, if that is in this line.
    pub fn fragment_start(&self) -> Option<usize> {
        self.fragment_start
    }

    /// The entry of a listing that this line starts.
    pub fn entry(&self) -> Option<&Entry> {
        self.entry.as_deref()
    }

    /// How many articles of its thread an article stands under, up to 7. Its text is indented too.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Removes the blanks at the end, from the ranges too.
    pub(super) fn trim_end(&mut self) {
        let length = self.text.trim_end().len();
        self.text.truncate(length);
        let styles = self.styles.iter_mut().map(|(range, _)| range);
        let styles = styles.chain(self.colors.iter_mut().map(|(range, _)| range));
        for range in styles.chain(self.links.iter_mut().map(|link| &mut link.range)) {
            *range = range.start.min(length)..range.end.min(length);
        }
    }

    /// Adds another line's text with its styles and colours, and gives its range.
    pub(super) fn append(&mut self, other: Self) -> Range<usize> {
        let range = self.push(&other.text, Style::PLAIN);
        let moved = |own: Range<usize>| own.start + range.start..own.end + range.start;
        self.styles.extend(
            other
                .styles
                .into_iter()
                .map(|(own, style)| (moved(own), style)),
        );
        self.colors.extend(
            other
                .colors
                .into_iter()
                .map(|(own, colors)| (moved(own), colors)),
        );
        range
    }

    /// Adds text, and gives its range.
    pub(super) fn push(&mut self, text: &str, style: Style) -> Range<usize> {
        let range = self.text.len()..self.text.len() + text.len();
        self.text.push_str(text);
        if style != Style::PLAIN && !text.trim().is_empty() {
            self.styles.push((range.clone(), style));
        }
        range
    }
}

/// A stretch of a line that has one style, and is within one link or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    text: &'a str,
    style: Style,
    colors: Colors,
    link: Option<&'a Link>,
}

impl<'a> Span<'a> {
    /// The text, which is never empty.
    pub fn text(self) -> &'a str {
        self.text
    }

    /// How it looks.
    pub fn style(self) -> Style {
        self.style
    }

    /// The colour that an ANSI sequence gave its letters, as a number of xterm's 256.
    pub fn foreground(self) -> Option<u8> {
        self.colors.foreground
    }

    /// The colour behind its letters, likewise.
    pub fn background(self) -> Option<u8> {
        self.colors.background
    }

    /// The link that it is part of.
    pub fn link(self) -> Option<&'a Link> {
        self.link
    }
}

/// A link, or the part of one that is on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub(super) number: u64,
    pub(super) range: Range<usize>,
    pub(super) url: Url,
    pub(super) is_search: bool,
    pub(super) is_picture: bool,
}

impl Link {
    /// Its place among the links of the view, from 1. The parts of a wrapped link share it.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The part of the line's text that is its label.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Where it leads. A server chose it, so open it by [`follow_link`](crate::Client::follow_link).
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Whether it wants words, which [`search_url`](crate::Client::search_url) adds to its URL.
    pub fn is_search(&self) -> bool {
        self.is_search
    }

    /// Whether it is a page's `<img>` or a listing's picture, which a program may draw in its place.
    pub fn is_picture(&self) -> bool {
        self.is_picture
    }
}
