//! The dates of articles, in every form that Usenet has used.
//!
//! The forms differ in order and punctuation but not in their parts, so each word is taken for
//! what it looks like: `Fri, 19 Nov 1982 16:14:55 -0500`, `Friday, 19-Nov-82 16:14:55 EST` and
//! `Fri Nov 19 16:14:55 1982` all read alike.

use anyget_core::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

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

/// When an article was posted, as far as its date says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Posted {
    Day(Date),
    /// By the poster's clock, in an unknown zone.
    Local(DateTime),
    Utc(DateTime),
}

impl Posted {
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(text).to_ascii_lowercase();
        let mut parts = Parts::default();
        for word in text.split([' ', '\t', ',', '(', ')']) {
            parts.take(word);
        }
        let date = Date::new(parts.year?, parts.month?, parts.day?).ok()?;
        let Some(local) = parts.time.map(|time| date.to_datetime(time)) else {
            return Some(Self::Day(date));
        };
        let Some(offset) = parts.offset else {
            return Some(Self::Local(local));
        };
        let instant = offset.to_timestamp(local).ok()?;
        Some(Self::Utc(Offset::UTC.to_datetime(instant)))
    }

    pub(crate) fn timestamp(self) -> Option<Timestamp> {
        let clock = self.clock();
        let [month, day, hour, minute, second] = [
            clock.month(),
            clock.day(),
            clock.hour(),
            clock.minute(),
            clock.second(),
        ]
        .map(i8::unsigned_abs);
        let date = Timestamp::from_date(clock.year().try_into().ok()?, month, day)?;
        match self {
            Self::Day(_) => Some(date),
            Self::Local(_) => date.at(hour, minute, second),
            Self::Utc(_) => date.in_utc().at(hour, minute, second),
        }
    }

    pub(crate) fn clock(self) -> DateTime {
        match self {
            Self::Day(date) => date.into(),
            Self::Local(clock) | Self::Utc(clock) => clock,
        }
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
        if let Some(offset) = zone(word) {
            self.offset.get_or_insert(offset);
        } else if word == "dst" {
            // As in `MET DST`.
            self.offset = self
                .offset
                .and_then(|o| Offset::from_seconds(o.seconds() + 3600).ok());
        } else if let Some((first, rest)) = word.split_once('-') {
            self.take_unhyphenated(first);
            rest.split('-')
                .for_each(|word| self.take_unhyphenated(word));
        } else {
            self.take_unhyphenated(word);
        }
    }

    fn take_unhyphenated(&mut self, word: &str) {
        if word.contains(':') {
            self.time = self.time.or_else(|| time(word));
        } else if let Ok(number) = word.parse() {
            self.take_number(number, word.len());
        } else if let Some((month, _)) = (1..).zip(MONTHS).find(|(_, m)| word.starts_with(m)) {
            self.month.get_or_insert(month);
        } else {
            self.offset = self.offset.or_else(|| zone(word));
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

fn zone(word: &str) -> Option<Offset> {
    if let Some(&(_, hours)) = ZONES.iter().find(|(names, _)| names.contains(&word)) {
        return Offset::from_hours(hours).ok();
    }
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
        let utc = |text: &str| Posted::Utc(text.parse().unwrap());
        let local = |text: &str| Posted::Local(text.parse().unwrap());
        for (text, posted) in [
            (
                "Wed, 30 Nov 2011 23:30:00 -0130 (NST)",
                utc("2011-12-01T01:00:00"),
            ),
            ("Friday, 19-Nov-82 16:14:55 EST", utc("1982-11-19T21:14:55")),
            ("Mon, 17-Dec-84 19:26:34-PST", utc("1984-12-18T03:26:34")),
            ("1 July 04 08:05 GMT", utc("2004-07-01T08:05:00")),
            ("3 Jan 100 00:00:60 +0000", utc("2000-01-03T00:00:59")),
            ("5 Jun 1993 12:00:00 MET DST", utc("1993-06-05T10:00:00")),
            ("5 Jun 1993 12:00:00 GMT+02:00", utc("1993-06-05T10:00:00")),
            ("Fri Nov 19 16:14:55 1982", local("1982-11-19T16:14:55")),
            ("19 Nov 1982 16:14:55 XYZ", local("1982-11-19T16:14:55")),
            ("19 Nov 1982", Posted::Day("1982-11-19".parse().unwrap())),
        ] {
            assert_eq!(Posted::parse(text.as_bytes()), Some(posted), "{text}");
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
            assert_eq!(Posted::parse(text.as_bytes()), None, "{text}");
        }
    }
}
