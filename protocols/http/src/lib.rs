//! The `http:` and `https:` handler of anyget.
//!
//! It speaks HTTP/1.0, 1.1 and 2, is patient with old servers, and sends each request by the route
//! that the [`Context`](anyget_core::Context) chooses. Redirects are handed back, not followed.
//!
//! ```
//! use anyget_core::Registry;
//! use anyget_http::{HttpHandler, HttpOptions};
//!
//! let options = HttpOptions::new()
//!     .with_header("Accept-Language", "ko")?
//!     .with_compression(true);
//! let mut registry = Registry::new();
//! registry.register(HttpHandler::new().with_options(options));
//! assert!(registry.handler("http").is_ok());
//! # Ok::<(), anyget_core::Error>(())
//! ```

mod challenge;
mod coding;
mod content_range;
mod cookies;
mod date;
mod digest;
mod disposition;
mod handler;
mod header;
mod message;
mod options;
mod parts;
mod recording;
mod response;
mod status;
#[cfg(test)]
mod tests;
mod transport;

pub use cookies::CookieJar;
pub use handler::HttpHandler;
pub use options::{AuthScheme, HttpOptions, HttpVersion};
