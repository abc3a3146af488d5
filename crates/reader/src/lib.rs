//! The full-screen reader of anyget: keys in, a drawn [`View`](anyget::View) out.
//!
//! The reader changes no terminal mode and reads no file descriptor. Its [`Terminal`] does, and so
//! can be lent to a telnet session.

mod app;
mod bookmarks;
mod downloads;
mod draw;
mod history;
mod keys;
mod opening;
mod own_pages;
mod page;
mod prompt;
mod reader;
mod rows;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod viewport;

pub use reader::Reader;
pub use terminal::{Input, Terminal};
