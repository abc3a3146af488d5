//! The framing of a multi-line reply: its doubled dots and its closing dot.
//!
//! The protocol's lines end in CR LF, so a dot after a bare LF is an article's own. But some
//! servers end every line in LF alone, or send a spool file so. Each reply is therefore judged by
//! the line ends that it uses.

use anyget_core::Bytes;

/// The state of a block that is being read.
#[derive(Debug)]
pub(super) struct Block {
    status_had_crlf: bool,
    /// Whether the status line and at least one line of the block have ended in CR LF.
    uses_crlf: bool,
    at_line_start: bool,
}

impl Block {
    pub(super) fn new(status_had_crlf: bool) -> Self {
        Self {
            status_had_crlf,
            uses_crlf: false,
            at_line_start: true,
        }
    }

    /// Takes the bytes up to the next LF, and gives their content, or `None` for the closing dot.
    pub(super) fn content(&mut self, line: Bytes) -> Option<Bytes> {
        let has_crlf = line.ends_with(b"\r\n");
        let at_line_start = self.at_line_start;
        self.uses_crlf |= has_crlf && self.status_had_crlf;
        self.at_line_start = has_crlf || !self.uses_crlf;
        match line[..] {
            _ if !at_line_start => Some(line),
            [b'.', b'\n'] if self.uses_crlf => Some(line),
            [b'.', b'\r', b'\n'] | [b'.', b'\n'] => None,
            [b'.', ..] => Some(line.slice(1..)),
            _ => Some(line),
        }
    }
}
