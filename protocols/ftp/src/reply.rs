//! Replies (RFC 959 section 4.2), as pure code over lines of bytes.

use anyget_core::{Charset, Timestamp};

use crate::date::time_val;
use crate::scan::{Words, number, split_once};

/// How much is kept of a reply's last line, and of those before it: enough for any path, and
/// less than suppaftp accepts.
const KEPT_TEXT: usize = 16 * 1024;

/// A whole reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    pub(crate) code: u16,
    /// The lines before the last, joined by blanks. They may hold anything.
    preamble: Vec<u8>,
    /// The last line without its code, where any value is.
    text: Vec<u8>,
}

impl Reply {
    pub(crate) fn new(code: u16, text: &[u8]) -> Self {
        Self {
            code,
            preamble: Vec::new(),
            text: text.to_vec(),
        }
    }

    /// The first whole reply in `bytes`.
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let mut assembler = Assembler::default();
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        lines
            .find_map(|line| assembler.push(line).transpose())?
            .ok()
    }

    pub(crate) fn with_code(&self, code: u16) -> Self {
        Self {
            code,
            ..self.clone()
        }
    }

    /// The reply in a form that no parser can mistake.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let code = format!("{:03}", self.code).into_bytes();
        let last = [&code[..], b" ", &self.text, b"\r\n"].concat();
        if self.preamble.is_empty() {
            return last;
        }
        [&code[..], b"-", &self.preamble, b"\r\n", &last].concat()
    }

    /// The server's own words.
    pub(crate) fn words(&self) -> String {
        let words = [&self.preamble[..], &self.text].join(&b' ');
        readable(words.trim_ascii())
    }

    /// Whether the words include any of `phrases`, which are in lower case.
    pub(crate) fn mentions(&self, phrases: &[&str]) -> bool {
        let words = self.words().to_lowercase();
        phrases.iter().any(|phrase| words.contains(phrase))
    }

    pub(crate) fn is_preliminary(&self) -> bool {
        self.code < 200
    }

    pub(crate) fn is_success(&self) -> bool {
        self.code / 100 == 2
    }

    /// The port in a reply to EPSV or PASV. The address in the latter is often wrong, and could
    /// aim us at another machine, so it is never read.
    pub(crate) fn passive_port(&self) -> Option<u16> {
        let read = match self.code {
            229 => extended_port,
            227 => classic_port,
            _ => return None,
        };
        read(&self.text)
            .or_else(|| read(&self.preamble))
            .filter(|&port| port != 0)
    }

    /// The answer to SIZE.
    pub(crate) fn size(&self) -> Option<u64> {
        number(self.file_status()?)
    }

    /// The answer to MDTM.
    pub(crate) fn modified(&self) -> Option<Timestamp> {
        time_val(self.file_status()?)
    }

    /// The answer to PWD, in which a quote is written twice.
    pub(crate) fn directory(&self) -> Option<Vec<u8>> {
        let mut rest = split_once(&self.text, b'"').filter(|_| self.code == 257)?.1;
        let mut path = Vec::new();
        loop {
            let (piece, after) = split_once(rest, b'"')?;
            path.extend_from_slice(piece);
            let Some(after) = after.strip_prefix(b"\"") else {
                return (!path.is_empty()).then_some(path);
            };
            path.push(b'"');
            rest = after;
        }
    }

    fn file_status(&self) -> Option<&[u8]> {
        Words::new(&self.text).next().filter(|_| self.code == 213)
    }
}

/// Servers speak their own language, in a charset that they don't name.
pub(crate) fn readable(text: &[u8]) -> String {
    match str::from_utf8(text) {
        Ok(text) => text.to_owned(),
        Err(_) => Charset::detect(text).decode(text).into_owned(),
    }
}

/// Reads `(|||port|)`, with any mark in place of the bar (RFC 2428).
fn extended_port(text: &[u8]) -> Option<u16> {
    let is_opening = |marks: &[u8]| {
        marks[0].is_ascii_punctuation() && marks[0] == marks[1] && marks[1] == marks[2]
    };
    (0..text.len().saturating_sub(2))
        .filter(|&at| is_opening(&text[at..]))
        .find_map(|at| number(split_once(&text[at + 3..], text[at])?.0))
}

/// Reads six numbers between commas, wherever they stand (RFC 1123 section 4.1.2.6).
fn classic_port(text: &[u8]) -> Option<u16> {
    let text: Vec<u8> = text.iter().copied().filter(|&byte| byte != b' ').collect();
    text.split(|&byte| !byte.is_ascii_digit() && byte != b',')
        .find_map(|run| {
            let numbers: Vec<_> = run
                .split(|&byte| byte == b',')
                .filter(|n| !n.is_empty())
                .collect();
            let [_, _, _, _, high, low] = numbers[..] else {
                return None;
            };
            Some(u16::from_be_bytes([number(high)?, number(low)?]))
        })
}

/// A line that should start a reply, but has no code.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NoCode;

/// Gathers lines into replies.
#[derive(Debug, Default)]
pub(crate) struct Assembler {
    open: Option<Reply>,
}

impl Assembler {
    /// Takes a line with its line end, and gives the reply that it completes.
    pub(crate) fn push(&mut self, line: &[u8]) -> Result<Option<Reply>, NoCode> {
        let line = line.trim_ascii_end();
        if line.is_empty() {
            return Ok(None);
        }
        let coded = CodedLine::parse(line);
        let mut reply = match self.open.take() {
            Some(reply) => reply,
            None => Reply::new(coded.as_ref().ok_or(NoCode)?.code, b""),
        };
        match coded.filter(|coded| coded.code == reply.code) {
            Some(CodedLine {
                text,
                is_last: true,
                ..
            }) => {
                keep(&mut reply.text, text);
                return Ok(Some(reply));
            }
            Some(CodedLine { text, .. }) => keep(&mut reply.preamble, text),
            None => keep(&mut reply.preamble, line),
        }
        self.open = Some(reply);
        Ok(None)
    }
}

fn keep(kept: &mut Vec<u8>, text: &[u8]) {
    if !kept.is_empty() {
        kept.push(b' ');
    }
    kept.extend_from_slice(text.trim_ascii());
    kept.truncate(KEPT_TEXT);
}

struct CodedLine<'a> {
    code: u16,
    is_last: bool,
    text: &'a [u8],
}

impl<'a> CodedLine<'a> {
    fn parse(line: &'a [u8]) -> Option<Self> {
        let (code, rest) = line.split_at_checked(3)?;
        let code = number(code).filter(|code| (100..700).contains(code))?;
        let (is_last, text) = match rest {
            [] => (true, rest),
            [b' ' | b'\t', text @ ..] => (true, text),
            [b'-', text @ ..] => (false, text),
            _ => return None,
        };
        Some(Self {
            code,
            is_last,
            text,
        })
    }
}
