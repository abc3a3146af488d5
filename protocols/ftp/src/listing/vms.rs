//! The lines of VMS's `DIRECTORY`: `NAME.TYPE;version  blocks  date time  [owner]  (rights)`.

use super::{Item, Kind};
use crate::date::{Clock, Modified, spelt_date};
use crate::scan::{Words, number, rsplit_once, split_once};

pub(super) fn parse(line: &[u8]) -> Option<Item> {
    let mut words = Words::new(line);
    let mut item = words.next_as(file_name)?;
    // A file that we may not look at has a message here, and is listed without details.
    add_details(&mut item, words.rest());
    Some(item)
}

/// A name too long for its column, which has a line to itself.
pub(super) fn lone_name(line: &[u8]) -> Option<Item> {
    let mut words = Words::new(line);
    let word = words.next()?;
    words.next().is_none().then(|| file_name(word))?
}

/// Reads what follows a name, or leaves `item` as it was if `text` is something else.
pub(super) fn add_details(item: &mut Item, text: &[u8]) -> Option<()> {
    let mut words = Words::new(text);
    let blocks =
        words.next_as(|word| number(split_once(word, b'/').map_or(word, |(used, _)| used)));
    let date = words.next_as(spelt_date)?;
    item.blocks = blocks;
    item.modified = Some(match words.next_as(Clock::parse) {
        Some(clock) => Modified::Local(date, clock),
        None => Modified::Day(date),
    });
    item.permissions = words
        .find_map(|word| word.strip_prefix(b"(")?.strip_suffix(b")"))
        .map(|rights| String::from_utf8_lossy(rights).into_owned());
    Some(())
}

fn file_name(word: &[u8]) -> Option<Item> {
    let (name, version) = rsplit_once(word, b';')?;
    let version = Some(number(version)?);
    let (stem, file_type) = rsplit_once(name, b'.')?;
    Some(if file_type.eq_ignore_ascii_case(b"DIR") {
        Item::new(Kind::Directory, stem)
    } else {
        Item {
            version,
            ..Item::new(Kind::File, name)
        }
    })
}
