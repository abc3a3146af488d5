//! Finding where a reply ends (RFC 959 section 4.2), and putting it in a form that suppaftp reads.
//!
//! suppaftp ends a reply at any line that starts with a code, and knows few codes for each
//! command. So each of the server's lines reaches it as a continuation line, and one more line
//! gives the code to act on. The server's own code and words stay in the body.

use crate::scan::number;

/// How much is kept of a reply's last line, and of those before it: enough for any path, and
/// less than suppaftp accepts.
const KEPT_TEXT: usize = 16 * 1024;

/// Whether a command is answered twice: when the data starts, and when it has ended.
pub(super) fn is_transfer(command: &[u8]) -> bool {
    matches!(verb(command), b"RETR" | b"LIST" | b"NLST" | b"MLSD")
}

pub(super) fn verb(command: &[u8]) -> &[u8] {
    command.get(..4).unwrap_or(command)
}

/// The lines of one reply, of which only the code has been read.
#[derive(Debug)]
pub(crate) struct Frame {
    pub(super) code: u16,
    /// Each starts with the code and a dash.
    lines: Vec<u8>,
}

impl Frame {
    pub(super) fn empty(code: u16) -> Self {
        let mut frame = Self {
            code,
            lines: Vec::new(),
        };
        frame.add(b"");
        frame
    }

    fn add(&mut self, text: &[u8]) {
        let text = &text[..text.len().min(KEPT_TEXT)];
        let start = format!("{}-", self.code);
        self.lines
            .extend([start.as_bytes(), text, b"\r\n"].concat());
    }

    /// What suppaftp gets to read as the reply to `command`. The greeting answers an empty one.
    pub(crate) fn repaired(mut self, command: &[u8]) -> Vec<u8> {
        let status = match (verb(command), self.code) {
            (b"", 200..300) => 220,
            (b"USER" | b"PASS", 200..300) => 230,
            (b"USER", 300..332) => 331,
            (b"TYPE" | b"PORT" | b"EPRT", 200..300) => 200,
            // 202 says that the command is not implemented.
            (b"CWD ", 200..300) if self.code != 202 => 250,
            (b"EPSV", 200..300) => self.reduce_to(extended_address(&self.lines), 229),
            (b"PASV", 200..300) => self.reduce_to(classic_address(&self.lines), 227),
            (_, 100..200) => 150,
            // suppaftp drops the words of the closing reply that it expects, and servers admit
            // failures in them.
            (_, 226 | 250) if is_transfer(command) => 200,
            (_, code) => code,
        };
        self.lines.extend(format!("{status} \r\n").as_bytes());
        self.lines
    }

    /// Leaves only the address, since suppaftp wants it in parentheses, in a text that is UTF-8.
    fn reduce_to(&mut self, address: Option<Vec<u8>>, status: u16) -> u16 {
        if let Some(address) = address {
            self.lines.clear();
            self.add(&[b"(", &address[..], b")"].concat());
        }
        status
    }
}

/// Finds `|||port|`, with any mark in place of the bar (RFC 2428).
fn extended_address(text: &[u8]) -> Option<Vec<u8>> {
    (0..text.len()).find_map(|at| {
        let ([mark, second, third], rest) = text[at..].split_first_chunk()?;
        if !mark.is_ascii_punctuation() || mark != second || mark != third {
            return None;
        }
        let (port, rest) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
        (!port.is_empty() && rest[0] == *mark).then(|| [b"|||", port, b"|"].concat())
    })
}

/// Finds six numbers between commas, wherever they stand (RFC 1123 section 4.1.2.6).
fn classic_address(text: &[u8]) -> Option<Vec<u8>> {
    let text: Vec<u8> = text.iter().copied().filter(|&byte| byte != b' ').collect();
    let mut runs = text.rsplit(|&byte| !byte.is_ascii_digit() && byte != b',');
    runs.find_map(|run| {
        let numbers = run.split(|&byte| byte == b',').filter(|n| !n.is_empty());
        let numbers: Vec<_> = numbers.collect();
        (numbers.len() == 6).then(|| numbers.join(&b','))
    })
}

/// A line that should start a reply, but has no code.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NoCode;

/// Gathers lines into frames.
#[derive(Debug, Default)]
pub(crate) struct Framer {
    open: Option<Frame>,
}

impl Framer {
    /// Takes a line, and gives the frame that it completes.
    pub(crate) fn push(&mut self, line: &[u8]) -> Result<Option<Frame>, NoCode> {
        let line = line.trim_ascii_end();
        if line.is_empty() {
            return Ok(None);
        }
        let code = code_of(line);
        let frame = match &mut self.open {
            Some(frame) => frame,
            none => none.insert(Frame {
                code: code.ok_or(NoCode)?,
                lines: Vec::new(),
            }),
        };
        let has_own_code = code == Some(frame.code);
        let is_last = has_own_code && line.get(3) != Some(&b'-');
        if is_last || frame.lines.len() < KEPT_TEXT {
            let start = if has_own_code { line.len().min(4) } else { 0 };
            frame.add(line[start..].trim_ascii_start());
        }
        Ok(self.open.take_if(|_| is_last))
    }
}

fn code_of(line: &[u8]) -> Option<u16> {
    match line.split_at_checked(3)? {
        (code, [] | [b' ' | b'\t' | b'-', ..]) => number(code).filter(|n| (100..700).contains(n)),
        _ => None,
    }
}
