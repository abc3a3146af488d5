//! Record what a client fetches as WARC 1.1, in any scheme, and open URLs from such archives.
//!
//! Both directions take a [`Client`](anyget::Client) and give one back, so whatever is built on a
//! client records or replays with no change.
//!
//! ```
//! use anyget::Client;
//! use anyget_warc::{Archive, Recorder};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> anyget::Result<()> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("hole.warc.gz");
//! # let server = anyget_testkit::GopherMock::start();
//! # server.file("/hello.txt", "Hello\r\n");
//! # let url = &server.url("/0/hello.txt");
//! let recorder = Recorder::open(&path)?;
//! let client = recorder.record(Client::new());
//! let live = client.open(url).await?.into_stream()?.into_bytes(1024).await?;
//! recorder.finish()?;
//!
//! let client = Archive::open([&path])?.replay(Client::new());
//! let replayed = client.open(url).await?.into_stream()?.into_bytes(1024).await?;
//! assert_eq!(replayed, live);
//! # Ok(())
//! # }
//! ```

mod description;
mod format;
mod key;
mod record;
mod replay;
#[cfg(test)]
mod tests;
mod wrap;

pub use record::Recorder;
pub use replay::Archive;
