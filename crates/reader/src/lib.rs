//! The full-screen reader of anyget: keys in, a drawn [`View`](anyget::View) out.
//!
//! The reader changes no terminal mode and reads no file descriptor. Its [`Host`] does, and so can
//! lend the same terminal to a telnet session.

mod app;
mod bookmarks;
mod downloads;
mod draw;
mod history;
mod host;
mod keys;
mod opening;
mod own_pages;
mod page;
mod prompt;
mod reader;
mod rows;
mod screen;
#[cfg(test)]
mod tests;
mod viewport;

pub use host::{Host, Input};
pub use reader::Reader;
