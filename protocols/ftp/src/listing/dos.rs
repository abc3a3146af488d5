//! The lines of `dir` on DOS, Windows and OS/2, and of small servers that show the same columns.

use super::columns::{Columns, is_digits, size};
use super::date::Date;
use super::item::{Item, Kind};

/// IIS ends a size in one of these columns, and puts one blank before the name.
const IIS_SIZE_ENDS: [usize; 2] = [38, 40];

pub(super) fn parse(columns: &Columns<'_>, date: &Date) -> Option<Item> {
    match date.start {
        0 => date_first(columns, date),
        _ => size_first(columns, date).or_else(|| name_first(columns, date)),
    }
}

/// Whether it is one of the lines that `dir` puts around the files.
pub(super) fn is_heading_or_total(columns: &Columns<'_>) -> bool {
    match columns.all()[..] {
        [b"Volume", b"in", b"drive", ..] | [b"Volume", b"Serial", b"Number", ..] => true,
        [b"Directory", b"of", path, ..] => path.contains(&b'\\'),
        [count, b"File(s)" | b"Dir(s)" | b"file(s)" | b"dir(s)", ..] => is_digits(count),
        _ => false,
    }
}

/// `date time size name`, with `<DIR>` or the like in place of a size.
fn date_first(columns: &Columns<'_>, date: &Date) -> Option<Item> {
    let (kind, size) = kind_or_size(columns.get(date.end))?;
    let rest = columns.after(date.end + 1);
    let name = match kind {
        Kind::File
            if IIS_SIZE_ENDS.contains(&columns.width(date.end + 1))
                && columns.blanks_before(date.end + 1) < 3 =>
        {
            rest.get(1..)?
        }
        _ => rest.trim_ascii_start(),
    };
    let item = match kind {
        Kind::Link => link(name),
        _ => Item::from_path(kind, name).with_size(size),
    };
    (!name.is_empty()).then_some(item)
}

/// `size attributes date time name`, as on OS/2, with `DIR` among the attributes or after the name.
fn size_first(columns: &Columns<'_>, date: &Date) -> Option<Item> {
    let size = size(columns.get(0)).filter(|_| date.has_time())?;
    let attributes = &columns.all()[1..date.start];
    let is_dir = |word: &&[u8]| word.eq_ignore_ascii_case(b"DIR");
    if !attributes
        .iter()
        .all(|word| is_dir(word) || is_attributes(word))
    {
        return None;
    }
    let name = columns.after(date.end).trim_ascii_start();
    let item = match name.strip_suffix(b" <DIR>") {
        Some(name) => Item::new(Kind::Directory, name.trim_ascii_end()),
        None if attributes.iter().any(is_dir) => Item::from_path(Kind::Directory, name),
        None => Item::from_path(Kind::File, name),
    };
    (!item.name.is_empty()).then(|| item.with_size(size))
}

/// `name size date time attributes`, as on Windows 3 and routers. HP NonStop puts a file code
/// before the size, and the owner and the quoted rights after the time.
fn name_first(columns: &Columns<'_>, date: &Date) -> Option<Item> {
    let words = columns.all();
    let after = words.get(date.end..)?;
    let is_known = match (date.start, after) {
        (2, []) => date.has_time(),
        (2, [attributes]) => is_attributes(attributes),
        (2, [_weekday, time]) => !date.has_time() && time.contains(&b':'),
        (3, [.., [b'"', .., b'"']]) => words[1].first().is_some_and(u8::is_ascii_digit),
        _ => false,
    };
    let (kind, size) = kind_or_size(words[date.start - 1]).filter(|_| is_known)?;
    Some(Item::new(kind, words[0]).with_size(size))
}

/// `owner date time attributes sector size name`, on OS-9.
pub(super) fn os9(columns: &Columns<'_>) -> Option<Item> {
    let attributes = columns.get(3);
    let is_os9 = columns.get(1).contains(&b'/')
        && is_digits(columns.get(2))
        && attributes.len() == 8
        && attributes.iter().all(|byte| b"-dsewr".contains(byte));
    let size = size(columns.get(5)).filter(|_| is_os9 && columns.len() > 6)?;
    let kind = match attributes[0] {
        b'd' => Kind::Directory,
        _ => Kind::File,
    };
    Some(Item::new(kind, columns.after(6).trim_ascii_start()).with_size(size))
}

fn is_attributes(word: &[u8]) -> bool {
    word.iter().all(|byte| b"RHSArhsa-".contains(byte))
}

fn kind_or_size(word: &[u8]) -> Option<(Kind, Option<u64>)> {
    match &word.to_ascii_uppercase()[..] {
        b"<JUNCTION>" | b"<SYMLINK>" | b"<SYMLINKD>" | b"<JONCTION>" | b"<VERBINDUNG>" => {
            Some((Kind::Link, None))
        }
        // Each language has its own word, such as `<REP>`.
        [b'<', .., b'>'] => Some((Kind::Directory, None)),
        _ => Some((Kind::File, size(word)?)),
    }
}

/// Reads `name [target]`, `name => target` or `name -> target`.
fn link(text: &[u8]) -> Item {
    let bracketed = text.strip_suffix(b"]").and_then(|text| {
        let at = memchr::memmem::rfind(text, b" [")?;
        Some((&text[..at], &text[at + 2..]))
    });
    let with_arrow = || {
        let at = memchr::memmem::find(text, b"> ")?.checked_sub(2)?;
        Some((&text[..at], &text[at + 4..]))
    };
    match bracketed.or_else(with_arrow) {
        Some((name, target)) => Item {
            target: Some(target.to_vec()),
            ..Item::new(Kind::Link, name)
        },
        None => Item::new(Kind::Link, text),
    }
}
