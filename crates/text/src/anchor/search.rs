//! `#:~:text=`: turning a document's text into folded letters.

use std::ops::Range;

use anyget_url::TextDirective;

use super::directive::{BLOCK_EDGE, Edge, Letter, Matcher};
use super::fold::Folder;
use super::place::Place;
use super::words::Class;
use crate::html::{Element, Tag, Visitor};
use crate::piece::Piece;

#[derive(Debug)]
pub(super) struct TextSearch {
    folder: Folder,
    ascii_classes: Box<[Class; 128]>,
    letters: Letters,
}

impl TextSearch {
    /// `None` if there is nothing to look for.
    pub(super) fn new(directives: &[TextDirective]) -> Option<Self> {
        Some(Self {
            letters: Letters {
                matcher: Matcher::new(directives)?,
                previous: Class::Other,
                previous_end: 0,
                bridge: Vec::new(),
                gap: Some(BLOCK_EDGE),
            },
            folder: Folder::default(),
            ascii_classes: Box::new(std::array::from_fn(|c| Class::of(char::from(c as u8)))),
        })
    }

    pub(super) fn feed(&mut self, piece: Piece<'_>) {
        for (c, source) in piece.chars() {
            if c.is_whitespace() {
                self.letters.gap(' ');
            } else if let Some(&class) = self.ascii_classes.get(c as usize) {
                self.letters.push(class, &[c.to_ascii_lowercase()], source);
            } else {
                let folded = self.folder.fold(c);
                self.letters.push(folded.class, &folded.letters, source);
            }
        }
    }

    /// The best match, unless a directive that is still matching would beat it.
    pub(super) fn settled(&self) -> Option<Place> {
        self.letters.matcher.settled()
    }

    pub(super) fn finish(mut self) -> Option<Place> {
        self.letters.gap(BLOCK_EDGE);
        self.letters.matcher.best()
    }
}

impl Visitor for TextSearch {
    fn text(&mut self, text: Piece<'_>) {
        self.feed(text);
    }

    fn open(&mut self, tag: &Tag) {
        match tag.element {
            Element::LineBreak => self.letters.gap(' '),
            other => self.close(other),
        }
    }

    fn close(&mut self, element: Element) {
        if element.is_block() {
            self.letters.gap(BLOCK_EDGE);
        }
    }
}

/// Marks the edges of words, collapses blanks, and hands each letter to the matcher.
#[derive(Debug)]
struct Letters {
    matcher: Matcher,
    /// The class of the last character, not counting the one in `bridge`.
    previous: Class,
    previous_end: u64,
    /// The letters of a character such as `'`, while it is unknown whether the word goes on.
    bridge: Vec<Letter>,
    /// The blank or block edge that was handed on last, if no letter has followed it.
    gap: Option<char>,
}

impl Letters {
    #[inline(always)]
    fn push(&mut self, class: Class, folded: &[char], source: Range<u64>) {
        if folded.is_empty() {
            if class != Class::Extend {
                // A zero-width space parts words, though it doesn't show.
                self.end_bridge(Edge::Word);
                self.previous = Class::Other;
            } else if self.gap.is_none() {
                self.previous_end = source.end;
            }
            return;
        }
        let mut is_joined = class == Class::Extend || self.previous.joins(class);
        if !self.bridge.is_empty() {
            is_joined = class == self.previous;
            self.end_bridge(if is_joined {
                Edge::Character
            } else {
                Edge::Word
            });
        }
        let is_bridge = self.previous.may_bridge(class);
        let mut letter = Letter {
            value: ' ',
            edge: if is_joined {
                Edge::Character
            } else {
                Edge::Word
            },
            start: source.start,
            previous_end: self.previous_end,
        };
        for &value in folded {
            letter.value = value;
            match is_bridge {
                true => self.bridge.push(letter),
                false => self.matcher.push(letter),
            }
            letter.edge = Edge::None;
        }
        if !is_bridge && class != Class::Extend {
            self.previous = class;
        }
        self.previous_end = source.end;
        self.gap = None;
    }

    #[inline]
    fn gap(&mut self, value: char) {
        if self.gap == Some(value) || self.gap == Some(BLOCK_EDGE) {
            return;
        }
        self.end_bridge(Edge::Word);
        let letter = Letter {
            value,
            edge: Edge::Word,
            start: self.previous_end,
            previous_end: self.previous_end,
        };
        self.matcher.push(letter);
        self.previous = Class::Other;
        self.gap = Some(value);
    }

    #[inline]
    fn end_bridge(&mut self, edge: Edge) {
        let Some(first) = self.bridge.first_mut() else {
            return;
        };
        first.edge = edge;
        if edge == Edge::Word {
            self.previous = Class::Other;
        }
        for letter in self.bridge.drain(..) {
            self.matcher.push(letter);
        }
    }
}
