//! The caller's caps on the size and speed of a stream.

use std::num::NonZeroU64;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use crate::{
    Body, ByteStream, Bytes, Error, ErrorKind, Metadata, Remedy, Request, Response, Result, Source,
    async_trait,
};

/// A slowed stream is given out in pieces of this much time, and can catch up by no more.
const PACE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Caps {
    pub(super) max_size: Option<u64>,
    pub(super) rate: Option<NonZeroU64>,
}

impl Caps {
    pub(super) fn apply(self, request: &Request, response: Response) -> Result<Response> {
        if self.max_size.is_none() && self.rate.is_none() {
            return Ok(response);
        }
        let (metadata, body) = response.into_parts();
        let has_content = !request.is_metadata_only() && !metadata.is_unchanged();
        let mut stream = match body {
            Body::Stream(stream) if has_content => stream,
            body => return Ok(Response::new(metadata, body)),
        };
        if let Some(max) = self.max_size {
            let (counted, expected) = sizes(request, &metadata);
            if let Some(size) = expected.filter(|&size| size > max) {
                return Err(too_large(format!("{size} bytes, more"), max));
            }
            stream = ByteStream::new(Counted {
                stream,
                counted,
                max,
            });
        }
        if let Some(rate) = self.rate {
            let due = Instant::now();
            stream = ByteStream::new(Paced { stream, rate, due });
        }
        Ok(Response::new(metadata, stream))
    }
}

/// The bytes that count already, and all that will: a resumed file counts whole, a range alone.
fn sizes(request: &Request, metadata: &Metadata) -> (u64, Option<u64>) {
    match request.range().filter(|_| !request.is_resuming()) {
        Some(range) => {
            let bytes = metadata.size().and_then(|size| range.within(size).ok());
            (0, bytes.map(|bytes| bytes.end - bytes.start))
        }
        None => (metadata.offset(), metadata.size()),
    }
}

fn too_large(size: impl std::fmt::Display, max: u64) -> Error {
    let message = format!("the content is {size} than the {max} bytes allowed");
    Error::new(ErrorKind::TooLarge, message).with_remedy(Remedy::RaiseMaxSize)
}

struct Counted {
    stream: ByteStream,
    counted: u64,
    max: u64,
}

#[async_trait]
impl Source for Counted {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let chunk = self.stream.next_chunk().await?;
        let length = chunk.as_ref().map_or(0, Bytes::len);
        self.counted = self.counted.saturating_add(length as u64);
        if self.counted > self.max {
            return Err(too_large("more", self.max));
        }
        Ok(chunk)
    }
}

struct Paced {
    stream: ByteStream,
    rate: NonZeroU64,
    /// When all that was given out is paid for.
    due: Instant,
}

#[async_trait]
impl Source for Paced {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(mut chunk) = self.stream.next_chunk().await? else {
            return Ok(None);
        };
        let rate = self.rate.get() as f64;
        let piece_size = (rate * PACE.as_secs_f64()).ceil() as usize;
        let piece = chunk.split_to(piece_size.min(chunk.len()));
        self.stream.unread(chunk);

        let earliest = Instant::now().checked_sub(PACE).unwrap_or(self.due);
        self.due = self.due.max(earliest) + Duration::from_secs_f64(piece.len() as f64 / rate);
        if self.due > Instant::now() {
            sleep_until(self.due).await;
        }
        Ok(Some(piece))
    }
}
