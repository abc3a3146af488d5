//! The words and values in a reply that suppaftp has read.

use anyget_core::{Charset, Timestamp};
use suppaftp::types::Response;

use crate::scan::{first_word, number, split_once, time_val};

/// A whole reply.
#[derive(Clone, Debug)]
pub(crate) struct Reply {
    /// The server's own code. suppaftp's status is the repaired one, or 0 if it does not know it.
    pub(crate) code: u16,
    body: Vec<u8>,
}

impl From<Response> for Reply {
    fn from(Response { body, .. }: Response) -> Self {
        let code = body.get(..3).and_then(number).unwrap_or_default();
        Self { code, body }
    }
}

impl Reply {
    /// The server's lines, without their codes.
    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        let lines = self.body.split(|&byte| byte == b'\n');
        lines.filter_map(|line| Some(line.get(3..)?.strip_prefix(b"-")?.trim_ascii_end()))
    }

    /// The server's words, on one line.
    pub(crate) fn words(&self) -> String {
        let lines: Vec<_> = self.lines().filter(|line| !line.is_empty()).collect();
        readable(&lines.join(&b' '))
    }

    /// Whether the words include any of `phrases`, which are in lower case.
    pub(crate) fn mentions(&self, phrases: &[&str]) -> bool {
        let words = self.words().to_lowercase();
        phrases.iter().any(|phrase| words.contains(phrase))
    }

    pub(crate) fn is_success(&self) -> bool {
        self.code / 100 == 2
    }

    /// The answer to SIZE. suppaftp's own reading stops at 4 GiB on 32-bit machines.
    pub(crate) fn size(&self) -> Option<u64> {
        // A negative number is sometimes printed as unsigned.
        number::<i64>(self.file_status()?).map(i64::unsigned_abs)
    }

    /// The answer to MDTM.
    pub(crate) fn modified(&self) -> Option<Timestamp> {
        time_val(self.file_status()?)
    }

    /// The answer to PWD, in which a quote is written twice.
    pub(crate) fn directory(&self) -> Option<Vec<u8>> {
        let last = self.lines().next_back().filter(|_| self.is_success())?;
        let mut rest = split_once(last, b'"')?.1;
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
        let last = self.lines().next_back().filter(|_| self.code == 213)?;
        first_word(last)
    }
}

/// Servers speak their own language, in a charset that they don't name.
pub(crate) fn readable(text: &[u8]) -> String {
    match str::from_utf8(text) {
        Ok(text) => text.to_owned(),
        Err(_) => Charset::detect(text).decode(text).into_owned(),
    }
}
