//! Moving a stream into a file, in few large writes and little memory.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, mpsc as blocking_mpsc};
use std::thread;
use std::time::Duration;

use anyget_core::{ByteStream, Result};
use tokio::sync::{mpsc, oneshot};

use super::file_error;
use super::held::next_within;

/// How many bytes are gathered for one write.
const BLOCK_SIZE: usize = 256 * 1024;
/// How long bytes wait for more, so that a slow download still reaches the disk.
const GATHERING_TIME: Duration = Duration::from_millis(50);
/// How many blocks go round between the reader and the writing thread.
const BLOCKS: usize = 4;
/// Up to here a thread would cost more than it saves.
const WRITTEN_IN_PLACE: u64 = 1024 * 1024;

/// What stopped the gathering of a block. Bytes before a failure are good, and are written.
enum Stop {
    MoreToCome,
    End(Result<()>),
}

pub(super) struct Pump<'a> {
    stream: &'a mut ByteStream,
    block: Vec<u8>,
    stop: Stop,
    moved: u64,
}

impl<'a> Pump<'a> {
    /// Gathers the first block. It fails if the stream does before its first byte.
    pub(super) async fn prime(stream: &'a mut ByteStream) -> Result<Self> {
        let mut block = Vec::new();
        match gather(stream, &mut block).await {
            Stop::End(Err(error)) if block.is_empty() => Err(error),
            stop => Ok(Self {
                stream,
                block,
                stop,
                moved: 0,
            }),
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

    /// Writes it all to an ordinary file, and tells `progress` the count so far.
    pub(super) async fn into_file(
        mut self,
        file: &Arc<File>,
        path: &Path,
        progress: impl Fn(u64),
    ) -> Result<u64> {
        while self.moved < WRITTEN_IN_PLACE {
            let written = (&**file).write_all(&self.block);
            written.map_err(|error| file_error("write", path, error))?;
            self.moved += self.block.len() as u64;
            progress(self.moved);
            if let Stop::End(end) = self.stop {
                return end.map(|()| self.moved);
            }
            self.stop = gather(self.stream, &mut self.block).await;
        }
        self.through_thread(Arc::clone(file), path, progress).await
    }

    /// Has a thread do the writing, so that reading goes on meanwhile, and a full pipe stops no task.
    pub(super) async fn through_thread(
        mut self,
        file: Arc<File>,
        path: &Path,
        progress: impl Fn(u64),
    ) -> Result<u64> {
        let failed = |error| file_error("write", path, error);
        let mut writer = Writer::start(file).map_err(failed)?;
        let end = loop {
            self.moved += self.block.len() as u64;
            let spare = writer.exchange(self.block).await;
            progress(self.moved);
            self.block = match (self.stop, spare) {
                (Stop::MoreToCome, Some(spare)) => spare,
                (Stop::End(end), _) => break end,
                (Stop::MoreToCome, None) => break Ok(()),
            };
            self.stop = gather(self.stream, &mut self.block).await;
        };
        writer.finish().await.map_err(failed)?;
        end.map(|()| self.moved)
    }
}

/// Chunks are copied rather than kept, so that their source can use its buffer again.
async fn gather(stream: &mut ByteStream, block: &mut Vec<u8>) -> Stop {
    block.clear();
    if let Stop::End(end) = fill(stream, block, 1).await {
        return Stop::End(end);
    }
    let rest = tokio::time::timeout(GATHERING_TIME, fill(stream, block, BLOCK_SIZE));
    rest.await.unwrap_or(Stop::MoreToCome)
}

async fn fill(stream: &mut ByteStream, block: &mut Vec<u8>, at_least: usize) -> Stop {
    while block.len() < at_least {
        match next_within(stream, (BLOCK_SIZE - block.len()) as u64).await {
            Ok(Some(chunk)) => block.extend_from_slice(&chunk),
            end => return Stop::End(end.map(drop)),
        }
    }
    Stop::MoreToCome
}

/// A thread that writes blocks and hands them back. It ends when this is dropped.
struct Writer {
    full: blocking_mpsc::Sender<Vec<u8>>,
    spare: mpsc::UnboundedReceiver<Vec<u8>>,
    result: oneshot::Receiver<io::Result<()>>,
}

impl Writer {
    fn start(file: Arc<File>) -> io::Result<Self> {
        let (full, to_write) = blocking_mpsc::channel::<Vec<u8>>();
        let (written, spare) = mpsc::unbounded_channel();
        let (report, result) = oneshot::channel();
        for _ in 1..BLOCKS {
            let _ = written.send(Vec::new());
        }
        let write_all = move || {
            to_write.into_iter().try_for_each(|block| {
                (&*file).write_all(&block)?;
                let _ = written.send(block);
                Ok(())
            })
        };
        // Not the runtime's pool, where writers that wait for blocks could starve those who read them.
        let thread = thread::Builder::new().name("anyget-save".into());
        thread.spawn(move || drop(report.send(write_all())))?;
        Ok(Self {
            full,
            spare,
            result,
        })
    }

    /// Hands over a block and gets one to fill, or `None` if writing has failed.
    async fn exchange(&mut self, block: Vec<u8>) -> Option<Vec<u8>> {
        self.full.send(block).ok()?;
        self.spare.recv().await
    }

    /// Waits until everything is written.
    async fn finish(self) -> io::Result<()> {
        drop(self.full);
        self.result.await.map_err(io::Error::other)?
    }
}
