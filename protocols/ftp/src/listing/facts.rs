//! The two dialects made for programs: MLSD (RFC 3659) and EPLF.

use anyget_core::Timestamp;

use super::{Item, Kind};
use crate::date::{Modified, time_val};
use crate::scan::{number, split_once, strip_prefix_in_any_case};

/// Reads `fact=value;fact=value; name`.
pub(super) fn mlsd(line: &[u8]) -> Option<Item> {
    // A link's target may hold blanks, so the facts end at the first one after a semicolon.
    let (facts, name) = match memchr::memmem::find(line, b"; ") {
        Some(at) if has_target(&line[..at]) => (&line[..at], &line[at + 2..]),
        _ => split_once(line, b' ')?,
    };
    let mut item = Item::new(Kind::File, name);
    let mut is_recognised = false;
    for (fact, value) in facts
        .split(|&byte| byte == b';')
        .filter_map(|fact| split_once(fact, b'='))
    {
        match &fact.to_ascii_lowercase()[..] {
            b"type" => (item.kind, item.target) = kind(value),
            b"size" => item.size = number(value),
            b"modify" => item.modified = time_val(value).map(Modified::Utc),
            b"unix.mode" => item.permissions = permissions(value),
            b"perm" | b"unique" => {}
            _ => continue,
        }
        is_recognised = true;
    }
    item.size = item.size.filter(|_| item.kind == Kind::File);
    is_recognised.then_some(item)
}

/// Reads `+fact,fact,<TAB>name`.
pub(super) fn eplf(line: &[u8]) -> Option<Item> {
    let (facts, name) = split_once(line.strip_prefix(b"+")?, b'\t')?;
    let mut item = Item::new(Kind::File, name);
    for fact in facts.split(|&byte| byte == b',') {
        match fact {
            b"/" => item.kind = Kind::Directory,
            [b's', size @ ..] => item.size = number(size),
            [b'm', seconds @ ..] => item.modified = unix_time(seconds),
            [b'u', b'p', mode @ ..] => item.permissions = permissions(mode),
            _ => {}
        }
    }
    Some(item)
}

fn has_target(facts: &[u8]) -> bool {
    let before_any_blank = split_once(facts, b' ').map_or(facts, |(head, _)| head);
    memchr::memmem::find(before_any_blank, b"=slink:").is_some()
}

fn kind(value: &[u8]) -> (Kind, Option<Vec<u8>>) {
    if let Some(target) = strip_prefix_in_any_case(value, "OS.unix=slink:") {
        return (Kind::Link, (!target.is_empty()).then(|| target.to_vec()));
    }
    let kind = match &value.to_ascii_lowercase()[..] {
        b"dir" => Kind::Directory,
        b"cdir" | b"pdir" => Kind::Dot,
        b"os.unix=slink" | b"os.unix=symlink" => Kind::Link,
        other if other.starts_with(b"os.unix=") => Kind::Special,
        _ => Kind::File,
    };
    (kind, None)
}

/// An octal mode in the letters of `ls`, so that it reads the same from every dialect.
fn permissions(octal: &[u8]) -> Option<String> {
    let octal = str::from_utf8(octal).ok()?;
    let mode = u32::from_str_radix(octal.trim_start_matches("0o"), 8).ok()?;
    let letters = (0..9).rev().zip("rwxrwxrwx".chars());
    Some(
        letters
            .map(|(bit, letter)| if mode >> bit & 1 == 1 { letter } else { '-' })
            .collect(),
    )
}

fn unix_time(seconds: &[u8]) -> Option<Modified> {
    Timestamp::from_unix(number(seconds)?).map(Modified::Utc)
}
