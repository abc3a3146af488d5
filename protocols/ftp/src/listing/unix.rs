//! The lines of `ls -l`, and those of NetWare and classic Mac servers, which imitate it.
//!
//! The columns between the mode and the size vary, so the date is what is looked for: the size
//! stands before it and the name after it.

use jiff::civil::{Date, DateTime};

use super::{Item, Kind};
use crate::date::{self, Clock, Modified};
use crate::scan::{Words, number};

/// More columns than any server puts between the mode and the date.
const MAX_COLUMNS: usize = 12;

pub(super) fn parse(line: &[u8], now: DateTime) -> Option<Item> {
    let mut words = Words::new(line);
    let mode = Mode::read(&mut words)?;
    // A month in a language that we don't know is accepted only if nothing better is found.
    let (size, modified, rest) = find_date(words, |words| known_date(words, now).map(Some))
        .or_else(|| find_date(words, |words| foreign_date(words).map(|()| None)))?;
    let name = if mode.pads_names {
        rest.trim_ascii_start()
    } else {
        rest.get(1..)?
    };
    let (name, target) = match mode.kind {
        Kind::Link => split_link(name, size),
        _ => (name, None),
    };
    (!name.is_empty()).then(|| Item {
        size: (mode.kind == Kind::File).then_some(size),
        modified,
        target: target.map(<[u8]>::to_vec),
        permissions: Some(String::from_utf8_lossy(mode.permissions).into_owned()),
        ..Item::new(mode.kind, name)
    })
}

struct Mode<'a> {
    kind: Kind,
    permissions: &'a [u8],
    /// Whether blanks before a name are layout, and not part of it.
    pads_names: bool,
}

impl<'a> Mode<'a> {
    fn read(words: &mut Words<'a>) -> Option<Self> {
        let (letter, rest) = words.next()?.split_first()?;
        let kind = match letter {
            b'-' | b'f' => Kind::File,
            b'd' => Kind::Directory,
            b'l' => Kind::Link,
            b'b' | b'c' | b'p' | b's' | b'D' => Kind::Special,
            _ => return None,
        };
        let rest = if rest.is_empty() { words.next()? } else { rest };
        let (permissions, pads_names) = match rest {
            [b'[', netware_rights @ .., b']'] => (netware_rights, true),
            // A mark for an ACL, or even the count of links, may follow with no blank between.
            _ => (
                rest.get(..9).filter(|bits| bits.iter().all(is_mode_bit))?,
                false,
            ),
        };
        Some(Self {
            kind,
            permissions,
            pads_names,
        })
    }
}

fn is_mode_bit(letter: &u8) -> bool {
    b"-rwxsStTlL".contains(letter)
}

/// The first number that has a date after it, that date, and the rest of the line.
fn find_date<'a, T>(
    mut words: Words<'a>,
    read_date: impl Fn(&mut Words<'a>) -> Option<T>,
) -> Option<(u64, T, &'a [u8])> {
    for _ in 0..MAX_COLUMNS {
        let column = words.next()?;
        // A device has "major,minor" here.
        let last_number = column.rsplit(|&byte| byte == b',').next().and_then(number);
        let mut ahead = words;
        if let Some((size, date)) =
            last_number.and_then(|size| Some((size, read_date(&mut ahead)?)))
        {
            return Some((size, date, ahead.rest()));
        }
    }
    None
}

fn known_date(words: &mut Words<'_>, now: DateTime) -> Option<Modified> {
    if let Some(day) = words.next_as(date::numeric_date) {
        return Some(iso_time(day, words));
    }
    let (first, second) = (words.next()?, words.next()?);
    let (month, day) = date::month(first)
        .zip(date::counted(second))
        .or_else(|| date::month(second).zip(date::counted(first)))?;
    let Some(clock) = words.next_as(Clock::parse) else {
        return Date::new(year(words)?, month, day).ok().map(Modified::Day);
    };
    // `ls -lT` gives the seconds and then the year.
    let date = match clock.has_seconds.then(|| year(words)).flatten() {
        Some(year) => Date::new(year, month, day).ok()?,
        None => date::latest(month, day, clock, now)?,
    };
    Some(Modified::Local(date, clock))
}

fn iso_time(day: Date, words: &mut Words<'_>) -> Modified {
    let Some(clock) = words.next_as(Clock::parse) else {
        return Modified::Day(day);
    };
    if clock.has_seconds {
        // `ls --full-time` adds the zone.
        words.next_as(|zone| matches!(zone, [b'+' | b'-', _, _, _, _]).then_some(()));
    }
    Modified::Local(day, clock)
}

/// Passes over a day and a month in either order, and a time or year.
fn foreign_date(words: &mut Words<'_>) -> Option<()> {
    let is_day = |word| date::counted(word).is_some_and(|day| day <= 31);
    let (first, second) = (words.next()?, words.next()?);
    let has_time_or_year = words.next_as(Clock::parse).is_some() || year(words).is_some();
    ((is_day(first) || is_day(second)) && has_time_or_year).then_some(())
}

fn year(words: &mut Words<'_>) -> Option<i16> {
    let is_padded = words.rest().starts_with(b"  ");
    let year = words.next_as(|word| match word.split_at_checked(4)? {
        (digits, [] | [0x80..=0xff, ..]) => number(digits),
        _ => None,
    })?;
    // A year is one character narrower than a time. Most servers pad before it, some after.
    if !is_padded && words.rest().starts_with(b"  ") {
        *words = Words::new(&words.rest()[1..]);
    }
    Some(year)
}

/// Splits `name -> target`. Either may hold an arrow; a link's size is its target's length.
fn split_link(text: &[u8], size: u64) -> (&[u8], Option<&[u8]>) {
    const ARROW: &[u8] = b" -> ";
    let splits = || {
        memchr::memmem::find_iter(text, ARROW).map(|at| (&text[..at], &text[at + ARROW.len()..]))
    };
    splits()
        .find(|(_, target)| target.len() as u64 == size)
        .or_else(|| splits().next())
        .map_or((text, None), |(name, target)| (name, Some(target)))
}
