//! The messages of Z39.50 version 3, as pure code over bytes.

mod bib1;
mod diagnostic;
pub(crate) mod reply;
pub(crate) mod request;

pub(crate) use diagnostic::Diagnostic;

use crate::ber::Tag;

const PROTOCOL_VERSION: Tag = Tag::context(3);
const CLOSE: Tag = Tag::context(48);
const CLOSE_REASON: Tag = Tag::context(211);
