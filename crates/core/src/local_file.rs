//! A file that the user names: reading it, and replacing it whole.
//!
//! Reading has a bound, because the name may be a device's that never ends.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, ErrorKind, Result};

/// Bytes in a mebibyte.
pub const MIB: usize = 1024 * 1024;

/// How many symbolic links in a row are followed, as on Linux.
pub const MAX_LINKS: usize = 40;

/// Opens the file for reading.
pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| unreadable(&path.display().to_string(), error))
}

/// All of a file, which must end within `max_mib`.
pub fn read_path(path: &Path, max_mib: usize) -> Result<Vec<u8>> {
    read(open(path)?, &path.display().to_string(), max_mib)
}

/// Reads to the end, which must come within `max_mib`.
pub fn read(reader: impl Read, name: &str, max_mib: usize) -> Result<Vec<u8>> {
    let (mut bytes, max) = (Vec::new(), max_mib * MIB);
    let read = reader.take(max as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| unreadable(name, error))? > max {
        return Err(too_large(format!("{name} is larger than {max_mib} MiB")));
    }
    Ok(bytes)
}

/// The error for a file that can't be read.
pub fn unreadable(name: &str, error: io::Error) -> Error {
    Error::from_io(ErrorKind::ReadFile, format!("can't read {name}"), error)
}

/// Whether an error says only that there is no such file.
pub fn is_missing(error: &Error) -> bool {
    let cause = std::error::Error::source(error).and_then(|it| it.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::NotFound)
}

/// The error for a file that passes its bound.
pub fn too_large(message: String) -> Error {
    Error::new(ErrorKind::Limit, message).with_hint("check that it is the right file")
}

/// The next version of a file, which others see whole or not at all. Dropping it changes nothing.
#[derive(Debug)]
pub struct Replacement {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    /// Fails if the file can't be replaced. A symbolic link stays, and its target is replaced.
    ///
    /// The new file is its owner's alone from the start.
    pub fn begin(path: &Path) -> io::Result<Self> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let path = link_target(path)?;
        let folder = path.parent().unwrap_or(&path);
        // This error is plainer than the one that names a temporary file.
        folder.metadata()?;
        let temporary = NamedTempFile::new_in(folder)?;
        Ok(Self { temporary, path })
    }

    /// The folder that holds the file itself, and not a link to it.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Gives the new file the old one's mode and, where that is allowed, its owner.
    ///
    /// A file that is read-only is refused.
    pub fn keeping_permissions(self) -> io::Result<Self> {
        let Ok(old) = self.path.metadata() else {
            return Ok(self);
        };
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(self.temporary.as_file(), Some(old.uid()), Some(old.gid()));
        }
        self.temporary
            .as_file()
            .set_permissions(old.permissions())?;
        Ok(self)
    }

    /// Writes the content to the disk, and then puts it in the file's place.
    pub fn finish(mut self, content: &[u8]) -> io::Result<()> {
        self.temporary.as_file_mut().write_all(content)?;
        self.temporary.as_file().sync_all()?;
        let persisted = self.temporary.persist(&self.path);
        persisted.map(drop).map_err(|failed| failed.error)
    }
}

/// The absolute path that a chain of links ends at, where there need be no file yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
