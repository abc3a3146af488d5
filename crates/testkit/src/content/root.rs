//! The top of a served folder, which no path may leave.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A path with its links already followed.
#[derive(Clone, Debug)]
pub(super) struct Root(pub(super) Arc<Path>);

impl Root {
    /// Opens a file, unless it has become a link to the outside, or a pipe, since it was found.
    pub(super) fn open(&self, path: &Path) -> io::Result<File> {
        let path = self.confine(path).filter(|path| path.is_file());
        File::open(path.ok_or(io::ErrorKind::NotFound)?)
    }

    /// The path with its links followed, if it is still inside.
    pub(super) fn confine(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize()
            .ok()
            .filter(|real| real.starts_with(&self.0))
    }
}
