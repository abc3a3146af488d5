//! The lines of `ls -l`, and those of NetWare and classic Mac servers, which imitate it.
//!
//! The columns between the mode and the size vary, so the date is what is looked for: the size
//! stands before it and the name after it.

use anyget_core::Timestamp;

use super::columns::{Columns, is_digits, size, split_digits};
use super::item::{Item, Kind, octal, permissions};
use super::locate::{Layout, USUAL_DATE_COLUMN, size_before};
use crate::scan::number;

pub(super) fn parse(line: &[u8], layout: &Layout, now: Option<Timestamp>) -> Option<Item> {
    let (mode, columns) = from_mode(line)?;
    let dated = |columns: &Columns<'_>| {
        let date = layout.find_date(columns)?;
        let padding = match mode.is_netware {
            true => usize::MAX,
            false => layout.padding(columns, &date),
        };
        let name = &columns.after(date.end)[padding.min(columns.blanks_before(date.end))..];
        let size = size_before(columns, &date).flatten();
        Some(named(mode.kind, name, size)?.with_modified(date.timestamp(now)))
    };
    let mut item = dated(&columns)
        .or_else(|| dated(&Columns::new(&split_size_from_month(&columns)?)))
        .or_else(|| undated(&columns, &mode))?;
    let mark = if mode.kind == Kind::Link {
        Some(b'@')
    } else {
        mode.mark()
    };
    if !layout.lacks_marks && item.name.len() > 1 {
        item.name.pop_if(|last| Some(*last) == mark);
    }
    Some(Item {
        permissions: (mode.permissions).map(|it| String::from_utf8_lossy(it).into_owned()),
        ..item
    })
}

/// Adds a line to what is known of the listing's layout.
pub(super) fn study(line: &[u8], layout: &mut Layout) {
    if let Some((mode, columns)) = from_mode(line) {
        layout.lacks_marks |= mode.mark().is_some_and(|mark| line.last() != Some(&mark));
        layout.study(&columns);
    }
}

/// The mode, and the columns from it on. `ls -i` and `ls -s` put numbers before it.
fn from_mode(line: &[u8]) -> Option<(Mode<'_>, Columns<'_>)> {
    let mut columns = Columns::new(line);
    for _ in 0..2 {
        if columns.get(0) != b"-" && size(columns.get(0)).is_some() {
            columns = Columns::new(columns.after(1));
        }
    }
    Some((Mode::read(&columns)?, columns))
}

/// Reads `mode uid gid size seconds name`, all in numbers.
pub(super) fn parse_numeric(columns: &Columns<'_>) -> Option<Item> {
    let mode = octal(columns.get(0)).filter(|_| (1..5).all(|at| is_digits(columns.get(at))))?;
    let kind = match mode >> 12 {
        0o10 => Kind::File,
        0o04 => Kind::Directory,
        0o12 => Kind::Link,
        _ => return None,
    };
    let item = named(
        kind,
        columns.after(5).trim_ascii_start(),
        number(columns.get(3)),
    )?;
    Some(Item {
        modified: number(columns.get(4)).and_then(Timestamp::from_unix),
        permissions: Some(permissions(mode)),
        ..item
    })
}

struct Mode<'a> {
    kind: Kind,
    permissions: Option<&'a [u8]>,
    /// NetWare's blanks before a name are layout, and not part of it.
    is_netware: bool,
}

impl<'a> Mode<'a> {
    /// What `ls -F` ends the line with.
    fn mark(&self) -> Option<u8> {
        let is_executable = self.permissions?.iter().any(|bit| b"xst".contains(bit));
        match self.kind {
            Kind::Directory => Some(b'/'),
            Kind::File if is_executable => Some(b'*'),
            Kind::Special("pipe") => Some(b'|'),
            Kind::Special("socket") => Some(b'='),
            _ => None,
        }
    }

    fn read(columns: &Columns<'a>) -> Option<Self> {
        let (letter, rest) = columns.get(0).split_first()?;
        let kind = match letter {
            b'-' | b'f' | b'F' | b'C' | b'M' | b'n' => Kind::File,
            b'd' => Kind::Directory,
            b'l' => Kind::Link,
            b'b' | b'c' => Kind::Special("device"),
            b'p' => Kind::Special("pipe"),
            b's' | b'D' => Kind::Special("socket"),
            _ => return None,
        };
        let rest = if rest.is_empty() {
            columns.get(1)
        } else {
            rest
        };
        // A mark for an ACL, or even the count of links, may follow with no blank between.
        let bits = rest
            .iter()
            .take(9)
            .take_while(|it| b"-rwxsStTlL".contains(it));
        let is_flag = |byte: &u8| byte.is_ascii_uppercase() || b"-?".contains(byte);
        let (permissions, is_netware) = match (rest, bits.count()) {
            ([b'[', rights @ .., b']'], _) => (Some(rights), true),
            (_, 9) => (Some(&rest[..9]), false),
            // Some small servers leave out the last class.
            (_, 6) if rest.len() == 6 => (Some(rest), false),
            // `ls` puts question marks where it may not look, and some servers their own flags.
            _ if rest.len() >= 9 && rest.iter().all(is_flag) => (None, false),
            _ => return None,
        };
        Some(Self {
            kind,
            permissions,
            is_netware,
        })
    }
}

/// The line with a blank put into a word such as `45056Mar`.
fn split_size_from_month(columns: &Columns<'_>) -> Option<Vec<u8>> {
    let at = (1..columns.len()).find(|&at| {
        let (digits, month) = split_digits(columns.get(at));
        !digits.is_empty() && month.len() == 3 && Timestamp::english_month(month).is_some()
    })?;
    let (start, month) = columns.first(at + 1).split_last_chunk::<3>()?;
    Some([start, b" ", month, columns.after(at + 1)].concat())
}

/// A line with no date is read only where nothing but a name can follow the size.
fn undated(columns: &Columns<'_>, mode: &Mode<'_>) -> Option<Item> {
    let usual = USUAL_DATE_COLUMN;
    if (1..=usual).all(|at| columns.get(at) == b"?") {
        return named(mode.kind, columns.after(usual + 1).get(1..)?, None);
    }
    let name = columns.get(usual);
    let is_name = columns.len() == usual + 1 && !name.contains(&b':') && !name[0].is_ascii_digit();
    let size = number(columns.get(usual - 1)).filter(|_| is_name && is_digits(columns.get(1)))?;
    named(mode.kind, name, Some(size))
}

fn named(kind: Kind, text: &[u8], size: Option<u64>) -> Option<Item> {
    let (name, target) = match kind {
        Kind::Link => split_link(text, size),
        _ => (text, None),
    };
    (!name.is_empty()).then(|| Item {
        target: target.map(<[u8]>::to_vec),
        ..Item::from_path(kind, name).with_size(size)
    })
}

/// Splits `name -> target`. Either may hold an arrow; a link's size is its target's length.
fn split_link(text: &[u8], size: Option<u64>) -> (&[u8], Option<&[u8]>) {
    const ARROW: &[u8] = b" -> ";
    let splits = || {
        memchr::memmem::find_iter(text, ARROW).map(|at| (&text[..at], &text[at + ARROW.len()..]))
    };
    splits()
        .find(|(_, target)| Some(target.len() as u64) == size)
        .or_else(|| splits().next())
        .map_or((text, None), |(name, target)| (name, Some(target)))
}
