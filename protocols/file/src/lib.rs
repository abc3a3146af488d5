//! The `file:` handler of anyget.
//!
//! It reads this machine's files, pipes and devices, and lists its folders. A URL that names
//! another host is handed over to FTP.
//!
//! ```
//! use anyget_core::{Context, Handler, Request, Url};
//! use anyget_file::FileHandler;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let request = Request::new(Url::guess("./")?);
//! let response = FileHandler::new().open(request, &Context::new()).await?;
//! let entries = response.into_listing()?.into_entries().await?;
//! assert!(entries.iter().any(|entry| entry.name() == "Cargo.toml"));
//! # Ok(())
//! # }
//! ```

mod content;
mod disk;
mod folder;
mod handler;
mod target;
#[cfg(test)]
mod tests;

pub use handler::FileHandler;
