//! Which elements are open, and so which text a reader sees.

use super::tag::Name;
use super::{Element, Sink, Tag};
use crate::piece::Piece;

/// An element nested deeper than this counts as empty, and its content as its parent's.
const MAX_DEPTH: usize = 256;

/// Takes the part of a document that is shown.
pub(crate) trait Viewer {
    fn text(&mut self, text: Piece<'_>);

    /// Text of the title, which is not in the page.
    fn title(&mut self, _text: Piece<'_>) {}

    /// A start tag.
    fn open(&mut self, tag: &Tag);

    /// The end of an anchor, or of a block. Each block that opens closes, innermost first.
    fn close(&mut self, element: Element);
}

#[derive(Debug)]
struct Open {
    element: Element,
    name: Name,
    /// Whether it, or one around it, is hidden.
    is_hidden: bool,
}

/// Supplies the end tags that HTML lets authors leave out, and drops what is hidden.
#[derive(Debug)]
pub(crate) struct Outline<V> {
    pub(crate) viewer: V,
    /// Blocks, and whatever is hidden. Other elements are often left open, and don't matter.
    open: Vec<Open>,
}

impl<V: Viewer> Outline<V> {
    pub(crate) fn new(viewer: V) -> Self {
        Self {
            viewer,
            open: Vec::new(),
        }
    }

    #[cfg(feature = "render")]
    pub(crate) fn finish(&mut self) {
        self.close_to(0);
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_hidden)
    }

    fn close_to(&mut self, depth: usize) {
        for open in self.open.drain(depth..).rev() {
            if !open.is_hidden {
                self.viewer.close(open.element);
            }
        }
    }

    /// Closes the innermost `wanted` element, unless a `barrier` is open inside it.
    fn close(&mut self, wanted: impl Fn(&Open) -> bool, barrier: impl Fn(Element) -> bool) -> bool {
        let stops = |open: &Open| wanted(open) || barrier(open.element);
        let depth = self.open.iter().rposition(stops);
        let depth = depth.filter(|&depth| wanted(&self.open[depth]));
        depth.inspect(|&depth| self.close_to(depth)).is_some()
    }

    fn close_implied_by(&mut self, element: Element) {
        use Element::*;
        let mut close = |wanted: &[Element], barriers: &[Element]| {
            let is_wanted = |open: &Open| wanted.contains(&open.element);
            self.close(is_wanted, |other| barriers.contains(&other));
        };
        match element {
            Item => close(&[Item], &[List, NumberedList, Table]),
            Term | Definition => close(&[Term, Definition], &[Definitions, Table]),
            Cell => close(&[Cell], &[Table]),
            Row => {
                close(&[Cell], &[Table]);
                close(&[Row], &[Table]);
            }
            _ => {}
        }
        let ends_with_block = |open: &Open| match open.element {
            Heading(_) => matches!(element, Heading(_) | Paragraph),
            other => other == Paragraph,
        };
        self.close(ends_with_block, |other| other.is_block() || other == Unseen);
    }

    fn start_tag(&mut self, tag: &Tag) {
        let element = tag.element;
        if element.is_block() {
            self.close_implied_by(element);
        }
        // A page that hides all of itself counts on a script to show it.
        let is_hidden = self.is_hidden()
            || matches!(element, Element::Unseen | Element::Title)
            || (tag.is_hidden() && !matches!(tag.name.as_bytes(), b"html" | b"body"));
        if !is_hidden {
            self.viewer.open(tag);
        }
        let is_empty = element.is_void() || (tag.is_self_closing && !element.is_block());
        if !is_empty && (is_hidden || element.is_block()) && self.open.len() < MAX_DEPTH {
            self.open.push(Open {
                element,
                name: tag.name,
                is_hidden,
            });
        } else if !is_hidden && element.is_block() {
            self.viewer.close(element);
        }
    }

    fn end_tag(&mut self, tag: &Tag) {
        use Element::*;
        let is_match = |open: &Open| match (open.element, tag.element) {
            (Heading(_), Heading(_)) => true,
            _ => open.name == tag.name,
        };
        let is_barrier = |other: Element| match tag.element {
            Table | Unseen => false,
            Inline | Anchor => other.is_block(),
            _ => other == Table,
        };
        if self.close(is_match, is_barrier) || self.is_hidden() {
            return;
        }
        match tag.element {
            Anchor => self.viewer.close(Anchor),
            // Browsers take `</p>` alone for an empty paragraph, and `</br>` for a break.
            Paragraph => {
                self.viewer.open(tag);
                self.viewer.close(Paragraph);
            }
            LineBreak => self.viewer.open(tag),
            _ => {}
        }
    }
}

impl<V: Viewer> Sink for Outline<V> {
    #[inline]
    fn text(&mut self, text: Piece<'_>) {
        match self.open.last() {
            Some(open) if open.element == Element::Title => self.viewer.title(text),
            Some(open) if open.is_hidden => {}
            _ => self.viewer.text(text),
        }
    }

    fn tag(&mut self, tag: &Tag) {
        match tag.is_end {
            true => self.end_tag(tag),
            false => self.start_tag(tag),
        }
    }
}
