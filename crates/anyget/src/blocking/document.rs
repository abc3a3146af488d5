//! A document that waits.

#[cfg(feature = "render")]
use anyget_text::Page;
use anyget_text::Place;

use super::driver::Driver;
use super::response::{ByteStream, Response};
use crate::{Error, Metadata};

/// See [`Document`](crate::Document).
#[derive(Debug)]
pub struct Document {
    pub(super) document: crate::Document,
    pub(super) driver: Driver,
}

impl Document {
    /// See [`Document::metadata`](crate::Document::metadata).
    pub fn metadata(&self) -> &Metadata {
        self.document.metadata()
    }

    /// See [`Document::anchor`](crate::Document::anchor).
    pub fn anchor(&self) -> Option<Place> {
        self.document.anchor()
    }

    /// Why the document is whole, if its anchor was looked for and not found.
    pub fn missing_anchor(&self) -> Option<&Error> {
        self.document.missing_anchor()
    }

    /// The whole page, with its title and links, if HTML was laid out as text.
    #[cfg(feature = "render")]
    pub fn page(&self) -> Option<&Page> {
        self.document.page()
    }

    /// The content.
    pub fn into_stream(self) -> ByteStream {
        ByteStream::new(self.document.into_stream(), self.driver)
    }

    /// The content with its metadata, for whatever takes a response.
    pub fn into_response(self) -> Response {
        Response::driven_by(self.document.into_response(), &self.driver)
    }
}
