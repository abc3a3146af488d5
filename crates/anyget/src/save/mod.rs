//! Saving URLs to files, so that nothing is lost and no two versions are joined.
//!
//! A download goes to `NAME.part`, and takes its name only when it is whole. A failure leaves the
//! part, with the resource's validators beside it, for [`SaveOptions::with_resume`] to continue.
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
//! For downloads that are found while others run, use a [`Queue`].
//!
//! Ordinary files are opened, written and renamed on the calling task, because that is quicker than
//! a change of threads. So a slow disk holds that task's thread up.

mod client;
mod content;
mod copy;
mod destination;
mod error;
mod event;
mod file_id;
#[cfg(any(feature = "attachments", feature = "zmodem"))]
mod incoming;
mod job;
mod name;
mod options;
mod part;
mod partial;
mod queue;
mod resume;
mod retry;
mod retrying;
mod schedule;
mod taken_names;
mod target;
#[cfg(test)]
mod tests;
mod to_device;
mod to_file;
mod validators;
#[cfg(feature = "checksum")]
mod verify;

#[cfg(feature = "zmodem")]
pub(crate) use copy::on_thread;
pub use destination::Destination;
pub use event::{Event, Outcome, Restart, Saved};
#[cfg(any(feature = "attachments", feature = "zmodem"))]
pub(crate) use incoming::IncomingFile;
pub use name::file_name;
pub use options::SaveOptions;
pub use queue::{Finished, Queue};
pub use retry::Retry;
