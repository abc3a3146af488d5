//! Opens a document, and joins its chunks into a stream.

use std::ops::Range;

use anyget_core::{
    ByteRange, ByteStream, Error, ErrorKind, Metadata, Pooled, Request, Response, Result, Source,
    async_trait, attribute,
};
use bytes::Bytes;

use crate::association::{Association, release};
use crate::chunk::{Chunk, Fetcher, LARGEST_OFFSET, ended_early};
use crate::source::{self, Description};
use crate::target::Document;
use crate::{doc_id, hit, text};

/// Opens a document. Its first chunk is fetched at once, to show that it exists.
pub(crate) async fn open(
    association: Pooled<Association>,
    database: &[u8],
    document: &Document,
    request: &Request,
) -> Result<Response> {
    let mut fetcher = Fetcher::new(association, database, document);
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
        release(fetcher.association);
        ByteStream::empty()
    } else {
        ByteStream::new(Remainder {
            fetcher: Some(fetcher),
            first: Some(text.clone()),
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
    Metadata::new(request.url())
        .with_media_type(media_type)
        .with_name(name)
        .with_value(
            attribute::WAIS_TYPE,
            text::decode(&document.kind, None).into_owned(),
        )
        .with_value(attribute::TARGET, described.map(String::from))
}

/// The chunks after the first.
struct Remainder {
    /// Gone once the last chunk has come.
    fetcher: Option<Fetcher>,
    /// The first chunk, until the second has been compared with it.
    first: Option<Bytes>,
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
        // A server that ignores offsets would repeat its first chunk for ever.
        if self.first.take().is_some_and(|first| first == text) && !is_last {
            fetcher.verify_offsets(&text).await?;
        }
        self.rest.start += text.len() as u64;
        match self.size {
            _ if self.rest.is_empty() => release(fetcher.association),
            Some(size) if is_last => return Err(ended_early(self.rest.start, size)),
            None if is_last => release(fetcher.association),
            _ => self.fetcher = Some(fetcher),
        }
        Ok(Some(text))
    }
}
