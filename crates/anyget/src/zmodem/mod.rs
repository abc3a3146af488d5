//! Receiving the files that a BBS or `sz` sends by ZMODEM inside a session.
//!
//! [`Receiver::attach`] takes a [`Session`] and gives one back. Its output has the transfers taken
//! out, and its events tell of each file.
//!
//! ```no_run
//! use anyget::zmodem::Receiver;
//! use anyget::{Client, DownloadState, SessionEvent};
//!
//! # async fn download() -> anyget::Result<()> {
//! let response = Client::new().open("telnet://bbs.example").await?;
//! let mut session = Receiver::new("downloads").attach(response.into_session()?);
//! session.send("sz tides.zip\n").await?;
//! while let Some(event) = session.next_event().await? {
//!     let SessionEvent::Download(download) = event else { continue };
//!     match download.state() {
//!         DownloadState::Saved(path) => println!("saved {}", path.display()),
//!         DownloadState::Failed(error) => eprintln!("{error}"),
//!         _ => {}
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod batch;
mod decoder;
mod driver;
mod file;
mod frame;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod machine;
mod offer;
mod sending;
mod start;
#[cfg(test)]
mod tests;
mod text;

use std::path::PathBuf;

use anyget_core::Session;

use driver::Driver;

/// Where the files of a session go, and how large they may be.
///
/// A file is whole or absent, stays in the folder whatever its name, and replaces no other file.
/// A sender's commands are never run.
#[derive(Clone, Debug)]
pub struct Receiver {
    folder: PathBuf,
    max_size: Option<u64>,
}

impl Receiver {
    /// Saves into this folder, which is made when the first file comes.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            max_size: None,
        }
    }

    /// Refuses each file of more than this many bytes, whatever size the sender states.
    ///
    /// Files then don't count towards the [client's cap](crate::Client::with_max_size) on the session.
    #[must_use]
    pub fn with_max_size(mut self, bytes: impl Into<Option<u64>>) -> Self {
        self.max_size = bytes.into();
        self
    }

    /// The same session, but one that receives files whenever the server starts to send them.
    ///
    /// A transfer goes on only while the session is read. Input that is sent during one is held
    /// back until its end; beyond 1 MiB, sending waits for that.
    pub fn attach(self, session: Session) -> Session {
        session.wrap(|reader, writer| {
            let (sink, replies) = sending::share(writer);
            let events = Driver::new(reader, replies, self.folder, self.max_size);
            Session::new(events, sink)
        })
    }
}
