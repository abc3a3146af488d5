//! A file's content, in memory or on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use tempfile::TempPath;

use super::quota::Reservation;
use super::root::Root;

/// So many bytes make the 76 letters that MIME allows on a line.
pub(crate) const BASE64_LINE: usize = 57;

/// About 256 KiB, and a whole number of lines in base64.
const CHUNK_SIZE: u64 = BASE64_LINE as u64 * 4600;

/// How much of a file is looked at to tell text from other data.
const SNIFF_SIZE: u64 = 1024;

/// The date of whatever has no other: 2001-09-09 01:46:40 UTC.
pub(crate) fn default_date() -> Timestamp {
    Timestamp::from_second(1_000_000_000).unwrap_or_default()
}

pub(crate) fn date_of(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or_else(|_| default_date())
}

#[derive(Clone)]
pub(crate) enum Node {
    File(Content),
    Directory,
}

impl Node {
    pub(crate) fn into_file(self) -> Option<Content> {
        match self {
            Self::File(content) => Some(content),
            Self::Directory => None,
        }
    }
}

/// A file's bytes, or the way to them.
#[derive(Clone)]
pub(crate) struct Content {
    pub(super) source: Source,
    pub(crate) size: u64,
    pub(crate) modified: Timestamp,
    /// An upload's share of the quota.
    pub(super) _reservation: Option<Arc<Reservation>>,
}

#[derive(Clone)]
pub(super) enum Source {
    Memory(Arc<[u8]>),
    Disk(Root, PathBuf),
    Temporary(Arc<TempPath>),
}

impl Content {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self {
            source: Source::Memory(bytes.into()),
            size: bytes.len() as u64,
            modified: default_date(),
            _reservation: None,
        }
    }

    /// Reads at most `length` bytes, from `start` on.
    pub(crate) fn open(&self, start: u64, length: u64) -> io::Result<Chunks> {
        let part_of = |mut file: File| {
            file.seek(SeekFrom::Start(start))?;
            io::Result::Ok(Box::new(file.take(length)))
        };
        let reader: Box<dyn Read> = match &self.source {
            Source::Memory(bytes) => {
                let mut cursor = io::Cursor::new(Arc::clone(bytes));
                cursor.set_position(start);
                Box::new(cursor.take(length))
            }
            Source::Disk(root, path) => part_of(root.open(path)?)?,
            Source::Temporary(path) => part_of(File::open(&**path)?)?,
        };
        Ok(Chunks(reader))
    }

    pub(crate) fn read(&self, start: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(start, length)?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The media type, by the name's ending or else by the first bytes.
    pub(crate) fn media_type(&self, name: &[u8]) -> &'static str {
        let name = crate::text::lossy(name);
        mime_guess::from_path(name)
            .first_raw()
            .unwrap_or_else(|| match self.is_text() {
                true => "text/plain",
                false => "application/octet-stream",
            })
    }

    pub(crate) fn is_text(&self) -> bool {
        self.read(0, SNIFF_SIZE).is_ok_and(|start| is_text(&start))
    }
}

fn is_text(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .all(|byte| *byte >= b' ' || b"\t\n\x0c\r\x1a\x1b".contains(byte))
}

/// Content in pieces, so that a large file is never held whole.
pub(crate) struct Chunks(Box<dyn Read>);

impl Chunks {
    pub(crate) fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut chunk = Vec::new();
        self.0.by_ref().take(CHUNK_SIZE).read_to_end(&mut chunk)?;
        Ok((!chunk.is_empty()).then_some(chunk))
    }
}
