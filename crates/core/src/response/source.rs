//! Where the items of a body come from.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use anyget_url::Url;
use async_trait::async_trait;
use futures_core::Stream;
use futures_util::stream;
use sync_wrapper::SyncWrapper;
use tokio::time::{Instant, Sleep, sleep_until};

use super::meter::SourceMeter;
use crate::{Error, Result};

/// Produces the chunks of a stream, the entries of a listing or the events of a session.
///
/// The reader pulls, so nothing runs ahead of it and dropping a response drops the source. A call
/// to `next` is never abandoned halfway and then repeated, so it need not be safe to cancel.
#[async_trait]
pub trait Source: Send + 'static {
    /// What it produces.
    type Item: Send;

    /// The next item, or `None` at a proper end. It is not called again after `None` or an error.
    async fn next(&mut self) -> Result<Option<Self::Item>>;
}

type Items<T> = Pin<Box<dyn Stream<Item = Result<T>> + Send>>;

/// A source as a stream that is dropped at its end or first error, and names a URL in errors.
pub(crate) struct Feed<T> {
    items: Option<SyncWrapper<Items<T>>>,
    url: Option<Box<Url>>,
    deadline: Option<(Pin<Box<Sleep>>, Error)>,
    meter: Option<Box<SourceMeter<T>>>,
}

impl<T: Send + 'static> Feed<T> {
    pub(crate) fn from_source(source: impl Source<Item = T>) -> Self {
        Self::new(stream::try_unfold(source, |mut source| async move {
            Ok(source.next().await?.map(|item| (item, source)))
        }))
    }

    pub(crate) fn new(items: impl Stream<Item = Result<T>> + Send + 'static) -> Self {
        Self {
            items: Some(SyncWrapper::new(Box::pin(items))),
            url: None,
            deadline: None,
            meter: None,
        }
    }

    pub(crate) fn name_errors(&mut self, url: &Url) {
        self.url = Some(Box::new(url.clone()));
    }

    pub(crate) fn fail_at(&mut self, deadline: Instant, error: Error) {
        self.deadline = Some((Box::pin(sleep_until(deadline)), error));
    }

    pub(super) fn set_meter(&mut self, meter: SourceMeter<T>) {
        self.meter = Some(Box::new(meter));
    }

    pub(super) fn set_counts_size(&mut self, counts: bool) {
        if let Some(meter) = &mut self.meter {
            meter.set_counts_size(counts);
        }
    }

    pub(crate) fn close(&mut self) {
        self.items = None;
    }

    pub(crate) fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<T>>> {
        let Some(items) = &mut self.items else {
            return Poll::Ready(Ok(None));
        };
        // The clock is read too, since a source that is always ready gives timers no turn.
        let next = if let Some((timer, error)) = &mut self.deadline
            && (timer.deadline() <= Instant::now() || timer.as_mut().poll(cx).is_ready())
        {
            Err(error.clone())
        } else {
            let mut items = items.get_mut().as_mut();
            let mut poll =
                |cx: &mut Context<'_>| items.as_mut().poll_next(cx).map(Option::transpose);
            ready!(match &mut self.meter {
                Some(meter) => meter.poll_next(cx, poll),
                None => poll(cx),
            })
        };
        if !matches!(next, Ok(Some(_))) {
            self.close();
        }
        Poll::Ready(next.map_err(|error| match &self.url {
            Some(url) => error.with_url(url),
            None => error,
        }))
    }
}

impl<T> fmt::Debug for Feed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.items.is_some() {
            "Open"
        } else {
            "Ended"
        })
    }
}
