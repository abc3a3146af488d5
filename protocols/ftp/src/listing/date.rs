//! A date as a listing gives it, which may lack its year, month or time.

use anyget_core::Timestamp;

use super::clock::Time;

/// One way to read some columns as a date.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Date {
    /// The index of its first column.
    pub(super) start: usize,
    /// The index of the column after it.
    pub(super) end: usize,
    /// False if the month is a word that we don't know, or a number on its own.
    pub(super) is_certain: bool,
    pub(super) form: Form,
    pub(super) year: Option<u16>,
    pub(super) month: Option<u8>,
    pub(super) day: u8,
    pub(super) time: Option<Time>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// `Nov 3 2011`, `3. Nov 09:07` and their like.
    #[default]
    Usual,
    /// `2011 nov 3`, whose year could also be the size before a usual date.
    YearFirst,
    /// `2011-11-03`.
    Iso,
    /// `11/03/11`, `3-NOV-2011` and others in one word.
    OneWord,
}

impl Date {
    pub(super) fn has_time(&self) -> bool {
        self.time.is_some()
    }

    /// Whether it has both a year and a time.
    pub(super) fn is_in_full(&self) -> bool {
        self.form == Form::Usual && self.year.is_some() && self.has_time()
    }

    /// In the server's zone. With no year, it is the latest such date that is not in the future.
    pub(super) fn timestamp(&self, now: Option<Timestamp>) -> Option<Timestamp> {
        /// The server's zone is unknown, and none is further ahead of UTC than this.
        const FURTHEST_ZONE: i64 = 14 * 60 * 60;
        /// The longest wait for a 29 February.
        const LEAP_CYCLE: u16 = 8;
        let in_year = |year| {
            let day = Timestamp::from_date(year, self.month?, self.day)?;
            match self.time {
                Some(time) if time.hour < 24 => day.at(time.hour, time.minute, time.second),
                _ => Some(day),
            }
        };
        if let Some(year) = self.year {
            return in_year(year);
        }
        let (next_year, latest) = (now?.date().0 + 1, now?.to_unix() + FURTHEST_ZONE);
        let years = (next_year.saturating_sub(LEAP_CYCLE + 1)..=next_year).rev();
        years
            .filter_map(in_year)
            .find(|time| time.to_unix() <= latest)
    }
}
