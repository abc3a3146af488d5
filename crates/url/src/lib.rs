//! Parse, resolve, normalise, display and check URLs of any scheme.
//!
//! The parser takes what people paste (blanks, accents, Hangul) and gives plain ASCII that can go on
//! the wire. Gopher, news, telnet and WAIS get the same care as the web: international host names,
//! default ports, and selectors that keep their dots. Nothing here opens a file or a socket.
//!
//! ```
//! use anyget_url::Url;
//!
//! let url = Url::parse("HTTPS://wiki백과.com:443/wiki/./대한민국?q=a+b#문화")?.normalize();
//! assert_eq!(url.host().unwrap().to_string(), "xn--wiki-ei4p334e.com");
//! assert_eq!(url.path(), "/wiki/%EB%8C%80%ED%95%9C%EB%AF%BC%EA%B5%AD");
//! assert_eq!(url.readable(), "https://wiki백과.com/wiki/대한민국?q=a+b#문화");
//!
//! let menu = Url::guess("gopher.example/1/docs/")?;
//! assert_eq!(menu.port_or_default(), Some(70));
//! assert_eq!(menu.join("../news")?.as_str(), "gopher://gopher.example/1/news");
//! # Ok::<(), anyget_url::ParseError>(())
//! ```

#[doc(hidden)]
pub mod bidi;
pub mod check;
mod edit;
mod error;
mod fragment;
mod guess;
mod host;
#[doc(hidden)]
pub mod invisible;
mod lookalike;
mod normalize;
mod origin;
mod parse;
pub mod percent;
mod readable;
mod resolve;
mod scheme;
#[cfg(test)]
mod tests;
mod url;

pub use error::{ParseError, ParseErrorKind};
pub use fragment::TextDirective;
pub use host::Host;
pub use origin::Origin;
pub use scheme::default_port;
pub use url::Url;

/// The most bytes that a parsed URL may have, once encoded: 64 KiB.
pub const MAX_URL_LENGTH: usize = 64 * 1024;

/// What stands in for a password in text meant for people.
const PASSWORD_MASK: &str = "***";
