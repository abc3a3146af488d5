//! The caller's limits on the size and speed of a body.

use std::future::poll_fn;
use std::num::NonZeroU64;
use std::pin::pin;
use std::task::Poll;

use crate::meter::{Meter, MinSpeed};
use crate::{Body, ByteStream, Bytes, Metadata, Request, Response, Result, Source, async_trait};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limits {
    pub(super) max_size: Option<u64>,
    pub(super) rate: Option<NonZeroU64>,
    pub(super) min_speed: Option<MinSpeed>,
}

impl Limits {
    /// `read` bytes of content came while the response was opened.
    pub(super) fn apply(
        self,
        request: &Request,
        response: Response,
        read: u64,
    ) -> Result<Response> {
        let has_content = !request.is_metadata_only() && !response.metadata().is_unchanged();
        // HTTP's handler does its own counting, since that comes before decompression.
        let log = (request.log()).filter(|_| response.metadata().headers().is_none());
        let has_limits = self.max_size.is_some() || self.rate.is_some() || self.min_speed.is_some();
        if !has_limits && log.is_none() || !has_content {
            return Ok(response);
        }
        let meter = |counted| {
            Meter::new(self.max_size, self.rate, counted)
                .with_min_speed(self.min_speed)
                .with_log(log.cloned())
        };
        match response.into_parts() {
            (metadata, Body::Stream(stream)) => {
                let (counted, expected) = sizes(request, &metadata);
                let meter = meter(counted);
                meter.check_size(expected.unwrap_or(0))?;
                let stream = ByteStream::new(Metered { stream, meter });
                Ok(Response::new(metadata, stream))
            }
            (metadata, body) => Response::new(metadata, body).with_meter(meter(0), read),
        }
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

struct Metered {
    stream: ByteStream,
    meter: Meter,
}

impl Metered {
    async fn next_chunk_in_time(&mut self) -> Result<Option<Bytes>> {
        let mut next = pin!(self.stream.next_chunk());
        poll_fn(|cx| match next.as_mut().poll(cx) {
            Poll::Pending => self
                .meter
                .check_speed(cx)
                .map_or_else(|error| Poll::Ready(Err(error)), |()| Poll::Pending),
            ready => ready,
        })
        .await
    }
}

#[async_trait]
impl Source for Metered {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(mut chunk) = self.next_chunk_in_time().await? else {
            return Ok(None);
        };
        let piece = chunk.split_to(self.meter.piece_size().min(chunk.len()));
        self.stream.unread(chunk);
        self.meter.count(piece.len() as u64)?;
        poll_fn(|cx| self.meter.poll_pause(cx)).await;
        Ok(Some(piece))
    }
}
