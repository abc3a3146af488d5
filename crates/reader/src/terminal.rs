//! What the reader needs from the program that runs it.

use anyget::{Request, Response, Result, Url, WindowSize};

/// The terminal of a [`Reader`](crate::Reader), which the program has put into raw mode.
pub trait Terminal {
    /// The terminal's size now.
    fn size(&self) -> WindowSize;

    /// Sends text and ANSI sequences to the terminal.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Waits for input, or `None` at its end. Nothing may be lost if this is cancelled.
    fn next_input(&mut self) -> impl Future<Output = Result<Option<Input>>>;

    /// Gives the terminal to a session, and takes it back when that ends.
    fn run_session(&mut self, response: Response) -> impl Future<Output = Result<()>>;

    /// The request for a URL that the person named, with the program's settings.
    ///
    /// Links inherit from it. Its limits on hits and articles say how many make a page.
    fn request(&self, url: Url) -> Request;
}

/// Something that has happened at the terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The bytes that keys have sent.
    Keys(Vec<u8>),
    /// The screen has another size, or has lost its content.
    Redraw,
}
