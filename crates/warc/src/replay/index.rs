//! Which record answers for each URL.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyget::{Timestamp, Url};
use sha1::{Digest, Sha1};

use crate::format::{Found, Head, Location, field};
use crate::key;

/// A hash of a URL and a variant, so that the index is as small for long URLs as for short ones.
type Key = [u8; 16];

/// A record that can be replayed.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexedRecord {
    pub(super) file: usize,
    pub(super) location: Location,
    date: i64,
    is_whole: bool,
    /// Whether the block has entries, and none of the server's bytes.
    pub(super) has_entries: bool,
}

impl IndexedRecord {
    /// The better of two: a whole one, and then the later. Within a file, no clock is trusted.
    pub(super) fn better(self, other: Self) -> Self {
        let rank = |indexed: &Self| {
            let date = (self.file != other.file).then_some(indexed.date);
            (indexed.is_whole, date, indexed.file, indexed.location)
        };
        std::cmp::max_by_key(self, other, rank)
    }
}

#[derive(Debug, Default)]
pub(super) struct Index {
    records: HashMap<Key, IndexedRecord>,
}

impl Index {
    pub(super) fn get(&self, url: &Url, variant: &str) -> Option<IndexedRecord> {
        self.records.get(&key_of(url, variant)).copied()
    }

    pub(super) fn builder(&mut self, file: usize) -> Builder<'_> {
        Builder {
            index: self,
            file,
            previous: None,
            is_previous_excluded: false,
        }
    }

    fn add(&mut self, file: usize, found: &Found) {
        if let Some((key, indexed)) = index_entry(file, found) {
            match self.records.entry(key) {
                Entry::Occupied(mut held) => *held.get_mut() = held.get().better(indexed),
                Entry::Vacant(free) => _ = free.insert(indexed),
            }
        }
    }
}

/// Adds the records of one file. Each waits for the next, since a request may follow its response.
pub(super) struct Builder<'a> {
    index: &'a mut Index,
    file: usize,
    previous: Option<Found>,
    is_previous_excluded: bool,
}

impl Builder<'_> {
    pub(super) fn push(&mut self, found: Found) {
        let mut is_excluded = false;
        if let Some(previous) = &self.previous {
            self.is_previous_excluded |= disqualifies(&found, previous);
            is_excluded = disqualifies(previous, &found);
        }
        self.finish();
        (self.previous, self.is_previous_excluded) = (Some(found), is_excluded);
    }

    pub(super) fn finish(&mut self) {
        if let Some(previous) = self.previous.take().filter(|_| !self.is_previous_excluded) {
            self.index.add(self.file, &previous);
        }
    }
}

/// Whether `request` shows that another program's `response` answers no `GET`.
fn disqualifies(request: &Found, response: &Found) -> bool {
    let names = |from: &Head, to: &Head| {
        (from.get_all(field::CONCURRENT_TO)).any(|id| Some(id) == to.get(field::ID))
    };
    !request.start.starts_with(b"GET ")
        && request.head.get(field::TYPE) == Some("request")
        && request.head.is_http()
        && response.head.get(field::VARIANT).is_none()
        && (names(&request.head, &response.head) || names(&response.head, &request.head))
}

fn index_entry(file: usize, found: &Found) -> Option<(Key, IndexedRecord)> {
    let Found {
        location,
        head,
        start,
    } = found;
    let kind = head.get(field::TYPE)?;
    let is_whole = match kind {
        "response" if head.is_http() => match start.split(|&byte| byte == b' ').nth(1) {
            Some([b'3', b'0', b'4', ..]) => return None,
            Some([b'2', b'0', b'6', ..]) if head.get(field::VARIANT).is_none() => false,
            // Of a redirect or a refusal, only the head is replayed.
            Some([b'3', b'0', b'1'..=b'9', ..] | [b'4' | b'5', ..]) => true,
            _ => !head.is_partial(),
        },
        "response" | "resource" => !head.is_partial(),
        "metadata" if head.get(field::DESCRIPTION).is_some() => !head.is_partial(),
        _ => return None,
    };
    let indexed = IndexedRecord {
        file,
        location: *location,
        date: date_of(head).map_or(i64::MIN, Timestamp::to_unix),
        is_whole,
        has_entries: kind == "metadata" && head.get(field::CONTENT_TYPE).is_some(),
    };
    let variant = head.get(field::VARIANT).unwrap_or_default();
    Some((key_of(&target_of(head)?, variant), indexed))
}

pub(super) fn target_of(head: &Head) -> Option<Url> {
    // WARC 1.0 had angle brackets here by mistake, and wget writes them.
    let target = head.get(field::TARGET)?;
    let bare = target.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
    Url::parse(bare.unwrap_or(target)).ok()
}

pub(super) fn is_same_target(one: &Url, other: &Url) -> bool {
    key_of(one, "") == key_of(other, "")
}

fn date_of(head: &Head) -> Option<Timestamp> {
    let to_the_second = head.get(field::DATE)?.split(['.', 'Z']).next()?;
    to_the_second.parse().ok()
}

fn key_of(url: &Url, variant: &str) -> Key {
    let hash = Sha1::digest(format!(
        "{} {variant}",
        key::target(url).normalize().as_str()
    ));
    std::array::from_fn(|at| hash[at])
}
