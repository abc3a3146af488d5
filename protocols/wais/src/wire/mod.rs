//! The wire format: Z39.50-1988 with the WAIS extensions, as pure code over bytes.
//!
//! It is not BER, and shares no encoding with later versions of Z39.50.

mod diagnostic;
pub(crate) mod element;
pub(crate) mod error;
pub(crate) mod packet;
mod reply;
pub(crate) mod request;
mod tag;

pub(crate) use reply::{Hit, Records, Reply};
