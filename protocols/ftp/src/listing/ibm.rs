//! The listings of IBM's systems: data sets and members of MVS, OS/400, and z/VM.

use anyget_core::Timestamp;

use super::columns::{Columns, is_digits, size};
use super::date::Date;
use super::item::{Item, Kind};
use super::read_date::{self, Reach};
use crate::scan::number;

/// What the heading of an MVS listing says of the lines below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Table {
    DataSets,
    Members,
    /// The files of z/VM.
    Files,
}

pub(super) fn heading(columns: &Columns<'_>) -> Option<Table> {
    match columns.all()[..] {
        [b"Volume", .., b"Dsname"] => Some(Table::DataSets),
        [b"Name", b"VV.MM", ..] | [b"Name", b"Size", b"TTR", ..] => Some(Table::Members),
        [b"Filename", b"FileType" | b"Filetype", ..] => Some(Table::Files),
        _ => None,
    }
}

/// `volume unit referred extents tracks format length block organisation name`, on MVS.
///
/// The date is that of the last use, and tracks are no size, so neither is given.
pub(super) fn data_set(columns: &Columns<'_>, table: Option<Table>) -> Option<Item> {
    let words = columns.all();
    let (name, details) = words.split_last()?;
    let is_device = |unit: &[u8]| unit.len() == 4 && is_digits(unit);
    let has_volume =
        details.len() >= 6 && details[0].len() <= 6 && is_digits(details[details.len() - 2]);
    let kind = match details {
        [b"Pseudo", b"Directory"] => Kind::Directory,
        [.., b"PO" | b"PO-E" | b"POU"] if has_volume => Kind::Directory,
        [
            ..,
            b"PS" | b"PS-E" | b"PS-L" | b"PSU" | b"DA" | b"IS" | b"VS",
        ] if has_volume => Kind::File,
        [_, unit, b"VSAM"] if is_device(unit) => Kind::File,
        [b"Migrated" | b"VSAM" | b"GDG"]
        | [_, b"Tape"]
        | [_, b"Not", b"Direct", b"Access", b"Device"] => Kind::File,
        [.., b"Not", b"Mounted"] | [.., b"Error", b"determining", b"attributes"] => Kind::File,
        [_, unit, _, ..] if table == Some(Table::DataSets) && is_device(unit) => Kind::File,
        _ => return None,
    };
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b".$#@-{'".contains(byte);
    name.iter().all(is_name).then(|| Item::new(kind, name))
}

/// A member of a partitioned data set: with statistics, as a load module, or its name alone.
///
/// Its size is in records, or that of the program when loaded.
pub(super) fn member(
    columns: &Columns<'_>,
    table: Option<Table>,
    now: Option<Timestamp>,
) -> Option<Item> {
    let is_hex =
        |word: &[u8]| (6..=8).contains(&word.len()) && word.iter().all(u8::is_ascii_hexdigit);
    let is_mode = |word: &[u8]| matches!(word, b"24" | b"31" | b"64" | b"ANY");
    let date = |start| read_date::at(columns, start, Reach::Most).next();
    let item = |name| Item::new(Kind::File, name);
    match columns.all()[..] {
        [name, [b'0'..=b'9', _, b'.', _, b'0'..=b'9'], ..] => {
            let changed = date(date(2)?.end)?;
            Some(item(name).with_modified(changed.timestamp(now)))
        }
        [name, size, track, .., mode] if is_hex(size) && is_hex(track) && is_mode(mode) => {
            Some(item(name))
        }
        [name, ref details @ ..] if table == Some(Table::Members) && name.len() <= 8 => details
            .first()
            .is_none_or(|size| is_hex(size))
            .then(|| item(name)),
        _ => None,
    }
}

/// `owner size date time *TYPE name`, on OS/400. A member has only the owner before its type.
pub(super) fn object(columns: &Columns<'_>, date: Option<&Date>) -> Option<Item> {
    let (at, size) = match date {
        _ if columns.get(0) == b"*MEM" => (0, None),
        _ if columns.get(1) == b"*MEM" => (1, None),
        Some(date) if date.start > 0 => (date.end, size(columns.get(date.start - 1)).flatten()),
        _ => return None,
    };
    let kind = match columns.get(at).strip_prefix(b"*")? {
        b"DIR" | b"DDIR" | b"LIB" | b"FLR" => Kind::Directory,
        b"SYMLNK" => Kind::Link,
        other if !other.is_empty() && other.iter().all(u8::is_ascii_uppercase) => Kind::File,
        _ => return None,
    };
    let name = columns.after(at + 1).trim_ascii_start();
    (!name.is_empty()).then(|| Item::from_path(kind, name).with_size(size))
}

/// `name type format length records blocks date time`, on z/VM. Old ones add a mode such as `A1`.
pub(super) fn cms_file(columns: &Columns<'_>, date: &Date) -> Option<Item> {
    let words = columns.all();
    let [names @ .., format, length, records, blocks] = &words[..date.start] else {
        return None;
    };
    if ![length, records, blocks]
        .iter()
        .all(|it| size(it).is_some())
    {
        return None;
    }
    match (*format, names) {
        (b"DIR", [name] | [name, [_, _]]) => Some(Item::new(Kind::Directory, name)),
        (b"F" | b"V", [name, file_type] | [name, file_type, [_, _]]) => {
            // Only records of fixed length add up to an exact size.
            let sizes = number::<u64>(length).zip(number(records));
            let size = sizes.and_then(|(length, records)| length.checked_mul(records));
            let item = Item::new(Kind::File, &[*name, file_type].join(&b'.'));
            Some(Item {
                blocks: number(blocks),
                ..item.with_size(size.filter(|_| *format == b"F"))
            })
        }
        _ => None,
    }
}
