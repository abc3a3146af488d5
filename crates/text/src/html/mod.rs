//! Reading HTML as a stream, in bounded memory, with the source offset of everything.
//!
//! Anchors, layout and rewriting share this, so they agree on what is text.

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
pub(crate) use tokenizer::{Boundary, Sink, Tokenizer, ends_name};
#[cfg(feature = "render")]
pub(crate) use visitor::visit;
pub(crate) use visitor::{OpenElements, Visitor};
