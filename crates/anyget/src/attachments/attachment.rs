//! A whole file, and giving it its name.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyget_core::{Error, ErrorKind, Remedy, Result};

use super::found::Flaw;
use super::parts::Joined;
use super::spool::Data;
use crate::save::IncomingFile;

/// A file that has been decoded, checked and saved.
#[derive(Clone, Debug)]
pub struct Attachment {
    path: PathBuf,
    size: u64,
    subject: String,
    is_new: bool,
}

impl Attachment {
    /// Where it is: under the sender's name made safe, or `NAME.1` if another file has that.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The subject of its article, or of the part that came first. It may hold control characters.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// False if the folder had these bytes under this name already, as on a second run.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// With `is_synced`, the disk has the file before it gets its name.
    pub(super) fn save(joined: Joined, folder: &Path, is_synced: bool) -> Result<Self> {
        let Joined {
            name,
            subject,
            content,
            ..
        } = joined;
        let parts = content.map_err(|flaw| not_saved(name.as_deref(), &subject, flaw))?;
        let (incoming, mut file) = IncomingFile::create(folder, &name.unwrap_or_default())?;
        let (size, failed) = (parts.iter().map(Data::len).sum(), |error| {
            incoming.write_error(error)
        });
        for part in parts {
            part.read(|bytes| file.write_all(bytes).map_err(failed))?;
        }
        if is_synced {
            file.sync_all().map_err(failed)?;
        }
        drop(file);
        let (path, is_new) = match incoming.earlier_copy() {
            Some(path) => (path, false),
            None => (incoming.finish()?, true),
        };
        Ok(Self {
            path,
            size,
            subject,
            is_new,
        })
    }
}

fn not_saved(name: Option<&str>, subject: &str, Flaw { kind, reason }: Flaw) -> Error {
    const MAX_LABEL: usize = 120;
    let label = match name {
        Some(name) => format!("{name:.MAX_LABEL$}"),
        None => format!("the file in \"{subject:.MAX_LABEL$}\""),
    };
    // Asking again would bring the same articles.
    let error = Error::new(kind, format!("{label} was not saved: {reason}")).with_retryable(false);
    match kind {
        ErrorKind::TooLarge => error.with_remedy(Remedy::RaiseMaxSize),
        _ => error,
    }
}
