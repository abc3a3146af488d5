//! MARC records in ISO 2709: a leader, a directory, and the fields.

mod charsets;
mod directory;
mod encoding;
mod file;
mod layout;
mod leader;
mod marc8;
mod page;
mod record;

pub(crate) use encoding::normalize;
pub(crate) use page::{MEDIA_TYPE, format};
pub(crate) use record::{Field, Marc};
