//! Reading dates: ISO 8601, and every form that the headers of mail, news and HTTP have used.
//!
//! The forms of headers differ in order and punctuation but not in their parts, so each word is
//! taken for what it looks like.

use std::str::FromStr;

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::{Error, ErrorKind, Precision, Timestamp};

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// The zones of RFC 822, and the European and Asian ones that have only one meaning, in hours.
const ZONES: [(&[&str], i8); 10] = [
    (&["gmt", "ut", "utc", "z", "wet"], 0),
    (&["edt"], -4),
    (&["est", "cdt"], -5),
    (&["cst", "mdt"], -6),
    (&["mst", "pdt"], -7),
    (&["pst"], -8),
    (&["cet", "met", "mez"], 1),
    (&["cest", "mest", "mesz", "eet"], 2),
    (&["eest"], 3),
    (&["jst", "kst"], 9),
];

impl Timestamp {
    /// Reads the date of a mail, news or HTTP header, of any age.
    ///
    /// ```
    /// # use anyget_core::Timestamp;
    /// let parsed = |text| Timestamp::parse(text).unwrap().to_string();
    /// assert_eq!(parsed("Friday, 19-Nov-82 16:14:55 EST"), "1982-11-19T21:14:55Z");
    /// assert_eq!(parsed("Fri Nov 19 16:14:55 1982"), "1982-11-19T16:14:55");
    /// ```
    pub fn parse(text: impl AsRef<[u8]>) -> Option<Self> {
        let mut parts = Parts::default();
        // Netscape's servers put `; length=N` after the date.
        let is_separator = |byte: &u8| matches!(byte, b' ' | b'\t' | b',' | b'(' | b')' | b';');
        let text = text.as_ref().to_ascii_lowercase();
        for word in text.split(is_separator).filter(|word| !word.is_empty()) {
            parts.take(str::from_utf8(word).unwrap_or_default());
        }
        let date = Date::new(parts.year?, parts.month?, parts.day?).ok()?;
        match (parts.time.map(|time| date.to_datetime(time)), parts.offset) {
            (None, _) => Self::checked(date.into(), Precision::Day, false),
            (Some(local), None) => Self::checked(local, Precision::Second, false),
            (Some(local), Some(zone)) => {
                Self::from_unix(zone.to_timestamp(local).ok()?.as_second())
            }
        }
    }

    /// The number of the month whose English name a word starts with, in any case.
    #[doc(hidden)]
    pub fn english_month(word: &[u8]) -> Option<u8> {
        let start = word.first_chunk::<3>()?;
        let mut months = (1..).zip(MONTHS);
        let found = months.find(|(_, name)| start.eq_ignore_ascii_case(name.as_bytes()));
        found.map(|(month, _)| month)
    }
}

/// Reads what it displays as.
impl FromStr for Timestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let local = text.strip_suffix('Z').unwrap_or(text);
        let precision = match local.matches(':').count() {
            0 => Precision::Day,
            1 => Precision::Minute,
            _ => Precision::Second,
        };
        let parsed = (local.parse().ok())
            .and_then(|civil| Self::checked(civil, precision, local != text))
            .filter(|parsed| parsed.to_string() == text);
        parsed.ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("\"{text}\" is not a date"))
                .with_hint("write it as 2011-11-30, 2011-11-30T09:07 or 2011-11-30T09:07:05Z")
        })
    }
}

/// The first word of each kind wins, since later ones are comments.
#[derive(Default)]
struct Parts {
    day: Option<i8>,
    month: Option<i8>,
    year: Option<i16>,
    time: Option<Time>,
    offset: Option<Offset>,
}

impl Parts {
    fn take(&mut self, word: &str) {
        if word == "dst" {
            // As in `MET DST`.
            self.offset = self
                .offset
                .and_then(|o| Offset::from_seconds(o.seconds() + 3600).ok());
        } else if !word.bytes().any(|byte| matches!(byte, b'+' | b'-')) {
            self.take_unhyphenated(word);
        } else if let Some(offset) = numeric_zone(word) {
            self.offset.get_or_insert(offset);
        } else {
            word.split('-')
                .for_each(|word| self.take_unhyphenated(word));
        }
    }

    fn take_unhyphenated(&mut self, word: &str) {
        if word.bytes().any(|byte| byte == b':') {
            self.time = self.time.or_else(|| time(word));
        } else if let Ok(number) = word.parse() {
            self.take_number(number, word.len());
        } else if let Some(month) = Timestamp::english_month(word.as_bytes()) {
            self.month.get_or_insert(month.cast_signed());
        } else {
            self.offset = self.offset.or_else(|| named_zone(word));
        }
    }

    fn take_number(&mut self, number: i16, digits: usize) {
        if self.day.is_none() && digits <= 2 {
            self.day = i8::try_from(number).ok();
        } else {
            // RFC 5322 section 4.3; three digits are a program's years since 1900.
            self.year.get_or_insert(match number {
                ..50 => number + 2000,
                50..1000 => number + 1900,
                _ => number,
            });
        }
    }
}

fn time(word: &str) -> Option<Time> {
    let mut numbers = word.split(':').map(|number| number.parse::<i8>().ok());
    let (hour, minute) = (numbers.next()??, numbers.next()??);
    let second = numbers.next().unwrap_or(Some(0))?;
    // A leap second has no place of its own.
    Time::new(hour, minute, if second == 60 { 59 } else { second }, 0).ok()
}

fn named_zone(word: &str) -> Option<Offset> {
    let &(_, hours) = ZONES.iter().find(|(names, _)| names.contains(&word))?;
    Offset::from_hours(hours).ok()
}

fn numeric_zone(word: &str) -> Option<Offset> {
    let signed = word.trim_start_matches("gmt").replacen(':', "", 1);
    let is_offset = signed.len() == 5 && signed.starts_with(['+', '-']);
    let hhmm: i32 = signed.parse().ok().filter(|_| is_offset)?;
    Offset::from_seconds(hhmm / 100 * 3600 + hhmm % 100 * 60).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_of_every_age() {
        for (text, posted) in [
            (
                "Wed, 30 Nov 2011 23:30:00 -0130 (NST)",
                "2011-12-01T01:00:00Z",
            ),
            ("Friday, 19-Nov-82 16:14:55 EST", "1982-11-19T21:14:55Z"),
            ("Mon, 17-Dec-84 19:26:34-PST", "1984-12-18T03:26:34Z"),
            ("1 July 04 08:05 GMT", "2004-07-01T08:05:00Z"),
            ("3 Jan 100 00:00:60 +0000", "2000-01-03T00:00:59Z"),
            ("5 Jun 1993 12:00:00 MET DST", "1993-06-05T10:00:00Z"),
            ("5 Jun 1993 12:00:00 GMT+02:00", "1993-06-05T10:00:00Z"),
            ("Fri Nov 19 16:14:55 1982", "1982-11-19T16:14:55"),
            ("19 Nov 1982 16:14:55 XYZ", "1982-11-19T16:14:55"),
            ("19 Nov 1982", "1982-11-19"),
        ] {
            assert_eq!(Timestamp::parse(text).unwrap().to_string(), posted);
        }
    }

    #[test]
    fn nonsense_is_no_date() {
        for text in [
            "",
            "yesterday",
            "31 Feb 1999 10:00 GMT",
            "Nov 1982",
            "1 Jan 32767",
        ] {
            assert_eq!(Timestamp::parse(text), None, "{text}");
        }
    }
}
