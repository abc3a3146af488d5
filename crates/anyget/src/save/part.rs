//! `NAME.part`, which one run at a time may write, and the validators beside it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, Permissions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyget_core::{Error, Result};

use super::error::file_error;
use super::file_id::FileId;
use super::resume::Provenance;
use super::validators::{MAX_TEXT_LENGTH, SIGNATURE, Validators};

const PART_SUFFIX: &str = ".part";
const VALIDATORS_SUFFIX: &str = ".part.anyget";
pub(super) const SUFFIXES: [&str; 2] = [PART_SUFFIX, VALIDATORS_SUFFIX];
/// The longest name that the usual file systems take, in bytes.
const MAX_FILE_NAME: usize = 255;
/// How many bytes stay of a name that has no room for the suffixes.
const LONG_NAME_KEPT: usize = 200;

/// Where a file's part and validators are. These names must never change: users have such files.
#[derive(Debug)]
pub(super) struct Paths {
    pub(super) part: PathBuf,
    pub(super) validators: PathBuf,
}

impl Paths {
    pub(super) fn beside(path: &Path) -> Self {
        let stem = Self::stem(path);
        let [part, validators] = SUFFIXES.map(|suffix| {
            let mut path = OsString::with_capacity(stem.as_os_str().len() + suffix.len());
            path.extend([stem.as_os_str(), suffix.as_ref()]);
            path.into()
        });
        Self { part, validators }
    }

    /// What the suffixes are added to: the path itself, unless its name is very long.
    pub(super) fn stem(path: &Path) -> Cow<'_, Path> {
        let name = path.file_name().unwrap_or_default();
        if name.len() + VALIDATORS_SUFFIX.len() <= MAX_FILE_NAME {
            return path.into();
        }
        let (text, hash) = (name.to_string_lossy(), fnv1a(name.as_encoded_bytes()));
        let kept = &text[..text.floor_char_boundary(LONG_NAME_KEPT)];
        path.with_file_name(format!("{kept}-{hash:016x}")).into()
    }

    pub(super) fn any_exists(&self) -> bool {
        self.part.symlink_metadata().is_ok() || self.validators.symlink_metadata().is_ok()
    }

    /// The URL that the part is of, if anyget wrote it.
    pub(super) fn stored_url(&self) -> Option<String> {
        match read_validators(&self.validators).0 {
            Provenance::Known(validators) => Some(validators.url().to_owned()),
            _ => None,
        }
    }
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// What is at the path of the validators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ValidatorsFile {
    Absent,
    Ours,
    /// Some other file has that name, and is left alone.
    Foreign,
}

/// A locked part. Dropping it keeps what may be continued, and removes what may not.
#[derive(Debug)]
pub(super) struct PartFile {
    file: Arc<File>,
    id: FileId,
    paths: Paths,
    provenance: Provenance,
    validators_file: ValidatorsFile,
    /// Whether this run made the file, or has begun to write it.
    is_ours: bool,
    /// Its length when it was locked, until it is written.
    found_length: Option<u64>,
    /// Those of the file that it will replace.
    permissions: Option<Permissions>,
    is_kept: bool,
    is_discarded: bool,
}

impl PartFile {
    /// Opens or makes the part of `path`, and changes nothing in it. `None` if another run has it.
    pub(super) fn lock(path: &Path) -> io::Result<Option<Self>> {
        let paths = Paths::beside(path);
        let mut options = OpenOptions::new();
        options.read(true).write(true);
        let (file, was_made) = match options.clone().create_new(true).open(&paths.part) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                match open_plain_file(&paths.part, &options) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
                    opened => (opened?, false),
                }
            }
            made => (made?, true),
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // Where there are no locks, only the run that made the part may write it.
            Err(TryLockError::Error(error)) if !was_made => return Err(error),
            _ => {}
        }
        // The run that had the lock may have given this very file its real name since we opened it.
        let opened = file.metadata()?;
        let id = FileId::of(&opened);
        if !fs::symlink_metadata(&paths.part).is_ok_and(|named| FileId::of(&named) == id) {
            return Ok(None);
        }
        let (provenance, validators_file) = match read_validators(&paths.validators) {
            // Beside a part, this is more likely damage than the user's own file.
            (provenance, ValidatorsFile::Foreign) if !was_made => {
                (provenance, ValidatorsFile::Ours)
            }
            found => found,
        };
        Ok(Some(Self {
            file: Arc::new(file),
            id,
            paths,
            provenance,
            validators_file,
            is_ours: was_made,
            found_length: Some(opened.len()),
            permissions: None,
            is_kept: false,
            is_discarded: false,
        }))
    }

    pub(super) fn file(&self) -> &Arc<File> {
        &self.file
    }

    pub(super) fn id(&self) -> FileId {
        self.id
    }

    pub(super) fn path(&self) -> &Path {
        &self.paths.part
    }

    pub(super) fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// Whether writing it harms nothing but an earlier download of `url`.
    pub(super) fn is_free_for(&self, url: &str) -> bool {
        match &self.provenance {
            _ if self.is_ours => self.validators_file != ValidatorsFile::Foreign,
            Provenance::Known(validators) => validators.url() == url,
            _ => false,
        }
    }

    pub(super) fn length(&self) -> Result<u64> {
        match self.found_length {
            Some(length) => Ok(length),
            None => Ok(self.file.metadata().map_err(|e| self.write_error(e))?.len()),
        }
    }

    /// Takes on the permissions of the file that it will replace, so a private file stays private.
    pub(super) fn inherit(&mut self, replaced: &fs::Metadata) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = replaced.permissions().mode() & 0o777;
            // A later run must be able to continue it. Some file systems have no modes to set.
            let writable = Permissions::from_mode(mode | 0o600);
            let _ = self.file.set_permissions(writable);
            self.permissions = Some(Permissions::from_mode(mode));
        }
        #[cfg(not(unix))]
        let _ = replaced;
    }

    /// Empties the part for the resource of these validators.
    ///
    /// The old bytes go before the old validators, so that they are never there without them.
    pub(super) fn restart(&mut self, validators: Validators) -> Result<()> {
        self.is_ours = true;
        if self.found_length.take() != Some(0) {
            let emptied = self.file.set_len(0).and_then(|()| (&*self.file).rewind());
            emptied.map_err(|error| self.write_error(error))?;
        }
        self.remove_validators()?;
        self.provenance = Provenance::Known(validators);
        Ok(())
    }

    /// Gets ready to append, now that the part is shown to be of the resource of these validators.
    pub(super) fn resume(&mut self, validators: Validators) -> Result<()> {
        (self.is_ours, self.found_length) = (true, None);
        let moved = (&*self.file).seek(SeekFrom::End(0));
        moved.map_err(|error| self.write_error(error))?;
        if self.validators_file == ValidatorsFile::Absent {
            self.provenance = Provenance::Known(validators);
        }
        Ok(())
    }

    /// Puts the validators on the disk, which must come before any bytes that don't end the file.
    pub(super) fn store_validators(&mut self) -> Result<()> {
        let (Provenance::Known(validators), ValidatorsFile::Absent) =
            (&self.provenance, self.validators_file)
        else {
            return Ok(());
        };
        let path = &self.paths.validators;
        let stored = File::create_new(path).and_then(|mut file| {
            self.validators_file = ValidatorsFile::Ours;
            if let Some(permissions) = &self.permissions {
                let _ = file.set_permissions(permissions.clone());
            }
            file.write_all(validators.to_string().as_bytes())
        });
        stored.map_err(|error| file_error("write", path, error))
    }

    /// Keeps the part after a failure, even though it can't be continued.
    pub(super) fn keep(&mut self) {
        self.is_kept = true;
    }

    /// Removes the part after a failure, even though it could be continued.
    pub(super) fn discard_unless_finished(&mut self) {
        self.is_discarded = true;
    }

    /// Gives the whole file its name. If it may not `replace` and the name is taken, says `false`.
    pub(super) fn finish(&mut self, path: &Path, replace: bool) -> Result<bool> {
        self.remove_validators()?;
        if let Some(permissions) = self.permissions.take() {
            let _ = self.file.set_permissions(permissions);
        }
        let part = &self.paths.part;
        // Unlike a rename, a link never replaces. Not every file system has links.
        let moved = if !replace && fs::hard_link(part, path).is_ok() {
            fs::remove_file(part)
        } else if !replace && path.symlink_metadata().is_ok() {
            return Ok(false);
        } else {
            fs::rename(part, path)
        };
        moved.map_err(|error| file_error("write", path, error))?;
        // The part's path is free for another run from here on.
        self.is_ours = false;
        Ok(true)
    }

    pub(super) fn write_error(&self, error: io::Error) -> Error {
        file_error("write", &self.paths.part, error)
    }

    fn remove_validators(&mut self) -> Result<()> {
        if self.validators_file != ValidatorsFile::Ours {
            return Ok(());
        }
        match fs::remove_file(&self.paths.validators) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(file_error("remove", &self.paths.validators, error));
            }
            _ => self.validators_file = ValidatorsFile::Absent,
        }
        Ok(())
    }
}

impl Drop for PartFile {
    fn drop(&mut self) {
        let is_useless = self.is_discarded
            || !self.is_kept
                && matches!(&self.provenance, Provenance::Known(known) if !known.is_resumable());
        if self.is_ours && (is_useless || self.length().is_ok_and(|length| length == 0)) {
            // In this order no bytes are left without their validators, and no other run's go.
            let _ = self.file.set_len(0);
            let _ = self.remove_validators();
            let _ = fs::remove_file(&self.paths.part);
        }
    }
}

/// Opens an ordinary file, and never a link, or a pipe that would keep us waiting.
pub(super) fn open_plain_file(path: &Path, options: &OpenOptions) -> io::Result<File> {
    match fs::symlink_metadata(path)?.is_file() {
        true => options.open(path),
        false => Err(io::Error::other("it is not an ordinary file")),
    }
}

fn read_validators(path: &Path) -> (Provenance, ValidatorsFile) {
    let mut text = String::new();
    let read = open_plain_file(path, OpenOptions::new().read(true))
        .and_then(|file| file.take(MAX_TEXT_LENGTH).read_to_string(&mut text));
    match read {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            (Provenance::Unknown, ValidatorsFile::Absent)
        }
        Ok(_) if text.starts_with(SIGNATURE) => {
            let parsed = Validators::parse(&text);
            let provenance = parsed.map_or(Provenance::Unreadable, Provenance::Known);
            (provenance, ValidatorsFile::Ours)
        }
        _ => (Provenance::Unreadable, ValidatorsFile::Foreign),
    }
}
