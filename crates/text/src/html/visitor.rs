//! Which elements are open, and so which text a reader sees.

use super::element::Element;
use super::tag::{Name, Tag};
use super::tokenizer::Sink;
use crate::piece::Piece;

/// An element nested deeper than this counts as empty, and its content as its parent's.
const MAX_DEPTH: usize = 256;

/// Takes the part of a document that is shown.
pub(crate) trait Visitor {
    /// Whether it is shown the options of a `<select>`, which browsers don't search.
    const SEES_CONTROLS: bool = false;

    fn text(&mut self, text: Piece<'_>);

    /// Text of the title, which is not in the page.
    fn title(&mut self, _text: Piece<'_>) {}

    /// A start tag, whether or not its element is shown.
    fn any_start_tag(&mut self, _tag: &Tag) {}

    /// The start tag of an element that is shown.
    fn open(&mut self, tag: &Tag);

    /// The end of an anchor, a `<select>` or a block. Each block that opens closes, innermost first.
    fn close(&mut self, element: Element);

    /// The end tag of any other element. Authors leave these out, and write them out of order.
    fn inline_end_tag(&mut self, _tag: &Tag) {}
}

/// Shows a whole document to `visitor`.
#[cfg(feature = "render")]
pub(crate) fn visit<V: Visitor>(html: &str, visitor: V) -> V {
    let mut elements = OpenElements::new(visitor);
    let mut tokenizer = super::tokenizer::Tokenizer::for_whole(html);
    tokenizer.feed(Piece::whole(html), &mut elements);
    tokenizer.finish(&mut elements);
    elements.close_to(0);
    elements.visitor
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
pub(crate) struct OpenElements<V> {
    pub(crate) visitor: V,
    /// Blocks, and whatever is hidden. Other elements are often left open, and don't matter.
    open: Vec<Open>,
}

impl<V: Visitor> OpenElements<V> {
    pub(crate) fn new(visitor: V) -> Self {
        Self {
            visitor,
            open: Vec::new(),
        }
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_hidden)
    }

    fn close_to(&mut self, depth: usize) {
        for open in self.open.drain(depth..).rev() {
            if !open.is_hidden {
                self.visitor.close(open.element);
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
        let is_barrier =
            |other: Element| other.is_block() || matches!(other, Unseen | Select | Gauge);
        self.close(ends_with_block, is_barrier);
    }

    /// The end tag of an `<rp>` may be left out.
    fn close_ruby_parenthesis(&mut self) {
        self.close(|open| open.name.as_bytes() == b"rp", |_| true);
    }

    fn start_tag(&mut self, tag: &Tag) {
        let element = tag.element;
        if element.is_block() {
            self.close_implied_by(element);
        } else if element == Element::SelectOption {
            self.close(|open| open.element == element, |_| true);
        } else if self.is_hidden() && tag.name.as_bytes() == b"rt" {
            self.close_ruby_parenthesis();
        }
        self.visitor.any_start_tag(tag);
        // A page that hides all of itself counts on a script to show it.
        let is_hidden = self.is_hidden()
            || matches!(element, Element::Unseen | Element::Title)
            || (element == Element::Select && !V::SEES_CONTROLS)
            || (tag.is_hidden() && !matches!(tag.name.as_bytes(), b"html" | b"body"));
        if !is_hidden {
            self.visitor.open(tag);
        }
        // A gauge is drawn in place of its content.
        let hides_content = is_hidden || element == Element::Gauge;
        let must_close = element.is_block() || element == Element::Select;
        let is_empty = element.is_void() || (tag.is_self_closing && !element.is_block());
        if !is_empty && (hides_content || must_close) && self.open.len() < MAX_DEPTH {
            self.open.push(Open {
                element,
                name: tag.name,
                is_hidden: hides_content,
            });
        } else if !is_hidden && must_close {
            self.visitor.close(element);
        }
    }

    fn end_tag(&mut self, tag: &Tag) {
        use Element::*;
        if self.is_hidden() && tag.name.as_bytes() == b"ruby" {
            self.close_ruby_parenthesis();
        }
        let is_match = |open: &Open| match (open.element, tag.element) {
            (Heading(_), Heading(_)) => true,
            _ => open.name == tag.name,
        };
        let is_barrier = |other: Element| match tag.element {
            Table | Unseen | Select | Gauge => false,
            Inline | Anchor | SelectOption => other.is_block(),
            _ => other == Table,
        };
        if self.close(is_match, is_barrier) || self.is_hidden() {
            return;
        }
        match tag.element {
            Anchor => self.visitor.close(Anchor),
            Inline => self.visitor.inline_end_tag(tag),
            // Browsers take `</p>` alone for an empty paragraph, and `</br>` for a break.
            Paragraph => {
                self.visitor.open(tag);
                self.visitor.close(Paragraph);
            }
            LineBreak => self.visitor.open(tag),
            _ => {}
        }
    }
}

impl<V: Visitor> Sink for OpenElements<V> {
    #[inline]
    fn text(&mut self, text: Piece<'_>) {
        match self.open.last() {
            Some(open) if open.element == Element::Title => self.visitor.title(text),
            Some(open) if open.is_hidden => {}
            _ => self.visitor.text(text),
        }
    }

    fn tag(&mut self, tag: &Tag) {
        match tag.is_end {
            true => self.end_tag(tag),
            false => self.start_tag(tag),
        }
    }
}
