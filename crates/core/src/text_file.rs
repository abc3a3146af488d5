//! The lines of the files that users write, however they were saved.

use crate::{Charset, Error, ErrorKind, Result};

/// UTF-8's byte order mark. Files that were joined have it at the start of later lines too.
pub const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

/// DOS ends a file with Ctrl-Z, and exports of fixed width pad their lines with zeros.
const PADDING: [u8; 2] = [0x1A, 0];

/// A whole file, with an LF at the end of each line and with no byte order marks.
///
/// No charset is guessed: the bytes stay as they are, unless a mark says that they are UTF-16.
pub fn lines(bytes: &[u8], name: &str) -> Result<Vec<u8>> {
    let text = LineSplitter::default().split(&Charset::strip_bom(bytes), true);
    if text.contains(&0) {
        return Err(not_text(name));
    }
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let unmarked = lines.flat_map(|line| line.strip_prefix(UTF_8_MARK).unwrap_or(line));
    Ok(unmarked.copied().collect())
}

/// The error for a file that has NUL bytes.
pub fn not_text(name: &str) -> Error {
    let message = format!("{name} is binary, or UTF-16 with no byte order mark");
    Error::new(ErrorKind::Usage, message)
        .with_hint("check that it is the right file, and save it as UTF-8")
}

/// Cuts bytes that arrive in pieces into lines, which may end with LF, CR LF or CR.
#[derive(Debug, Default)]
pub struct LineSplitter {
    unfinished: Vec<u8>,
    /// How many CRs came last. If an LF follows, they and it are one line end.
    carriage_returns: usize,
}

impl LineSplitter {
    /// The lines that `bytes` complete, each without its padding and with an LF.
    pub fn split(&mut self, bytes: &[u8], is_last: bool) -> Vec<u8> {
        let mut lines = Vec::with_capacity(bytes.len() + 1);
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
            match (piece, self.carriage_returns) {
                (b"\r", 1..) => self.carriage_returns += 1,
                (b"\n", 1..) => self.carriage_returns = 0,
                (_, count) => {
                    lines.extend(std::iter::repeat_n(b'\n', count.saturating_sub(1)));
                    self.carriage_returns = usize::from(piece.ends_with(b"\r"));
                    self.unfinished.extend_from_slice(piece);
                    let line_end = self.unfinished.pop_if(|byte| matches!(byte, b'\r' | b'\n'));
                    if line_end.is_some() {
                        self.end_line(&mut lines);
                    }
                }
            }
        }
        if is_last {
            self.end_line(&mut lines);
        }
        lines
    }

    /// The start of the line whose end has not come yet.
    pub fn unfinished(&self) -> &[u8] {
        &self.unfinished
    }

    fn end_line(&mut self, lines: &mut Vec<u8>) {
        lines.extend_from_slice(without_padding(&self.unfinished));
        lines.push(b'\n');
        self.unfinished.clear();
    }
}

/// The line without the bytes that old systems put after text.
pub fn without_padding(line: &[u8]) -> &[u8] {
    let last = line.iter().rposition(|byte| !PADDING.contains(byte));
    &line[..last.map_or(0, |last| last + 1)]
}
