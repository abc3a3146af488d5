//! The `Content-Range` header (RFC 9110, section 14.4).

use std::ops::Range;

use hyper::HeaderMap;
use hyper::header::CONTENT_RANGE;

use crate::header;

/// Which bytes a reply holds, and how many the whole resource has.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ContentRange {
    /// Absent from a refusal, which reads `bytes */1000`.
    pub(crate) part: Option<Range<u64>>,
    pub(crate) total: Option<u64>,
}

impl ContentRange {
    pub(crate) fn of(headers: &HeaderMap) -> Option<Self> {
        Self::parse(&header::text(headers, CONTENT_RANGE)?)
    }

    /// Old servers write `bytes=`, `bytes:` or no unit at all, and some leave out the total.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let text = text
            .trim()
            .trim_start_matches("bytes")
            .trim_start_matches([' ', '=', ':']);
        let (part, total) = text.split_once('/').unwrap_or((text, "*"));
        let total = match total.trim() {
            "*" => None,
            total => Some(total.parse().ok()?),
        };
        if part.trim() == "*" {
            return Some(Self { part: None, total });
        }
        let (first, last) = part.split_once('-')?;
        let start = first.trim().parse().ok()?;
        let end = last.trim().parse::<u64>().ok()?.checked_add(1)?;
        let possible = start < end && total.is_none_or(|total| end <= total);
        possible.then_some(Self {
            part: Some(start..end),
            total,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::ContentRange;

    #[test]
    fn every_spelling_is_read() {
        for (text, part, total) in [
            ("bytes 96-199/200", Some(96..200), Some(200)),
            ("Bytes=0-0/5000000000", Some(0..1), Some(5_000_000_000)),
            ("bytes: 3-4/*", Some(3..5), None),
            ("3 - 4", Some(3..5), None),
            ("bytes */200", None, Some(200)),
        ] {
            assert_eq!(
                ContentRange::parse(text),
                Some(ContentRange { part, total }),
                "{text}"
            );
        }
    }

    #[test]
    fn impossible_ranges_are_refused() {
        for text in [
            "",
            "bytes 5-4/9",
            "bytes 0-9/9",
            "pages 1-2/3",
            "bytes 0-18446744073709551615/*",
        ] {
            assert_eq!(ContentRange::parse(text), None, "{text}");
        }
    }
}
