//! Media types that a protocol knows how to make readable.

use std::fmt;
use std::sync::Arc;

use crate::{Error, MediaType, Metadata, Result};

type Render = dyn Fn(&[u8], &Metadata) -> Result<(String, Option<Error>)> + Send + Sync;

/// Turns content of one media type, such as an article or a MARC record, into text for people.
#[derive(Clone)]
pub struct Format {
    media_type: MediaType,
    render: Arc<Render>,
}

impl Format {
    /// A format whose function gets the whole content, with its metadata.
    ///
    /// The text need not be safe for a terminal: the reader sees to that.
    pub fn new(
        media_type: MediaType,
        render: impl Fn(&[u8], &Metadata) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        Self::partial(media_type, move |content, metadata| {
            Ok((render(content, metadata)?, None))
        })
    }

    /// A format that can read past damage. Its function then gives an error beside the text.
    #[doc(hidden)]
    pub fn partial(
        media_type: MediaType,
        render: impl Fn(&[u8], &Metadata) -> Result<(String, Option<Error>)> + Send + Sync + 'static,
    ) -> Self {
        Self {
            media_type,
            render: Arc::new(render),
        }
    }

    /// The media type that it reads.
    pub fn media_type(&self) -> &MediaType {
        &self.media_type
    }

    /// The content as text.
    pub fn render(&self, content: &[u8], metadata: &Metadata) -> Result<String> {
        let (text, loss) = self.render_partial(content, metadata)?;
        loss.map_or(Ok(text), Err)
    }

    /// As much of the content as can be read, and an error if that is not all of it.
    #[doc(hidden)]
    pub fn render_partial(
        &self,
        content: &[u8],
        metadata: &Metadata,
    ) -> Result<(String, Option<Error>)> {
        (self.render)(content, metadata)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Format").field(&self.media_type).finish()
    }
}
