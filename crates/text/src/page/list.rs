//! The bullets and numbers of list items.

use crate::html::{Attribute, Element, Tag, Visitor, visit};
use crate::piece::Piece;

const ROMAN_DIGITS: [(i64, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

#[derive(Clone, Copy, Debug)]
enum Marker {
    Bullet,
    Decimal,
    LowerLetter,
    UpperLetter,
    LowerRoman,
    UpperRoman,
}

impl Marker {
    /// The marker that a list or an item asks for, by its own style or else by its `type`.
    fn of(tag: &Tag) -> Option<Self> {
        let named = |name: &str| {
            Some(match name {
                "disc" | "circle" | "square" => Self::Bullet,
                "1" | "decimal" => Self::Decimal,
                "a" | "lower-alpha" | "lower-latin" => Self::LowerLetter,
                "A" | "upper-alpha" | "upper-latin" => Self::UpperLetter,
                "i" | "lower-roman" => Self::LowerRoman,
                "I" | "upper-roman" => Self::UpperRoman,
                _ => return None,
            })
        };
        let styled = |property| tag.style(property)?.split_whitespace().find_map(named);
        (styled("list-style-type").or_else(|| styled("list-style")))
            .or_else(|| named(tag.get(Attribute::Type)?.trim()))
    }

    /// A number that letters or Roman numerals can't express is written in digits, as in CSS.
    fn text(self, number: i64) -> String {
        let label = match (self, number) {
            (Self::Bullet, _) => return "* ".to_owned(),
            (Self::LowerLetter, 1..) => letters(number),
            (Self::UpperLetter, 1..) => letters(number).to_uppercase(),
            (Self::LowerRoman, 1..4000) => roman(number),
            (Self::UpperRoman, 1..4000) => roman(number).to_uppercase(),
            _ => number.to_string(),
        };
        label + ". "
    }
}

/// Counts a, b, … z, aa, ab.
fn letters(number: i64) -> String {
    let (before, last) = ((number - 1) / 26, (number - 1) % 26);
    let mut text = if before > 0 {
        letters(before)
    } else {
        String::new()
    };
    text.push(char::from(b'a' + last as u8));
    text
}

fn roman(mut number: i64) -> String {
    let mut text = String::new();
    for (value, digits) in ROMAN_DIGITS {
        text += &digits.repeat((number / value) as usize);
        number %= value;
    }
    text
}

#[derive(Debug)]
struct List {
    marker: Marker,
    next: i64,
    step: i64,
}

/// The lists that are open.
#[derive(Debug, Default)]
pub(super) struct Lists {
    open: Vec<List>,
    /// How many lists have begun.
    begun: usize,
    /// How many items each list of the document has. They are counted only for a reversed list.
    lengths: Option<Vec<u32>>,
}

impl Lists {
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Takes a list's start tag in the document `html`.
    pub(super) fn open(&mut self, tag: &Tag, html: &str) {
        let is_numbered = tag.element == Element::NumberedList;
        let is_reversed = is_numbered && tag.has(Attribute::Reversed);
        let first = match tag.integer(Attribute::Start) {
            Some(start) => start,
            None if is_reversed => {
                let count = || visit(html, ItemCounter::default()).lengths;
                self.lengths.get_or_insert_with(count)[self.begun].into()
            }
            None => 1,
        };
        let usual = if is_numbered {
            Marker::Decimal
        } else {
            Marker::Bullet
        };
        self.begun += 1;
        self.open.push(List {
            marker: Marker::of(tag).unwrap_or(usual),
            next: first,
            step: if is_reversed { -1 } else { 1 },
        });
    }

    pub(super) fn close(&mut self) {
        self.open.pop();
    }

    /// What goes before the item that `tag` starts.
    pub(super) fn next_marker(&mut self, tag: &Tag) -> String {
        let Some(list) = self.open.last_mut() else {
            return Marker::Bullet.text(0);
        };
        let number = tag.integer(Attribute::Value).unwrap_or(list.next);
        list.next = number.saturating_add(list.step);
        Marker::of(tag).unwrap_or(list.marker).text(number)
    }
}

#[derive(Default)]
struct ItemCounter {
    lengths: Vec<u32>,
    /// The index in `lengths` of each open list.
    open: Vec<usize>,
}

impl Visitor for ItemCounter {
    const SEES_CONTROLS: bool = true;

    fn text(&mut self, _: Piece<'_>) {}

    fn open(&mut self, tag: &Tag) {
        match (tag.element, self.open.last()) {
            (Element::List | Element::NumberedList, _) => {
                self.open.push(self.lengths.len());
                self.lengths.push(0);
            }
            (Element::Item, Some(&list)) => self.lengths[list] += 1,
            _ => {}
        }
    }

    fn close(&mut self, element: Element) {
        if matches!(element, Element::List | Element::NumberedList) {
            self.open.pop();
        }
    }
}
