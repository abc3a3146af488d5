//! `NAME.part`, which one run at a time may write, and the proof beside it.

use std::fs::{self, File, OpenOptions, Permissions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyget_core::Result;

use super::file_error;
use super::proof::{MAX_PROOF_LENGTH, Proof};

const PART_SUFFIX: &str = ".part";
const PROOF_SUFFIX: &str = ".part.anyget";
/// The longest name that the usual file systems take, in bytes.
const MAX_FILE_NAME: usize = 255;
/// How many bytes stay of a name that has no room for the suffixes.
const LONG_NAME_KEPT: usize = 200;

/// Where a file's part and proof are. Like the proof's text, this must stay as it is for ever.
#[derive(Debug)]
pub(super) struct Paths {
    pub(super) part: PathBuf,
    pub(super) proof: PathBuf,
}

impl Paths {
    pub(super) fn beside(path: &Path) -> Self {
        let mut stem = path.file_name().unwrap_or_default().to_owned();
        if stem.len() + PROOF_SUFFIX.len() > MAX_FILE_NAME {
            let (text, hash) = (stem.to_string_lossy(), fnv1a(stem.as_encoded_bytes()));
            let kept = &text[..text.floor_char_boundary(LONG_NAME_KEPT)];
            stem = format!("{kept}-{hash:016x}").into();
        }
        let [part, proof] = [PART_SUFFIX, PROOF_SUFFIX].map(|suffix| {
            let mut name = stem.clone();
            name.push(suffix);
            path.with_file_name(name)
        });
        Self { part, proof }
    }
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// What is known of where a part's bytes came from.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// There is no proof: it is another program's work.
    Unknown,
    /// The proof is damaged, or of a later version.
    Unreadable,
    Proven(Proof),
}

/// A locked part. Dropping it keeps what may be continued, and removes what may not.
#[derive(Debug)]
pub(super) struct Part {
    file: Arc<File>,
    paths: Paths,
    origin: Origin,
    /// A download that arrives in one block is never continued, so its proof is never stored.
    proof_is_stored: bool,
    /// Set only while no byte can have been written, to save a system call.
    is_new: bool,
    /// Those of the file that it will replace.
    permissions: Option<Permissions>,
    has_moved: bool,
}

impl Part {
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
        if !fs::symlink_metadata(&paths.part).is_ok_and(|named| is_same_file(&opened, &named)) {
            return Ok(None);
        }
        let is_new = opened.len() == 0;
        let origin = match is_new {
            true => Origin::Unknown,
            false => read_origin(&paths.proof),
        };
        Ok(Some(Self {
            file: Arc::new(file),
            paths,
            proof_is_stored: !matches!(origin, Origin::Unknown),
            origin,
            is_new,
            permissions: None,
            has_moved: false,
        }))
    }

    pub(super) fn file(&self) -> &Arc<File> {
        &self.file
    }

    pub(super) fn path(&self) -> &Path {
        &self.paths.part
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(super) fn length(&self) -> Result<u64> {
        if self.is_new {
            return Ok(0);
        }
        let found = self.file.metadata();
        Ok(found.map_err(|error| self.write_error(error))?.len())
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

    /// Empties the part for the resource of this proof.
    ///
    /// The old bytes go before the old proof, so that they are never there without it.
    pub(super) fn start(&mut self, proof: Proof) -> Result<()> {
        if !std::mem::take(&mut self.is_new) {
            let emptied = self.file.set_len(0).and_then(|()| (&*self.file).rewind());
            emptied.map_err(|error| self.write_error(error))?;
        }
        self.remove_proof()?;
        self.origin = Origin::Proven(proof);
        Ok(())
    }

    /// Gets ready to append, now that the part is known to be of the resource of this proof.
    pub(super) fn go_on(&mut self, proof: Proof) -> Result<()> {
        let moved = (&*self.file).seek(SeekFrom::End(0));
        moved.map_err(|error| self.write_error(error))?;
        if !self.proof_is_stored {
            self.origin = Origin::Proven(proof);
        }
        Ok(())
    }

    /// Puts the proof on the disk. It must be there before any bytes that don't finish the file.
    pub(super) fn store_proof(&mut self) -> Result<()> {
        let (Origin::Proven(proof), false) = (&self.origin, self.proof_is_stored) else {
            return Ok(());
        };
        let path = &self.paths.proof;
        let stored = File::create_new(path).and_then(|mut file| {
            if let Some(permissions) = &self.permissions {
                let _ = file.set_permissions(permissions.clone());
            }
            file.write_all(proof.to_text().as_bytes())
        });
        stored.map_err(|error| file_error("write", path, error))?;
        self.proof_is_stored = true;
        Ok(())
    }

    /// Gives the whole file its name. If it may not `replace` and the name is taken, says `false`.
    pub(super) fn finish(&mut self, path: &Path, replace: bool) -> Result<bool> {
        if self.proof_is_stored {
            self.remove_proof()?;
        }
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
        self.has_moved = true;
        Ok(true)
    }

    pub(super) fn write_error(&self, error: io::Error) -> anyget_core::Error {
        file_error("write", &self.paths.part, error)
    }

    fn remove_proof(&mut self) -> Result<()> {
        match fs::remove_file(&self.paths.proof) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(file_error("remove", &self.paths.proof, error))
            }
            _ => {
                self.proof_is_stored = false;
                Ok(())
            }
        }
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        let is_useless = matches!(&self.origin, Origin::Proven(proof) if !proof.is_resumable());
        if !self.has_moved && (is_useless || self.length().is_ok_and(|length| length == 0)) {
            // In this order no part is left without its proof, and no other run's proof is removed.
            let _ = self.file.set_len(0);
            let _ = fs::remove_file(&self.paths.proof);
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

fn read_origin(path: &Path) -> Origin {
    let mut text = String::new();
    let read = open_plain_file(path, OpenOptions::new().read(true))
        .and_then(|file| file.take(MAX_PROOF_LENGTH).read_to_string(&mut text));
    match read {
        Ok(_) => Proof::parse(&text).map_or(Origin::Unreadable, Origin::Proven),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Origin::Unknown,
        Err(_) => Origin::Unreadable,
    }
}

#[cfg(unix)]
fn is_same_file(opened: &fs::Metadata, named: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (opened.dev(), opened.ino()) == (named.dev(), named.ino())
}

#[cfg(not(unix))]
fn is_same_file(opened: &fs::Metadata, named: &fs::Metadata) -> bool {
    named.is_file() && opened.len() == named.len() && opened.created().ok() == named.created().ok()
}
