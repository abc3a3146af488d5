//! The tags that both requests and replies have.

use crate::ber::Tag;

pub(super) const PROTOCOL_VERSION: Tag = Tag::context(3);
pub(super) const CLOSE: Tag = Tag::context(48);
pub(super) const CLOSE_REASON: Tag = Tag::context(211);
