//! Status lines, and the errors that they stand for.

use anyget_core::{Bytes, Charset, Error, ErrorKind, Remedy, Result};

use crate::numbers::Span;

/// The first line of a reply.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Reply {
    pub(crate) code: u16,
    text: Bytes,
}

/// What `GROUP` says. The count is an estimate, and the numbers may have gaps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GroupStatus {
    pub(crate) count: u64,
    pub(crate) low: u64,
    pub(crate) high: u64,
}

impl Reply {
    pub(crate) fn parse(line: &Bytes) -> Result<Self> {
        let code = match line[..] {
            [b'1'..=b'5', _, _] | [b'1'..=b'5', _, _, b' ' | b'\t', ..] => number(&line[..3]),
            _ => None,
        };
        match code.and_then(|code| code.try_into().ok()) {
            Some(code) => Ok(Self {
                code,
                text: line.slice(3..),
            }),
            None => Err(Error::new(ErrorKind::Protocol, "the reply is not NNTP")
                .with_reply(None, words(line))
                .with_hint("check the port, and whether the server wants nntps:")),
        }
    }

    pub(crate) fn group_status(&self) -> Option<GroupStatus> {
        let mut numbers = fields(&self.text).map(number);
        Some(GroupStatus {
            count: numbers.next()??,
            low: numbers.next()??,
            high: numbers.next()??,
        })
    }

    /// Whether it says that there is no such article, or none in a range.
    pub(crate) fn is_missing(&self) -> bool {
        matches!(self.code, 420 | 423 | 430)
    }

    /// Whether, as the reply to `ARTICLE` or `HEAD`, it refuses that article and not all others.
    pub(crate) fn refuses_one_article(&self) -> bool {
        self.code >= 400 && !matches!(self.code, 400 | 401 | 412 | 480 | 483 | 500 | 501)
    }

    /// The error for a reply that is not the one hoped for.
    pub(crate) fn error(&self) -> Error {
        let error = match self.code {
            _ if self.is_missing() => Error::new(ErrorKind::NotFound, "no such article"),
            411 => Error::new(ErrorKind::NotFound, "no such group"),
            400 => {
                Error::new(ErrorKind::Unavailable, "the server can't serve us now").with_busy(true)
            }
            480 => Error::new(ErrorKind::Login, "the server wants a login")
                .with_remedy(Remedy::GiveLogin),
            483 => Error::new(ErrorKind::Tls, "the server wants TLS")
                .with_hint("use nntps:, or ask for TLS")
                .with_remedy(Remedy::RequireTls),
            401 | 502 => Error::new(ErrorKind::AccessDenied, "access denied"),
            451 => Error::new(ErrorKind::Server, "the server withholds it"),
            403 | 503 => Error::new(ErrorKind::Server, "the server could not do it"),
            500 | 501 => Error::new(ErrorKind::Protocol, "the server does not know the command"),
            _ => Error::new(ErrorKind::Protocol, "the reply was not expected"),
        };
        self.explain(error)
    }

    /// Adds the server's code and words to an error.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let words = words(&self.text);
        // Providers refuse one connection too many with the codes that otherwise mean "never".
        let lower = words.to_lowercase();
        let has_too_many_clients = matches!(self.code, 481 | 482 | 502)
            && lower.contains("connection")
            && ["too many", "limit", "max"]
                .iter()
                .any(|sign| lower.contains(sign));
        let is_busy = has_too_many_clients || error.is_busy();
        error
            .with_reply(u32::from(self.code), words)
            .with_busy(is_busy)
    }
}

impl GroupStatus {
    /// The numbers that articles may have. Servers have three ways to say that there are none.
    pub(crate) fn span(self) -> Option<Span> {
        Span::new(self.low, self.high).filter(|_| self.count > 0)
    }
}

pub(crate) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace)
        .filter(|field| !field.is_empty())
}

/// Digits alone, with no sign.
pub fn number(digits: &[u8]) -> Option<u64> {
    digits.first().filter(|first| first.is_ascii_digit())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

fn words(text: &[u8]) -> String {
    Charset::detect(text).decode(text).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(line: &str) -> Result<Reply> {
        Reply::parse(&Bytes::copy_from_slice(line.as_bytes()))
    }

    #[test]
    fn other_protocols_are_not_taken_for_nntp() {
        for line in [
            "", "20", "2000 x", "220-ftp", "+OK", "2+1 x", "SSH-2.0", "999 x",
        ] {
            assert_eq!(
                parse(line).unwrap_err().kind(),
                ErrorKind::Protocol,
                "{line:?}"
            );
        }
        assert_eq!(parse("200").unwrap().code, 200);
    }

    #[test]
    fn a_crowded_server_is_busy() {
        for (line, is_busy) in [
            ("400 load at 20, try later", true),
            ("502 Too many connections", true),
            ("502 Connection limit reached", true),
            ("502 You have no permission", false),
        ] {
            assert_eq!(parse(line).unwrap().error().is_busy(), is_busy, "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn a_group_status_is_read_however_it_is_spaced(count: u64, low: u64, high: u64, gap in "[ \t]{1,3}") {
            let reply = parse(&format!("211{gap}{count}{gap}{low:010}{gap}{high}{gap}g")).unwrap();
            prop_assert_eq!(reply.group_status(), Some(GroupStatus { count, low, high }));
        }

        #[test]
        fn any_line_gives_a_printable_error(line in "[1-5][0-9]{0,3}[ -]?(?s:.){0,12}") {
            let error = parse(&line).map_or_else(|error| error, |reply| reply.error());
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
