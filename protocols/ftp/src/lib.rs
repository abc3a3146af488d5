//! The `ftp:` and `ftps:` handler of anyget.
//!
//! A file opens as a stream, and a folder as a listing of typed entries, whichever dialect the
//! server writes it in. Control connections are kept for the next request. Most programs want the
//! `anyget` crate, whose client has this handler already.
//!
//! ```
//! use anyget_core::{Capability, Handler, Url};
//! use anyget_ftp::{FtpHandler, FtpOptions};
//!
//! let handler = FtpHandler::new().with_options(FtpOptions::new().with_epsv(false));
//! let file = Url::parse("ftp://ftp.example/pub/big.iso")?;
//! assert!(handler.supports(&file, Capability::Range));
//! # Ok::<(), anyget_core::Error>(())
//! ```

mod body;
mod control;
mod fetch;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod handler;
mod listing;
mod options;
mod queue;
mod refusal;
mod reply;
mod scan;
mod session;
mod target;
#[cfg(test)]
mod tests;

pub use handler::FtpHandler;
pub use options::{FolderMethod, FtpOptions};
