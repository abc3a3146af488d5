//! Tells a server's refusal from the item that was asked for.
//!
//! Gopher has no status line, so a refusal looks like any other reply. A reply counts as one only
//! if all of it has a known shape: an error item, or one of Gophernicus's error documents.

use anyget_core::{Charset, Error, ErrorKind};
use memchr::memmem;

/// No refusal is longer, so no more than this is held back to find one.
pub(crate) const MAX_REFUSAL: usize = 8 << 10;

const NOT_FOUND: &str = "Error: File or directory not found!";
const ACCESS_DENIED: &str = "Error: Access denied!";
const PAGE_START: &[u8] = b"<!DOCTYPE HTML PUBLIC \"-//W3C//DTD HTML 3.2 Final//EN\">\n<HTML>\n";
/// Gophernicus answers for a missing image with a picture of a cross, which is known here by its
/// start (a GIF of 48 by 48), its length and its FNV-1a hash.
const PICTURE_START: &[u8] = b"GIF89a0\x000\x00";
const PICTURE: (usize, u64) = (560, 0x49ee_807b_900d_ea89);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Content,
    /// More of the reply is needed.
    Undecided,
    Refused(Refusal),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    /// The server's own words, if it gave any.
    words: Vec<u8>,
}

impl From<Refusal> for Error {
    fn from(Refusal { words }: Refusal) -> Self {
        let error = match words.starts_with(ACCESS_DENIED.as_bytes()) {
            true => Self::new(ErrorKind::AccessDenied, "access denied"),
            false => Self::new(ErrorKind::NotFound, "no such item"),
        };
        error.with_reply(None, Charset::detect(&words).decode(&words))
    }
}

/// What has arrived of a reply.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ReplyStart<'a> {
    pub(crate) bytes: &'a [u8],
    /// Whether the server has closed the connection.
    pub(crate) is_whole: bool,
    /// Whether a menu was asked for. A document is held to a stricter test, as it may say anything.
    pub(crate) is_menu: bool,
}

impl ReplyStart<'_> {
    pub(crate) fn judge(self) -> Verdict {
        let may_start = |start: &[u8]| start.iter().zip(self.bytes).all(|(a, b)| a == b);
        let words = if self.bytes.len() > MAX_REFUSAL {
            return Verdict::Content;
        } else if may_start(b"3") {
            return self.judge_error_item();
        } else if may_start(b"Error: ") {
            error_text(self.bytes)
        } else if may_start(PAGE_START) {
            error_page(self.bytes)
        } else if may_start(PICTURE_START) {
            ((self.bytes.len(), fnv1a(self.bytes)) == PICTURE).then(Vec::new)
        } else {
            return Verdict::Content;
        };
        self.conclude(words)
    }

    fn judge_error_item(self) -> Verdict {
        let mut words = None;
        for line in self.bytes.split_inclusive(|&byte| byte == b'\n') {
            if !line.ends_with(b"\n") && !self.is_whole {
                break;
            }
            match line.trim_ascii_end() {
                // Some servers keep the connection open after a menu's closing dot.
                b"." if self.is_menu => return refused(words),
                b"" | b"." => {}
                [b'3' | b'i', item @ ..] if self.is_menu || has_item_fields(line) => {
                    let text = item.split(|&byte| byte == b'\t').next();
                    words = words.or(text.map(<[u8]>::to_vec));
                }
                _ => return Verdict::Content,
            }
        }
        self.conclude(words)
    }

    fn conclude(self, words: Option<Vec<u8>>) -> Verdict {
        if self.is_whole {
            refused(words)
        } else {
            Verdict::Undecided
        }
    }
}

fn refused(words: Option<Vec<u8>>) -> Verdict {
    words.map_or(Verdict::Content, |words| {
        // Gophernicus prints a null pointer where it has no more to say.
        let words = words.strip_suffix(b" (null)").unwrap_or(&words).to_vec();
        Verdict::Refused(Refusal { words })
    })
}

/// Whether a line goes on to a selector, a host and a port, and is not a table's row that starts
/// with a figure.
fn has_item_fields(line: &[u8]) -> bool {
    let is_figure = |field: &[u8]| field.iter().all(|b| b.is_ascii_digit() || *b == b'.');
    let fields: Vec<_> = line
        .split(|&b| b == b'\t')
        .map(<[u8]>::trim_ascii)
        .collect();
    matches!(fields[..], [text, _, host, port] | [text, _, host, port, b"+"]
        if (!is_figure(text) || host == b"error.host") && is_figure(port))
}

fn is_gophernicus_error(text: &[u8]) -> bool {
    let mut errors = [NOT_FOUND, ACCESS_DENIED].into_iter();
    errors.any(|error| text.starts_with(error.as_bytes()))
}

/// One line of error, then at most the server's footer.
fn error_text(reply: &[u8]) -> Option<Vec<u8>> {
    let mut lines = reply.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let words = lines.next().filter(|line| is_gophernicus_error(line))?;
    let is_footer = |line: &[u8]| {
        line == b"." || line.starts_with(b"Gophered by ") || line.iter().all(|&byte| byte == b'_')
    };
    lines.all(is_footer).then(|| words.to_vec())
}

fn error_page(reply: &[u8]) -> Option<Vec<u8>> {
    const TITLE: &[u8] = b"<TITLE>";
    let title = &reply[memmem::find(reply, TITLE)? + TITLE.len()..];
    let title = str::from_utf8(&title[..memmem::find(title, b"</TITLE>")?]).ok()?;
    // Versions after 3.1 percent-encode the message.
    let words = anyget_url::percent::decode(title);
    is_gophernicus_error(&words).then(|| words.into_owned())
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOOTER: &str = "_____\r\n   Gophered by Gophernicus/3.1.1 on Debian/12 x86_64\r\n";

    fn judge(reply: &str, is_whole: bool, is_menu: bool) -> Verdict {
        let bytes = reply.as_bytes();
        ReplyStart {
            bytes,
            is_whole,
            is_menu,
        }
        .judge()
    }

    fn page(title: &str) -> String {
        let start = str::from_utf8(PAGE_START).unwrap();
        format!("{start}<HEAD>\n  <TITLE>{title}</TITLE>\n</HEAD>\n")
    }

    #[test]
    fn refusals_are_known_whatever_was_asked_for() {
        for (reply, words) in [
            (
                "3'/x' does not exist\t\terror.host\t1\r\n".into(),
                "'/x' does not exist",
            ),
            (
                "3Gone\t\t\t\r\niSorry\t\tnull.host\t1\r\n.\r\n".into(),
                "Gone",
            ),
            (format!("{NOT_FOUND} (null)\r\n{FOOTER}"), NOT_FOUND),
            ("3404\t\terror.host\t1\r\n".into(), "404"),
            (format!("{ACCESS_DENIED}\r\n"), ACCESS_DENIED),
            (page(NOT_FOUND), NOT_FOUND),
            (
                page("Error: File%20or%20directory%20not%20found! (null)"),
                NOT_FOUND,
            ),
        ] {
            let refusal = || {
                Verdict::Refused(Refusal {
                    words: words.into(),
                })
            };
            assert_eq!(judge(&reply, true, true), refusal(), "{reply:?}");
            assert_eq!(judge(&reply, true, false), refusal(), "{reply:?}");
            for end in 0..reply.len() {
                assert_eq!(judge(&reply[..end], false, false), Verdict::Undecided);
            }
        }
    }

    #[test]
    fn documents_that_only_resemble_a_refusal_are_content() {
        for reply in [
            "".into(),
            "3 blind mice\r\n".into(),
            "3\t4\t5\t6\r\n".into(),
            "3rd\tof\tfour\tcolumns\r\n".into(),
            "Error: disk full\r\n".into(),
            format!("{NOT_FOUND}\r\nis what the server says when...\r\n"),
            page("Error: a history"),
            "GIF89a0\x000\x00 and a different picture".into(),
            "3x\t\th\t1\r\n".repeat(MAX_REFUSAL),
        ] {
            assert_eq!(judge(&reply, true, false), Verdict::Content, "{reply:.60?}");
        }
    }

    #[test]
    fn a_menu_with_an_error_among_its_links_is_content() {
        let reply = "3Moved\t\th\t1\r\n1New home\t/new\th\t70\r\n";
        assert_eq!(judge(reply, false, true), Verdict::Content);
    }

    #[test]
    fn most_replies_are_settled_by_their_first_byte() {
        assert_eq!(judge("i", false, true), Verdict::Content);
        assert_eq!(judge("P", false, false), Verdict::Content);
    }
}
