//! Copy an FTP tree, a gopher hole, a newsgroup, a search or a web site into a folder, and keep the
//! copy current.
//!
//! A [`Mirror`] decides what to fetch next and where it goes, and remembers that in the folder's
//! `.anyget`. The bytes are moved by anyget's [queue](anyget::save::Queue). The same job again
//! continues a run that was killed, and updates one that finished.
//!
//! ```
//! use anyget::{Client, Url};
//! use anyget_mirror::{Mirror, MirrorOptions};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> anyget::Result<()> {
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path();
//! let options = MirrorOptions::new().with_strip_prefix(true).with_accept("lib.rs")?;
//! let mut mirror = Mirror::start(&Client::new(), [Url::guess("./src/")?], folder, &options)?;
//! while let Some(report) = mirror.next_report().await? {
//!     println!("{} {}", report.outcome(), report.url());
//! }
//! assert!(folder.join("lib.rs").exists());
//! # Ok(())
//! # }
//! ```
//!
//! Like saving, it uses the disk on the calling task.

mod copy;
mod crawl;
mod deletion;
mod digest;
mod disk;
mod endless;
mod failure;
mod family;
mod freshness;
mod gophermap;
mod job;
mod layout;
mod links;
mod listing;
mod local_path;
mod mirror;
mod options;
mod receive;
mod report;
mod rewrite;
mod robots;
mod scope;
mod state;
#[cfg(test)]
mod tests;
mod walk;

pub use mirror::Mirror;
pub use options::MirrorOptions;
pub use report::{Outcome, Report};
