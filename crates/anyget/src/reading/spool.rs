//! Holding back what has been read while an anchor is looked for.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::Bytes;

/// The size of each write to the file, and of each chunk that is read back.
const BLOCK: usize = 256 * 1024;

/// Where bytes may be held, and how many.
#[derive(Clone, Debug)]
pub(super) struct SpoolLimits {
    pub(super) in_memory: usize,
    pub(super) in_all: u64,
    pub(super) folder: PathBuf,
}

impl Default for SpoolLimits {
    fn default() -> Self {
        Self {
            in_memory: 8 * 1024 * 1024,
            in_all: 4 * 1024 * 1024 * 1024,
            folder: std::env::temp_dir(),
        }
    }
}

/// Bytes in memory, which move to a file without a name when they grow too many.
///
/// The file is used without a thread pool: each call is a short copy to or from the page cache.
#[derive(Debug, Default)]
pub(super) struct Spool {
    limits: SpoolLimits,
    file: Option<File>,
    in_file: u64,
    /// What follows the file's bytes.
    tail: Vec<u8>,
}

impl Spool {
    pub(super) fn new(limits: SpoolLimits) -> Self {
        Self {
            limits,
            file: None,
            in_file: 0,
            tail: Vec::new(),
        }
    }

    /// Bytes that are whole already.
    #[cfg(feature = "render")]
    pub(super) fn in_memory(tail: Vec<u8>) -> Self {
        Self {
            tail,
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.in_file + self.tail.len() as u64
    }

    /// Adds bytes. After an error they are still held, but no more should be added.
    pub(super) fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.tail.extend_from_slice(bytes);
        if self.len() > self.limits.in_all {
            return Err(io::Error::other("more than 4 GiB would be held back"));
        }
        let file = match &mut self.file {
            Some(file) if self.tail.len() >= BLOCK => file,
            None if self.tail.len() > self.limits.in_memory => self
                .file
                .insert(tempfile::tempfile_in(&self.limits.folder)?),
            _ => return Ok(()),
        };
        file.write_all(&self.tail)?;
        self.in_file += self.tail.len() as u64;
        self.tail.clear();
        Ok(())
    }

    /// Some of the bytes from `start`, up to `end` at most.
    pub(super) fn read(&mut self, start: u64, end: u64) -> io::Result<Bytes> {
        let end = end.min(start + BLOCK as u64);
        match &mut self.file {
            Some(file) if start < self.in_file => {
                let mut block = vec![0; (end.min(self.in_file) - start) as usize];
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut block)?;
                Ok(block.into())
            }
            _ => {
                let in_tail = (start - self.in_file) as usize..(end - self.in_file) as usize;
                Ok(Bytes::copy_from_slice(&self.tail[in_tail]))
            }
        }
    }
}
