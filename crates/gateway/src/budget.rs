//! The memory that all browsers share for the pages that are held whole.
//!
//! A page is read, adapted and sent, and each step has a share of its own. A page waits only for
//! those that are further on than itself, so none waits for ever.

use std::io::{Read, Seek, Write};
use std::sync::Arc;

use anyget::{ByteStream, Bytes, Error, ErrorKind, Result};
use futures_util::stream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::time_limit::TimeLimit;

const MIB: usize = 1 << 20;

/// The most bytes of a page, article or record.
pub(crate) const MAX_DOCUMENT_LENGTH: usize = 16 * MIB;

/// What any connection may hold without asking, so that ordinary pages never wait for large ones.
const FREE_BYTES: usize = 256 * 1024;

/// Adapting takes a core and several times a page's size. So two small pages are adapted at a
/// time, and beside them two large ones, or one of more than half the greatest length.
const TURNS: usize = 2;

#[derive(Debug)]
pub(crate) struct Budget {
    reading: Arc<Semaphore>,
    /// Lets one page be read to its end when half-read ones have taken all the rest.
    overdraft: Arc<Semaphore>,
    adapting_small: Arc<Semaphore>,
    adapting_large: Arc<Semaphore>,
    sending: Arc<Semaphore>,
}

/// Bytes that count against the budget for as long as they are held.
#[derive(Default)]
struct CountedBytes {
    bytes: Vec<u8>,
    permits: Vec<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for CountedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Budget {
    /// A budget with this many bytes for pages that are being read, and as many for those being sent.
    pub(crate) fn new(bytes: usize) -> Self {
        let semaphore = |permits| Arc::new(Semaphore::new(permits));
        Self {
            reading: semaphore(bytes),
            overdraft: semaphore(1),
            adapting_small: semaphore(TURNS),
            adapting_large: semaphore(TURNS),
            sending: semaphore(bytes),
        }
    }

    /// Reads a document whole. While there is no room for more of it, its server waits.
    pub(crate) async fn read(&self, mut stream: ByteStream, time: &mut TimeLimit) -> Result<Bytes> {
        let (mut held, mut allowed) = (CountedBytes::default(), FREE_BYTES);
        while let Some(chunk) = time.wait_for(stream.next_chunk()).await? {
            let length = held.bytes.len() + chunk.len();
            if length > MAX_DOCUMENT_LENGTH {
                let message = format!(
                    "this is too large to show (over {} MiB)",
                    MAX_DOCUMENT_LENGTH / MIB
                );
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            let capacity = length.next_power_of_two();
            if capacity > allowed {
                let permit;
                (permit, allowed) = tokio::select! {
                    biased;
                    permit = acquire(&self.reading, capacity - allowed) => (permit, capacity),
                    permit = acquire(&self.overdraft, 1) => (permit, MAX_DOCUMENT_LENGTH),
                };
                held.permits.push(permit);
            }
            held.bytes.reserve_exact(capacity - held.bytes.len());
            held.bytes.extend_from_slice(&chunk);
        }
        Ok(Bytes::from_owner(held))
    }

    /// Makes a page of a document on another thread, in its turn. Gives the page and its length.
    ///
    /// A page that there is no room for is sent from a file, since a browser may be slow to read.
    pub(crate) async fn adapt(
        &self,
        source: Bytes,
        adapt: impl FnOnce(Bytes) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<(ByteStream, u64)> {
        let turn = match source.len() {
            ..=FREE_BYTES => acquire(&self.adapting_small, 1).await,
            length => {
                acquire(
                    &self.adapting_large,
                    length.div_ceil(MAX_DOCUMENT_LENGTH / TURNS),
                )
                .await
            }
        };
        let sending = Arc::clone(&self.sending);
        let adapting = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let mut bytes = adapt(source)?;
            bytes.shrink_to_fit();
            let length = bytes.len() as u64;
            let charge = u32::try_from(bytes.len().saturating_sub(FREE_BYTES)).unwrap_or(u32::MAX);
            let page = match sending.try_acquire_many_owned(charge) {
                Ok(permit) => ByteStream::from_bytes(Bytes::from_owner(CountedBytes {
                    bytes,
                    permits: vec![permit],
                })),
                Err(_) => through_file(&bytes).map_err(no_room)?,
            };
            Ok((page, length))
        });
        let stopped = |_| {
            Err(Error::new(
                ErrorKind::Protocol,
                "the page could not be adapted",
            ))
        };
        adapting.await.unwrap_or_else(stopped)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(32 * MIB)
    }
}

async fn acquire(semaphore: &Arc<Semaphore>, permits: usize) -> OwnedSemaphorePermit {
    let acquired = Arc::clone(semaphore)
        .acquire_many_owned(permits as u32)
        .await;
    acquired.expect("nothing closes the semaphore")
}

/// Each read is a short copy from the page cache, and is made without the thread pool. With more
/// threads in that, pages would be adapted on each in turn, and each would keep the memory it freed.
fn through_file(bytes: &[u8]) -> std::io::Result<ByteStream> {
    const BLOCK: usize = 64 * 1024;
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    let next_block = move || {
        let mut block = Vec::with_capacity(BLOCK);
        match (&file).take(BLOCK as u64).read_to_end(&mut block) {
            Ok(count) => (count > 0).then(|| Ok(block.into())),
            Err(error) => Some(Err(no_room(error))),
        }
    };
    let blocks = stream::iter(std::iter::from_fn(next_block));
    Ok(ByteStream::from_stream(blocks))
}

fn no_room(error: std::io::Error) -> Error {
    let doing = "the gateway is busy, and can't keep the page in a temporary file";
    Error::from_io(ErrorKind::Unavailable, doing, error)
}
