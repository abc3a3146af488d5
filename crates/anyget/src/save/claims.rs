//! The names that the downloads of one batch have taken.

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use super::part::Paths;

/// Whether `a` and `A` are one file on the system's usual file system.
const IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));

#[derive(Debug)]
pub(super) struct Claims {
    current_folder: PathBuf,
    taken: HashSet<PathBuf>,
    last_numbers: HashMap<PathBuf, u64>,
}

impl Claims {
    pub(super) fn new() -> Self {
        Self {
            current_folder: env::current_dir().unwrap_or_default(),
            taken: HashSet::new(),
            last_numbers: HashMap::new(),
        }
    }

    /// Takes a name, with those of its part and proof, unless another download has one of them.
    pub(super) fn take(&mut self, path: &Path) -> bool {
        let Paths { part, proof } = Paths::beside(path);
        let keys = [path, &part, &proof].map(|path| self.key(path));
        let is_free = !keys.iter().any(|key| self.taken.contains(key));
        if is_free {
            self.taken.extend(keys);
        }
        is_free
    }

    /// Takes the next `NAME.n` that no download has, and that is not on the disk.
    pub(super) fn take_numbered(&mut self, wanted: &Path) -> PathBuf {
        loop {
            let number = self.last_numbers.entry(wanted.to_owned()).or_default();
            *number += 1;
            let mut path = wanted.as_os_str().to_owned();
            path.push(format!(".{number}"));
            let path = PathBuf::from(path);
            if path.symlink_metadata().is_err() && self.take(&path) {
                return path;
            }
        }
    }

    fn key(&self, path: &Path) -> PathBuf {
        let key = self.current_folder.join(path);
        match IGNORES_CASE {
            true => key.to_string_lossy().to_lowercase().into(),
            false => key,
        }
    }
}
