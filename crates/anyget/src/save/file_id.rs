//! The identity of a file on its disk.

use std::fs;

/// Tells files apart, whatever paths lead to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileId {
    #[cfg(unix)]
    device_and_inode: (u64, u64),
    #[cfg(not(unix))]
    created: Option<std::time::SystemTime>,
}

impl FileId {
    pub(super) fn of(file: &fs::Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            #[cfg(unix)]
            device_and_inode: (file.dev(), file.ino()),
            #[cfg(not(unix))]
            created: file.created().ok(),
        }
    }
}
