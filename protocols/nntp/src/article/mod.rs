//! What is inside an article: its header, its MIME parts, and how it reads.

mod encoded_word;
pub(crate) mod header;
pub(crate) mod mime;
pub(crate) mod readable;

use anyget_core::MediaType;

pub(crate) const MEDIA_TYPE: MediaType = MediaType::from_static("message/rfc822");
