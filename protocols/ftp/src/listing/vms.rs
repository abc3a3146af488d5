//! The lines of VMS's `DIRECTORY`: `NAME.TYPE;version  blocks  date time  [owner]  (rights)`.
//!
//! Any column but the name may be missing, and a long name has a line to itself.

use anyget_core::Timestamp;

use super::columns::{Columns, is_digits, size};
use super::date::Form;
use super::item::{Item, Kind};
use super::read_date::{self, Reach};
use crate::scan::{number, rsplit_once, split_once};

pub(super) fn parse(line: &[u8], now: Option<Timestamp>) -> Option<Item> {
    let columns = Columns::new(line);
    let name_end = (0..columns.len()).find(|&at| split_version(columns.get(at)).1.is_some());
    let name_end = name_end.map_or(1, |at| at + 1);
    let (mut item, rest) = (file(columns.first(name_end)), columns.after(name_end));
    let has_version = split_version(columns.first(name_end)).1.is_some();
    let has_details = add_details(&mut item, rest, now).is_some();
    // A file that we may not look at has a message in place of its details.
    let is_vms = match (has_version, name_end) {
        (true, 1) => true,
        (true, _) => has_details,
        (false, _) => {
            has_details
                && item.name.contains(&b'.')
                && !item.name.contains(&b';')
                && is_spelt_out(rest)
        }
    };
    // A star is in the pattern that a message is about, and in no name.
    (is_vms && !item.name.contains(&b'*')).then_some(item)
}

/// A file with no details yet.
pub(super) fn file(spec: &[u8]) -> Item {
    // Some servers give the directory too, and others may have a `]` in a name, after a `^`.
    let directory = rsplit_once(spec, b']').filter(|(directory, _)| !directory.ends_with(b"^"));
    let (name, version) = split_version(directory.map_or(spec, |(_, name)| name));
    match rsplit_once(name, b'.') {
        Some((stem, file_type)) if file_type.eq_ignore_ascii_case(b"DIR") => {
            Item::new(Kind::Directory, stem)
        }
        _ => Item {
            version,
            ..Item::new(Kind::File, name)
        },
    }
}

/// Reads what follows a name, or leaves `item` as it was if `text` is something else.
pub(super) fn add_details(item: &mut Item, text: &[u8], now: Option<Timestamp>) -> Option<()> {
    let columns = Columns::new(text);
    let is_owner = |word: &[u8]| word.starts_with(b"[");
    let is_blocks = |word: &[u8]| blocks(word).is_some();
    let words = columns.all();
    let start = words
        .iter()
        .take_while(|it| is_owner(it) || is_blocks(it))
        .count();
    let date = read_date::at(&columns, start, Reach::Most).find(|date| date.form == Form::OneWord);
    let after = match date {
        Some(date) => words.get(date.end..)?,
        None if start > 0 && words[start..].iter().all(|it| it.starts_with(b"(")) => {
            &words[start..]
        }
        None => return None,
    };
    let mut sizes = words[..start].iter().chain(after.first());
    item.blocks = sizes.find_map(|word| blocks(word)).flatten();
    item.modified = date.and_then(|date| date.timestamp(now));
    item.permissions = (after.iter())
        .find_map(|word| word.strip_prefix(b"(")?.strip_suffix(b")"))
        .map(|rights| String::from_utf8_lossy(rights).into_owned());
    Some(())
}

/// Whether a line holds only a message of the system, such as `%RMS-E-PRV, insufficient privilege`.
pub(super) fn is_message(columns: &Columns<'_>) -> bool {
    let word = columns.get(0);
    let code = word.strip_prefix(b"<").unwrap_or(word);
    matches!(code, [b'%' | b'-', b'A'..=b'Z', .., b','] if code[1..].contains(&b'-'))
}

pub(super) fn is_heading_or_total(columns: &Columns<'_>) -> bool {
    let is_directory = |path: &[u8]| path.ends_with(b"]") && path.contains(&b'[');
    match columns.all()[..] {
        [b"Total", b"of", count, ..] | [b"Grand", b"total", b"of", count, ..] => is_digits(count),
        [b"Directory", path] => is_directory(path) || path.ends_with(b":"),
        [path] => {
            is_directory(path) && path.contains(&b':')
                || path.ends_with(b":") && path.contains(&b'$')
        }
        _ => false,
    }
}

fn split_version(word: &[u8]) -> (&[u8], Option<u32>) {
    let split = rsplit_once(word, b';');
    let versioned = split.and_then(|(name, version)| Some((name, Some(number(version)?))));
    versioned.unwrap_or((word, None))
}

/// Reads `used/allocated` or `used`. Stars stand for a number too wide, and `2KB` is no count.
fn blocks(word: &[u8]) -> Option<Option<u64>> {
    let used = split_once(word, b'/').map_or(word, |(used, _)| used);
    let is_stars = !used.is_empty() && used.iter().all(|&byte| byte == b'*');
    let is_count = word.iter().filter(|&&byte| byte == b'/').count() < 2 && size(used).is_some();
    (is_stars || is_count).then(|| number(used))
}

/// Whether the text has a date as VMS writes it, such as `7-FEB-2003`.
fn is_spelt_out(text: &[u8]) -> bool {
    let is_date = |part: &[u8]| matches!(part, [b'-', b'A'..=b'Z', b'A'..=b'Z', b'A'..=b'Z', b'-']);
    text.windows(5).any(is_date)
}
