//! How to lay a view out.

use anyget_text::{Charset, Repertoire};

use crate::reading::DEFAULT_WIDTH;

/// How the entries of a listing are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ListingLayout {
    /// For a screen on which links are followed: one short line an entry.
    #[default]
    Linked,
    /// For output that is only read: a menu item or a hit has its URL on a second line, and
    /// articles are in columns. Tabs and escape sequences in names are shown as pictures.
    Printed,
}

/// How [`Client::view`](crate::Client::view) lays a response out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ViewOptions {
    pub(super) width: usize,
    pub(super) charset: Option<Charset>,
    pub(super) repertoire: Repertoire,
    pub(super) listing_layout: ListingLayout,
    pub(super) thread_memory: usize,
    pub(super) numbers_links: bool,
}

impl ViewOptions {
    /// 80 columns, every character, and a linked listing in the server's order.
    pub fn new() -> Self {
        Self {
            width: DEFAULT_WIDTH,
            charset: None,
            repertoire: Repertoire::default(),
            listing_layout: ListingLayout::default(),
            thread_memory: 0,
            numbers_links: false,
        }
    }

    /// Sets how many columns HTML is laid out in. Plain text and listings keep their own lines,
    /// but under 60 columns a folder has its names first, and no dates.
    #[must_use]
    pub fn with_width(mut self, columns: usize) -> Self {
        self.width = columns;
        self
    }

    /// Says what charset a document is in, whatever it or its server declares.
    #[must_use]
    pub fn with_charset(mut self, charset: impl Into<Option<Charset>>) -> Self {
        self.charset = charset.into();
        self
    }

    /// Transliterates whatever the screen can't show, before lines and columns are filled.
    #[must_use]
    pub fn with_repertoire(mut self, repertoire: Repertoire) -> Self {
        self.repertoire = repertoire;
        self
    }

    /// Sets how a listing is laid out.
    #[must_use]
    pub fn with_listing_layout(mut self, layout: ListingLayout) -> Self {
        self.listing_layout = layout;
        self
    }

    /// Shows each link's [number](super::Link::number) in brackets: before an entry's name, behind
    /// a label in running text, and at the end of a line that must keep its shape.
    #[must_use]
    pub fn with_link_numbers(mut self, numbers: bool) -> Self {
        self.numbers_links = numbers;
        self
    }

    /// Puts each reply under the article that it answers. 0 turns that off.
    ///
    /// Articles are held until the listing ends, or until they take about this many bytes. Those
    /// that follow are then threaded among themselves.
    #[must_use]
    pub fn with_threads(mut self, memory: usize) -> Self {
        self.thread_memory = memory;
        self
    }
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self::new()
    }
}
