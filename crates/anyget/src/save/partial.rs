//! The start of a download on the disk: in its part, or under its real name.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyget_core::{ByteStream, Result};

use super::copy::{next_within, on_thread};
use super::error::file_error;
use super::event::Restart;
use super::part::{PartFile, open_plain_file};
use super::resume::{Earlier, Location, Provenance};

#[derive(Debug)]
pub(super) struct Partial {
    pub(super) file: Arc<File>,
    path: PathBuf,
    pub(super) earlier: Earlier,
}

impl Partial {
    pub(super) fn in_part(part: &PartFile) -> Result<Option<Self>> {
        let length = part.length()?;
        Ok((length > 0).then(|| Self {
            file: Arc::clone(part.file()),
            path: part.path().to_owned(),
            earlier: Earlier {
                length,
                location: Location::Part,
                provenance: part.provenance().clone(),
            },
        }))
    }

    pub(super) fn under_name(path: &Path) -> Option<Self> {
        let file = open_plain_file(path, OpenOptions::new().read(true)).ok()?;
        let found = file.metadata().ok().filter(|found| found.len() > 0)?;
        Some(Self {
            file: Arc::new(file),
            path: path.to_owned(),
            earlier: Earlier {
                length: found.len(),
                location: Location::File(found.modified().unwrap_or(SystemTime::UNIX_EPOCH)),
                provenance: Provenance::Unknown,
            },
        })
    }

    pub(super) fn is_under_name(&self) -> bool {
        self.earlier.location != Location::Part
    }

    /// The size of the whole resource, as an earlier response stated it.
    pub(super) fn stated_size(&self) -> Option<u64> {
        match &self.earlier.provenance {
            Provenance::Known(validators) => validators.size(),
            _ => None,
        }
    }

    /// Reads a stream that begins at `start` up to the end of the file, and compares the two.
    ///
    /// If the comparison `is_proof`, one repeated byte does not count. The padding of a disk
    /// image, for instance, would match any version.
    pub(super) async fn compare(
        &self,
        stream: &mut ByteStream,
        start: u64,
        is_proof: bool,
    ) -> Result<Option<Restart>> {
        let unreadable = |error| file_error("read", &self.path, error);
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(start)).map_err(unreadable)?;
        let (mut left, mut ours) = (self.earlier.length - start, Vec::new());
        let (mut first_byte, mut is_varied) = (None, false);
        while left > 0 {
            let Some(theirs) = next_within(stream, left).await? else {
                return Ok(Some(Restart::Changed));
            };
            ours.resize(theirs.len(), 0);
            file.read_exact(&mut ours).map_err(unreadable)?;
            if ours != theirs {
                return Ok(Some(Restart::Mismatch));
            }
            is_varied |= ours.iter().any(|&b| b != *first_byte.get_or_insert(b));
            left -= ours.len() as u64;
        }
        Ok((is_proof && !is_varied && start > 0).then_some(Restart::Unproven))
    }

    /// Copies it into the empty part, so that the file under the real name stays as it is.
    pub(super) async fn copy_into(&self, part: &PartFile) -> Result<()> {
        let (from, to) = (Arc::clone(&self.file), Arc::clone(part.file()));
        let length = self.earlier.length;
        let copying = on_thread(move || {
            (&*from).rewind()?;
            match io::copy(&mut (&*from).take(length), &mut &*to)? == length {
                true => Ok(()),
                false => Err(io::Error::other("the file to continue has shrunk")),
            }
        });
        copying.await.map_err(|error| part.write_error(error))
    }
}
