//! Holding a body until its length and digest are known, since a record starts with those.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

/// How many bytes stay in memory.
const IN_MEMORY: usize = 256 << 10;

/// Bytes that move to a file without a name as they grow.
#[derive(Debug)]
pub(crate) struct Spool {
    /// The archive's own, since the system's folder for temporary files may be held in memory.
    folder: Arc<Path>,
    file: Option<File>,
    /// What follows the file's bytes.
    tail: Vec<u8>,
}

impl Spool {
    pub(super) fn new(folder: Arc<Path>) -> Self {
        Self {
            folder,
            file: None,
            tail: Vec::new(),
        }
    }

    /// After an error, the content is of no use.
    pub(crate) fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.tail.len() + bytes.len() <= IN_MEMORY {
            self.tail.extend_from_slice(bytes);
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = tempfile::tempfile_in(&self.folder).or_else(|_| tempfile::tempfile());
                self.file.insert(file?)
            }
        };
        file.write_all(&self.tail)?;
        self.tail.clear();
        file.write_all(bytes)
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.file.is_none()
    }

    /// Goes through all the bytes, a piece at a time.
    pub(super) fn read(&self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if let Some(mut file) = self.file.as_ref() {
            file.rewind()?;
            let mut piece = vec![0; IN_MEMORY];
            while let count @ 1.. = file.read(&mut piece)? {
                take(&piece[..count])?;
            }
        }
        take(&self.tail)
    }
}
