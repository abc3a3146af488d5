//! A reply, whose body gives the connection back when it has been read.

use std::pin::Pin;
use std::task::{self, Poll, Waker};

use anyget_core::{
    ByteStream, Bytes, Context, Error, ErrorKind, Pooled, Result, Source, TransferLog, async_trait,
};
use http_body_util::BodyExt;
use hyper::body::Body as _;
use hyper::header::{CONNECTION, CONTENT_LENGTH};
use hyper::http::Extensions;
use hyper::{HeaderMap, Response, StatusCode, Version};

use super::connection::Connection;
use super::failure;
use crate::message::Message;
use crate::{coding, header};

/// How many pieces of an unwanted body are skipped to keep its connection, if they have arrived.
const MAX_SKIPPED_FRAMES: usize = 4;

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) version: Version,
    pub(crate) headers: HeaderMap,
    /// Whether the request carried a login for a proxy, whose refusal looks like the server's.
    pub(crate) logged_in_to_proxy: bool,
    extensions: Extensions,
    content: Content,
}

#[expect(
    clippy::large_enum_variant,
    reason = "nearly every reply has the large one, so a box would only add an allocation"
)]
enum Content {
    Unread(Body),
    Replaced(Result<ByteStream>),
}

impl Reply {
    /// `connection` goes back to its pool after the body, unless it `is_shared` and so is there.
    pub(super) fn new(
        response: Response<reqwest::Body>,
        connection: Pooled<Connection>,
        is_shared: bool,
        message: &Message,
        context: &Context,
    ) -> Self {
        let (head, frames) = response.into_parts();
        let length = content_length(&head.headers);
        let has_body =
            message.method != hyper::Method::HEAD && head.status != StatusCode::NO_CONTENT;
        let ends_at_close = head.version <= Version::HTTP_11
            && length.is_none()
            && !coding::is_chunked(&head.headers);
        Self {
            logged_in_to_proxy: connection.logs_in_to_proxy(),
            content: Content::Unread(Body {
                frames,
                connection: (!is_shared && keeps_alive(head.version, &head.headers))
                    .then_some(connection),
                length: if has_body { length } else { Some(0) },
                received: 0,
                needs_close_notify: ends_at_close && message.is_secure(),
                context: context.clone(),
                log: message.log.clone(),
            }),
            status: head.status,
            version: head.version,
            headers: head.headers,
            extensions: head.extensions,
        }
    }

    pub(crate) fn reason(&self) -> String {
        header::reason(self.status, &self.extensions)
    }

    pub(crate) fn content_length(&self) -> Option<u64> {
        content_length(&self.headers)
    }

    /// The content, with any transfer coding undone.
    pub(crate) fn into_content(mut self) -> Result<ByteStream> {
        self.take_content()
    }

    /// Like [`into_content`](Self::into_content), and leaves the reply empty.
    pub(crate) fn take_content(&mut self) -> Result<ByteStream> {
        let nothing = Content::Replaced(Ok(ByteStream::empty()));
        match std::mem::replace(&mut self.content, nothing) {
            Content::Unread(body) => coding::decode_transfer(ByteStream::new(body), &self.headers),
            Content::Replaced(content) => content,
        }
    }

    pub(crate) fn set_content(&mut self, content: Result<ByteStream>) {
        self.content = Content::Replaced(content);
    }
}

fn content_length(headers: &HeaderMap) -> Option<u64> {
    // Some proxies repeat the length, with a comma between.
    let lengths = header::text(headers, CONTENT_LENGTH)?;
    lengths.split(',').next()?.trim().parse().ok()
}

fn keeps_alive(version: Version, headers: &HeaderMap) -> bool {
    let wishes = header::items(headers, CONNECTION);
    let says = |word: &str| wishes.iter().any(|wish| wish == word);
    !says("close") && (version == Version::HTTP_11 || says("keep-alive"))
}

/// Hands on the buffers that the socket was read into, and sees that none is missing.
struct Body {
    frames: reqwest::Body,
    connection: Option<Pooled<Connection>>,
    length: Option<u64>,
    received: u64,
    /// Whether only TLS's closing message can tell the end from a cut.
    needs_close_notify: bool,
    context: Context,
    log: Option<TransferLog>,
}

impl Body {
    fn release(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.release();
        }
    }

    /// Gives the connection back if the rest of the body has arrived already.
    fn release_if_done(&mut self) {
        let mut cx = task::Context::from_waker(Waker::noop());
        for _ in 0..MAX_SKIPPED_FRAMES {
            if self.connection.is_none() || self.frames.is_end_stream() {
                return self.release();
            }
            match Pin::new(&mut self.frames).poll_frame(&mut cx) {
                Poll::Ready(Some(Ok(_))) => {}
                Poll::Ready(None) => return self.release(),
                _ => break,
            }
        }
        self.connection = None;
    }

    fn cut_short(&self) -> Error {
        let received = self.received;
        let message = match self.length {
            Some(length) => {
                format!("the transfer was cut short after {received} of {length} bytes")
            }
            None if self.needs_close_notify => format!(
                "the server gave no length and closed without TLS's closing message, \
                 so the {received} bytes that came may not be all"
            ),
            None => format!("the transfer was cut short after {received} bytes"),
        };
        Error::new(ErrorKind::CutShort, message)
    }
}

#[async_trait]
impl Source for Body {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        // hyper does not know every length, and would then wait for the server to close.
        let left = self.length.map(|length| length - self.received);
        if left == Some(0) {
            self.release_if_done();
            return Ok(None);
        }
        match self.context.unless_idle(self.frames.frame()).await? {
            Some(Ok(frame)) => {
                // Trailers have no bytes of the content.
                let mut chunk = frame.into_data().unwrap_or_default();
                if let Some(left) = left.and_then(|left| left.try_into().ok()) {
                    chunk.truncate(left);
                }
                self.received += chunk.len() as u64;
                if let Some(log) = &self.log {
                    log.record(|report, _| report.downloaded += chunk.len() as u64);
                }
                Ok(Some(chunk))
            }
            None if left.is_none() => {
                self.release();
                Ok(None)
            }
            outcome => {
                self.connection = None;
                let Some(Err(error)) = outcome else {
                    return Err(self.cut_short());
                };
                let error = error.without_url();
                let ours = failure::in_content(&error).unwrap_or_else(|| self.cut_short());
                Err(ours.with_source(error))
            }
        }
    }
}

/// A redirect or refusal has a short page that nobody reads, and that need not cost a connection.
impl Drop for Body {
    fn drop(&mut self) {
        self.release_if_done();
    }
}
