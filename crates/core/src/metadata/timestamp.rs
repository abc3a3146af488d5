//! Dates that are only as precise as the server made them.

use std::fmt;
use std::time::{Duration, SystemTime};

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

/// How much of a [`Timestamp`] is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// The date alone.
    Day,
    /// The hour and minute too.
    Minute,
    /// The second too.
    Second,
}

/// A date and perhaps a time, in UTC or in a zone that the server does not name.
///
/// It displays as ISO 8601, as precise as it is known, with `Z` only for UTC.
///
/// ```
/// use anyget_core::Timestamp;
///
/// let day = Timestamp::from_date(2011, 11, 30).unwrap();
/// assert_eq!(day.to_string(), "2011-11-30");
/// assert_eq!(day.at(9, 7, None).unwrap().to_string(), "2011-11-30T09:07");
/// assert_eq!(day.at(9, 7, 5).unwrap().in_utc().to_string(), "2011-11-30T09:07:05Z");
/// assert_eq!("2011-11-30T09:07".parse().ok(), day.at(9, 7, None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timestamp {
    civil: DateTime,
    precision: Precision,
    utc: bool,
}

impl Timestamp {
    /// A day in an unknown zone, if there is such a day in the years 1 to 9998.
    pub fn from_date(year: u16, month: u8, day: u8) -> Option<Self> {
        let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
        let date = Date::new(year.try_into().ok()?, month, day).ok()?;
        Self::checked(date.into(), Precision::Day, false)
    }

    /// The same day at a time, if there is such a time. A leap second counts as the one before.
    pub fn at(self, hour: u8, minute: u8, second: impl Into<Option<u8>>) -> Option<Self> {
        let (second, precision) = match second.into() {
            Some(60) => (59, Precision::Second),
            Some(second) => (second.try_into().ok()?, Precision::Second),
            None => (0, Precision::Minute),
        };
        let time = Time::new(hour.try_into().ok()?, minute.try_into().ok()?, second, 0).ok()?;
        Self::checked(self.civil.date().to_datetime(time), precision, self.utc)
    }

    /// The same reading of the clock, known to be in UTC.
    #[must_use]
    pub fn in_utc(self) -> Self {
        Self { utc: true, ..self }
    }

    /// The time so many seconds after the start of 1970, in UTC.
    pub fn from_unix(seconds: i64) -> Option<Self> {
        let instant = jiff::Timestamp::from_second(seconds).ok()?;
        Self::checked(Offset::UTC.to_datetime(instant), Precision::Second, true)
    }

    /// A time of the system's, to the second.
    pub fn from_system_time(time: SystemTime) -> Option<Self> {
        Self::from_unix(jiff::Timestamp::try_from(time).ok()?.as_second())
    }

    /// The seconds since the start of 1970. An unknown zone is taken as UTC.
    pub fn to_unix(self) -> i64 {
        self.instant().as_second()
    }

    /// The time as the system has it. An unknown zone is taken as UTC.
    pub fn to_system_time(self) -> SystemTime {
        let distance = Duration::from_secs(self.to_unix().unsigned_abs());
        let time = match self.to_unix() {
            0.. => SystemTime::UNIX_EPOCH.checked_add(distance),
            _ => SystemTime::UNIX_EPOCH.checked_sub(distance),
        };
        // Not every system's clock reaches back to the year 1.
        time.unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// The year, month and day.
    pub fn date(self) -> (u16, u8, u8) {
        let date = self.civil.date();
        (
            date.year().unsigned_abs(),
            date.month().unsigned_abs(),
            date.day().unsigned_abs(),
        )
    }

    /// The hour, minute and second, with 0 for what is not known.
    pub fn time(self) -> (u8, u8, u8) {
        let time = self.civil.time();
        (
            time.hour().unsigned_abs(),
            time.minute().unsigned_abs(),
            time.second().unsigned_abs(),
        )
    }

    /// How much of it is known.
    pub fn precision(self) -> Precision {
        self.precision
    }

    /// Whether the zone is known to be UTC.
    pub fn is_utc(self) -> bool {
        self.utc
    }

    /// The last second that it could mean, as Unix time: a date alone stands for its whole day.
    #[doc(hidden)]
    pub fn last_second(self) -> i64 {
        self.to_unix()
            + match self.precision() {
                Precision::Day => 24 * 60 * 60 - 1,
                Precision::Minute => 59,
                _ => 0,
            }
    }

    /// Writes it as `strftime` does.
    #[doc(hidden)]
    pub fn strftime(self, format: &str) -> String {
        self.civil.strftime(format).to_string()
    }

    /// Keeps to the years in which every time is also an instant.
    pub(crate) fn checked(civil: DateTime, precision: Precision, utc: bool) -> Option<Self> {
        (1..=9998).contains(&civil.year()).then_some(Self {
            civil,
            precision,
            utc,
        })
    }

    fn instant(self) -> jiff::Timestamp {
        Offset::UTC.to_timestamp(self.civil).unwrap_or_default()
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (date, (hour, minute, second)) = (self.civil.date(), self.time());
        let zone = if self.utc { "Z" } else { "" };
        match self.precision {
            Precision::Day => write!(f, "{date}"),
            Precision::Minute => write!(f, "{date}T{hour:02}:{minute:02}{zone}"),
            Precision::Second => write!(f, "{date}T{hour:02}:{minute:02}:{second:02}{zone}"),
        }
    }
}
