//! Saving URLs to files, so that nothing is lost and no two versions are joined.
//!
//! A download goes to `NAME.part`, and takes its name only when it is whole. A failure leaves the
//! part, with a small proof of what it is a part of, for [`SaveOptions::with_resume`] to continue.
//!
//! ```
//! use anyget::Client;
//! use anyget::save::{Destination, Retry, SaveOptions};
//!
//! # async fn mirror() -> anyget::Result<()> {
//! let options = SaveOptions::new().with_resume(true).with_retry(Retry::new(3));
//! let url = "ftp://ftp.example/pub/big.iso";
//! let saved = Client::new().save(url, Destination::folder("images"), &options).await?;
//! println!("{} bytes in {}", saved.size(), saved.path().display());
//! # Ok(())
//! # }
//! ```
//!
//! Ordinary files are opened, written and renamed on the calling task, because that is quicker than
//! a change of threads. So a slow disk holds that task's thread up.

mod batch;
mod claims;
mod content;
mod continued;
mod destination;
mod direct;
mod event;
mod held;
mod name;
mod options;
mod part;
mod proof;
mod pump;
mod retry;
mod slot;
#[cfg(test)]
mod tests;
mod transfer;

use std::io;
use std::path::Path;

use anyget_core::{Error, ErrorKind, Request, Result};

pub use destination::Destination;
pub use event::{Event, Outcome, Restart, Saved};
pub use options::SaveOptions;
pub use retry::Retry;

use crate::{Client, IntoRequest};

impl Client {
    /// Saves what a URL opens, whole, whatever its fragment. A listing is saved a line an entry.
    ///
    /// Dropping the future stops the download, and keeps the part as a failure would.
    pub async fn save(
        &self,
        request: impl IntoRequest,
        destination: Destination,
        options: &SaveOptions,
    ) -> Result<Saved> {
        let download = (request.into_request()?, destination);
        let mut results = batch::save(self, vec![download], options).await;
        results.swap_remove(0)
    }

    /// Saves many URLs in parallel, and gives their results in the same order.
    ///
    /// A failure stops no other download. Of those that want the same name, one gets it, and
    /// the others get `NAME.1`, `NAME.2` and so on. A server that says it is busy gets fewer at once.
    pub async fn save_all(
        &self,
        downloads: impl IntoIterator<Item = (Request, Destination)>,
        options: &SaveOptions,
    ) -> Vec<Result<Saved>> {
        let downloads = downloads.into_iter().collect();
        batch::save(self, downloads, options).await
    }
}

/// The error for a file operation that failed, as in `file_error("write", path, error)`.
fn file_error(verb: &str, path: &Path, error: io::Error) -> Error {
    let doing = format_args!("can't {verb} {}", path.display());
    Error::from_io(ErrorKind::Write, doing, error)
}

/// The error for a continuation that ends cleanly, but before the resource does.
fn ended_early(length: u64, size: u64) -> Error {
    let message = format!("the content ended after {length} of {size} bytes");
    Error::new(ErrorKind::CutShort, message)
}
