//! Reading a date that starts at a given column, in every order and language.
//!
//! A listing's other columns vary more than its date does, so each dialect finds the date first.

use super::clock::{Time, clock, half_day, is_zone};
use super::columns::{Columns, is_digits, split_digits};
use super::date::{Date, Form};
use super::month::month;
use crate::scan::number;

const NO_BREAK_SPACES: [&[u8]; 2] = [b"\xc2\xa0", b"\xa0"];

/// The first date in the line that can't be anything else.
pub(super) fn first_certain(columns: &Columns<'_>) -> Option<Date> {
    let mut dates = (0..columns.len()).flat_map(|start| at(columns, start, Reach::Most));
    dates.find(|date| date.is_certain)
}

/// How much to take of what may be either the end of a date or the start of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// No time after a year, and no `AM` or `PM`.
    Least,
    /// What the blanks and the form suggest, where the name follows the date as with `ls`.
    Likely,
    Most,
}

/// Each reading of the columns from `start` on, the likeliest first.
pub(super) fn at(columns: &Columns<'_>, start: usize, reach: Reach) -> impl Iterator<Item = Date> {
    let readings: [fn(&mut Reader<'_>) -> Option<()>; 6] = [
        |reader| reader.in_one_word(),
        |reader| reader.month_first(),
        |reader| reader.day_first(),
        |reader| reader.year_first(),
        |reader| reader.time_first(),
        |reader| reader.in_numbers(),
    ];
    readings.into_iter().filter_map(move |read| {
        let mut reader = Reader {
            columns,
            reach,
            word: columns.get(start),
            date: Date {
                start,
                end: start,
                ..Date::default()
            },
        };
        read(&mut reader)?;
        // The date must end where a column does.
        (reader.word == columns.get(reader.date.end)).then_some(reader.date)
    })
}

struct Reader<'a> {
    columns: &'a Columns<'a>,
    reach: Reach,
    /// What is left of the column at `date.end`.
    word: &'a [u8],
    date: Date,
}

impl<'a> Reader<'a> {
    /// `2011-11-03`, `11/03/11` or `3-NOV-2011`, and perhaps a time.
    fn in_one_word(&mut self) -> Option<()> {
        let (word, time) = match self.word.split_at_checked(10) {
            Some((date, [b'T' | b'_', time @ ..])) => (date, Some(time)),
            _ => (self.word, None),
        };
        let mark = *word.iter().find(|byte| b"-/.".contains(byte))?;
        let word = word.strip_suffix(b".").unwrap_or(word);
        let mut parts = word.splitn(3, |&byte| byte == mark);
        let parts = [parts.next()?, parts.next()?, parts.next()?];
        (self.date.year, self.date.month, self.date.day) = three_parts(parts, mark)?;
        self.date.is_certain = true;
        self.date.form = match parts[0].len() {
            4 if mark == b'-' => Form::Iso,
            _ => Form::OneWord,
        };
        match time {
            Some(time) => self.word = time,
            None => self.advance(),
        }
        // `ls` pads a day that has no time, and what follows the padding is the name.
        if time.is_some()
            || self.reach == Reach::Most
            || self.date.form != Form::Iso
            || self.blanks() == 1
        {
            let _ = self.time();
        }
        Some(())
    }

    /// `Nov 3 2011` or `Nov 3 09:07`.
    fn month_first(&mut self) -> Option<()> {
        self.month()?;
        self.day()?;
        self.year_or_time()
    }

    /// `3. Nov 2011` or `3 de nov. 09:07`.
    fn day_first(&mut self) -> Option<()> {
        self.day()?;
        self.month()?;
        self.year_or_time()
    }

    /// `2011 nov 3` or `2011年11月 3日`.
    fn year_first(&mut self) -> Option<()> {
        let has_counter = !self.word.is_ascii();
        self.year()?;
        self.date.year.filter(|year| (1970..2100).contains(year))?;
        self.month()?;
        self.day()?;
        if !has_counter {
            self.date.form = Form::YearFirst;
        }
        Some(())
    }

    /// `09:07 3 Thg 11`, in Vietnamese.
    fn time_first(&mut self) -> Option<()> {
        self.time()?;
        self.day()?;
        (self.word == b"Thg").then(|| self.month())?
    }

    /// `11-03 09:07` and `11 3 2011`, or with the day first, `3.11. 09:07` and `3. 9. 2011`.
    fn in_numbers(&mut self) -> Option<()> {
        let (first, mark) = split_digits(self.word);
        match mark {
            [] | [b'.'] => self.advance(),
            [b'-' | b'/' | b'.', second @ ..] => self.word = second,
            _ => return None,
        }
        let is_day_first = mark.starts_with(b".");
        let second = match is_day_first {
            true => self.word.strip_suffix(b".")?,
            false => self.word,
        };
        let (first, second) = (day(first)?, day(second)?);
        let (month, day) = match is_day_first || first > 12 {
            true => (second, first),
            false => (first, second),
        };
        (self.date.month, self.date.day) = (Some(month).filter(|&month| month <= 12), day);
        self.date.month?;
        self.advance();
        self.year_or_time()
    }

    fn year_or_time(&mut self) -> Option<()> {
        let is_padded = self.blanks() > 1;
        if self.year().is_some() {
            // `ls` pads a year to the width of a time, and shows only one of them.
            let is_likely = self.reach == Reach::Likely && !is_padded && self.blanks() == 1;
            if self.reach == Reach::Most || is_likely {
                let _ = self.time();
            }
            return Some(());
        }
        // With `ls -lT` or `--full-time`, the year follows the seconds.
        if self.time()?.second.is_some() && is_digits(self.word) {
            let _ = self.year();
        }
        Some(())
    }

    fn year(&mut self) -> Option<()> {
        let (digits, suffix) = split_digits(self.word);
        let year = number(digits).filter(|_| digits.len() == 4)?;
        self.pass_suffix(suffix)?;
        self.date.year = Some(year);
        Some(())
    }

    fn day(&mut self) -> Option<()> {
        let (digits, suffix) = split_digits(self.word);
        self.date.day = day(digits)?;
        let mut spaces = NO_BREAK_SPACES.iter();
        let after_dot = suffix.strip_prefix(b".").unwrap_or_default();
        match spaces.find_map(|space| after_dot.strip_prefix(*space)) {
            Some(month) => self.word = month,
            None => self.pass_suffix(suffix)?,
        }
        Some(())
    }

    /// Passes the dot, comma or East Asian counter after a number, which the next may follow at once.
    fn pass_suffix(&mut self, suffix: &'a [u8]) -> Option<()> {
        match suffix {
            [] | [b'.' | b','] => self.advance(),
            // The second byte of a counter in Shift JIS may be a letter, but never a digit.
            [0x80..=0xff, ..] => match suffix.iter().position(u8::is_ascii_digit) {
                Some(next) if next <= 3 => self.word = &suffix[next..],
                None if suffix.len() <= 3 => self.advance(),
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    fn month(&mut self) -> Option<()> {
        if self.word == b"Thg" {
            self.advance();
            self.date.month = Some(number(self.word)?);
            self.advance();
        } else if let ([_, ..], suffix @ [0x80..=0xff, ..]) = split_digits(self.word) {
            self.date.month = Some(month(self.word)?);
            self.pass_suffix(suffix)?;
        } else {
            // Some languages take several words, and one of them may be a preposition.
            let end = self.date.end;
            while self.date.end < end + 3 && may_be_month(self.word) {
                let known = month(self.word);
                // A word before a known month is another column, unless the day came first.
                if known.is_some() && self.date.end > end && self.date.day == 0 {
                    return None;
                }
                self.date.month = self.date.month.or(known);
                self.advance();
                if known.is_some() && self.date.day == 0 {
                    break;
                }
            }
            (self.date.end > end).then_some(())?;
        }
        self.date.is_certain = self.date.month.is_some();
        Some(())
    }

    /// Takes a time, and the half of the day and the zone if they are given.
    fn time(&mut self) -> Option<Time> {
        let takes_most = self.reach == Reach::Most;
        let mut half = None;
        let next = self.columns.get(self.date.end + 1);
        if takes_most && half_day(self.word).is_some() && clock(next).is_some() {
            half = half_day(self.word);
            self.advance();
        }
        let (mut time, suffix) = clock(self.word)?;
        half = half.or(half_day(suffix));
        if !suffix.is_empty() && half.is_none() && !is_zone(suffix) {
            return None;
        }
        self.advance();
        // A name may start with "AM" too, and `ls` never uses it in its own styles.
        let is_custom = takes_most
            || (self.reach == Reach::Likely
                && self.date.form == Form::OneWord
                && self.blanks() == 1);
        if is_custom && half.is_none() && time.hour <= 12 && self.word.len() > 1 {
            half = half_day(self.word).inspect(|_| self.advance());
        }
        if time.second.is_some() && is_zone(self.word) && self.date.end + 1 < self.columns.len() {
            self.advance();
        }
        time.hour = half.map_or(time.hour, |start| time.hour % 12 + start);
        self.date.time = Some(time);
        Some(time)
    }

    fn blanks(&self) -> usize {
        self.columns.blanks_before(self.date.end)
    }

    fn advance(&mut self) {
        self.date.end += 1;
        self.word = self.columns.get(self.date.end);
    }
}

fn may_be_month(word: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    word.iter().any(is_letter) && !word.contains(&b':') && !is_digits(word.get(..3).unwrap_or(b""))
}

fn day(digits: &[u8]) -> Option<u8> {
    number(digits).filter(|day| digits.len() <= 2 && (1..=31).contains(day))
}

fn year(digits: &[u8]) -> Option<u16> {
    match (digits.len(), number(digits)?) {
        (2, year @ ..70) => Some(2000 + year),
        // Three digits are the years since 1900, from a server that was not ready for 2000.
        (2, year) | (3, year @ 100..200) => Some(1900 + year),
        (4, year) => Some(year),
        _ => None,
    }
}

/// The year, month and day. Where the order is in doubt it is American, or European with dots.
fn three_parts([a, b, c]: [&[u8]; 3], mark: u8) -> Option<(Option<u16>, Option<u8>, u8)> {
    let read = |[y, m, d]: [&[u8]; 3]| {
        let month = match day(m) {
            Some(number) => Some(Some(number).filter(|&month| month <= 12)?),
            None if m.len() >= 3 && may_be_month(m) => month(m),
            None => return None,
        };
        Some((Some(year(y)?), month, day(d)?))
    };
    let american = read([c, a, b]).filter(|(_, month, _)| mark != b'.' && month.is_some());
    (american.or_else(|| read([c, b, a]))).or_else(|| read([a, b, c]))
}
