//! Lines from bytes that arrive in pieces. Only LF ends one, since encoded data may hold a CR.

use anyget_core::{MAX_LINE_LENGTH, Result};
use anyget_nntp::plumbing::without_line_end;

/// A line that decoding has made longer than any that a server may send is cut in two.
const MAX_HELD: usize = 2 * MAX_LINE_LENGTH;

#[derive(Default)]
pub(super) struct LineBuffer(Vec<u8>);

impl LineBuffer {
    /// Gives `take` each line that the bytes complete, without its line end.
    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            let line;
            (line, bytes) = bytes.split_at(end + 1);
            if self.0.is_empty() {
                take(without_line_end(line))?;
            } else {
                self.0.extend_from_slice(line);
                self.flush(&mut take)?;
            }
        }
        self.0.extend_from_slice(bytes);
        match self.0.len() > MAX_HELD {
            true => self.flush(take),
            false => Ok(()),
        }
    }

    /// Gives `take` the line that has no end, if there is one.
    pub(super) fn flush(&mut self, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        match &std::mem::take(&mut self.0)[..] {
            [] => Ok(()),
            line => take(without_line_end(line)),
        }
    }
}
