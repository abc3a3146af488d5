//! Removes the framing from a text item, and nothing else.
//!
//! RFC 1436 ends a text with a lone dot and doubles every leading dot. Most servers do only the
//! first, or neither, so `../configure` may be just what the file says. Dots are therefore
//! undoubled only when the whole reply fits a server that doubles them.

use bytes::{Bytes, BytesMut};
use memchr::memmem;

/// How much text is held back after a doubled dot, waiting for the reply to explain it.
pub(crate) const MAX_HELD: usize = 8 << 20;

/// The forms of the closing line, and so also everything that may grow into one.
const CLOSING_LINES: [&[u8]; 4] = [b".\r\n", b".\n", b".\r", b"."];

/// What the leading dots seen so far say about the server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dots {
    /// No line has started with a dot.
    Unseen,
    /// All were doubled. The held text starts at the first of them.
    Doubled,
    /// They are the text's own.
    Literal,
}

/// Turns the chunks of a reply into the chunks of its text.
#[derive(Debug)]
pub(crate) struct TextDecoder {
    held: BytesMut,
    /// How much of `held` has been searched for leading dots.
    searched: usize,
    /// Whether `held` begins at the start of a line.
    begins_line: bool,
    dots: Dots,
}

/// The last of a text.
#[derive(Debug)]
pub(crate) struct Ending {
    pub(crate) text: Bytes,
    /// Whether the reply ended in a lone dot.
    pub(crate) closed: bool,
}

impl TextDecoder {
    pub(crate) fn new() -> Self {
        Self {
            held: BytesMut::new(),
            searched: 0,
            begins_line: true,
            dots: Dots::Unseen,
        }
    }

    /// Takes the next chunk, and gives whatever text is now certain.
    pub(crate) fn push(&mut self, chunk: &[u8]) -> Bytes {
        self.held.extend_from_slice(chunk);
        let end = self.closing_line().unwrap_or(self.held.len());
        let mut undecided_from = 0;
        while let Some(dot) = self.next_leading_dot(end) {
            if self.held.get(dot + 1) != Some(&b'.') {
                self.dots = Dots::Literal;
            } else if self.dots == Dots::Unseen {
                self.dots = Dots::Doubled;
                undecided_from = dot;
            }
        }
        if end - undecided_from > MAX_HELD && self.dots == Dots::Doubled {
            self.dots = Dots::Literal;
        }
        self.release(match self.dots {
            Dots::Doubled => undecided_from,
            Dots::Unseen | Dots::Literal => end,
        })
    }

    /// Gives the rest, once the server has closed the connection.
    pub(crate) fn finish(mut self) -> Ending {
        let closing_line = self.closing_line();
        if let Some(start) = closing_line {
            self.held.truncate(start);
        }
        let closed = closing_line.is_some();
        let text = if closed && self.dots == Dots::Doubled {
            undouble(&self.held)
        } else {
            self.held.freeze()
        };
        Ending { text, closed }
    }

    /// Where the last line starts, if it is a lone dot.
    fn closing_line(&self) -> Option<usize> {
        let line = CLOSING_LINES.iter().find(|l| self.held.ends_with(l))?;
        let start = self.held.len() - line.len();
        self.starts_line(start).then_some(start)
    }

    fn starts_line(&self, at: usize) -> bool {
        match at.checked_sub(1) {
            Some(before) => self.held[before] == b'\n',
            None => self.begins_line,
        }
    }

    /// The next dot before `end` that starts a line, while such dots still matter.
    fn next_leading_dot(&mut self, end: usize) -> Option<usize> {
        let from = self.searched;
        let found = if self.dots == Dots::Literal || from >= end {
            None
        } else if self.held[from] == b'.' && self.starts_line(from) {
            Some(from)
        } else {
            memmem::find(&self.held[from..end], b"\n.").map(|at| from + at + 1)
        };
        self.searched = found.map_or(end, |dot| dot + 1);
        found
    }

    fn release(&mut self, length: usize) -> Bytes {
        self.begins_line = self.starts_line(length);
        self.searched -= length;
        self.held.split_to(length).freeze()
    }
}

fn undouble(text: &[u8]) -> Bytes {
    let mut plain = BytesMut::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        plain.extend_from_slice(line.strip_prefix(b".").unwrap_or(line));
    }
    plain.freeze()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn decode(reply: &[u8], chunk_size: usize) -> Vec<u8> {
        let mut decoder = TextDecoder::new();
        let mut text = Vec::new();
        for chunk in reply.chunks(chunk_size) {
            text.extend(decoder.push(chunk));
        }
        text.extend(decoder.finish().text);
        text
    }

    #[test]
    fn text_loses_its_framing_and_nothing_else() {
        for (reply, text) in [
            ("..a\r\nb\r\n.\r\n", ".a\r\nb\r\n"),
            ("a\n..\n...b\n.\n", "a\n.\n..b\n"),
            ("a\r\n.", "a\r\n"),
            (".\r\n", ""),
            ("", ""),
            ("no closing dot", "no closing dot"),
            ("a sentence.\r\n", "a sentence.\r\n"),
            ("a\r\n.\r\nb\r\n", "a\r\n.\r\nb\r\n"),
            ("a\n.\n.\n", "a\n.\n"),
            ("../configure\r\nmake\r\n", "../configure\r\nmake\r\n"),
            ("../configure\n./run\n.\n", "../configure\n./run\n"),
            (".TH LS\n..\n.\n", ".TH LS\n..\n"),
            ("..a\n.\nb\n.\n", "..a\n.\nb\n"),
            ("a\n..", "a\n.."),
        ] {
            for size in 1..=reply.len().max(1) {
                let decoded = decode(reply.as_bytes(), size);
                assert_eq!(decoded, text.as_bytes(), "{reply:?} in chunks of {size}");
            }
        }
    }

    #[test]
    fn only_undecided_text_is_held_back() {
        let mut decoder = TextDecoder::new();
        assert_eq!(decoder.push(b"one\r\ntw"), "one\r\ntw");
        assert_eq!(decoder.push(b"o\r\n..three\r\n"), "o\r\n");
        assert_eq!(decoder.push(b".four"), "..three\r\n.four");
    }

    #[test]
    fn dots_stay_when_the_limit_does_not_settle_them() {
        for (filler, start) in [(MAX_HELD - 8, ".a\nx"), (MAX_HELD, "..a\n")] {
            let reply = [b"..a\n", &*vec![b'x'; filler], b"\n.\n"].concat();
            assert_eq!(&decode(&reply, 1 << 16)[..4], start.as_bytes());
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn a_server_that_doubles_dots_is_undone(
            lines in prop::collection::vec("[.a]{0,3}\r?\n", 0..8),
            size in 1..9usize,
        ) {
            let double = |l: &String| if l.starts_with('.') { format!(".{l}") } else { l.clone() };
            let reply = lines.iter().map(double).collect::<String>() + ".\r\n";
            prop_assert_eq!(decode(reply.as_bytes(), size), lines.concat().into_bytes());
        }

        #[test]
        fn chunking_changes_nothing(reply in "[.a\r\n]{0,24}", size in 1..9usize) {
            prop_assert_eq!(decode(reply.as_bytes(), size), decode(reply.as_bytes(), 99));
        }
    }
}
