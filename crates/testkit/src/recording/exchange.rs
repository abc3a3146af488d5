//! What a server said to each request.

use std::fmt;

use super::origin::Origin;

/// The exchanges of some clients with one server, without passwords.
///
/// A [`RecordingMock`](crate::RecordingMock) makes one, and a [`ReplayMock`](crate::ReplayMock)
/// serves it. `to_string` and `parse` turn it into a text file that can be edited, and back.
///
/// ```
/// let recording: anyget_testkit::Recording = r"anyget-recording 1
/// server gopher://gopher.example:70
///
/// connection
/// > /hello.txt
/// < Hello\r\n
/// close
/// "
/// .parse()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Recording {
    pub(super) server: Origin,
    /// The first exchange of each is the greeting, whose request is empty.
    pub(super) connections: Vec<Vec<Exchange>>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Exchange {
    pub(super) request: Vec<u8>,
    pub(super) reply: Vec<u8>,
    /// What came on FTP's data connection.
    pub(super) data: Vec<u8>,
    pub(super) ending: Option<Ending>,
}

/// How the server ended the connection after a reply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Close,
    Reset,
}

impl Recording {
    /// Whether no client has reached the server.
    pub fn is_empty(&self) -> bool {
        self.connections.is_empty()
    }
}

impl Exchange {
    /// The reply in two parts: what FTP says before its data, such as 150, and the rest.
    pub(super) fn around_data(&self) -> (&[u8], &[u8]) {
        let mut length = 0;
        for line in self.reply.split_inclusive(|&byte| byte == b'\n') {
            length += line.len();
            if let Some(code) = final_code(line) {
                return self.reply.split_at(if code < 200 { length } else { 0 });
            }
        }
        (&[], &self.reply)
    }
}

/// The code of a whole line that ends an FTP reply, or that is an NNTP status line.
pub(super) fn final_code(line: &[u8]) -> Option<u16> {
    match line.split_at_checked(3)? {
        (code, [b'\n'] | [b' ' | b'\r', .., b'\n']) if code.iter().all(u8::is_ascii_digit) => {
            crate::text::parse(code)
        }
        _ => None,
    }
}

/// Whether NNTP's reply asks for an article, as after `POST` or `IHAVE`.
pub(super) fn invites_article(reply: &[u8]) -> bool {
    reply.starts_with(b"340") || reply.starts_with(b"335")
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Recording({}, {} connections)",
            self.server,
            self.connections.len()
        )
    }
}
