//! The line that starts a Gopher+ reply, and Gopher+'s errors.

use anyget_core::{Charset, Error, ErrorKind};

/// The longest header: a sign, twenty digits and a line end, with room for stray blanks.
pub(crate) const MAX_HEADER: usize = 32;

/// How the data after a header ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    UntilDot,
    UntilClose,
    Length(u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Header {
    /// If not, the data is an error message.
    pub(crate) success: bool,
    pub(crate) extent: Extent,
}

impl Header {
    /// Reads a first line. `None` means that the server ignored the Gopher+ request.
    pub(crate) fn parse(line: &[u8]) -> Option<Self> {
        let (success, extent) = match line.trim_ascii_end() {
            [b'+', extent @ ..] => (true, extent),
            [b'-', extent @ ..] => (false, extent),
            _ => return None,
        };
        let extent = match extent {
            b"-1" => Extent::UntilDot,
            b"-2" => Extent::UntilClose,
            [b'0'..=b'9', ..] => Extent::Length(str::from_utf8(extent).ok()?.parse().ok()?),
            _ => return None,
        };
        Some(Self { success, extent })
    }
}

/// Whether the first bytes of a reply may grow into a header.
pub(crate) fn may_start_header(start: &[u8]) -> bool {
    matches!(start, [] | [b'+' | b'-'] | [b'+' | b'-', b'-']) || Header::parse(start).is_some()
}

/// Reads the data of a failure: a code and whom to write to, then lines of explanation.
pub(crate) fn error(data: &[u8]) -> Error {
    let text = Charset::detect(data).decode(data);
    let (first_line, explanation) = text.split_once('\n').unwrap_or((&text, ""));
    let code = first_line
        .split_whitespace()
        .next()
        .and_then(|code| code.parse::<u32>().ok());
    let words = match code {
        Some(_) if !explanation.trim().is_empty() => explanation,
        Some(_) => first_line
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit()),
        None => &text,
    };
    let error = match code {
        Some(2) => Error::new(ErrorKind::Unavailable, "the server is busy").with_busy(true),
        Some(3) => Error::new(ErrorKind::NotFound, "the item has moved"),
        _ => Error::new(ErrorKind::NotFound, "no such item"),
    };
    error.with_reply(code, words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers() {
        for (line, success, extent) in [
            ("+-1\r\n", true, Extent::UntilDot),
            ("+-2\n", true, Extent::UntilClose),
            ("+5000000000\r\n", true, Extent::Length(5_000_000_000)),
            ("--1\r\n", false, Extent::UntilDot),
            ("-12\r\n", false, Extent::Length(12)),
        ] {
            let header = Header::parse(line.as_bytes());
            assert_eq!(header, Some(Header { success, extent }), "{line:?}");
        }
    }

    #[test]
    fn other_lines_are_content() {
        for line in [
            "",
            "+",
            "++1",
            "+-3",
            "---",
            "+44 20 7946",
            "12",
            "+99999999999999999999",
        ] {
            assert_eq!(Header::parse(line.as_bytes()), None, "{line:?}");
        }
    }
}
