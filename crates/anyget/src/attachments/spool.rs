//! Where decoded bytes wait until their file is whole.
//!
//! All share one temporary file that has no name. So any number of unfinished files take one
//! descriptor, and a run that is killed leaves none of them behind.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::{Error, ErrorKind, Result};
use crc32fast::Hasher;

const BUFFER_SIZE: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Spool {
    storage: Arc<Mutex<Storage>>,
    max_size: u64,
}

struct Storage {
    folder: PathBuf,
    file: File,
    length: u64,
    /// The extents that may be used again, from the highest.
    free: Vec<Range<u64>>,
}

impl Spool {
    /// It is in `folder`, which is made, because the system's temporary folder may be memory.
    pub(super) fn new(folder: &Path, max_size: Option<u64>) -> Result<Self> {
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .map_err(|error| unwritable(folder, error))?;
        let storage = Storage {
            folder: folder.to_owned(),
            file,
            length: 0,
            free: Vec::new(),
        };
        Ok(Self {
            storage: Arc::new(Mutex::new(storage)),
            max_size: max_size.unwrap_or(u64::MAX),
        })
    }

    /// The size past which a file is not wanted.
    pub(super) fn max_size(&self) -> u64 {
        self.max_size
    }

    pub(super) fn data(&self) -> Data {
        Data {
            spool: self.clone(),
            extents: Vec::new(),
            buffer: Vec::new(),
            length: 0,
            crc: Hasher::new(),
        }
    }

    fn storage(&self) -> MutexGuard<'_, Storage> {
        self.storage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage {
    fn write(&mut self, mut bytes: &[u8], extents: &mut Vec<Range<u64>>) -> io::Result<()> {
        while !bytes.is_empty() {
            let extent = self.allocate(bytes.len() as u64);
            let written;
            (written, bytes) = bytes.split_at((extent.end - extent.start) as usize);
            self.file.seek(SeekFrom::Start(extent.start))?;
            self.file.write_all(written)?;
            match extents.last_mut().filter(|last| last.end == extent.start) {
                Some(last) => last.end = extent.end,
                None => extents.push(extent),
            }
        }
        Ok(())
    }

    /// An extent of at most this length.
    fn allocate(&mut self, wanted: u64) -> Range<u64> {
        let Some(free) = self.free.pop() else {
            self.length += wanted;
            return self.length - wanted..self.length;
        };
        let end = free.end.min(free.start + wanted);
        self.free.extend((end < free.end).then_some(end..free.end));
        free.start..end
    }

    /// Neighbours are joined, or a long run would split the file into ever smaller extents.
    fn release(&mut self, extents: impl Iterator<Item = Range<u64>>) {
        for extent in extents {
            let mut place = self.free.partition_point(|free| free.start > extent.start);
            self.free.insert(place, extent);
            place = place.saturating_sub(1);
            for _ in 0..2 {
                match self.free.get_mut(place..place + 2) {
                    Some([higher, lower]) if lower.end == higher.start => {
                        lower.end = higher.end;
                        self.free.remove(place);
                    }
                    _ => place += 1,
                }
            }
        }
    }
}

/// The bytes of a file or of a part. Their room in the spool is given back when they are dropped.
pub(super) struct Data {
    spool: Spool,
    extents: Vec<Range<u64>>,
    /// The last bytes, which are not in the spool yet.
    buffer: Vec<u8>,
    length: u64,
    crc: Hasher,
}

impl Data {
    pub(super) fn len(&self) -> u64 {
        self.length
    }

    pub(super) fn crc(&self) -> u32 {
        self.crc.clone().finalize()
    }

    pub(super) fn fingerprint(&self) -> (u64, u32) {
        (self.length, self.crc())
    }

    /// Past the spool's largest size, bytes are only counted.
    pub(super) fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.push_last(bytes);
        if self.length > self.spool.max_size {
            self.buffer.clear();
        }
        match self.buffer.len() >= BUFFER_SIZE {
            true => self.flush(),
            false => Ok(()),
        }
    }

    /// Adds a few bytes that stay in memory.
    pub(super) fn push_last(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.crc.update(bytes);
        self.buffer.extend_from_slice(bytes);
    }

    /// Frees its memory, for a long wait.
    pub(super) fn set_aside(&mut self) -> Result<()> {
        self.flush()?;
        self.buffer = Vec::new();
        Ok(())
    }

    /// Forgets the bytes, but not their number or their CRC.
    pub(super) fn discard(&mut self) {
        self.buffer = Vec::new();
        self.spool.storage().release(self.extents.drain(..));
    }

    /// Gives `take` all the bytes in order. It may write other data meanwhile.
    pub(super) fn read(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut block = Vec::new();
        for extent in &self.extents {
            for start in extent.clone().step_by(BUFFER_SIZE) {
                block.resize((extent.end - start).min(BUFFER_SIZE as u64) as usize, 0);
                let mut storage = self.spool.storage();
                let found = storage.file.seek(SeekFrom::Start(start));
                found
                    .and_then(|_| storage.file.read_exact(&mut block))
                    .map_err(|error| unwritable(&storage.folder, error))?;
                drop(storage);
                take(&block)?;
            }
        }
        take(&self.buffer)
    }

    fn flush(&mut self) -> Result<()> {
        let mut storage = self.spool.storage();
        let written = storage.write(&self.buffer, &mut self.extents);
        self.buffer.clear();
        written.map_err(|error| unwritable(&storage.folder, error))
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        self.discard();
    }
}

/// The CRC-32 of all the data, one after the other.
pub(super) fn joined_crc<'a>(parts: impl IntoIterator<Item = &'a Data>) -> u32 {
    let mut crc = Hasher::new();
    parts.into_iter().for_each(|data| crc.combine(&data.crc));
    crc.finalize()
}

fn unwritable(folder: &Path, error: io::Error) -> Error {
    let doing = format_args!("can't write in {}", folder.display());
    Error::from_io(ErrorKind::Write, doing, error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_is_used_again_and_comes_back_in_one_piece() {
        let folder = tempfile::tempdir().unwrap();
        let spool = Spool::new(folder.path(), None).unwrap();
        let stored = |byte: u8, length: usize| {
            let mut data = spool.data();
            data.push(&vec![byte; length]).unwrap();
            data.set_aside().unwrap();
            data
        };
        let [a, b, c, d] = [1, 2, 3, 4].map(|byte| stored(byte, 100));
        drop((a, c));
        let e = stored(5, 250);
        assert_eq!(spool.storage().length, 450);
        for (data, expected) in [(b, vec![2; 100]), (e, vec![5; 250]), (d, vec![4; 100])] {
            let mut read = Vec::new();
            data.read(|bytes| Ok(read.write_all(bytes)?)).unwrap();
            assert_eq!(read, expected);
        }
        assert_eq!(spool.storage().free, [Range { start: 0, end: 450 }]);
    }
}
