//! Copying a stream into a file, in few large writes and little memory.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyget_core::{ByteStream, Result};
use bytes::{Bytes, BytesMut};
use futures_util::FutureExt;
use futures_util::future::try_join;
use tokio::task::coop::consume_budget;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::error::file_error;

/// Small chunks are gathered up to this many bytes for one write.
const BLOCK_SIZE: usize = 256 * 1024;
/// A chunk of this size is worth a write of its own, and is not copied.
const LARGE_CHUNK: usize = 64 * 1024;
/// How long bytes wait for more, so that a slow download still reaches the disk.
const GATHERING_TIME: Duration = Duration::from_millis(50);

/// What stopped the gathering of a block. Bytes before a failure are good, and are written.
enum Stop {
    MoreToCome,
    End(Result<()>),
}

pub(super) struct Copier<'a> {
    stream: &'a mut ByteStream,
    block: Bytes,
    stop: Stop,
    buffer: BytesMut,
    copied: u64,
}

impl<'a> Copier<'a> {
    /// Gathers the first block. It fails if the stream does before its first byte.
    pub(super) async fn start(stream: &'a mut ByteStream) -> Result<Self> {
        let mut copier = Self {
            stream,
            block: Bytes::new(),
            stop: Stop::MoreToCome,
            buffer: BytesMut::new(),
            copied: 0,
        };
        copier.gather().await;
        match copier.stop {
            Stop::End(Err(error)) if copier.block.is_empty() => Err(error),
            _ => Ok(copier),
        }
    }

    /// Whether the stream had no bytes at all.
    pub(super) fn is_empty(&self) -> bool {
        self.block.is_empty()
    }

    /// Whether the first block is all of the content.
    pub(super) fn has_all(&self) -> bool {
        matches!(self.stop, Stop::End(Ok(())))
    }

    /// Writes it all in this task, and tells `progress` the count so far.
    ///
    /// An ordinary file only fills the system's cache, which takes less than handing bytes over.
    pub(super) async fn write(
        mut self,
        mut file: &File,
        path: &Path,
        progress: impl Fn(u64),
    ) -> Result<u64> {
        loop {
            let written = file.write_all(&self.take_block());
            written.map_err(|error| file_error("write", path, error))?;
            progress(self.copied);
            if let Stop::End(end) = self.stop {
                return end.map(|()| self.copied);
            }
            self.gather().await;
        }
    }

    /// Has a thread write each block while the next is read. So a full pipe stops no task.
    pub(super) async fn write_on_thread(
        mut self,
        file: Arc<File>,
        path: &Path,
        progress: impl Fn(u64),
    ) -> Result<u64> {
        loop {
            let (file, block) = (Arc::clone(&file), self.take_block());
            let writing = on_thread(move || (&*file).write_all(&block));
            let written = writing.map(|done| done.map_err(|e| file_error("write", path, e)));
            progress(self.copied);
            if let Stop::End(end) = self.stop {
                return written.await.and(end).map(|()| self.copied);
            }
            try_join(written, self.gather().map(Ok)).await?;
        }
    }

    fn take_block(&mut self) -> Bytes {
        self.copied += self.block.len() as u64;
        std::mem::take(&mut self.block)
    }

    async fn gather(&mut self) {
        // A stream that is always ready must not keep other downloads, or a cancel, waiting.
        consume_budget().await;
        match self.stream.next_chunk().await {
            Ok(Some(chunk)) if chunk.len() >= LARGE_CHUNK => self.block = chunk,
            Ok(Some(chunk)) => {
                self.append(chunk);
                let filling = timeout(GATHERING_TIME, self.fill()).await;
                self.stop = filling.unwrap_or(Stop::MoreToCome);
                self.block = self.buffer.split().freeze();
            }
            end => self.stop = Stop::End(end.map(drop)),
        }
    }

    async fn fill(&mut self) -> Stop {
        while self.buffer.len() < BLOCK_SIZE {
            consume_budget().await;
            match next_within(self.stream, (BLOCK_SIZE - self.buffer.len()) as u64).await {
                Ok(Some(chunk)) => self.append(chunk),
                end => return Stop::End(end.map(drop)),
            }
        }
        Stop::MoreToCome
    }

    /// The chunk is dropped here, so that its source can use its buffer again.
    fn append(&mut self, chunk: Bytes) {
        self.buffer.extend_from_slice(&chunk);
    }
}

/// The next bytes of a stream, but no more than `limit`, which is not 0.
pub(super) async fn next_within(stream: &mut ByteStream, limit: u64) -> Result<Option<Bytes>> {
    let Some(mut chunk) = stream.next_chunk().await? else {
        return Ok(None);
    };
    if let Some(limit) = usize::try_from(limit).ok().filter(|&n| n < chunk.len()) {
        stream.unread(chunk.split_off(limit));
    }
    Ok(Some(chunk))
}

/// Starts a file operation that may take long on a thread of its own.
pub(crate) fn on_thread<T: Send + 'static>(
    operation: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> impl Future<Output = io::Result<T>> {
    spawn_blocking(operation).map(|joined| joined.unwrap_or_else(|error| Err(error.into())))
}
