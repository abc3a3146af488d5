//! What mocks serve, from memory or from a folder.

mod disk;
pub(crate) mod document;
mod file;
mod root;
mod tree;

pub(crate) use self::disk::Folder;
pub(crate) use self::document::Words;
pub(crate) use self::file::{Chunks, Content, Node, default_date};
pub(crate) use self::tree::{Tree, join};
