//! The `news:`, `nntp:`, `snews:` and `nntps:` handler of anyget: NNTP (RFC 3977) and its URLs
//! (RFC 5538).
//!
//! A pattern opens as a listing of groups, a group as a listing of articles or as a mailbox, and an
//! article as a stream. Programs that only fetch want the `anyget` crate, whose client has this
//! handler already.
//!
//! ```
//! use anyget_core::{Body, Context, Handler};
//! use anyget_nntp::{NntpHandler, NntpOptions};
//!
//! # tokio_test::block_on(async {
//! let handler = NntpHandler::new().with_options(NntpOptions::new().with_server("news.example")?);
//! let response = handler.open("news:rec.gardening".parse()?, &Context::new()).await?;
//!
//! // A URL with no host is handed over to the server, and a client follows that by itself.
//! let Body::Redirect(redirect) = response.body() else { unreachable!() };
//! assert_eq!(redirect.url().as_str(), "news://news.example/rec.gardening");
//! # Ok::<(), anyget_core::Error>(())
//! # }).unwrap();
//! ```

mod article;
mod fetch;
mod handler;
mod mbox;
mod numbers;
mod options;
mod overview;
mod pattern;
#[doc(hidden)]
pub mod plumbing;
mod reply;
mod server;
mod session;
mod target;
#[cfg(test)]
mod tests;
mod unread;

pub use handler::NntpHandler;
pub use options::NntpOptions;
