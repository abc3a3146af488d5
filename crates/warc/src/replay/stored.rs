//! From a record to a response.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyget::url::percent;
use anyget::{
    Body, ByteStream, Handler, Listing, MediaType, Metadata, Registry, Request, Response, Result,
    Url, attribute,
};

use super::bodies::{self, Content, ReadFailure, truncated};
use super::index::{is_same_target, target_of};
use crate::description::Description;
use crate::format::{Block, Head, Location, field, unreadable};
use crate::key::Variant;

/// A record that is open at its block.
pub(super) struct Stored {
    head: Head,
    content: Content,
}

impl Stored {
    pub(super) async fn open(path: &Arc<Path>, location: Location, url: &Url) -> Result<Self> {
        let failed = |error| unreadable(path, location.offset, error);
        let file = Arc::clone(path);
        // In a file that was gzipped as a whole, the way to the record is long.
        let opened = tokio::task::spawn_blocking(move || Block::open(&file, location)).await;
        let (head, block) = opened.map_err(io::Error::from).flatten().map_err(failed)?;
        if !target_of(&head).is_some_and(|target| is_same_target(&target, url)) {
            return Err(failed(io::Error::other(
                "it has changed since it was opened",
            )));
        }
        let content = Content::new(block, Arc::clone(path), location);
        Ok(Self { head, content })
    }

    pub(super) async fn replay(
        self,
        handler: &dyn Handler,
        registry: &Registry,
        request: Request,
        variant: &Variant,
    ) -> Result<Response> {
        let url = request.url();
        if self.head.is_http() {
            let is_http2 = self.head.get_all(field::PROTOCOL).any(|name| name == "h2");
            let metadata = Metadata::new(url)
                .with_media_type(MediaType::from_static("application/http"))
                .with_value(
                    attribute::HTTP_VERSION,
                    is_http2.then(|| "HTTP/2.0".to_owned()),
                );
            // The URL may be of another scheme, if a proxy fetched it.
            let http = registry.handler("http")?;
            return self.stream(http, request, metadata, variant).await;
        }
        let description = match self.head.get(field::DESCRIPTION) {
            Some(json) => Description::from_json(json, url)
                .ok_or_else(|| self.content.damaged("its description can't be read"))?,
            None => Description::Stream(self.guess_metadata(url)),
        };
        match description {
            Description::Stream(metadata) if self.head.get(field::TYPE) == Some("metadata") => {
                Ok(Response::new(metadata, ByteStream::empty()))
            }
            Description::Stream(metadata) => self.stream(handler, request, metadata, variant).await,
            Description::Listing { metadata, .. } if request.is_metadata_only() => {
                Ok(Response::new(metadata, Listing::empty()))
            }
            Description::Listing {
                metadata,
                entries,
                is_cut,
            } => {
                let extent = bodies::Extent {
                    entries,
                    is_cut,
                    is_partial: self.head.is_partial(),
                };
                Ok(Response::new(
                    metadata,
                    bodies::listing(self.content, extent, &request)?,
                ))
            }
            Description::Redirect(metadata, redirect) => Ok(Response::new(metadata, redirect)),
            Description::Failure(error) => Err(error),
        }
    }

    /// For another program's record.
    fn guess_metadata(&self, url: &Url) -> Metadata {
        let stated = self
            .head
            .get(field::CONTENT_TYPE)
            .and_then(MediaType::parse);
        let by_name = || MediaType::from_file_name(percent::decode(url.path()));
        Metadata::new(url)
            .with_media_type(
                stated
                    .filter(|it| *it != MediaType::BINARY)
                    .or_else(by_name),
            )
            .with_size((!self.head.is_partial()).then(|| self.content.left()))
    }

    /// Lets the handler read the block as it read the server.
    async fn stream(
        self,
        handler: &dyn Handler,
        request: Request,
        metadata: Metadata,
        variant: &Variant,
    ) -> Result<Response> {
        let is_range = variant.is_range()
            && (self.head.get(field::VARIANT)).is_some_and(|words| words.contains("range="));
        let ends_with_range = is_range && self.head.get(field::TRUNCATED) == Some("length");
        let is_partial = self.head.is_partial() && !ends_with_range;
        // The client sees to the range and the conditions.
        let range = request.range().filter(|_| is_range);
        let request = (request.with_range(range))
            .with_if_modified_since(None)
            .with_if_none_match(None);
        let is_metadata_only = request.is_metadata_only();

        let read_failure = ReadFailure::default();
        let stored = Response::new(metadata, bodies::stream(self.content, read_failure.clone()));
        let replayed = handler.replay(request, stored).await;
        let (metadata, body) = replayed
            .map_err(|it| read_failure.cause_of(it))?
            .into_parts();
        let body = match body {
            Body::Stream(_) if is_metadata_only => ByteStream::empty().into(),
            Body::Stream(stream) => read_failure.guard(stream, is_partial).into(),
            Body::Listing(_) if is_partial && !is_metadata_only => return Err(truncated()),
            body => body,
        };
        Ok(Response::new(metadata, body))
    }
}
