//! Content that a client is sending.

use std::io::{self, Write};
use std::sync::Arc;

use jiff::Timestamp;
use tempfile::NamedTempFile;

use super::file::{Content, Source};
use super::quota::{Quota, Reservation};

/// A larger upload goes to a temporary file.
const MAX_IN_MEMORY: usize = 256 * 1024;

/// What a temporary file costs the disk, however small it is.
const FILE_OVERHEAD: usize = 16 * 1024;

pub(crate) struct Upload {
    quota: Quota,
    memory: Vec<u8>,
    file: Option<NamedTempFile>,
    size: u64,
    reservation: Reservation,
}

impl Upload {
    pub(crate) fn new(quota: &Quota) -> Self {
        Self {
            quota: quota.clone(),
            memory: Vec::new(),
            file: None,
            size: 0,
            reservation: quota.memory.reservation(),
        }
    }

    /// An upload that goes on after the first `length` bytes of `earlier`.
    pub(crate) fn after(earlier: &Content, length: u64, quota: &Quota) -> io::Result<Self> {
        let (mut upload, mut chunks) = (Self::new(quota), earlier.open(0, length)?);
        while let Some(chunk) = chunks.next()? {
            upload.write(&chunk)?;
        }
        Ok(upload)
    }

    /// Fails with `QuotaExceeded` if there is no room, whatever the cause.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let is_small = self.file.is_none() && self.memory.len() + bytes.len() <= MAX_IN_MEMORY;
        if is_small && self.reservation.grow(bytes.len()).is_ok() {
            self.memory.extend_from_slice(bytes);
        } else {
            (self.write_to_file(bytes)).map_err(|_| io::ErrorKind::QuotaExceeded)?;
        }
        self.size += bytes.len() as u64;
        Ok(())
    }

    fn write_to_file(&mut self, bytes: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let mut reservation = self.quota.disk.reservation();
                reservation.grow(FILE_OVERHEAD + self.memory.len())?;
                let mut file = NamedTempFile::with_prefix("anyget-upload-")?;
                file.write_all(&self.memory)?;
                (self.memory, self.reservation) = (Vec::new(), reservation);
                self.file.insert(file)
            }
        };
        self.reservation.grow(bytes.len())?;
        file.write_all(bytes)
    }

    pub(crate) fn finish(self) -> Content {
        Content {
            source: match self.file {
                Some(file) => Source::Temporary(Arc::new(file.into_temp_path())),
                None => Source::Memory(self.memory.into()),
            },
            size: self.size,
            modified: Timestamp::now(),
            _reservation: Some(Arc::new(self.reservation)),
        }
    }
}
