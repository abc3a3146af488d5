//! A response as the bytes that go into a file.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyget_core::{
    Body, ByteStream, Entry, Error, ErrorKind, Listing, Metadata, Redirect, Response, Result,
    Source, async_trait,
};

use super::event::Outcome;
use super::options::SaveOptions;

#[derive(Debug)]
pub(super) struct Content {
    pub(super) metadata: Metadata,
    pub(super) stream: ByteStream,
    pub(super) redirect: Option<Box<Redirect>>,
    /// Present if the URL opened a listing, whatever it has been made into since. At the end it
    /// tells whether a limit left entries out.
    listing_is_cut: Option<Arc<AtomicBool>>,
}

impl Content {
    pub(super) async fn new(mut response: Response, options: &SaveOptions) -> Result<Self> {
        let metadata = response.metadata().clone();
        let mut listing_is_cut = None;
        if let Body::Listing(_) = response.body() {
            let watched = WatchedListing {
                listing: response.into_listing()?,
                is_cut: Arc::clone(listing_is_cut.insert(Arc::default())),
            };
            response = Response::new(metadata.clone(), Listing::new(watched));
        }
        if let Some(convert) = &options.conversion
            && !metadata.is_unchanged()
            && !matches!(response.body(), Body::Redirect(_))
        {
            response = convert(response).await?;
        }
        let (stream, redirect) = match response.into_body() {
            Body::Stream(stream) => (stream, None),
            Body::Listing(listing) => (options.listing_format.stream(listing), None),
            Body::Redirect(redirect) => (ByteStream::empty(), Some(Box::new(redirect))),
            _ => return Err(session_error()),
        };
        Ok(Self {
            metadata,
            stream,
            redirect,
            listing_is_cut,
        })
    }

    /// The outcome, if there is nothing to write.
    pub(super) fn unwritten(&self) -> Option<Outcome> {
        match self.redirect {
            Some(_) => Some(Outcome::Redirected),
            None => self.metadata.is_unchanged().then_some(Outcome::Unchanged),
        }
    }

    pub(super) fn is_listing(&self) -> bool {
        self.listing_is_cut.is_some()
    }

    pub(super) fn is_cut(&self) -> bool {
        (self.listing_is_cut.as_ref()).is_some_and(|is_cut| is_cut.load(Ordering::Relaxed))
    }
}

struct WatchedListing {
    listing: Listing,
    is_cut: Arc<AtomicBool>,
}

#[async_trait]
impl Source for WatchedListing {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        let next = self.listing.next_entry().await;
        self.is_cut.store(self.listing.is_cut(), Ordering::Relaxed);
        next
    }
}

pub(super) fn session_error() -> Error {
    Error::new(ErrorKind::Usage, "a session can't be saved")
        .with_hint("open it, and send its output to a file")
}
