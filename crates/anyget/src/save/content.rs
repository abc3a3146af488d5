//! A response as the bytes that go into a file.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyget_core::{
    Body, ByteStream, Capability, Entry, Error, ErrorKind, Listing, Metadata, Request, Response,
    Result, Source, async_trait,
};

use super::batch::Batch;
use super::proof::Proof;

#[derive(Debug)]
pub(super) struct Content {
    pub(super) metadata: Metadata,
    pub(super) stream: ByteStream,
    pub(super) proof: Proof,
    /// Whether the URL opened a listing, whatever it has been made into since.
    pub(super) is_listing: bool,
    pub(super) has_ranges: bool,
    /// Set at the end of a listing that a limit has cut.
    is_cut: Arc<AtomicBool>,
}

impl Content {
    /// Opens the request, if possible at the byte `start`.
    pub(super) async fn open(batch: &Batch<'_>, request: &Request, start: u64) -> Result<Self> {
        let asked = match start {
            0 => request.clone(),
            _ => request.clone().with_resume_from(start),
        };
        Self::new(batch, request, batch.client.open(asked).await?).await
    }

    pub(super) async fn new(
        batch: &Batch<'_>,
        request: &Request,
        mut response: Response,
    ) -> Result<Self> {
        let is_listing = matches!(response.body(), Body::Listing(_));
        let metadata = response.metadata().clone();
        let is_cut = Arc::default();
        if is_listing {
            let watched = Watched(response.into_listing()?, Arc::clone(&is_cut));
            response = Response::new(metadata.clone(), Listing::new(watched));
        }
        if let Some(convert) = &batch.options.conversion
            && !metadata.is_unchanged()
        {
            response = convert(response).await?;
        }
        let stream = match response.into_body() {
            Body::Stream(stream) => stream,
            Body::Listing(listing) => batch.options.listing_format.stream(listing),
            _ => return Err(unsavable()),
        };
        let is_plain = is_plain(batch, request) && !is_listing && !metadata.is_converted();
        Ok(Self {
            proof: Proof::new(request.url(), &metadata, is_plain),
            has_ranges: batch.client.supports(metadata.url(), Capability::Range),
            metadata,
            stream,
            is_listing,
            is_cut,
        })
    }

    pub(super) fn is_cut(&self) -> bool {
        self.is_cut.load(Ordering::Relaxed)
    }

    /// The size that the file will have, if that is known.
    pub(super) fn size(&self) -> Option<u64> {
        self.metadata.size().filter(|_| self.proof.is_resumable())
    }
}

struct Watched(Listing, Arc<AtomicBool>);

#[async_trait]
impl Source for Watched {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        let Self(listing, is_cut) = self;
        let next = listing.next_entry().await;
        is_cut.store(listing.is_cut(), Ordering::Relaxed);
        next
    }
}

/// Whether the request is for all of the resource, as it is.
pub(super) fn is_plain(batch: &Batch<'_>, request: &Request) -> bool {
    request.range().is_none() && batch.options.conversion.is_none()
}

/// Refuses, before any connection is made, what would save nothing or harm a file.
pub(super) fn check(batch: &Batch<'_>, request: &Request) -> Result<()> {
    if batch.client.supports(request.url(), Capability::Session) {
        Err(unsavable())
    } else if request.is_metadata_only() && batch.options.conversion.is_none() {
        let message = "a request for metadata alone has no content to save";
        Err(Error::new(ErrorKind::Usage, message))
    } else {
        Ok(())
    }
}

fn unsavable() -> Error {
    Error::new(ErrorKind::Usage, "a session can't be saved")
        .with_hint("open it, and send its output to a file")
}
