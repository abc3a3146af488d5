//! Bytes from an earlier try, and whether a response continues them.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyget_core::{ByteStream, Result, Url};

use super::content::Content;
use super::part::{Origin, Part, open_plain_file};
use super::proof::Proof;
use super::{Restart, file_error};

/// How many of the last bytes are fetched again and compared, when no proof settles the matter.
pub(super) const OVERLAP: u64 = 64 * 1024;

/// The start of a download, in its part or under its real name.
#[derive(Debug)]
pub(super) struct Held {
    file: Arc<File>,
    path: PathBuf,
    pub(super) length: u64,
    origin: Origin,
    /// When it was written, if it is under its real name.
    named_since: Option<SystemTime>,
}

impl Held {
    pub(super) fn in_part(part: &Part) -> Result<Option<Self>> {
        let length = part.length()?;
        Ok((length > 0).then(|| Self {
            file: Arc::clone(part.file()),
            path: part.path().to_owned(),
            length,
            origin: part.origin().clone(),
            named_since: None,
        }))
    }

    pub(super) fn under_name(path: &Path) -> Option<Self> {
        let file = open_plain_file(path, OpenOptions::new().read(true)).ok()?;
        let found = file.metadata().ok().filter(|found| found.len() > 0)?;
        Some(Self {
            file: Arc::new(file),
            path: path.to_owned(),
            length: found.len(),
            origin: Origin::Unknown,
            named_since: Some(found.modified().unwrap_or(SystemTime::UNIX_EPOCH)),
        })
    }

    pub(super) fn is_under_name(&self) -> bool {
        self.named_since.is_some()
    }

    /// Whether a request for `url` could continue it at all.
    pub(super) fn admits(&self, url: &Url) -> Result<(), Restart> {
        match &self.origin {
            Origin::Unknown => Ok(()),
            Origin::Unreadable => Err(Restart::Unproven),
            Origin::Proven(proof) => proof.admits(url),
        }
    }

    /// The byte to ask for. Never the very end, which many servers refuse.
    pub(super) fn resume_point(&self) -> u64 {
        match self.proof() {
            Some(proof) if proof.is_conclusive() && proof.size() != Some(self.length) => {
                self.length
            }
            _ => self.length.saturating_sub(OVERLAP),
        }
    }

    /// Whether the response may continue it, as far as the metadata tells.
    pub(super) fn fits(&self, content: &Content) -> Result<(), Restart> {
        let (metadata, theirs) = (&content.metadata, &content.proof);
        let (offset, asked) = (metadata.offset(), self.resume_point());
        let is_shorter = metadata.size().is_some_and(|size| size < self.length);
        // A file that has not grown, but was changed after our copy was written, was edited.
        let is_edited = metadata.size() == Some(self.length)
            && (self.named_since.zip(metadata.modified()))
                .is_some_and(|(ours, theirs)| theirs.to_system_time() > ours);
        let is_confirmed = self.proof().is_some_and(|ours| ours.confirms(theirs));
        if !theirs.is_resumable() {
            Err(Restart::Converted)
        } else if is_shorter || is_edited || self.proof().is_some_and(|p| p.contradicts(theirs)) {
            Err(Restart::Changed)
        } else if !content.has_ranges || offset > asked || offset == 0 && asked > 0 {
            Err(Restart::CannotResume)
        } else if asked == self.length && !is_confirmed {
            Err(Restart::Unproven)
        } else {
            Ok(())
        }
    }

    /// Reads the response up to the end of what is held, and compares the two.
    pub(super) async fn compare(&self, content: &mut Content) -> Result<Result<(), Restart>> {
        let start = content.metadata.offset();
        let sought = (&*self.file).seek(SeekFrom::Start(start));
        sought.map_err(|error| self.read_error(error))?;
        let (mut left, mut ours) = (self.length - start, Vec::new());
        let (mut first_byte, mut is_varied) = (None, false);
        while left > 0 {
            let Some(theirs) = next_within(&mut content.stream, left).await? else {
                return Ok(Err(Restart::Changed));
            };
            ours.resize(theirs.len(), 0);
            let read = (&*self.file).read_exact(&mut ours);
            read.map_err(|error| self.read_error(error))?;
            if ours != theirs {
                return Ok(Err(Restart::Mismatch));
            }
            is_varied |= ours.iter().any(|&b| b != *first_byte.get_or_insert(b));
            left -= ours.len() as u64;
        }
        // A run of one byte, such as the padding of a disk image, would match any version.
        let is_confirmed = self.proof().is_some_and(|p| p.confirms(&content.proof));
        Ok(match is_varied || is_confirmed || start == 0 {
            true => Ok(()),
            false => Err(Restart::Unproven),
        })
    }

    /// Copies it into the empty part, so that the file under the real name stays as it is.
    pub(super) async fn copy_into(&self, part: &Part) -> Result<()> {
        let (from, to, length) = (Arc::clone(&self.file), Arc::clone(part.file()), self.length);
        let copied = tokio::task::spawn_blocking(move || {
            (&*from).rewind()?;
            match io::copy(&mut (&*from).take(length), &mut &*to)? == length {
                true => Ok(()),
                false => Err(io::Error::other("the file to continue has shrunk")),
            }
        });
        let copied = copied.await.unwrap_or_else(|error| Err(error.into()));
        copied.map_err(|error| part.write_error(error))
    }

    /// The size of the whole resource, as an earlier response stated it.
    pub(super) fn stated_size(&self) -> Option<u64> {
        self.proof()?.size()
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    fn proof(&self) -> Option<&Proof> {
        match &self.origin {
            Origin::Proven(proof) => Some(proof),
            Origin::Unknown | Origin::Unreadable => None,
        }
    }

    fn read_error(&self, error: io::Error) -> anyget_core::Error {
        file_error("read", &self.path, error)
    }
}

/// The next bytes of a stream, but no more than `limit`, which is not 0.
pub(super) async fn next_within(
    stream: &mut ByteStream,
    limit: u64,
) -> Result<Option<bytes::Bytes>> {
    let Some(mut chunk) = stream.next_chunk().await? else {
        return Ok(None);
    };
    if let Some(limit) = usize::try_from(limit).ok().filter(|&n| n < chunk.len()) {
        stream.unread(chunk.split_off(limit));
    }
    Ok(Some(chunk))
}
