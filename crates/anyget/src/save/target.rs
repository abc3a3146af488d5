//! A download's file: the name that it wants, the name that it gets, and what it may replace.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyget_core::{Error, ErrorKind, Remedy, Result};

use super::error::file_error;
use super::file_id::FileId;
use super::options::SaveOptions;
use super::part::{PartFile, Paths};
use super::taken_names::TakenNames;

/// Where a name came from. In a clash the earlier kind wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameSource {
    Caller,
    Url,
    /// A server's choice, or a URL's name that had to be changed. The caller can't foresee it.
    Unforeseen,
}

#[derive(Debug)]
pub(super) struct Target {
    wanted: PathBuf,
    /// `None` until a name is taken.
    taken: Option<PathBuf>,
    source: NameSource,
    /// As a part's validators have it.
    url: String,
    no_clobber: bool,
}

impl Target {
    pub(super) fn new(
        wanted: PathBuf,
        source: NameSource,
        url: &str,
        options: &SaveOptions,
    ) -> Self {
        Self {
            wanted,
            taken: None,
            source,
            url: url.to_owned(),
            no_clobber: options.no_clobber,
        }
    }

    pub(super) fn path(&self) -> &Path {
        self.taken.as_ref().unwrap_or(&self.wanted)
    }

    pub(super) fn wanted(&self) -> &Path {
        &self.wanted
    }

    /// Only a name that the caller gave or could foresee replaces a file.
    pub(super) fn may_replace(&self) -> bool {
        !self.no_clobber && self.source != NameSource::Unforeseen && self.path() == self.wanted
    }

    /// Hands out names in the order given, so that a second run gives the same ones.
    ///
    /// The caller's names come first, then those with a part to `resume`, then the URLs' names.
    /// Numbers fill the gaps.
    pub(super) fn take_names(targets: &mut [&mut Self], names: &mut TakenNames, resume: bool) {
        targets.sort_by_key(|target| target.source);
        let callers = targets.partition_point(|target| target.source == NameSource::Caller);
        let (callers, others) = targets.split_at_mut(callers);
        callers.iter_mut().for_each(|it| it.take_wanted(names));
        if resume {
            others.iter_mut().for_each(|it| it.take_own_part(names));
        }
        others.iter_mut().for_each(|it| it.take_wanted(names));
        for target in targets.iter_mut().filter(|it| it.taken.is_none()) {
            target.take_number(names);
        }
    }

    /// Changes to the name that the response calls for. `false` if that changes nothing.
    pub(super) fn rename(
        &mut self,
        wanted: PathBuf,
        source: NameSource,
        names: &mut TakenNames,
        resume: bool,
    ) -> bool {
        let was_source = std::mem::replace(&mut self.source, source);
        if wanted == self.wanted {
            return source != was_source;
        }
        if let Some(expected) = self.taken.take() {
            names.release(&expected);
        }
        self.wanted = wanted;
        Self::take_names(&mut [self], names, resume);
        true
    }

    /// Locks the part, under the next number if this name may not be used.
    pub(super) fn lock(&mut self, names: &mut TakenNames, create_dirs: bool) -> Result<PartFile> {
        loop {
            if let Some(part) = self.try_lock(names, create_dirs)? {
                names.add_file(part.id());
                return Ok(part);
            }
            self.take_number(names);
        }
    }

    /// Gives the whole part its name, or the next number if a file has come in between.
    pub(super) fn finish(&mut self, part: &mut PartFile, names: &mut TakenNames) -> Result<()> {
        while !part.finish(self.path(), self.may_replace())? {
            self.take_number(names);
        }
        Ok(())
    }

    fn take_wanted(&mut self, names: &mut TakenNames) {
        if self.taken.is_none()
            && (self.may_replace() || self.wanted.symlink_metadata().is_err())
            && names.take(&self.wanted)
        {
            self.taken = Some(self.wanted.clone());
        }
    }

    fn take_own_part(&mut self, names: &mut TakenNames) {
        match Paths::beside(&self.wanted).stored_url() {
            Some(url) if url == self.url => self.take_wanted(names),
            _ => self.taken = names.take_numbered_part(&self.wanted, &self.url),
        }
    }

    fn take_number(&mut self, names: &mut TakenNames) {
        self.taken = Some(names.take_numbered(&self.wanted, &self.url));
    }

    fn try_lock(&self, names: &TakenNames, create_dirs: bool) -> Result<Option<PartFile>> {
        let existing = self.path().symlink_metadata().ok();
        let is_folder = existing.as_ref().is_some_and(fs::Metadata::is_dir);
        if self.source == NameSource::Caller && (is_folder || names_a_folder(&self.wanted)) {
            let message = format!("can't write {}: it is a folder", self.wanted.display());
            return Err(Error::new(ErrorKind::Write, message).with_hint("name a file in it"));
        }
        let may_replace = self.may_replace();
        let must_stay = |file| is_folder || !may_replace || names.has_file(FileId::of(file));
        if existing.as_ref().is_some_and(must_stay) {
            return Ok(None);
        }
        let mut part = match self.open_part(create_dirs) {
            Ok(Some(part)) if may_replace || part.is_free_for(&self.url) => part,
            Ok(None) if may_replace && !self.has_part_of_this_run(names) => {
                return Err(in_use(self.path()));
            }
            Ok(_) => return Ok(None),
            // Something that is no part, such as a folder, has the part's name.
            Err(_) if !may_replace && self.is_blocked() => return Ok(None),
            Err(error) => return Err(error),
        };
        if let Some(replaced) = existing.filter(fs::Metadata::is_file) {
            part.inherit(&replaced);
        }
        Ok(Some(part))
    }

    fn has_part_of_this_run(&self, names: &TakenNames) -> bool {
        let found = Paths::beside(self.path()).part.symlink_metadata();
        found.is_ok_and(|found| names.has_file(FileId::of(&found)))
    }

    fn is_blocked(&self) -> bool {
        let found = Paths::beside(self.path()).part.symlink_metadata();
        found.is_ok_and(|found| !found.is_file())
    }

    fn open_part(&self, create_dirs: bool) -> Result<Option<PartFile>> {
        let path = self.path();
        let folder = path.parent().unwrap_or(Path::new(""));
        let locked = match PartFile::lock(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && create_dirs => {
                fs::create_dir_all(folder).map_err(|error| file_error("make", folder, error))?;
                PartFile::lock(path)
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let hint = format!("make the folder {} first", folder.display());
                return Err(file_error("write", path, error)
                    .with_hint(hint)
                    .with_remedy(Remedy::CreateFolders));
            }
            other => other,
        };
        locked.map_err(|error| file_error("write", &Paths::beside(path).part, error))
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
