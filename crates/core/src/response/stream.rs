//! A body of bytes.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures_core::Stream;
use futures_util::stream;
use tokio::io::{AsyncRead, ReadBuf};

use super::source::Feed;
use crate::{Error, ErrorKind, Result, Source};

/// The bytes of a resource as they arrive.
///
/// Read it by [`next_chunk`](Self::next_chunk), which copies nothing, or as a `Stream` or an
/// `AsyncRead`. Where the protocol shows that content was cut short, that is an error, not an end.
#[derive(Debug)]
pub struct ByteStream {
    feed: Feed<Bytes>,
    unread: Bytes,
    /// Kept so that reading on after a failure can't look like a proper end.
    failure: Option<Error>,
}

impl ByteStream {
    /// The chunks of a source.
    pub fn new(source: impl Source<Item = Bytes>) -> Self {
        Self::from_feed(Feed::from_source(source))
    }

    /// The chunks of a `Stream`.
    pub fn from_stream(chunks: impl Stream<Item = Result<Bytes>> + Send + 'static) -> Self {
        Self::from_feed(Feed::new(chunks))
    }

    /// Content that is already whole.
    pub fn from_bytes(content: impl Into<Bytes>) -> Self {
        Self {
            unread: content.into(),
            ..Self::empty()
        }
    }

    /// No content.
    pub fn empty() -> Self {
        Self::from_stream(stream::empty())
    }

    /// The next bytes, never empty, or `None` at the end. Nothing is lost if this is cancelled.
    pub async fn next_chunk(&mut self) -> Result<Option<Bytes>> {
        poll_fn(|cx| self.poll_chunk(cx)).await
    }

    /// Puts bytes back, to be read first. That lets a caller look at the start and pass it all on.
    pub fn unread(&mut self, bytes: Bytes) {
        self.unread = match self.unread.is_empty() {
            true => bytes,
            false => [bytes, std::mem::take(&mut self.unread)].concat().into(),
        };
    }

    /// All the rest in memory, or [`ErrorKind::TooLarge`] as soon as it passes `limit` bytes.
    pub async fn into_bytes(mut self, limit: usize) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        while let Some(chunk) = self.next_chunk().await? {
            if chunk.len() > limit - content.len() {
                let message = format!("the content is larger than {limit} bytes");
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            content.extend_from_slice(&chunk);
            // A stream that is always ready must not keep other tasks, or a cancel, waiting.
            tokio::task::coop::consume_budget().await;
        }
        Ok(content)
    }

    pub(crate) fn feed(&mut self) -> &mut Feed<Bytes> {
        &mut self.feed
    }

    fn from_feed(feed: Feed<Bytes>) -> Self {
        Self {
            feed,
            unread: Bytes::new(),
            failure: None,
        }
    }

    fn poll_chunk(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<Bytes>>> {
        while self.unread.is_empty() {
            if let Some(failure) = &self.failure {
                return Poll::Ready(Err(failure.clone()));
            }
            match ready!(self.feed.poll_next(cx)) {
                Ok(Some(chunk)) => self.unread = chunk,
                Ok(None) => return Poll::Ready(Ok(None)),
                Err(error) => self.failure = Some(error),
            }
        }
        Poll::Ready(Ok(Some(std::mem::take(&mut self.unread))))
    }
}

/// As a `Stream`, it ends after its first error.
impl Stream for ByteStream {
    type Item = Result<Bytes>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.failure.is_some() && self.unread.is_empty() {
            return Poll::Ready(None);
        }
        self.poll_chunk(cx).map(Result::transpose)
    }
}

/// An `io::Error` from here converts back into the [`Error`] that it carries.
impl AsyncRead for ByteStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(mut chunk) = ready!(self.poll_chunk(cx))? {
            buffer.put_slice(&chunk.split_to(chunk.len().min(buffer.remaining())));
            self.unread = chunk;
        }
        Poll::Ready(Ok(()))
    }
}
