//! A download's place on the disk: the name that it wants, the name that it gets, and its part.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyget_core::{Error, ErrorKind, Remedy, Result};

use super::batch::Batch;
use super::file_error;
use super::part::{Origin, Part, Paths};

/// Who chose a name, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chooser {
    Caller,
    Url,
    Server,
}

#[derive(Debug)]
pub(super) struct Slot {
    pub(super) wanted: PathBuf,
    pub(super) path: PathBuf,
    pub(super) chooser: Chooser,
    is_claimed: bool,
}

impl Slot {
    pub(super) fn new(wanted: PathBuf, chooser: Chooser) -> Self {
        Self {
            path: wanted.clone(),
            wanted,
            chooser,
            is_claimed: false,
        }
    }

    /// Takes the wanted name, if it is to be had.
    pub(super) fn claim_wanted(&mut self, batch: &Batch<'_>) {
        let is_free = self.may_replace(batch) || self.wanted.symlink_metadata().is_err();
        self.is_claimed = is_free && batch.claims().take(&self.wanted);
    }

    /// Takes a numbered name, unless it has a name already.
    pub(super) fn claim_any(&mut self, batch: &Batch<'_>) {
        if !self.is_claimed {
            self.renumber(batch);
        }
    }

    /// Nobody asked for a numbered name, so that never replaces a file.
    pub(super) fn may_replace(&self, batch: &Batch<'_>) -> bool {
        !batch.options.no_clobber && self.chooser != Chooser::Server && self.path == self.wanted
    }

    /// Locks the part, under the next number if this name may not be used.
    pub(super) fn lock(&mut self, batch: &Batch<'_>) -> Result<Part> {
        loop {
            if let Some(part) = self.try_lock(batch)? {
                return Ok(part);
            }
            self.renumber(batch);
        }
    }

    /// Gives the whole part its name, or the next number if a file has come in between.
    pub(super) fn finish(&mut self, part: &mut Part, batch: &Batch<'_>) -> Result<()> {
        while !part.finish(&self.path, self.may_replace(batch))? {
            self.renumber(batch);
        }
        Ok(())
    }

    fn renumber(&mut self, batch: &Batch<'_>) {
        self.path = batch.claims().take_numbered(&self.wanted);
        self.is_claimed = true;
    }

    fn try_lock(&self, batch: &Batch<'_>) -> Result<Option<Part>> {
        let may_replace = self.may_replace(batch);
        let existing = self.path.symlink_metadata().ok();
        let is_folder = existing.as_ref().is_some_and(fs::Metadata::is_dir);
        if self.chooser == Chooser::Caller && (is_folder || names_a_folder(&self.wanted)) {
            let message = format!("can't write {}: it is a folder", self.wanted.display());
            return Err(Error::new(ErrorKind::Write, message).with_hint("name a file in it"));
        }
        if is_folder || existing.is_some() && !may_replace {
            return Ok(None);
        }
        let Some(mut part) = self.open_part(batch.options.create_dirs)? else {
            return match may_replace {
                true => Err(in_use(&self.path)),
                false => Ok(None),
            };
        };
        // A part with no proof is someone else's file, which only resuming may touch.
        let is_foreign = matches!(part.origin(), Origin::Unknown) && part.length()? > 0;
        let may_continue = batch.options.resume && self.chooser != Chooser::Server;
        if is_foreign && !may_replace && !may_continue {
            return Ok(None);
        }
        if let Some(replaced) = existing.filter(fs::Metadata::is_file) {
            part.inherit(&replaced);
        }
        Ok(Some(part))
    }

    fn open_part(&self, create_dirs: bool) -> Result<Option<Part>> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let locked = match Part::lock(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && create_dirs => {
                fs::create_dir_all(folder).map_err(|error| file_error("make", folder, error))?;
                Part::lock(&self.path)
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let hint = format!("make the folder {} first", folder.display());
                return Err(file_error("write", &self.path, error)
                    .with_hint(hint)
                    .with_remedy(Remedy::CreateFolders));
            }
            other => other,
        };
        locked.map_err(|error| file_error("write", &Paths::beside(&self.path).part, error))
    }
}

/// Whether the path ends in a separator, `.` or `..`, or is empty.
fn names_a_folder(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    !path
        .file_name()
        .is_some_and(|name| text.ends_with(name.as_encoded_bytes()))
}

fn in_use(path: &Path) -> Error {
    let message = format!("another run is saving to {}", path.display());
    Error::new(ErrorKind::Write, message).with_hint("let it finish, or choose another name")
}
