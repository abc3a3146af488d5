//! A record's block as a stream or a listing.
//!
//! The file is read without a thread pool: each read is short, and mostly from the page cache.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyget::{
    ByteStream, Bytes, Charset, Entry, EntryKind, Error, ErrorKind, Listing, Request, Result,
    Source, async_trait,
};
use tokio::task::coop::consume_budget;

use crate::description::read_entry;
use crate::format::{Block, Location, MAX_HEAD_SIZE, unreadable};

const CHUNK_SIZE: u64 = 64 << 10;

/// A block, and where it is for the sake of errors.
pub(super) struct Content {
    block: BufReader<Block>,
    path: Arc<Path>,
    location: Location,
}

impl Content {
    pub(super) fn new(block: Block, path: Arc<Path>, location: Location) -> Self {
        let block = BufReader::new(block);
        Self {
            block,
            path,
            location,
        }
    }

    pub(super) fn left(&self) -> u64 {
        self.block.get_ref().left() + self.block.buffer().len() as u64
    }

    pub(super) fn damaged(&self, reason: &str) -> Error {
        self.failed(io::Error::new(io::ErrorKind::InvalidData, reason))
    }

    fn failed(&self, error: io::Error) -> Error {
        unreadable(&self.path, self.location.offset, error)
    }

    fn chunk(&mut self) -> Result<Option<Bytes>> {
        let mut chunk = Vec::with_capacity(self.left().min(CHUNK_SIZE) as usize);
        let read = (&mut self.block).take(CHUNK_SIZE).read_to_end(&mut chunk);
        Ok((read.map_err(|error| self.failed(error))? > 0).then(|| chunk.into()))
    }

    fn entry(&mut self, charset: Option<Charset>) -> Result<Option<Entry>> {
        let mut line = Vec::new();
        let read = ((&mut self.block).take(MAX_HEAD_SIZE)).read_until(b'\n', &mut line);
        if read.map_err(|error| self.failed(error))? == 0 {
            return Ok(None);
        }
        let entry = read_entry(&line, charset);
        (entry.map(Some)).ok_or_else(|| self.damaged("an entry can't be read"))
    }
}

pub(super) fn truncated() -> Error {
    Error::new(ErrorKind::CutShort, "the archive has only a part of it")
        .with_hint("record it again, whole")
        .with_retryable(false)
}

/// A failure to read a block. A handler would take it for the network's, or for a proper end.
#[derive(Clone, Default)]
pub(super) struct ReadFailure(Arc<OnceLock<Error>>);

impl ReadFailure {
    /// The cause behind a handler's error.
    pub(super) fn cause_of(&self, error: Error) -> Error {
        (self.0.get().cloned()).unwrap_or_else(|| error.with_retryable(false))
    }

    /// The handler's stream, which ends properly only if the block did and was whole.
    pub(super) fn guard(self, stream: ByteStream, is_partial: bool) -> ByteStream {
        ByteStream::new(Guarded {
            stream,
            read_failure: self,
            is_partial,
        })
    }
}

struct Guarded {
    stream: ByteStream,
    read_failure: ReadFailure,
    is_partial: bool,
}

#[async_trait]
impl Source for Guarded {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        match self.stream.next_chunk().await {
            Ok(Some(chunk)) => Ok(Some(chunk)),
            _ if self.is_partial => Err(self.read_failure.cause_of(truncated())),
            Ok(None) => self.read_failure.0.get().cloned().map_or(Ok(None), Err),
            Err(error) => Err(self.read_failure.cause_of(error)),
        }
    }
}

pub(super) fn stream(content: Content, read_failure: ReadFailure) -> ByteStream {
    ByteStream::new(Chunks {
        content,
        read_failure,
    })
}

struct Chunks {
    content: Content,
    read_failure: ReadFailure,
}

#[async_trait]
impl Source for Chunks {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        consume_budget().await;
        let chunk = self.content.chunk();
        chunk.inspect_err(|error| _ = self.read_failure.0.set(error.clone()))
    }
}

/// How much of a listing a record has.
pub(super) struct Extent {
    pub(super) entries: u64,
    /// Whether the handler left entries out.
    pub(super) is_cut: bool,
    pub(super) is_partial: bool,
}

pub(super) fn listing(mut content: Content, extent: Extent, request: &Request) -> Result<Listing> {
    let charset = request.charset();
    let mut first = content.entry(charset)?;
    let kind = first.as_ref().map(Entry::kind);
    let limit = kind.map_or(request.limit(), |kind| request.limit_for(kind));
    let surplus = limit.and_then(|limit| extent.entries.checked_sub(limit));
    // A limit keeps a group's last articles, which a listing that broke off lacks.
    let keeps_last = kind == Some(EntryKind::Article);
    let lacks_last = extent.is_partial && !extent.is_cut;
    let surplus = surplus.filter(|_| !(keeps_last && lacks_last));
    let mut to_skip = surplus.filter(|_| keeps_last).unwrap_or(0);
    let is_cut = extent.is_cut || to_skip > 0 || extent.is_partial && surplus.is_some();
    while to_skip > 0 && first.is_some() {
        (first, to_skip) = (content.entry(charset)?, to_skip - 1);
    }
    let entries = Entries {
        first,
        content,
        charset,
        ends_early: extent.is_partial && surplus.is_none(),
    };
    Ok(Listing::new(entries).with_limit(limit).with_cut(is_cut))
}

struct Entries {
    first: Option<Entry>,
    content: Content,
    charset: Option<Charset>,
    /// Whether the request wants more than the record has.
    ends_early: bool,
}

#[async_trait]
impl Source for Entries {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        consume_budget().await;
        let next = match self.first.take() {
            None => self.content.entry(self.charset)?,
            first => first,
        };
        match next {
            None if self.ends_early => Err(truncated()),
            next => Ok(next),
        }
    }
}
