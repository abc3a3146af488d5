//! The lines of `dir`, as IIS and other Windows servers send them.

use super::{Item, Kind};
use crate::date::{Clock, Modified, numeric_date};
use crate::scan::{Words, number, rsplit_once};

pub(super) fn parse(line: &[u8]) -> Option<Item> {
    let mut words = Words::new(line);
    let date = words.next_as(numeric_date)?;
    let clock = clock(&mut words)?;
    let column = words.next()?;
    let name = words.rest().trim_ascii_start();
    let mut item = match column {
        b"<DIR>" => Item::new(Kind::Directory, name),
        b"<JUNCTION>" | b"<SYMLINK>" | b"<SYMLINKD>" => link(name),
        _ => Item {
            size: Some(size(column)?),
            ..Item::new(Kind::File, name)
        },
    };
    item.modified = Some(Modified::Local(date, clock));
    (!item.name.is_empty()).then_some(item)
}

/// Reads `13:40`, `01:40PM` or `1:40 PM`.
fn clock(words: &mut Words<'_>) -> Option<Clock> {
    let word = words.next()?;
    let (digits, suffix) = word.split_at(word.len().saturating_sub(2));
    let (mut clock, start) = match start_of_half_day(suffix) {
        Some(start) => (Clock::parse(digits)?, Some(start)),
        None => (Clock::parse(word)?, words.next_as(start_of_half_day)),
    };
    if let Some(start) = start {
        clock.time = clock
            .time
            .with()
            .hour(clock.time.hour() % 12 + start)
            .build()
            .ok()?;
    }
    Some(clock)
}

fn start_of_half_day(word: &[u8]) -> Option<i8> {
    match word {
        b"AM" | b"am" => Some(0),
        b"PM" | b"pm" => Some(12),
        _ => None,
    }
}

/// A size, perhaps with marks between its thousands.
fn size(word: &[u8]) -> Option<u64> {
    let digits: Vec<u8> = word
        .iter()
        .copied()
        .filter(|byte| !b",.".contains(byte))
        .collect();
    number(&digits)
}

/// Reads `name [target]`.
fn link(text: &[u8]) -> Item {
    match text
        .strip_suffix(b"]")
        .and_then(|text| rsplit_once(text, b'['))
    {
        Some((name, target)) => Item {
            target: Some(target.to_vec()),
            ..Item::new(Kind::Link, name.trim_ascii_end())
        },
        None => Item::new(Kind::Link, text),
    }
}
