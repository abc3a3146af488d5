//! What mocks serve, from memory or from a folder.

mod disk;
pub(crate) mod document;
mod file;
pub(crate) mod menu;
mod quota;
pub(crate) mod reply;
mod root;
mod tree;
mod upload;

pub(crate) use self::disk::Folder;
pub(crate) use self::document::Words;
pub(crate) use self::file::{BASE64_LINE, Chunks, Content, Node, default_date};
pub(crate) use self::quota::{Quota, Reservation};
pub(crate) use self::tree::{Tree, join};
pub(crate) use self::upload::Upload;
