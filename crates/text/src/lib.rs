//! Anchors, charsets and HTML to text, over bytes that arrive in pieces.

mod charset;
mod printable;

pub use charset::{Charset, Decoder, UnknownCharset};
pub use printable::printable;
