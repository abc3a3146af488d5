//! The `gopher:` and `gophers:` handler of anyget: RFC 1436, its URLs (RFC 4266) and Gopher+.
//!
//! A menu or a search opens as a listing, and any other item as a stream. A reply that is only the
//! server's complaint becomes an error. Programs that only fetch want the `anyget` crate, whose
//! client has this handler already.
//!
//! ```
//! use anyget_core::{Handler, Url};
//! use anyget_gopher::GopherHandler;
//!
//! let index = Url::parse("gopher://gopher.example/7/find")?;
//! let search = GopherHandler::new().search_url(&index, "two words").unwrap();
//! assert_eq!(search.as_str(), "gopher://gopher.example/7/find%09two%20words");
//! # Ok::<(), anyget_core::Error>(())
//! ```

mod closing;
mod handler;
mod item;
mod link;
mod menu;
mod plus;
mod refusal;
mod reply;
mod target;
#[cfg(test)]
mod tests;
mod text;

pub use handler::GopherHandler;
