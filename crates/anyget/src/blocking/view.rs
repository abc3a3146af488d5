//! A view that waits.

use super::driver::Driver;
use crate::view::Line;
use crate::{Error, Metadata, Request, Result, Url};

/// See [`View`](crate::View). As an iterator it gives the lines.
#[derive(Debug)]
pub struct View {
    pub(super) view: crate::View,
    pub(super) driver: Driver,
}

impl View {
    /// See [`View::next_line`](crate::View::next_line).
    pub fn next_line(&mut self) -> Result<Option<Line>> {
        self.driver.run(self.view.next_line())
    }

    /// See [`View::request`](crate::View::request).
    pub fn request(&self) -> &Request {
        self.view.request()
    }

    /// See [`View::metadata`](crate::View::metadata).
    pub fn metadata(&self) -> &Metadata {
        self.view.metadata()
    }

    /// See [`View::title`](crate::View::title).
    pub fn title(&self) -> Option<&str> {
        self.view.title()
    }

    /// See [`View::missing_anchor`](crate::View::missing_anchor).
    pub fn missing_anchor(&self) -> Option<&Error> {
        self.view.missing_anchor()
    }

    /// See [`View::is_cut`](crate::View::is_cut).
    pub fn is_cut(&self) -> bool {
        self.view.is_cut()
    }

    /// See [`View::up_url`](crate::View::up_url).
    pub fn up_url(&self) -> Option<Url> {
        self.view.up_url()
    }

    /// See [`View::parent_url`](crate::View::parent_url).
    pub fn parent_url(&self) -> Option<Url> {
        self.view.parent_url()
    }

    /// See [`View::first_hit`](crate::View::first_hit).
    pub fn first_hit(&self) -> u64 {
        self.view.first_hit()
    }

    /// See [`View::search_words`](crate::View::search_words).
    pub fn search_words(&self) -> Option<String> {
        self.view.search_words()
    }

    /// See [`View::next_url`](crate::View::next_url).
    pub fn next_url(&self) -> Result<Option<Url>> {
        self.driver.run(self.view.next_url())
    }

    /// See [`View::previous_url`](crate::View::previous_url).
    pub fn previous_url(&self) -> Result<Option<Url>> {
        self.driver.run(self.view.previous_url())
    }
}

impl Iterator for View {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.driver.next_item(self.view.next_line())
    }
}
