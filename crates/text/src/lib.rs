//! Anchors, charsets and HTML to text, over bytes that arrive in pieces.
//!
//! A [`Finder`] says where in a document a URL's fragment points: an id, a text fragment, or a
//! line or character of plain text. It reads the document in its own [`Charset`], however it is
//! split, and keeps none of it.
//!
//! ```
//! use anyget_text::{Charset, Finder, Syntax};
//! use anyget_url::Url;
//!
//! let url = Url::parse("http://h.example/menu.html#:~:text=cafe%20noir")?;
//! let html = b"<H1>Menu</H1><P>Th\xe9 ou <B>CAF\xc9</B> noir?";
//!
//! let mut finder = Finder::new(&url, Syntax::Html, Charset::WINDOWS_1252).expect("a fragment");
//! let place = html.chunks(5).find_map(|chunk| finder.feed(chunk));
//! let place = place.or_else(|| finder.finish()).expect("a match");
//! assert_eq!(&html[place.start() as usize..], b"CAF\xc9</B> noir?");
//! # Ok::<(), anyget_url::ParseError>(())
//! ```
//!
//! With the default feature `render`, `Page` lays HTML out as text and lists its links. [`markup`]
//! gives a page's tags, and a [`Repertoire`] transliterates text for a screen with few characters.

mod anchor;
mod charset;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod html;
pub mod markup;
#[cfg(feature = "render")]
mod page;
mod piece;
mod printable;
mod repertoire;
mod sauce;
mod sniffer;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use anchor::find_words;
pub use anchor::{Finder, Place, Syntax};
#[doc(hidden)]
pub use charset::NameCharsets;
pub use charset::{Charset, Decoder, UnknownCharset};
pub use html::decode_entities;
#[cfg(feature = "render")]
pub use page::{Link, Page, PageTooLarge, Style};
#[cfg(feature = "render")]
#[doc(hidden)]
pub use page::{LinkLabels, PageLayout};
#[doc(hidden)]
pub use printable::PrintableLines;
pub use printable::printable;
pub use repertoire::Repertoire;
#[doc(hidden)]
pub use sauce::Sauce;
#[doc(hidden)]
pub use sniffer::Sniffer;
