//! Fetches a document in chunks, each of which fits one of the server's messages.

use std::ops::Range;

use anyget_core::{
    ByteRange, ByteStream, Error, ErrorKind, Metadata, Request, Response, Result, Source,
    async_trait,
};
use bytes::Bytes;

use crate::link::{Home, Link};
use crate::source::{self, Description};
use crate::target::Document;
use crate::wire::{Records, request};
use crate::{doc_id, hit, text};

/// Room in a reply for all but the text and the id.
const REPLY_OVERHEAD: u64 = 1000;

/// A server that can't send this much at once is given up on.
const SMALLEST_CHUNK: u64 = 256;

/// How much is asked for at each step of looking for a document's end.
const PROBE_SIZE: u64 = 4096;

/// Servers read offsets into 32 bits with a sign, and so take a larger one for another.
const LARGEST_OFFSET: u64 = i32::MAX as u64;

/// Opens a document. Its first chunk is fetched at once, to show that it exists.
pub(crate) async fn open(
    link: Link,
    home: Home,
    database: &[u8],
    document: &Document,
    request: &Request,
) -> Result<Response> {
    let mut fetcher = Fetcher::new(link, database, document);
    let mut size = fetcher.confirm_stated_length().await?;
    let wants_tail = request.range().is_some_and(|range| range.first().is_none());
    if size.is_none() && (wants_tail || request.is_metadata_only()) {
        size = fetcher.measure().await?;
    }
    let mut range = wanted_bytes(request.range(), size);
    let mut first = fetcher.chunk(range.clone()).await?;
    if range.start > 0 && matches!(first, Chunk::Beyond(_)) {
        // Reading from the start tells a short document from a missing one.
        range.start = 0;
        first = fetcher.chunk(range.clone()).await?;
    }
    let (text, is_last) = match first {
        Chunk::Text { text, is_last } => (text, is_last),
        Chunk::Beyond(error) => return Err(error),
    };
    let position = range.start + text.len() as u64;
    if is_last {
        size = Some(position);
    }
    let whole = (is_last && range.start == 0).then_some(&text[..]);
    let metadata = describe(document, whole, request)
        .with_size(size)
        .with_offset(range.start);

    let rest = position..size.map_or(range.end, |size| size.min(range.end));
    let mut stream = if rest.is_empty() || request.is_metadata_only() {
        fetcher.link.release(&home);
        ByteStream::empty()
    } else {
        ByteStream::new(Remainder {
            fetcher: Some(fetcher),
            home,
            rest,
            size,
        })
    };
    if !request.is_metadata_only() {
        stream.unread(text);
    }
    Ok(Response::new(metadata, stream))
}

fn wanted_bytes(range: Option<ByteRange>, size: Option<u64>) -> Range<u64> {
    let start = range.and_then(|range| match size {
        Some(size) => Some(range.within(size).ok()?.start),
        None => range.first(),
    });
    let end = range
        .and_then(ByteRange::last)
        .map_or(u64::MAX, |last| last.saturating_add(1));
    start.filter(|&start| start < LARGEST_OFFSET).unwrap_or(0)..end
}

fn describe(document: &Document, whole: Option<&[u8]>, request: &Request) -> Metadata {
    let media_type = hit::media_type(&document.kind, &document.id);
    let described = whole
        .filter(|_| media_type == Some(source::MEDIA_TYPE))
        .and_then(|content| Description::parse(content).url());
    let name = doc_id::file_name(&document.id)
        .map(|name| text::decode(name, request.charset()).into_owned());
    let metadata = Metadata::new(request.url())
        .with_media_type(media_type)
        .with_name(name)
        .with_attribute("wais_type", &*text::decode(&document.kind, None));
    match described {
        Some(url) => metadata.with_attribute("target", url.as_str()),
        None => metadata,
    }
}

#[derive(Debug)]
enum Chunk {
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

struct Fetcher {
    link: Link,
    database: Vec<u8>,
    document: Document,
    chunk_size: u64,
}

impl Fetcher {
    fn new(link: Link, database: &[u8], document: &Document) -> Self {
        let room = link
            .message_size()
            .saturating_sub(REPLY_OVERHEAD + document.id.len() as u64);
        Self {
            link,
            database: database.to_vec(),
            document: document.clone(),
            chunk_size: room.max(SMALLEST_CHUNK),
        }
    }

    /// The length that the URL states, if the document does end there. A short document needs no
    /// such question, as its first chunk shows its end.
    async fn confirm_stated_length(&mut self) -> Result<Option<u64>> {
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
    async fn measure(&mut self) -> Result<Option<u64>> {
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
    async fn chunk(&mut self, range: Range<u64>) -> Result<Chunk> {
        loop {
            let asked = self.chunk_size.min(range.end - range.start);
            let (start, end) = (range.start, range.start + asked);
            let Document { id, kind, .. } = &self.document;
            let packet = request::retrieve(&self.database, id, kind, start..end);
            let summary = format!("retrieve bytes {start} to {end} as {}", kind.escape_ascii());
            match self
                .link
                .ask(&packet, summary)
                .await?
                .1
                .map(Chunk::from_records)
                .transpose()?
            {
                Some(Chunk::Text { text, .. }) if text.len() as u64 > asked => {
                    return Err(Error::new(
                        ErrorKind::Protocol,
                        "the server sent more text than was asked for",
                    ));
                }
                // The original clients never ask past a known length, so servers may take that ill.
                Some(Chunk::Text { text, is_last }) => {
                    let reached = start + text.len() as u64;
                    let is_last = is_last
                        || (reached < end && Some(reached) == self.document.likely_length());
                    return Ok(Chunk::Text { text, is_last });
                }
                Some(beyond) => return Ok(beyond),
                // The reply did not fit the server's buffer, whatever size it had promised.
                None if asked > SMALLEST_CHUNK => self.chunk_size = SMALLEST_CHUNK.max(asked / 4),
                None => {
                    let message = "the server answered the retrieval with an empty packet";
                    return Err(Error::new(ErrorKind::Server, message));
                }
            }
        }
    }
}

/// The chunks after the first.
struct Remainder {
    /// Gone once the last chunk has come.
    fetcher: Option<Fetcher>,
    home: Home,
    rest: Range<u64>,
    size: Option<u64>,
}

#[async_trait]
impl Source for Remainder {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let Some(mut fetcher) = self.fetcher.take() else {
            return Ok(None);
        };
        let (text, is_last) = match fetcher.chunk(self.rest.clone()).await {
            Ok(Chunk::Text { text, is_last }) => (text, is_last),
            Ok(Chunk::Beyond(_)) => (Bytes::new(), true),
            Err(error) if error.kind() == ErrorKind::EmptyReply => {
                let position = self.rest.start;
                let message = format!("the server closed at byte {position} of the document");
                return Err(Error::new(ErrorKind::CutShort, message));
            }
            Err(error) => return Err(error),
        };
        self.rest.start += text.len() as u64;
        match self.size {
            _ if self.rest.is_empty() => fetcher.link.release(&self.home),
            Some(size) if is_last => {
                let message = format!(
                    "the document ended after {} of {size} bytes",
                    self.rest.start
                );
                return Err(Error::new(ErrorKind::CutShort, message));
            }
            None if is_last => fetcher.link.release(&self.home),
            _ => self.fetcher = Some(fetcher),
        }
        Ok(Some(text))
    }
}
