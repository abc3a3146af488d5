//! Where a download is to go.

use std::fs;
use std::path::{Path, PathBuf};

use anyget_core::local_file::MAX_LINKS;

/// Where a download is to go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination(pub(super) Place);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    File(PathBuf),
    Folder(PathBuf),
}

impl Destination {
    /// This file, or the one that it links to. A device or a pipe is written to directly.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Place::File(path.into()))
    }

    /// A file in this folder, under a safe name taken from the URL. `""` is the current folder.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self(Place::Folder(path.into()))
    }
}

/// The ordinary file that a path leads to, which need not exist yet.
///
/// `None` for what can't be replaced by renaming: a device, a pipe, or an open descriptor.
pub(super) fn file_behind(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        let Ok(found) = fs::symlink_metadata(&path) else {
            return Some(path);
        };
        if !found.is_symlink() {
            return (found.is_file() || found.is_dir()).then_some(path);
        }
        let target = fs::read_link(&path).ok()?;
        path.pop();
        path.push(target);
    }
    // Opening it will report the loop.
    None
}
