//! newsrc
