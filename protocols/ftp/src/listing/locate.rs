//! Choosing the columns of an `ls -l` line that are its date.
//!
//! One line can be ambiguous: an owner may be called `may`, a size may be 2011, and a name may
//! start with `09:07`. But the lines of a listing are laid out alike, so the first ones decide.

use std::cmp::Reverse;

use super::columns::{Columns, is_digits, size};
use super::date::{Date, Form};
use super::read_date::{self, Reach};
use crate::scan::number;

/// Where the date starts after the mode, the count of links, the owner, the group and the size.
pub(super) const USUAL_DATE_COLUMN: usize = 5;

/// A size runs into the group's name only when it is too wide for its column. Fewer digits than
/// this are part of that name.
const WIDE_SIZE: usize = 6;

/// So many lines must agree for their layout to count as the listing's.
const QUORUM: usize = 3;

/// How a date lies in its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape {
    start: usize,
    end: usize,
    form: Form,
    has_time: bool,
    is_in_full: bool,
    has_padded_year: bool,
}

impl Shape {
    fn of(columns: &Columns<'_>, date: &Date) -> Self {
        let ends_in_year = date.form == Form::Usual && !date.has_time();
        Self {
            start: date.start,
            end: date.end,
            form: date.form,
            has_time: date.has_time(),
            is_in_full: date.is_in_full(),
            has_padded_year: ends_in_year && columns.blanks_before(date.end - 1) > 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    shape: Shape,
    blanks_before_name: usize,
    usual_padding: usize,
}

/// The layout of a listing's first lines.
#[derive(Debug, Default)]
pub(super) struct Layout {
    samples: Vec<Sample>,
    /// Whether a line lacks the mark of its type that `ls -F` would put after the name.
    pub(super) lacks_marks: bool,
}

impl Layout {
    pub(super) fn study(&mut self, columns: &Columns<'_>) {
        self.samples.extend(likeliest(columns).map(|date| Sample {
            shape: Shape::of(columns, &date),
            blanks_before_name: columns.blanks_before(date.end),
            usual_padding: usual_padding(columns, &date),
        }));
    }

    pub(super) fn is_unix(&self) -> bool {
        !self.samples.is_empty()
    }

    pub(super) fn find_date(&self, columns: &Columns<'_>) -> Option<Date> {
        let votes = |date: &Date| self.with_shape(Shape::of(columns, date)).count();
        let sized = |start, reach| {
            let dates = readings(columns, start, reach);
            dates.filter(|date| size_before(columns, date).is_some())
        };
        // Most lines are like most others, which saves trying every column.
        if let Some(first) = self.samples.first()
            && let Some(date) = sized(first.shape.start, Reach::Likely).next()
            && date.is_certain
            && votes(&date) >= QUORUM.max(self.samples.len() / 4)
        {
            return Some(date);
        }
        let likeliest = likeliest(columns)?;
        let others = (1..=likeliest.end)
            .flat_map(|start| sized(start, Reach::Likely).chain(sized(start, Reach::Least)));
        let needed = QUORUM.max(2 * votes(&likeliest) + 1);
        let commonest = others.max_by_key(votes);
        commonest
            .filter(|date| votes(date) >= needed)
            .or(Some(likeliest))
    }

    /// How many of the blanks after a date are layout. Any more belong to the name.
    pub(super) fn padding(&self, columns: &Columns<'_>, date: &Date) -> usize {
        let usual = usual_padding(columns, date);
        let alike = || self.with_shape(Shape::of(columns, date));
        let least = alike().map(|sample| sample.blanks_before_name).min();
        let extra = |sample: &Sample| {
            sample
                .blanks_before_name
                .saturating_sub(sample.usual_padding)
        };
        match (least, self.samples.iter().map(extra).min()) {
            (Some(least), _) if !date.has_time() && least < usual && alike().count() >= QUORUM => {
                least
            }
            (_, Some(extra)) if self.samples.len() >= QUORUM => usual.saturating_add(extra),
            _ => usual,
        }
    }

    fn with_shape(&self, shape: Shape) -> impl Iterator<Item = &Sample> {
        self.samples
            .iter()
            .filter(move |sample| sample.shape == shape)
    }
}

/// A date is padded to the width of the others, and most of `ls`'s styles pad inside it.
fn usual_padding(columns: &Columns<'_>, date: &Date) -> usize {
    let last = columns.get(date.end - 1);
    match date.form {
        Form::Usual if columns.get(date.end - 2) == b"Thg" && last.len() == 1 => 2,
        _ if date.has_time() => 1,
        Form::Usual if is_digits(last) && columns.blanks_before(date.end - 1) == 1 => 2,
        Form::Usual | Form::YearFirst => 1,
        Form::Iso => 2,
        Form::OneWord => usize::MAX,
    }
}

/// The dates at a column that have a name after them, and a known month or a size before them.
fn readings(columns: &Columns<'_>, start: usize, reach: Reach) -> impl Iterator<Item = Date> {
    read_date::at(columns, start, reach).filter(|date| {
        let has_name = columns.after(date.end).len() > 1;
        has_name && (date.is_certain || size_before(columns, date).is_some())
    })
}

/// The first date, unless a likelier one shares its columns. Later ones are part of the name.
fn likeliest(columns: &Columns<'_>) -> Option<Date> {
    let mut best: Option<Date> = None;
    for start in 1..columns.len() {
        // After a time that is part of no date that we can read, the name may have begun.
        let is_past_time =
            columns.get(start - 1).get(2) == Some(&b':') && start > USUAL_DATE_COLUMN;
        if best.map_or(is_past_time, |best| start > best.end) {
            break;
        }
        for date in readings(columns, start, Reach::Likely) {
            let is_better = |best: Date| {
                let takes_year = date.form == Form::YearFirst && best.is_certain;
                !takes_year && likelihood(columns, &date) > likelihood(columns, &best)
            };
            if best.is_none_or(is_better) {
                best = Some(date);
            }
        }
    }
    best
}

fn likelihood(columns: &Columns<'_>, date: &Date) -> impl Ord + use<> {
    // In `2011 Nov 3 09:07` and `2011 Nov  3  2012`, the first number is a size.
    let next = columns.get(date.end);
    let starts_with_size = date.form == Form::YearFirst
        && next.first().is_some_and(u8::is_ascii_digit)
        && (next.contains(&b':') || columns.blanks_before(date.end) > 1);
    (
        !starts_with_size && size_before(columns, date).is_some(),
        date.start == USUAL_DATE_COLUMN,
        date.is_certain || date.start >= USUAL_DATE_COLUMN - 1,
        date.form != Form::YearFirst,
        Reverse(date.start),
    )
}

/// The column before a date, if that is one of sizes.
pub(super) fn size_before(columns: &Columns<'_>, date: &Date) -> Option<Option<u64>> {
    let word = columns.get(date.start - 1);
    let digits = word.iter().rev().take_while(|byte| byte.is_ascii_digit());
    let (group, digits) = word.split_at(word.len() - digits.count());
    match size(word) {
        Some(size) => Some(size),
        // A device has "major,minor" here.
        None if group.ends_with(b",") && !digits.is_empty() => Some(None),
        None if digits.len() >= WIDE_SIZE => Some(number(digits)),
        // A date in full may start with the day of the week.
        None if date.is_in_full() && digits.is_empty() => {
            size(columns.get(date.start.checked_sub(2)?))
        }
        None => None,
    }
}
