//! A body of entries.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use futures_core::Stream;
use futures_util::stream;

use super::source::Feed;
use crate::{Entry, Result, Source};

/// The entries of a folder, menu, newsgroup or search, as they arrive. It ends after an error.
#[derive(Debug)]
pub struct Listing {
    feed: Feed<Entry>,
    entries_left: Option<u64>,
    cut: bool,
    late_cut: Option<Arc<AtomicBool>>,
}

impl Listing {
    /// The entries of a source.
    pub fn new(source: impl Source<Item = Entry>) -> Self {
        Self::from_feed(Feed::from_source(source))
    }

    /// The entries of a `Stream`.
    pub fn from_stream(entries: impl Stream<Item = Result<Entry>> + Send + 'static) -> Self {
        Self::from_feed(Feed::new(entries))
    }

    /// Entries that are already known.
    pub fn from_entries(entries: impl IntoIterator<Item = Entry>) -> Self {
        let entries: Vec<_> = entries.into_iter().map(Ok).collect();
        Self::from_stream(stream::iter(entries))
    }

    /// No entries.
    pub fn empty() -> Self {
        Self::from_entries([])
    }

    /// Says that the handler left entries out to honour the request's limit.
    #[must_use]
    pub fn with_cut(mut self, cut: bool) -> Self {
        self.cut = cut;
        self
    }

    /// Like [`with_cut`](Self::with_cut), for a source that finds out as it reads and sets the flag.
    #[must_use]
    pub fn with_cut_flag(mut self, flag: Arc<AtomicBool>) -> Self {
        self.late_cut = Some(flag);
        self
    }

    /// Ends the listing after this many more entries.
    #[must_use]
    pub fn with_limit(mut self, entries: impl Into<Option<u64>>) -> Self {
        self.entries_left = self.entries_left.into_iter().chain(entries.into()).min();
        self
    }

    /// The next entry, or `None` at the end. Nothing is lost if this is cancelled.
    pub async fn next_entry(&mut self) -> Result<Option<Entry>> {
        poll_fn(|cx| self.poll_entry(cx)).await
    }

    /// All the rest in memory. Set a limit first if the server is a stranger's.
    pub async fn into_entries(mut self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        while let Some(entry) = self.next_entry().await? {
            entries.push(entry);
        }
        Ok(entries)
    }

    /// Whether a limit left entries out. It is certain once the listing has ended.
    pub fn is_cut(&self) -> bool {
        self.cut || (self.late_cut.as_ref()).is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub(crate) fn feed(&mut self) -> &mut Feed<Entry> {
        &mut self.feed
    }

    fn from_feed(feed: Feed<Entry>) -> Self {
        Self {
            feed,
            entries_left: None,
            cut: false,
            late_cut: None,
        }
    }

    fn poll_entry(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<Entry>>> {
        // Reading one past the limit shows whether it cut, and lets a whole listing end properly.
        let next = ready!(self.feed.poll_next(cx))?;
        match (&next, &mut self.entries_left) {
            (Some(_), Some(0)) => {
                self.cut = true;
                self.feed.close();
                return Poll::Ready(Ok(None));
            }
            (Some(_), Some(left)) => *left -= 1,
            _ => {}
        }
        Poll::Ready(Ok(next))
    }
}

impl Stream for Listing {
    type Item = Result<Entry>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.poll_entry(cx).map(Result::transpose)
    }
}
