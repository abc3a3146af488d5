//! Bodies that are recorded as they are read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyget::{ByteStream, Bytes, Entry, Listing, Request, Result, Source, async_trait};

use super::capture::Capture;
use super::records::Ending;

/// A stream of up to this size is recorded at once. A download that finds a small file whole on the
/// disk reads none of it, and the archive would lack it.
const READ_AHEAD: usize = 128 << 10;

pub(super) async fn stream(stream: ByteStream, size: Option<u64>, capture: Capture) -> ByteStream {
    let mut stream = ByteStream::new(RecordedStream { stream, capture });
    if size.is_some_and(|size| size <= READ_AHEAD as u64) {
        let mut start = Vec::new();
        // A failure stays in the stream, and comes after these bytes.
        while start.len() <= READ_AHEAD
            && let Ok(Some(chunk)) = stream.next_chunk().await
        {
            start.extend_from_slice(&chunk);
        }
        stream.unread(start.into());
    }
    stream
}

pub(super) fn listing(listing: Listing, request: &Request, capture: Capture) -> Listing {
    let is_cut = Arc::new(AtomicBool::new(listing.is_cut()));
    let recorded = RecordedListing {
        listing,
        request: request.clone(),
        is_limited: request.limit().is_some(),
        is_cut: Arc::clone(&is_cut),
        capture,
    };
    Listing::new(recorded).with_cut_flag(is_cut)
}

struct RecordedStream {
    stream: ByteStream,
    capture: Capture,
}

#[async_trait]
impl Source for RecordedStream {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let next = self.stream.next_chunk().await;
        match &next {
            Ok(Some(chunk)) => self.capture.add_chunk(chunk)?,
            Ok(None) => self.capture.save(Ending::Whole).await?,
            Err(error) => self.capture.save(Ending::of_failure(error)).await?,
        }
        next
    }
}

struct RecordedListing {
    listing: Listing,
    request: Request,
    /// Whether a cut is the request's doing. Otherwise it is all that the server ever gives.
    is_limited: bool,
    is_cut: Arc<AtomicBool>,
    capture: Capture,
}

#[async_trait]
impl Source for RecordedListing {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        let next = self.listing.next_entry().await;
        let entry = next.as_ref().ok().and_then(Option::as_ref);
        let is_cut = self.listing.is_cut();
        self.is_cut.store(is_cut, Ordering::Relaxed);
        self.capture.add_entry(entry, is_cut)?;
        match &next {
            Ok(Some(entry)) => self.is_limited |= self.request.limit_for(entry.kind()).is_some(),
            Ok(None) if is_cut && self.is_limited => self.capture.save(Ending::Limited).await?,
            Ok(None) => self.capture.save(Ending::Whole).await?,
            Err(error) => self.capture.save(Ending::of_failure(error)).await?,
        }
        next
    }
}
