//! Dates in headers (RFC 9110, section 5.6.7).

use anyget_core::{Precision, Timestamp};

/// Reads a date with its time. HTTP's dates are in UTC, whether they say so or not.
pub(crate) fn parse(text: &str) -> Option<Timestamp> {
    let time = Timestamp::parse(text).filter(|time| time.precision() == Precision::Second);
    time.map(Timestamp::in_utc)
}

/// Writes a date in the one form that may be sent.
pub(crate) fn format(time: Timestamp) -> String {
    time.strftime("%a, %d %b %Y %H:%M:%S GMT")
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
        assert_eq!(format(moment), "Sun, 06 Nov 1994 08:49:37 GMT");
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
