//! Reading a `.newsrc` file, and replacing it with more marks.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyget_core::local_file::{self, Replacement};
use anyget_core::{Error, ErrorKind, Result, text_file};
use anyget_nntp::plumbing::{Numbers, ReadMarks};

use super::format::{BadRange, Lines, is_group_name};

const MAX_MIB: usize = 64;
/// Another run holds the lock only while it writes the file, so five seconds are plenty.
const LOCK_TRIES: u32 = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// The file is read anew each time, because a newsreader or another run may have changed it.
#[derive(Clone, Debug)]
pub(super) struct NewsrcFile(pub(super) PathBuf);

impl NewsrcFile {
    /// A file that is not there yet has no lines.
    pub(super) fn lines(&self) -> Result<Lines> {
        let bytes = match local_file::read_path(&self.0, MAX_MIB) {
            Err(error) if local_file::is_missing(&error) => Vec::new(),
            read => read?,
        };
        Lines::new(&bytes).ok_or_else(|| text_file::not_text(&self.0.to_string_lossy()))
    }

    /// Adds to the group's marks. The file is left alone if it has them all.
    pub(super) fn mark(&self, group: &[u8], numbers: &Numbers) -> Result<()> {
        if !is_group_name(group) {
            let name = String::from_utf8_lossy(group);
            let message = format!("a .newsrc file can't have a group named \"{name}\"");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        let replacement = self.replacement()?;
        let _lock = lock(replacement.folder());
        let mut lines = self.lines()?;
        let mut read = lines.read_in(group).map_err(|bad| self.unreadable(bad))?;
        let count_before = read.total();
        read.extend(numbers.spans());
        if read.total() == count_before {
            return Ok(());
        }
        lines.set_read_in(group, &read);
        replacement
            .finish(&lines.into_bytes())
            .map_err(|error| self.unwritable(error))
    }

    fn replacement(&self) -> Result<Replacement> {
        Replacement::begin(&self.0)
            .and_then(Replacement::keeping_permissions)
            .map_err(|error| self.unwritable(error))
    }

    fn unreadable(&self, BadRange { line, text }: BadRange) -> Error {
        let path = self.0.display();
        let message = format!("{path}, line {line}: \"{text}\" is not a number or a rising range");
        Error::new(ErrorKind::Usage, message).with_hint("write the line as GROUP: 1-5,7")
    }

    fn unwritable(&self, error: io::Error) -> Error {
        let doing = format_args!("can't mark articles in {}", self.0.display());
        Error::from_io(ErrorKind::Write, doing, error)
    }
}

impl ReadMarks for NewsrcFile {
    fn read_in(&self, group: &[u8]) -> Result<Numbers> {
        self.lines()?
            .read_in(group)
            .map_err(|bad| self.unreadable(bad))
    }

    fn check_writable(&self) -> Result<()> {
        self.replacement().map(drop)
    }
}

/// Keeps two runs from losing each other's marks. The folder is locked, as the file is replaced.
///
/// Without a lock the marks are still written: at worst, some articles come a second time.
fn lock(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    for _ in 0..LOCK_TRIES {
        match folder.try_lock() {
            Ok(()) => return Some(folder),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(_)) => break,
        }
    }
    None
}
