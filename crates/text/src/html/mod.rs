//! Reading HTML as a stream, in bounded memory, with the source offset of everything.
//!
//! The search for anchors and the layout of pages share this, so they agree on what is text.

mod element;
mod reference;
mod tag;
mod tokenizer;
mod visitor;

pub(crate) use element::Element;
pub use reference::decode_entities;
#[cfg(feature = "render")]
pub(crate) use tag::Name;
pub(crate) use tag::{Attribute, Tag};
pub(crate) use tokenizer::{Sink, Tokenizer};
#[cfg(feature = "render")]
pub(crate) use visitor::visit;
pub(crate) use visitor::{OpenElements, Visitor};
