//! Giving exactly the bytes of a range, whatever the server made of it.

use crate::{
    ByteRange, ByteStream, Bytes, Error, ErrorKind, Metadata, Response, Result, Source, async_trait,
};

pub(super) fn trim(range: ByteRange, metadata: Metadata, stream: ByteStream) -> Result<Response> {
    let size = metadata.size();
    let (start, end) = match (size, range.first()) {
        (Some(size), _) => range.within(size).map(|at| (at.start, Some(at.end)))?,
        (None, Some(first)) => (first, range.last().map(|last| last.saturating_add(1))),
        // The server found the tail itself.
        (None, None) if metadata.offset() > 0 => (metadata.offset(), None),
        (None, None) => {
            let message = "the server does not tell the size, so the last bytes can't be found";
            return Err(Error::new(ErrorKind::Range, message).with_hint("fetch it whole"));
        }
    };
    check_start(start, &metadata)?;
    let trimmed = Trimmed {
        stream,
        position: metadata.offset(),
        start,
        end,
        size,
    };
    let metadata = metadata.with_offset(start);
    Ok(Response::new(metadata, ByteStream::new(trimmed)))
}

/// A stream may start early, but never past the first byte wanted.
pub(super) fn check_start(start: u64, metadata: &Metadata) -> Result<()> {
    let offset = metadata.offset();
    if offset > start {
        let message = format!("the server starts at byte {offset}, and not at byte {start}");
        return Err(Error::new(ErrorKind::Range, message));
    }
    Ok(())
}

struct Trimmed {
    stream: ByteStream,
    position: u64,
    start: u64,
    end: Option<u64>,
    size: Option<u64>,
}

#[async_trait]
impl Source for Trimmed {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        // A range that runs to the end reads on, so that the server's closing reply is heard.
        if self.end != self.size && self.end.is_some_and(|end| self.position >= end) {
            return Ok(None);
        }
        let Some(chunk) = self.stream.next_chunk().await? else {
            return self.check_end().map(|()| None);
        };
        let index = |place: u64| {
            let distance = usize::try_from(place.saturating_sub(self.position));
            distance.map_or(chunk.len(), |distance| distance.min(chunk.len()))
        };
        let wanted = chunk.slice(index(self.start)..self.end.map_or(chunk.len(), index));
        self.position = self.position.saturating_add(chunk.len() as u64);
        Ok(Some(wanted))
    }
}

impl Trimmed {
    fn check_end(&self) -> Result<()> {
        let position = self.position;
        if self.size.is_some() && self.end.is_some_and(|end| position < end) {
            let message = format!("the content ended at byte {position}, inside the range");
            Err(Error::new(ErrorKind::CutShort, message))
        } else if position < self.start {
            let message = format!("the range starts past the end, at {position} bytes");
            Err(Error::new(ErrorKind::Range, message))
        } else {
            Ok(())
        }
    }
}
