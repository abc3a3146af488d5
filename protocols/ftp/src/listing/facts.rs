//! The two dialects made for programs: MLSD (RFC 3659) and EPLF.

use anyget_core::Timestamp;

use super::item::{Item, Kind, octal, permissions};
use crate::scan::{number, split_once, strip_prefix_in_any_case, time_val};

/// The facts whose values never hold a blank, but for the target of a link.
const PLAIN_FACTS: [&[u8]; 8] = [
    b"type",
    b"size",
    b"sizd",
    b"modify",
    b"create",
    b"perm",
    b"unique",
    b"unix.mode",
];

/// Reads `fact=value;fact=value; name`.
pub(super) fn mlsd(line: &[u8]) -> Option<Item> {
    let (facts, name) = split_facts(line.trim_ascii_start())?;
    let (mut details, mut is_recognised) = (Item::default(), false);
    for (fact, value) in facts
        .split(|&byte| byte == b';')
        .filter_map(|it| split_once(it, b'='))
    {
        let fact = fact.to_ascii_lowercase();
        is_recognised |= PLAIN_FACTS.contains(&&fact[..]);
        match &fact[..] {
            b"type" => (details.kind, details.target) = kind(value),
            b"size" => details.size = number(value),
            b"modify" => details.modified = time_val(value),
            b"unix.mode" => details.permissions = mode(value),
            b"unix.slink" => details.target = Some(value.to_vec()),
            _ => {}
        }
    }
    let Item { kind, name, .. } = Item::from_path(details.kind, name);
    let size = details.size;
    let item = Item {
        kind,
        name,
        ..details
    };
    (is_recognised && (!item.name.is_empty() || kind == Kind::Dot)).then(|| item.with_size(size))
}

/// Reads `+fact,fact,<TAB>name`.
pub(super) fn eplf(line: &[u8]) -> Option<Item> {
    let (facts, name) = split_once(line.strip_prefix(b"+")?, b'\t')?;
    let mut item = Item::new(Kind::File, name);
    let mut size = None;
    for fact in facts.split(|&byte| byte == b',') {
        match fact {
            b"/" => item.kind = Kind::Directory,
            [b's', digits @ ..] => size = number(digits),
            [b'm', seconds @ ..] => item.modified = number(seconds).and_then(Timestamp::from_unix),
            [b'u', b'p', digits @ ..] => item.permissions = mode(digits),
            _ => {}
        }
    }
    (!name.is_empty()).then(|| item.with_size(size))
}

/// The facts end at a blank after a semicolon. Against the RFC, an owner, a group or a link's
/// target may hold blanks, and servers from before it leave out the last semicolon.
fn split_facts(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
    let blank = line.iter().position(is_blank)?;
    let last_fact = line[..blank].rsplit(|&byte| byte == b';').next()?;
    let may_go_on = split_once(last_fact, b'=').is_some_and(|(fact, value)| {
        !PLAIN_FACTS.contains(&&fact.to_ascii_lowercase()[..]) || value.contains(&b':')
    });
    let proper_end = || {
        let mut pairs = line[blank..].windows(2);
        Some(blank + 1 + pairs.position(|pair| pair[0] == b';' && is_blank(&pair[1]))?)
    };
    let end = may_go_on.then(proper_end).flatten().unwrap_or(blank);
    Some((&line[..end], &line[end + 1..]))
}

fn kind(value: &[u8]) -> (Kind, Option<Vec<u8>>) {
    let Some(special) = strip_prefix_in_any_case(value, "OS.unix=") else {
        let kind = match &value.to_ascii_lowercase()[..] {
            b"dir" => Kind::Directory,
            b"cdir" | b"pdir" => Kind::Dot,
            b"link" | b"slink" | b"symlink" => Kind::Link,
            _ => Kind::File,
        };
        return (kind, None);
    };
    let (name, target) = split_once(special, b':').unwrap_or((special, b""));
    match &name.to_ascii_lowercase()[..] {
        b"slink" | b"symlink" => (Kind::Link, (!target.is_empty()).then(|| target.to_vec())),
        b"fifo" | b"pipe" => (Kind::Special("pipe"), None),
        b"sock" | b"socket" => (Kind::Special("socket"), None),
        _ => (Kind::Special("device"), None),
    }
}

fn mode(value: &[u8]) -> Option<String> {
    let letters = value
        .last_chunk::<9>()
        .filter(|it| it.iter().all(|it| b"-rwxsStT".contains(it)));
    match letters {
        Some(letters) => Some(String::from_utf8_lossy(letters).into_owned()),
        None => octal(value).map(permissions),
    }
}
