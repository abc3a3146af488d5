//! How a stretch of text looks.

use std::ops::BitOr;

/// A set of text styles. The default is plain text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style(u16);

impl Style {
    /// No style.
    pub const PLAIN: Self = Self(0);
    /// Bold or strong text, and the header cells of a table.
    pub const BOLD: Self = Self(1);
    /// Italic or emphasised text.
    pub const ITALIC: Self = Self(1 << 1);
    /// Underlined or inserted text.
    pub const UNDERLINE: Self = Self(1 << 2);
    /// Text that is struck out or deleted.
    pub const STRUCK: Self = Self(1 << 3);
    /// Code or keyboard input within a line.
    pub const CODE: Self = Self(1 << 4);
    /// Lines whose blanks and line ends are the author's.
    pub const PREFORMATTED: Self = Self(1 << 5);
    /// Text that the author highlighted.
    pub const MARKED: Self = Self(1 << 6);
    /// A heading of any level.
    pub const HEADING: Self = Self(1 << 7);
    /// A lesser fact, such as a date or a label in a listing.
    pub const DIM: Self = Self(1 << 8);
    /// The words that the URL's text fragment matched.
    pub const MATCHED: Self = Self(1 << 9);

    /// Whether it has all of `other`.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Style {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
