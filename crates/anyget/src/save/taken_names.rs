//! The names that the downloads of one queue have taken, and the numbers that avoid a clash.
//!
//! Only hashes are kept, so a million names take little memory. Two equal hashes would cost a
//! download its name, and it would get a numbered one.

use std::collections::{HashMap, HashSet};
use std::env;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::path::{Path, PathBuf};

use super::file_id::FileId;
use super::part::{Paths, SUFFIXES};

/// Whether `a` and `A` are one file on the system's usual file system.
const IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));

#[derive(Debug, Default)]
pub(super) struct TakenNames {
    current_folder: PathBuf,
    hasher: RandomState,
    /// Names, and the files that were written.
    taken: HashSet<u64>,
    /// For a wanted name, the highest number that is known to be in use.
    last_numbers: HashMap<u64, u64>,
    /// For a wanted name and a URL, the number under which an earlier run left that URL's part.
    numbered_parts: HashMap<u64, u64>,
}

impl TakenNames {
    pub(super) fn new() -> Self {
        Self {
            current_folder: env::current_dir().unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Takes a name, unless another download has it, or one would be the other's part.
    pub(super) fn take(&mut self, path: &Path) -> bool {
        let (folder, name) = self.split(path);
        let key = |name: &[u8], suffix: &str| self.key_in(folder, name, suffix);
        let clashes = |suffix: &&str| {
            let owner = name.strip_suffix(suffix.as_bytes());
            self.taken.contains(&key(&name, suffix))
                || owner.is_some_and(|owner| self.taken.contains(&key(owner, "")))
        };
        !SUFFIXES.iter().any(clashes) && self.taken.insert(key(&name, ""))
    }

    pub(super) fn release(&mut self, path: &Path) {
        self.taken.remove(&self.key(path));
    }

    /// Takes the numbered name under which an earlier run left a part of `url`, if there is one.
    pub(super) fn take_numbered_part(&mut self, wanted: &Path, url: &str) -> Option<PathBuf> {
        let key = self.key(wanted);
        self.pass_numbers_on_disk(wanted, key);
        let number = self.numbered_parts.remove(&self.hash((key, url)))?;
        Some(numbered(wanted, number)).filter(|path| self.take(path))
    }

    /// Takes that name, or else the next `NAME.n` that no download has and that is not on the disk.
    pub(super) fn take_numbered(&mut self, wanted: &Path, url: &str) -> PathBuf {
        loop {
            if let Some(path) = self.take_numbered_part(wanted, url) {
                return path;
            }
            let number = self.last_numbers.entry(self.key(wanted)).or_default();
            *number += 1;
            let path = numbered(wanted, *number);
            if self.take(&path) {
                return path;
            }
        }
    }

    /// Two paths can lead to one file, by a link or a change of case. Only the file shows that.
    pub(super) fn add_file(&mut self, file: FileId) {
        self.taken.insert(self.hash(file));
    }

    pub(super) fn has_file(&self, file: FileId) -> bool {
        self.taken.contains(&self.hash(file))
    }

    /// Moves on to the last number in a row that has a file or a part, and notes whose parts they are.
    fn pass_numbers_on_disk(&mut self, wanted: &Path, key: u64) {
        for number in self.last_numbers.get(&key).map_or(1, |last| last + 1).. {
            let path = numbered(wanted, number);
            if path.symlink_metadata().is_err() {
                let paths = Paths::beside(&path);
                if !paths.any_exists() {
                    return;
                }
                if let Some(url) = paths.stored_url() {
                    self.numbered_parts.insert(self.hash((key, &*url)), number);
                }
            }
            self.last_numbers.insert(key, number);
        }
    }

    fn key(&self, path: &Path) -> u64 {
        let (folder, name) = self.split(path);
        self.key_in(folder, &name, "")
    }

    /// The hash of a path's folder, and its name. Names that would share a part are the same here.
    fn split(&self, path: &Path) -> (u64, Vec<u8>) {
        let mut path = self.current_folder.join(Paths::stem(path));
        if IGNORES_CASE {
            path = path.to_string_lossy().to_lowercase().into();
        }
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        (self.hash(path.parent()), name.to_owned())
    }

    fn key_in(&self, folder: u64, name: &[u8], suffix: &str) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write_u64(folder);
        hasher.write(name);
        hasher.write(suffix.as_bytes());
        hasher.finish()
    }

    fn hash(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }
}

pub(super) fn numbered(wanted: &Path, number: u64) -> PathBuf {
    let mut path = wanted.as_os_str().to_owned();
    path.push(format!(".{number}"));
    path.into()
}
