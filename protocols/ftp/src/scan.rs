//! Small readers for the bytes of replies and listings.

use std::str::FromStr;

use anyget_core::Timestamp;

/// A number written in decimal digits and nothing else.
pub(crate) fn number<T: FromStr>(text: &[u8]) -> Option<T> {
    if !text.iter().all(u8::is_ascii_digit) {
        return None;
    }
    str::from_utf8(text).ok()?.parse().ok()
}

/// What lies before and after the first `separator`.
pub(crate) fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = memchr::memchr(separator, text)?;
    Some((&text[..at], &text[at + 1..]))
}

/// What lies before and after the last `separator`.
pub(crate) fn rsplit_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = memchr::memrchr(separator, text)?;
    Some((&text[..at], &text[at + 1..]))
}

/// `text` without a `prefix` that it has in either case.
pub(crate) fn strip_prefix_in_any_case<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// The first blank-separated word.
pub(crate) fn first_word(text: &[u8]) -> Option<&[u8]> {
    let mut words = text.split(u8::is_ascii_whitespace);
    words.find(|word| !word.is_empty())
}

/// Reads the `YYYYMMDDHHMMSS[.fraction]` of MDTM and MLSD (RFC 3659), which is in UTC.
pub(crate) fn time_val(text: &[u8]) -> Option<Timestamp> {
    let digits = split_once(text, b'.').map_or(text, |(whole, _)| whole);
    let (year, rest) = digits.split_at_checked(digits.len().checked_sub(10)?)?;
    let year = match year {
        [_, _, _, _] => number(year)?,
        // Servers from before 2000 print "19" and then the years since 1900.
        [b'1', b'9', since_1900 @ ..] if year.len() == 5 => 1900 + number::<u16>(since_1900)?,
        _ => return None,
    };
    let field = |index: usize| number::<u8>(&rest[2 * index..][..2]);
    let day = Timestamp::from_date(year, field(0)?, field(1)?)?;
    Some(day.at(field(2)?, field(3)?, field(4)?)?.in_utc())
}
