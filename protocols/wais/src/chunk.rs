//! Asks for one chunk of a document, which must fit one of the server's messages.

use std::ops::Range;

use anyget_core::{Error, ErrorKind, Pooled, Result};
use bytes::Bytes;

use crate::association::Association;
use crate::target::Document;
use crate::wire::{Records, request};

/// Room in a reply for all but the text and the id.
const REPLY_OVERHEAD: u64 = 1000;

/// A server that can't send this much at once is given up on.
const SMALLEST_CHUNK: u64 = 256;

/// How much is asked for at each step of looking for a document's end.
const PROBE_SIZE: u64 = 4096;

/// Servers read offsets into 32 bits with a sign, so a larger one would wrap round.
pub(crate) const LARGEST_OFFSET: u64 = i32::MAX as u64;

#[derive(Debug)]
pub(crate) enum Chunk {
    Text {
        text: Bytes,
        is_last: bool,
    },
    /// There is nothing at this offset. If that is the first, here is the error.
    Beyond(Error),
}

impl Chunk {
    fn from_records(mut records: Records) -> Result<Self> {
        let has_text = !records.texts.is_empty();
        let mut diagnostics = records.diagnostics.iter();
        if let Some(failure) = diagnostics.find(|one| !one.is_end_of_document(has_text)) {
            return Err(failure.into());
        }
        if !has_text && !records.hits.is_empty() {
            let message = "the server answered the retrieval with hits";
            return Err(Error::new(ErrorKind::Protocol, message));
        }
        let end = records.diagnostics.first();
        let text = match records.texts.len() {
            0 => {
                let unexplained = || Error::new(ErrorKind::NotFound, "the server sent no document");
                return Ok(Self::Beyond(end.map_or_else(unexplained, Error::from)));
            }
            1 => records.texts.remove(0),
            _ => records.texts.concat().into(),
        };
        Ok(Self::Text {
            is_last: end.is_some() || text.is_empty(),
            text,
        })
    }
}

/// Retrieves the chunks of one document.
pub(crate) struct Fetcher {
    pub(crate) association: Pooled<Association>,
    database: Vec<u8>,
    document: Document,
    chunk_size: u64,
}

impl Fetcher {
    pub(crate) fn new(
        association: Pooled<Association>,
        database: &[u8],
        document: &Document,
    ) -> Self {
        let room = association
            .message_size()
            .saturating_sub(REPLY_OVERHEAD + document.id.len() as u64);
        Self {
            association,
            database: database.to_vec(),
            document: document.clone(),
            chunk_size: room.max(SMALLEST_CHUNK),
        }
    }

    /// The length that the URL states, if the document does end there. A short document needs no
    /// such question, as its first chunk shows its end.
    pub(crate) async fn confirm_stated_length(&mut self) -> Result<Option<u64>> {
        let worth_asking = self.chunk_size..LARGEST_OFFSET;
        let Some(length) = self
            .document
            .stated_length
            .filter(|length| worth_asking.contains(length))
        else {
            return Ok(None);
        };
        Ok(match self.chunk(length - 1..length + 1).await? {
            Chunk::Text {
                text,
                is_last: true,
            } if text.len() == 1 => Some(length),
            _ => None,
        })
    }

    /// Finds the size, which only a search would tell, by doubling an offset and then bisecting.
    pub(crate) async fn measure(&mut self) -> Result<Option<u64>> {
        let (mut at_least, mut at_most) = (0u64, None);
        while at_most.is_none_or(|at_most| at_least < at_most) {
            let offset = at_most.map_or(at_least * 2, |at_most| at_least.midpoint(at_most));
            if offset + PROBE_SIZE > LARGEST_OFFSET {
                return Ok(None);
            }
            match self.chunk(offset..offset + PROBE_SIZE).await? {
                Chunk::Text { text, is_last } if !text.is_empty() => {
                    at_least = offset + text.len() as u64;
                    if is_last {
                        break;
                    }
                }
                _ => at_most = Some(offset),
            }
        }
        Ok(Some(at_least))
    }

    /// As much of the start of `range` as one reply holds.
    pub(crate) async fn chunk(&mut self, range: Range<u64>) -> Result<Chunk> {
        let (start, likely_length) = (range.start, self.document.likely_length());
        let (records, end) = self.retrieve(range).await?;
        let is_end_stated = !records.diagnostics.is_empty();
        let mut chunk = Chunk::from_records(records)?;
        let (reached, is_last) = match &mut chunk {
            Chunk::Text { text, is_last } => {
                let reached = start + text.len() as u64;
                // The original clients never ask past a known length, so servers may not expect it.
                *is_last |= reached < end && Some(reached) == likely_length;
                (reached, *is_last)
            }
            Chunk::Beyond(_) if start == 0 => return Ok(chunk),
            Chunk::Beyond(_) => (start, true),
        };
        if reached > end {
            let message = "the server sent more text than was asked for";
            return Err(Error::new(ErrorKind::Protocol, message));
        }
        // The known length may be stale, but only an end that the server states overrules it.
        match likely_length {
            Some(length) if is_last && !is_end_stated && reached < length => {
                Err(ended_early(reached, length))
            }
            _ => Ok(chunk),
        }
    }

    /// The reply for the start of `range`, and the offset up to which it was asked for.
    async fn retrieve(&mut self, range: Range<u64>) -> Result<(Records, u64)> {
        let start = range.start;
        if start >= LARGEST_OFFSET {
            let message = "the document is longer than the 2 GiB that WAIS can address";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        loop {
            let end = (start + self.chunk_size).min(range.end).min(LARGEST_OFFSET);
            let Document { id, kind, .. } = &self.document;
            let packet = request::retrieve(&self.database, id, kind, start..end);
            let summary = format!("retrieve bytes {start} to {end} as {}", kind.escape_ascii());
            match self.association.query(&packet, summary).await?.1 {
                Some(records) => return Ok((records, end)),
                // The reply did not fit the server's buffer, whatever size it had promised.
                None if end - start > SMALLEST_CHUNK => {
                    self.chunk_size = SMALLEST_CHUNK.max((end - start) / 4)
                }
                None => {
                    let message = "the server answered the retrieval with an empty packet";
                    return Err(Error::new(ErrorKind::Server, message));
                }
            }
        }
    }

    /// Fails if the server gives `text` even for an offset that no document reaches.
    pub(crate) async fn verify_offsets(&mut self, text: &Bytes) -> Result<()> {
        let far = LARGEST_OFFSET - text.len() as u64..LARGEST_OFFSET;
        if self.retrieve(far).await?.0.texts.concat() == *text {
            let message = "the server sends the same text whatever offset is asked for";
            return Err(Error::new(ErrorKind::Protocol, message));
        }
        Ok(())
    }
}

pub(crate) fn ended_early(position: u64, size: u64) -> Error {
    let message = format!("the document ended after {position} of {size} bytes");
    Error::new(ErrorKind::CutShort, message)
}
