//! As much of ASN.1's Basic Encoding Rules (X.690) as Z39.50 needs.

mod base128;
mod error;
mod frame;
mod oid;
mod read;
mod tag;
mod write;

pub(crate) use error::{BerError, MAX_MESSAGE};
pub(crate) use frame::Framer;
pub(crate) use oid::Oid;
pub(crate) use read::Element;
pub(crate) use tag::Tag;
pub(crate) use write::Writer;
