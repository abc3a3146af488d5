//! A file that arrives under a name of the sender's choice, as an attachment or by ZMODEM.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyget_core::{Error, Result};
use tempfile::{Builder, TempPath};

use super::error::file_error;
use super::name::Name;
use super::taken_names::numbered;

/// The name of a file whose own name has nothing safe in it.
const FALLBACK_NAME: &str = "unnamed";

/// A file that is whole or absent: it has a temporary name, and dropping it removes it.
#[derive(Debug)]
pub(crate) struct IncomingFile {
    temporary: TempPath,
    wanted: PathBuf,
}

impl IncomingFile {
    /// Starts a file in `folder`, which is made if need be. `name` is the sender's, and is cleaned.
    pub(crate) fn create(folder: &Path, name: &str) -> Result<(Self, File)> {
        fs::create_dir_all(folder).map_err(|error| file_error("make", folder, error))?;
        let wanted = match Name::safe(name) {
            Some(name) => name.within(folder),
            None => folder.join(FALLBACK_NAME),
        };
        let mut builder = Builder::new();
        // A temporary file is private, and this one is to become an ordinary download.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let made = builder
            .prefix("anyget-")
            .suffix(".part")
            .tempfile_in(folder);
        let made = made.map_err(|error| file_error("write", &wanted, error))?;
        let (file, temporary) = made.into_parts();
        Ok((Self { temporary, wanted }, file))
    }

    /// The path that it gets if no other file has it.
    #[cfg(feature = "zmodem")]
    pub(crate) fn wanted_path(&self) -> &Path {
        &self.wanted
    }

    pub(crate) fn write_error(&self, error: io::Error) -> Error {
        file_error("write", &self.wanted, error)
    }

    /// The file that has its name, or a numbered one, and the same bytes as have been written.
    #[cfg(feature = "attachments")]
    pub(crate) fn earlier_copy(&self) -> Option<PathBuf> {
        let size = self.temporary.metadata().ok()?.len();
        let numbered_names = (1..).map(|number| numbered(&self.wanted, number));
        (std::iter::once(self.wanted.clone()).chain(numbered_names))
            .map_while(|path| Some((path.symlink_metadata().ok()?, path)))
            .filter(|(found, _)| found.is_file() && found.len() == size)
            .map(|(_, path)| path)
            .find(|path| have_same_bytes(path, &self.temporary).unwrap_or(false))
    }

    /// Gives the whole file its name, or else the first free `NAME.n`. It replaces no file.
    pub(crate) fn finish(self) -> Result<PathBuf> {
        let (mut temporary, mut path, mut number) = (self.temporary, self.wanted.clone(), 0);
        loop {
            match temporary.persist_noclobber(&path) {
                Ok(()) => return Ok(path),
                Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => {
                    number += 1;
                    (temporary, path) = (failed.path, numbered(&self.wanted, number));
                }
                Err(failed) => return Err(file_error("write", &path, failed.error)),
            }
        }
    }
}

#[cfg(feature = "attachments")]
fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    use std::io::{BufRead, BufReader};

    let [mut one, mut other] = [File::open(one)?, File::open(other)?].map(BufReader::new);
    loop {
        let (ours, theirs) = (one.fill_buf()?, other.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}
