//! A response that has been read up to its anchor.

#[cfg(feature = "render")]
use anyget_text::Page;
use anyget_text::Place;

use crate::{ByteStream, Error, Metadata, Response};

/// Content in the form that a [`Reading`](crate::Reading) asked for, and where its anchor is.
#[derive(Debug)]
pub struct Document {
    pub(super) metadata: Metadata,
    pub(super) stream: ByteStream,
    pub(super) anchor: Option<Result<Place, Error>>,
    #[cfg(feature = "render")]
    pub(super) page: Option<Page>,
}

impl Document {
    pub(super) fn new(metadata: Metadata, stream: ByteStream) -> Self {
        Self {
            metadata,
            stream,
            anchor: None,
            #[cfg(feature = "render")]
            page: None,
        }
    }

    /// The response's metadata, with the media type, charset and size of what is delivered.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Where the anchor was found, in bytes of the whole document in the form that was asked for.
    /// A highlight's marks are not counted.
    pub fn anchor(&self) -> Option<Place> {
        self.anchor.as_ref()?.as_ref().ok().copied()
    }

    /// Why the document is whole, if its anchor was looked for and not found.
    pub fn missing_anchor(&self) -> Option<&Error> {
        self.anchor.as_ref()?.as_ref().err()
    }

    /// The whole page, with its title and links, if HTML was laid out as text.
    #[cfg(feature = "render")]
    pub fn page(&self) -> Option<&Page> {
        self.page.as_ref()
    }

    #[cfg(feature = "render")]
    pub(crate) fn take_page(&mut self) -> Option<Page> {
        self.page.take()
    }

    /// The content.
    pub fn into_stream(self) -> ByteStream {
        self.stream
    }

    /// The content with its metadata, for whatever takes a response.
    pub fn into_response(self) -> Response {
        Response::new(self.metadata, self.stream)
    }
}
