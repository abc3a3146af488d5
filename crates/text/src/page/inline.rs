//! The elements within a line that give text a style, or a meaning that must be spelt out.

use super::layout::{Layout, Start};
use super::style::Style;
use crate::html::{Name, Tag};

/// Past this many open elements, the oldest that only gives a style is forgotten.
const MAX_OPEN: usize = 64;
/// A longer superscript keeps its parentheses, even if it is one word.
const MAX_BARE_LENGTH: usize = 32;

/// What is written around an element's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Marks {
    Around(&'static str, &'static str),
    /// An opener that ends in `(`. Both parentheses are left out around one number or word.
    Group(&'static str),
}

const SUPERSCRIPT: Marks = Marks::Group("^(");
const SUBSCRIPT: Marks = Marks::Group("_(");
const STRUCK_OUT: Marks = Marks::Around("[struck out: ", "]");

#[derive(Debug)]
struct Open {
    name: Name,
    style: Style,
    /// The marks for its place in a formula, then its own, each with the start of its content.
    marks: [Option<(Marks, Start)>; 2],
    /// How many blocks were open around it.
    depth: usize,
    /// How many children it has had, which in MathML says what the next one means.
    children: u8,
}

impl Open {
    /// Whether it stays open past the end of its parent, as `<b>` does in a browser.
    fn outlasts_parent(&self) -> bool {
        matches!(
            self.name.as_bytes(),
            b"b" | b"code" | b"em" | b"font" | b"i" | b"s" | b"strike" | b"strong" | b"tt" | b"u"
        )
    }

    fn has_marks(&self) -> bool {
        self.marks != [None, None]
    }

    fn close(self, layout: &mut Layout) {
        for (marks, content) in self.marks.into_iter().rev().flatten() {
            match marks {
                Marks::Around(_, closer) => layout.close(content, closer),
                Marks::Group(_) => {
                    if !(is_one_term(layout.since(content)) && layout.remove_parenthesis(content)) {
                        layout.close(content, ")");
                    }
                }
            }
        }
    }
}

/// The inline elements that are open, outermost first.
#[derive(Debug, Default)]
pub(super) struct InlineElements {
    open: Vec<Open>,
}

impl InlineElements {
    pub(super) fn style(&self) -> Style {
        let styles = self.open.iter().map(|open| open.style);
        styles.fold(Style::PLAIN, |all, style| all | style)
    }

    /// Takes a start tag inside `depth` blocks.
    pub(super) fn open(&mut self, tag: &Tag, depth: usize, layout: &mut Layout) {
        let name = tag.name.as_bytes();
        if matches!(name, b"rb" | b"rt") {
            // The end tag of a ruby text may be left out.
            self.close(b"rt", layout);
        }
        let role = self.next_role_in_formula();
        let (style, own) = self.meaning(tag);
        // A plain `<span>` inside a styled one must be known, or its end tag would close that.
        let matters = (style, role, own) != (Style::PLAIN, None, None)
            || matches!(name, b"math" | b"ruby")
            || self.find(name).is_some()
            || self.find(b"math").is_some();
        if tag.is_self_closing || !matters || !self.make_room() {
            return;
        }
        let mut open = |marks| match marks {
            Marks::Around(opener, _) | Marks::Group(opener) => (marks, layout.open(opener)),
        };
        self.open.push(Open {
            name: tag.name,
            style,
            marks: [role.map(&mut open), own.map(&mut open)],
            depth,
            children: 0,
        });
    }

    /// Takes an end tag.
    pub(super) fn close(&mut self, name: &[u8], layout: &mut Layout) {
        if let Some(index) = self.find(name) {
            self.close_at(index, layout);
        }
    }

    /// Takes the end of the block at `depth`. Nothing outlasts a table's cell, or the document.
    pub(super) fn close_block(&mut self, depth: usize, ends_all: bool, layout: &mut Layout) {
        let ends = |open: &Open| open.depth >= depth && (ends_all || !open.outlasts_parent());
        while let Some(index) = self.open.iter().rposition(ends) {
            self.close_at(index, layout);
        }
        for open in &mut self.open {
            open.depth = open.depth.min(depth.saturating_sub(1));
        }
    }

    fn close_at(&mut self, index: usize, layout: &mut Layout) {
        // Marks must nest, so those inside end too.
        for inner in (index + 1..self.open.len()).rev() {
            if self.open[inner].has_marks() || !self.open[inner].outlasts_parent() {
                self.open.remove(inner).close(layout);
            }
        }
        self.open.remove(index).close(layout);
    }

    fn find(&self, name: &[u8]) -> Option<usize> {
        let mut open = self.open.iter();
        open.rposition(|open| open.name.as_bytes() == name)
    }

    fn make_room(&mut self) -> bool {
        if self.open.len() == MAX_OPEN
            && let Some(oldest) = self.open.iter().position(|open| !open.has_marks())
        {
            self.open.remove(oldest);
        }
        self.open.len() < MAX_OPEN
    }

    fn meaning(&self, tag: &Tag) -> (Style, Option<Marks>) {
        let marked = |marks| (Style::PLAIN, Some(marks));
        let is_struck = |property| tag.has_style(property, "line-through");
        match tag.name.as_bytes() {
            _ if is_struck("text-decoration") || is_struck("text-decoration-line") => {
                (Style::STRUCK, Some(STRUCK_OUT))
            }
            _ if tag.element.is_block() => (Style::PLAIN, None),
            _ if tag.has_style("vertical-align", "super") => marked(SUPERSCRIPT),
            _ if tag.has_style("vertical-align", "sub") => marked(SUBSCRIPT),
            b"b" | b"strong" => (Style::BOLD, None),
            b"cite" | b"dfn" | b"em" | b"i" | b"var" => (Style::ITALIC, None),
            b"u" => (Style::UNDERLINE, None),
            b"code" | b"kbd" | b"samp" | b"tt" => (Style::CODE, None),
            b"mark" => (Style::MARKED, None),
            b"del" => (Style::STRUCK, Some(Marks::Around("[deleted: ", "]"))),
            b"ins" => (Style::UNDERLINE, Some(Marks::Around("[inserted: ", "]"))),
            b"s" | b"strike" => (Style::STRUCK, Some(STRUCK_OUT)),
            b"sup" => marked(SUPERSCRIPT),
            b"sub" => marked(SUBSCRIPT),
            b"q" if self.find(b"q").is_some() => marked(Marks::Around("'", "'")),
            b"q" => marked(Marks::Around("\"", "\"")),
            b"button" | b"mtable" | b"mtr" => marked(Marks::Around("[", "]")),
            b"mfenced" | b"mfrac" | b"rt" => marked(Marks::Around("(", ")")),
            b"msqrt" => marked(Marks::Around("√(", ")")),
            _ => (Style::PLAIN, None),
        }
    }

    /// Counts a child of the innermost element, and gives the marks for its place in MathML.
    fn next_role_in_formula(&mut self) -> Option<Marks> {
        let parent = self.open.last_mut()?;
        parent.children = parent.children.saturating_add(1);
        Some(match (parent.name.as_bytes(), parent.children) {
            (b"msup" | b"mover", 2) | (b"msubsup" | b"munderover", 3) => SUPERSCRIPT,
            (b"msub" | b"munder" | b"msubsup" | b"munderover", 2) => SUBSCRIPT,
            (b"mfrac" | b"mroot", 1) => Marks::Group("("),
            (b"mfrac", 2) => Marks::Group("/("),
            (b"mroot", 2) => Marks::Around("^(1/(", "))"),
            (b"mfenced" | b"mtable" | b"mtr", 2..) => Marks::Around(", ", ""),
            _ => return None,
        })
    }
}

/// Whether it is one signed number, one word, one character, or in brackets of its own.
fn is_one_term(text: &str) -> bool {
    if text.is_empty() || text.len() > MAX_BARE_LENGTH || text.contains('\n') {
        return false;
    }
    let is_enclosed = |open, close| {
        let inside = text
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|inside: &str| !inside.contains(close))
    };
    let unsigned = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    text.chars().count() == 1
        || unsigned.chars().all(char::is_numeric)
        || unsigned.chars().all(char::is_alphabetic)
        || is_enclosed('[', ']')
        || is_enclosed('(', ')')
}
