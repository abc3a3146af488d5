//! Dates in headers (RFC 9110, section 5.6.7).

use anyget_core::Timestamp;
use jiff::fmt::rfc2822::{DateTimeParser, DateTimePrinter};

/// Reads any of HTTP's three forms of date, and the mixtures of them that old servers send.
pub(crate) fn parse(text: &str) -> Option<Timestamp> {
    // Netscape's servers put `; length=N` after the date.
    let text = text.split(';').next()?;
    let words: Vec<_> = text
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .collect();
    // The weekday adds nothing, and is sometimes wrong.
    let words = match words.as_slice() {
        [weekday, rest @ ..] if weekday.starts_with(char::is_alphabetic) => rest,
        all => all,
    };
    let standard = match *words {
        [month, day, time, year] if time.contains(':') => {
            format!("{day} {month} {year} {time} GMT")
        }
        [date, time, zone] => format!("{} {time} {}", date.replace('-', " "), zone_name(zone)),
        [day, month, year, time, zone] => {
            format!("{day} {month} {year} {time} {}", zone_name(zone))
        }
        [day, month, year, time] => format!("{day} {month} {year} {time} GMT"),
        _ => return None,
    };
    let time = DateTimeParser::new().parse_timestamp(standard).ok()?;
    Timestamp::from_unix(time.as_second())
}

fn zone_name(zone: &str) -> &str {
    if zone.eq_ignore_ascii_case("UTC") {
        "GMT"
    } else {
        zone
    }
}

/// Writes a date in the one form that may be sent, if it has a year that fits.
pub(crate) fn format(time: Timestamp) -> Option<String> {
    let time = jiff::Timestamp::from_second(time.to_unix()).ok()?;
    DateTimePrinter::new()
        .timestamp_to_rfc9110_string(&time)
        .ok()
}

#[cfg(test)]
mod tests {
    use super::{Timestamp, format, parse};

    #[test]
    fn every_form_names_the_same_moment() {
        let moment = Timestamp::from_unix(784_111_777).unwrap();
        for text in [
            "Sun, 06 Nov 1994 08:49:37 GMT",
            "Sunday, 06-Nov-94 08:49:37 GMT",
            "Sun Nov  6 08:49:37 1994",
            "Sun, 06-Nov-1994 08:49:37 UTC",
            "Mon, 6 nov 1994 09:49:37 +0100",
            "06 Nov 1994 08:49:37",
            "Sunday, 06-Nov-94 08:49:37 GMT; length=1024",
        ] {
            assert_eq!(parse(text), Some(moment), "{text}");
        }
        assert_eq!(format(moment).unwrap(), "Sun, 06 Nov 1994 08:49:37 GMT");
    }

    #[test]
    fn what_is_no_date_is_none() {
        for text in [
            "",
            "0",
            "-1",
            "never",
            "Sun, 31 Feb 1994 08:49:37 GMT",
            "a b c:d e",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
