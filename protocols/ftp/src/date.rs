//! The pieces of which servers write their dates.

use anyget_core::Timestamp;
use jiff::civil::{Date, DateTime, Time};

use crate::scan::number;

/// A date, as precise as the server gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modified {
    /// A day in the server's own zone.
    Day(Date),
    /// A time of day in the server's own zone.
    Local(Date, Clock),
    /// A second in UTC.
    Utc(Timestamp),
}

impl Modified {
    pub(crate) fn timestamp(self) -> Option<Timestamp> {
        let day = |date: Date| {
            let year = date.year().try_into().ok()?;
            Timestamp::from_date(year, date.month().unsigned_abs(), date.day().unsigned_abs())
        };
        let at = |date, time: Time, has_seconds: bool| {
            let second = has_seconds.then(|| time.second().unsigned_abs());
            day(date)?.at(
                time.hour().unsigned_abs(),
                time.minute().unsigned_abs(),
                second,
            )
        };
        match self {
            Self::Day(date) => day(date),
            Self::Local(date, clock) => at(date, clock.time, clock.has_seconds),
            Self::Utc(moment) => Some(moment),
        }
    }
}

/// A time of day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) time: Time,
    pub(crate) has_seconds: bool,
}

impl Clock {
    /// Reads `H:MM`, `H:MM:SS` or `H:MM:SS.fraction`.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let mut parts = without_fraction(text).split(|&byte| byte == b':');
        let hour = number(parts.next()?)?;
        let minute = number(parts.next()?)?;
        let second = parts.next();
        let time = Time::new(hour, minute, second.map_or(Some(0), number)?, 0).ok()?;
        let has_seconds = second.is_some();
        parts.next().is_none().then_some(Self { time, has_seconds })
    }
}

/// Reads the `YYYYMMDDHHMMSS[.fraction]` of MDTM and MLSD (RFC 3659), which is in UTC.
pub(crate) fn time_val(text: &[u8]) -> Option<Timestamp> {
    let digits = without_fraction(text);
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

/// Reads `YYYY-MM-DD`, or the American `MM-DD-YY[YY]`, with dashes or slashes.
pub(crate) fn numeric_date(text: &[u8]) -> Option<Date> {
    let [first, second, third] = three_parts(text)?;
    if first.len() == 4 {
        return Date::new(year(first)?, number(second)?, number(third)?).ok();
    }
    let (year, month, day) = (year(third)?, number(first)?, number(second)?);
    let day_first = || Date::new(year, day, month);
    Date::new(year, month, day).or_else(|_| day_first()).ok()
}

/// Reads `7-FEB-2003`.
pub(crate) fn spelt_date(text: &[u8]) -> Option<Date> {
    let [day, name, digits] = three_parts(text)?;
    Date::new(year(digits)?, month(name)?, number(day)?).ok()
}

/// The number of a month from its English abbreviation, or from `3月` or `3월` in any charset.
pub(crate) fn month(word: &[u8]) -> Option<i8> {
    const NAMES: [&[u8]; 12] = [
        b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov",
        b"dec",
    ];
    let spelt = (1..)
        .zip(NAMES)
        .find(|(_, name)| word.eq_ignore_ascii_case(name));
    match spelt {
        Some((month, _)) => Some(month),
        None if word.is_ascii() => None,
        None => counted(word).filter(|month| (1..=12).contains(month)),
    }
}

/// A small number, perhaps followed by a dot or by the counter that East Asian dates have.
pub(crate) fn counted(word: &[u8]) -> Option<i8> {
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match word.split_at(digits) {
        (digits, [] | [b'.'] | [0x80..=0xff, ..]) => number(digits),
        _ => None,
    }
}

/// The latest such day that is not in the future, for a listing that gives no year.
pub(crate) fn latest(month: i8, day: i8, clock: Clock, now: DateTime) -> Option<Date> {
    /// The server's zone is unknown, and none is further ahead of UTC than this.
    const FURTHEST_ZONE: jiff::SignedDuration = jiff::SignedDuration::from_hours(14);
    /// The longest wait for a 29 February.
    const LEAP_CYCLE: i16 = 8;
    let horizon = now.saturating_add(FURTHEST_ZONE);
    (0..=LEAP_CYCLE)
        .filter_map(|back| Date::new(horizon.year() - back, month, day).ok())
        .find(|date| date.to_datetime(clock.time) <= horizon)
}

fn year(digits: &[u8]) -> Option<i16> {
    match (digits.len(), number(digits)?) {
        (2, year @ ..70) => Some(2000 + year),
        (2, year) => Some(1900 + year),
        (4, year) => Some(year),
        _ => None,
    }
}

fn three_parts(text: &[u8]) -> Option<[&[u8]; 3]> {
    let mut parts = text.splitn(3, |byte| b"-/".contains(byte));
    Some([parts.next()?, parts.next()?, parts.next()?])
}

fn without_fraction(text: &[u8]) -> &[u8] {
    crate::scan::split_once(text, b'.').map_or(text, |(whole, _)| whole)
}
