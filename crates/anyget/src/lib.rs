//! Open any URL of the classic Internet: file, ftp, gopher, news, telnet, wais, z39.50 and http.
//!
//! A [`Client`] sends each URL to the [`Handler`] of its scheme and follows redirects. The
//! [`Response`] is a stream of bytes, a listing of typed entries, or a session. Programs without
//! async use the [`blocking`] client.
//!
//! ```
//! use anyget::{Client, Url};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> anyget::Result<()> {
//! let client = Client::new();
//!
//! // A gopher menu, an FTP folder or a newsgroup is read in just the same way.
//! let folder = client.open(Url::guess("./src")?).await?;
//! let entries = folder.into_listing()?.into_entries().await?;
//! let entry = entries.iter().find(|entry| entry.name() == "lib.rs").unwrap();
//!
//! let file = client.open(entry.url().unwrap()).await?;
//! let content = file.into_stream()?.into_bytes(1 << 20).await?;
//! assert!(content.starts_with(b"//! Open any URL"));
//! # Ok(())
//! # }
//! ```
//!
//! # Features
//!
//! All are on by default: one for each protocol (`file`, `ftp`, `gopher`, `http`, `nntp`, `telnet`,
//! `wais`, `z3950`), `tls` for their encrypted forms, `render` for HTML as text and for views,
//! `checksum` for checking downloads against a digest, `zmodem` for downloads in a session, and
//! `attachments` and `newsrc` for Usenet's files and read marks.

mod art;
#[cfg(feature = "attachments")]
pub mod attachments;
pub mod blocking;
#[cfg(feature = "checksum")]
mod checksum;
mod client;
mod json;
mod listing_format;
mod netrc;
#[cfg(feature = "newsrc")]
pub mod newsrc;
mod reading;
mod registry;
pub mod save;
mod schemes;
#[cfg(test)]
mod tests;
mod url_glob;
mod url_list;
#[cfg(feature = "render")]
pub mod view;
#[cfg(feature = "zmodem")]
pub mod zmodem;

pub use anyget_core::*;
#[cfg(feature = "file")]
pub use anyget_file as file;
#[cfg(feature = "ftp")]
pub use anyget_ftp as ftp;
#[cfg(feature = "gopher")]
pub use anyget_gopher as gopher;
#[cfg(feature = "http")]
pub use anyget_http as http;
#[cfg(feature = "nntp")]
pub use anyget_nntp as nntp;
#[cfg(feature = "telnet")]
pub use anyget_telnet as telnet;
pub use anyget_text as text;
pub use anyget_url as url;
#[cfg(feature = "wais")]
pub use anyget_wais as wais;
#[cfg(feature = "z3950")]
pub use anyget_z3950 as z3950;

#[cfg(feature = "checksum")]
pub use checksum::Checksum;
pub use client::{Client, IntoRequest};
pub use listing_format::ListingFormat;
pub use netrc::Netrc;
pub use reading::{AnchorUse, Document, Form, Reading};
pub use registry::default_registry;
pub use schemes::SchemeFilter;
pub use url_glob::{GlobMatch, UrlGlob};
pub use url_list::{OwnedUrlLine, UrlLine, UrlLines, UrlList};
#[cfg(feature = "render")]
pub use view::View;
