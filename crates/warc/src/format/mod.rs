//! WARC files (ISO 28500), plain or gzipped. Nothing here knows what a record means.

mod block;
mod digest;
mod head;
mod scan;
mod spool;
mod writer;

pub(crate) use block::Block;
pub(crate) use head::{Head, MAX_HEAD_SIZE, field};
pub(crate) use scan::{Found, Location, scan, unreadable};
pub(crate) use spool::Spool;
pub(crate) use writer::{Record, Writer};
