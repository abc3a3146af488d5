//! The names that the downloads of one queue have taken, and the numbers that avoid a clash.
//!
//! Only hashes are kept, so a million names take little memory. Two equal hashes would cost a
//! download its name, and it would get a numbered one.

use std::collections::{HashMap, HashSet};
use std::env;
use std::hash::{BuildHasher, Hash, RandomState};
use std::path::{Path, PathBuf};

use super::part::{FileId, Paths, SUFFIXES};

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
        let Paths { part, validators } = Paths::beside(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let owner = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));
        let owner = owner.map(|name| path.with_file_name(name));
        let mut clashing = [part, validators].into_iter().chain(owner);
        !clashing.any(|path| self.taken.contains(&self.key(&path)))
            && self.taken.insert(self.key(path))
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

    /// Names that would share a part have one key.
    fn key(&self, path: &Path) -> u64 {
        let path = self.current_folder.join(Paths::stem(path));
        match IGNORES_CASE {
            true => self.hash(Path::new(&path.to_string_lossy().to_lowercase())),
            false => self.hash(path),
        }
    }

    fn hash(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }
}

fn numbered(wanted: &Path, number: u64) -> PathBuf {
    let mut path = wanted.as_os_str().to_owned();
    path.push(format!(".{number}"));
    path.into()
}
