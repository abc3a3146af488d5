//! The mirror's folder on the disk, and its own files in `.anyget`. A dry run changes none of it.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyget::{Error, ErrorKind, Result, Url};
use tempfile::TempDir;

use crate::digest::Digest;
use crate::local_path::{LocalPath, STATE_FOLDER};
use crate::state::SavedFile;

const DATABASE: &str = "state.db";
const LOCK: &str = "lock";
/// Downloads, until it is known where they go.
const INCOMING: &str = "incoming";
/// What the server sent, where the saved file is made from that. Each is named by its digest.
const SOURCES: &str = "sources";
/// Files that a download would have overwritten, and that the user had made or changed.
const REPLACED: &str = "replaced";

pub(crate) struct Disk {
    root: PathBuf,
    /// Stands in for `.anyget` in a dry run.
    scratch: Option<TempDir>,
    _lock: Option<File>,
}

/// A saved file, as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Intact,
    Edited,
    Missing,
}

impl Disk {
    pub(crate) fn open(root: &Path, is_dry_run: bool) -> Result<Self> {
        let own = root.join(STATE_FOLDER);
        if !is_dry_run {
            fs::create_dir_all(root).map_err(|error| file_error("make", root, error))?;
            make_folder(&own)?;
        }
        let lock_path = own.join(LOCK);
        let lock = match is_dry_run {
            true => File::open(&lock_path).ok(),
            false => {
                // Nothing is written to it, so a link in its place harms no other file.
                let opened = File::options().append(true).create(true).open(&lock_path);
                Some(opened.map_err(|error| file_error("write", &lock_path, error))?)
            }
        };
        match lock.as_ref().map_or(Ok(()), File::try_lock) {
            Err(TryLockError::WouldBlock) => {
                let message = format!("another run is mirroring into {}", root.display());
                return Err(Error::new(ErrorKind::Write, message)
                    .with_hint("let it finish, or choose another folder"));
            }
            locked => locked.map_err(|error| file_error("lock", &lock_path, error.into()))?,
        }
        let scratch = is_dry_run.then(|| copy_of_database(&own)).transpose();
        let disk = Self {
            root: root.to_owned(),
            scratch: scratch.map_err(|error| file_error("copy", &own, error))?,
            _lock: lock,
        };
        make_folder(&disk.own(INCOMING))?;
        make_folder(&disk.own(SOURCES))?;
        // The queue would take a whole download that was left here for the start of a new one.
        let is_part = |name: &str| name.ends_with(".part") || name.ends_with(".part.anyget");
        disk.clear(INCOMING, is_part);
        Ok(disk)
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.own(DATABASE)
    }

    /// The same in every run, so that a large file's part is continued.
    pub(crate) fn incoming(&self, url: &Url) -> PathBuf {
        let name = format!("{:.32}", Digest::of(url.as_str()));
        self.own(INCOMING).join(name)
    }

    pub(crate) fn source(&self, digest: Digest) -> PathBuf {
        let own = self.own(SOURCES).join(digest.to_string());
        match self.scratch.is_some() && !own.exists() {
            true => (self.root.join(STATE_FOLDER).join(SOURCES)).join(digest.to_string()),
            false => own,
        }
    }

    /// Moves a file into the folder of sources.
    pub(crate) fn keep_source(&self, from: &Path, digest: Digest) -> Result<()> {
        let to = self.own(SOURCES).join(digest.to_string());
        fs::rename(from, &to).map_err(|error| file_error("write", &to, error))
    }

    /// Writes a file to be moved into place.
    pub(crate) fn write_incoming(&self, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.own(INCOMING).join("rewritten");
        fs::write(&path, bytes).map_err(|error| file_error("write", &path, error))?;
        Ok(path)
    }

    pub(crate) fn tidy(&self, keeps_parts: bool, sources: &[Digest]) {
        self.clear(INCOMING, |_| keeps_parts);
        let names: HashSet<_> = sources.iter().map(Digest::to_string).collect();
        self.clear(SOURCES, |name| names.contains(name));
    }

    /// What has this path, if anything does. Nothing is looked for behind a symbolic link.
    pub(crate) fn look(&self, path: &LocalPath) -> Option<fs::Metadata> {
        let look = |path: &LocalPath| path.within(&self.root).symlink_metadata().ok();
        let is_folder = |step| look(&step).is_some_and(|found| found.is_dir());
        look(path).filter(|_| path.parent().steps().all(is_folder))
    }

    /// A file whose date alone differs, as after `cp -r`, is intact.
    pub(crate) fn condition(&self, path: &LocalPath, saved: SavedFile) -> Condition {
        match self.look(path).filter(fs::Metadata::is_file) {
            None => Condition::Missing,
            Some(found) if found.len() != saved.size => Condition::Edited,
            Some(found) if written(&found) == saved.written => Condition::Intact,
            Some(_) if self.digest(path) == Some(saved.digest) => Condition::Intact,
            Some(_) => Condition::Edited,
        }
    }

    pub(crate) fn digest(&self, path: &LocalPath) -> Option<Digest> {
        Digest::of_file(&path.within(&self.root)).ok()
    }

    /// Makes one folder, whose parent is there.
    pub(crate) fn make_folder(&self, path: &LocalPath) -> Result<()> {
        self.unless_dry(|| make_folder(&path.within(&self.root)))
    }

    pub(crate) fn move_in(&self, from: &Path, to: &LocalPath) -> Result<()> {
        let to = to.within(&self.root);
        self.unless_dry(|| fs::rename(from, &to).map_err(|error| file_error("write", &to, error)))
    }

    /// Moves a file out of the copy, and says where it is now, from the mirror's folder on.
    pub(crate) fn set_aside(&self, path: &LocalPath, run: i64) -> Result<PathBuf> {
        let folder = Path::new(STATE_FOLDER).join(REPLACED);
        // If a file had this name, no place below it would ever be free.
        match self.root.join(&folder).symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            _ => make_folder(&self.root.join(&folder))?,
        }
        let is_free = |place: &PathBuf| {
            let found = self.root.join(place).symlink_metadata();
            found.is_err_and(|error| error.kind() != io::ErrorKind::NotADirectory)
        };
        let mut places = (run..).map(|number| path.within(&folder.join(number.to_string())));
        let place = places.find(is_free).unwrap_or_default();
        let (from, to) = (path.within(&self.root), self.root.join(&place));
        self.unless_dry(|| {
            let made = to.parent().map_or(Ok(()), fs::create_dir_all);
            (made.and_then(|()| fs::rename(&from, &to))).map_err(|e| file_error("move", &from, e))
        })?;
        Ok(place)
    }

    pub(crate) fn remove_file(&self, path: &LocalPath) -> Result<()> {
        let path = path.within(&self.root);
        self.unless_dry(|| fs::remove_file(&path).map_err(|e| file_error("remove", &path, e)))
    }

    /// Removes a folder if it is empty, and says whether it did. A dry run assumes that it is empty.
    pub(crate) fn remove_folder(&self, path: &LocalPath) -> bool {
        *path != LocalPath::default()
            && self.look(path).is_some_and(|found| found.is_dir())
            && (self.scratch.is_some() || fs::remove_dir(path.within(&self.root)).is_ok())
    }

    /// Not every system can date a folder, and the copy is whole without that.
    pub(crate) fn date_folder(&self, path: &LocalPath, time: SystemTime) {
        if self.scratch.is_none() && self.look(path).is_some_and(|found| found.is_dir()) {
            let _ = File::open(path.within(&self.root)).and_then(|it| it.set_modified(time));
        }
    }

    fn own(&self, name: &str) -> PathBuf {
        match &self.scratch {
            Some(scratch) => scratch.path().join(name),
            None => self.root.join(STATE_FOLDER).join(name),
        }
    }

    fn unless_dry(&self, change: impl FnOnce() -> Result<()>) -> Result<()> {
        self.scratch.as_ref().map_or_else(change, |_| Ok(()))
    }

    /// Failures are ignored, since a file that stays does no harm but to take space.
    fn clear(&self, folder: &str, keeps: impl Fn(&str) -> bool) {
        for file in fs::read_dir(self.own(folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            if !keeps(&file.file_name().to_string_lossy()) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}

/// A file's date in nanoseconds since 1970, or 0 if it has none that fits.
pub(crate) fn written(file: &fs::Metadata) -> i64 {
    let since = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
    let time = file.modified().ok().and_then(since).unwrap_or_default();
    time.as_nanos().try_into().unwrap_or(0)
}

pub(crate) fn file_error(verb: &str, path: &Path, error: io::Error) -> Error {
    let doing = format_args!("can't {verb} {}", path.display());
    Error::from_io(ErrorKind::Write, doing, error)
}

/// A symbolic link does not count as the folder, since it could lead anywhere.
fn make_folder(path: &Path) -> Result<()> {
    let what = match path.symlink_metadata() {
        Ok(found) if found.is_dir() => return Ok(()),
        Ok(found) if found.is_symlink() => "a symbolic link, and none is written through",
        Ok(_) => "a file, and a folder of that name is needed",
        Err(_) => return fs::create_dir(path).map_err(|error| file_error("make", path, error)),
    };
    let message = format!("{} is {what}", path.display());
    Err(Error::new(ErrorKind::Write, message).with_hint("move it out of the way"))
}

fn copy_of_database(own: &Path) -> io::Result<TempDir> {
    let scratch = TempDir::new()?;
    for name in [DATABASE.to_owned(), format!("{DATABASE}-wal")] {
        if own.join(&name).exists() {
            io::copy(
                &mut File::open(own.join(&name))?,
                &mut File::create(scratch.path().join(name))?,
            )?;
        }
    }
    Ok(scratch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_place_of_the_folder_for_replaced_files_is_an_error() {
        let root = TempDir::new().unwrap();
        let disk = Disk::open(root.path(), false).unwrap();
        fs::write(disk.own(REPLACED), "").unwrap();
        let path = LocalPath::default().join(b"a");
        let error = disk.set_aside(&path, 1).unwrap_err();
        assert!(error.message().contains("a folder of that name is needed"));
    }
}
