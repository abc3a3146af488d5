//! Partial content: where it lies, and asking for the rest when it is less than was wanted.

use std::ops::Range;

use anyget_core::{ByteRange, ByteStream, Bytes, Error, ErrorKind, Result, Source, async_trait};
use hyper::StatusCode;
use hyper::header::{CONTENT_ENCODING, CONTENT_RANGE, ETAG, HeaderValue, LAST_MODIFIED};

use crate::content_range::ContentRange;
use crate::message::Message;
use crate::transport::{Reply, Transport};
use crate::{header, status};

/// Which bytes a 206 reply holds.
pub(crate) struct Part {
    pub(crate) bytes: Range<u64>,
    pub(crate) total: Option<u64>,
}

impl Part {
    /// The part, if it holds the start of what was asked for.
    pub(crate) fn of(reply: &Reply, asked: Option<ByteRange>) -> Result<Self> {
        let range_error = |complaint: &str| {
            let words = header::text(&reply.headers, CONTENT_RANGE).unwrap_or_default();
            Error::new(ErrorKind::Range, complaint).with_reply(206, words)
        };
        let Some(ContentRange {
            part: Some(bytes),
            total,
        }) = ContentRange::of(&reply.headers)
        else {
            return Err(range_error("the server sent a part, but did not say which"));
        };
        let asked = asked.unwrap_or(ByteRange::starting_at(0));
        if bytes.start > asked.within(total.unwrap_or(bytes.end))?.start {
            return Err(range_error(
                "the server sent another part than was asked for",
            ));
        }
        Ok(Self { bytes, total })
    }

    /// Where the bytes that were asked for end, if that is known.
    fn wanted_end(&self, asked: Option<ByteRange>) -> Option<u64> {
        let last = asked.and_then(ByteRange::last);
        match (last.map(|last| last.saturating_add(1)), self.total) {
            (Some(end), Some(total)) => Some(end.min(total)),
            // The last bytes of a resource end where it does.
            (None, None) if asked.is_some_and(|it| it.first().is_none()) => Some(self.bytes.end),
            (end, total) => end.or(total),
        }
    }
}

/// What must be alike in replies whose content is joined.
fn validators(reply: &Reply) -> [Option<HeaderValue>; 3] {
    [ETAG, LAST_MODIFIED, CONTENT_ENCODING].map(|name| reply.headers.get(name).cloned())
}

/// The content of a 206 reply, and of as many more as it takes to meet the request.
pub(crate) struct Parts {
    stream: ByteStream,
    /// The place in the resource of the stream's next byte.
    position: u64,
    /// Where the stream must reach, by its own `Content-Range`.
    promised: u64,
    /// Where the bytes that were handed on end. A later part may start before that.
    delivered: u64,
    wanted_end: Option<u64>,
    total: Option<u64>,
    validators: [Option<HeaderValue>; 3],
    message: Message,
    transport: Transport,
}

impl Parts {
    pub(crate) fn new(
        reply: Reply,
        part: Part,
        message: Message,
        transport: Transport,
    ) -> Result<Self> {
        Ok(Self {
            validators: validators(&reply),
            stream: reply.into_content()?,
            position: part.bytes.start,
            promised: part.bytes.end,
            delivered: part.bytes.start,
            wanted_end: part.wanted_end(message.range),
            total: part.total,
            message,
            transport,
        })
    }

    /// Goes on to the next part. False if the resource, whose size was not told, has no more.
    async fn ask_for_rest(&mut self) -> Result<bool> {
        let last = self.message.range.and_then(ByteRange::last);
        let rest = last.and_then(|last| ByteRange::between(self.delivered, last));
        let rest = rest.or(Some(ByteRange::starting_at(self.delivered)));
        self.message.set_range(rest);
        let reply = self.transport.send(&self.message).await?;
        let (start, end, total) = match reply.status {
            StatusCode::PARTIAL_CONTENT => {
                let stated = ContentRange::of(&reply.headers);
                match stated.and_then(|stated| Some((stated.part?, stated.total))) {
                    Some((bytes, total)) => (bytes.start, Some(bytes.end), total),
                    None => return Err(self.cut_short("the server did not say which part is next")),
                }
            }
            StatusCode::OK => (0, reply.content_length(), reply.content_length()),
            StatusCode::RANGE_NOT_SATISFIABLE if self.total.is_none() => return Ok(false),
            _ => return Err(status::failure(&reply, &self.message)),
        };
        let has_other_size = self.total.zip(total).is_some_and(|(was, is)| was != is);
        if has_other_size || validators(&reply) != self.validators {
            return Err(self.cut_short("the resource changed on the server"));
        }
        if self.total.or(total).is_none_or(|it| it == self.delivered) && end == Some(self.delivered)
        {
            return Ok(false);
        }
        if start > self.delivered || end.is_some_and(|end| end <= self.delivered) {
            return Err(self.cut_short("the server does not send the next part"));
        }
        self.total = self.total.or(total);
        self.wanted_end = match reply.status {
            // The whole resource, which leaves nothing to ask for.
            StatusCode::OK => Some(self.delivered),
            _ => self.wanted_end.into_iter().chain(total).min(),
        };
        (self.position, self.promised) = (start, end.or(self.total).unwrap_or(self.delivered));
        self.stream = reply.into_content()?;
        Ok(true)
    }

    fn cut_short(&self, reason: &str) -> Error {
        let message = format!(
            "the transfer was cut short at byte {}: {reason}",
            self.delivered
        );
        Error::new(ErrorKind::CutShort, message)
    }
}

#[async_trait]
impl Source for Parts {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        loop {
            if let Some(chunk) = self.stream.next_chunk().await? {
                let repeated = (self.delivered - self.position).min(chunk.len() as u64);
                self.position = self.position.saturating_add(chunk.len() as u64);
                self.delivered = self.delivered.max(self.position);
                return Ok(Some(chunk.slice(repeated as usize..)));
            }
            if self.position < self.promised {
                return Err(self.cut_short("the part is shorter than the server said"));
            }
            let is_met = self.wanted_end.is_some_and(|end| self.delivered >= end);
            if is_met || !self.ask_for_rest().await? {
                return Ok(None);
            }
        }
    }
}
