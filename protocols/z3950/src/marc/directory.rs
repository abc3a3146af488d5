//! Reads a record's directory, whatever the leader says of its size and shape.

use std::ops::Range;

use super::leader::{self, FIELD_END};

const TAG_LEN: usize = 3;

/// The entry map of MARC 21 and UNIMARC.
const USUAL_MAP: [usize; 3] = [4, 5, 0];

/// The most fields that a record may have. One of the standard's 99,999 bytes holds fewer.
const MAX_FIELDS: usize = 20_000;

#[derive(Debug)]
pub(super) struct Directory<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    /// The fields, with their terminators.
    pub(super) data: &'a [u8],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) tag: &'a [u8],
    pub(super) length: Option<usize>,
    pub(super) start: Option<usize>,
}

impl<'a> Directory<'a> {
    /// Tries each place where the directory may end, with the leader's entry map and the usual
    /// one, and takes the reading that agrees best with the fields. `None` if it is not MARC.
    pub(super) fn read(record: &'a [u8]) -> Option<Self> {
        let rest = record.get(leader::LEN..)?;
        let terminator = rest.iter().position(|&byte| byte == FIELD_END);
        let terminator = terminator.map(|at| leader::LEN + at);
        let base = leader::base_address(record).filter(|&base| base <= record.len());
        // Each is the directory's end and the fields' start. The last is for a lost terminator.
        let bounds = [
            terminator.map(|at| (at, at + 1)),
            base.map(|base| (base - 1, base)),
            (base.filter(|base| record[base - 1] != FIELD_END)).map(|base| (base - 1, base - 1)),
        ];
        let stated_map = leader::entry_map(record).filter(|&map| map != USUAL_MAP);
        let maps = [
            Some(USUAL_MAP),
            stated_map,
            stated_map.map(|[l, s, _]| [l, s, 0]),
        ];

        let readings = bounds.into_iter().flatten().flat_map(|(end, base)| {
            let read = move |map| Self::read_as(&record[..end], &record[base..], map);
            maps.into_iter().flatten().filter_map(read)
        });
        let oversized =
            terminator.and_then(|at| Self::read_oversized(&record[..at], &record[at + 1..]));
        // `max_by_key` takes the last of equals, so reversing makes the earliest reading win.
        let best = readings
            .chain(oversized)
            .rev()
            .max_by_key(Self::agreement)?;
        let numbers = best.entries.iter().filter(|entry| entry.range().is_some());
        let is_marc = base.is_some() && base == terminator.map(|at| at + 1)
            || best.agreement() > 0
            || numbers.count() * 2 > best.entries.len();
        is_marc.then_some(best)
    }

    /// `head` is the leader and the directory.
    fn read_as(head: &'a [u8], data: &'a [u8], map: [usize; 3]) -> Option<Self> {
        let [length_len, start_len, extra_len] = map;
        let entry_len = TAG_LEN + length_len + start_len + extra_len;
        let count = (head.len() - leader::LEN + entry_len / 2) / entry_len;
        let entry_at = |at: usize| {
            let (tag, numbers) = head.get(at..)?.split_at_checked(TAG_LEN)?;
            let number = |from, len| leader::number(numbers.get(from..from + len)?);
            let (length, start) = (number(0, length_len), number(length_len, start_len));
            Some(Entry { tag, length, start })
        };
        // After a byte that was lost or added, entries are in step only with the directory's end.
        let entry = |index: usize| {
            let from_start = entry_at(leader::LEN + index * entry_len);
            let from_end = entry_at(head.len() - (count - index) * entry_len);
            if from_start.is_some_and(|entry| entry.fits(data)) {
                return from_start;
            }
            // In the entry that holds the damage, the tag comes before it.
            let holds_damage = match index {
                0 => leader::entry_map(head) == Some(map),
                _ => {
                    entry_at(leader::LEN + (index - 1) * entry_len).is_some_and(|it| it.fits(data))
                }
            };
            let from_end = from_end.filter(|entry| entry.fits(data) && !holds_damage);
            from_end.or(from_start)
        };
        (count <= MAX_FIELDS).then(|| Self {
            entries: (0..count).filter_map(entry).collect(),
            data,
        })
    }

    /// Some programs write a number that is too large for its place with more digits.
    fn read_oversized(head: &'a [u8], data: &'a [u8]) -> Option<Self> {
        let (mut rest, mut start, mut entries) = (&head[leader::LEN..], 0, Vec::new());
        for field in data
            .split_inclusive(|&byte| byte == FIELD_END)
            .take(MAX_FIELDS)
        {
            let tag = rest.split_off(..TAG_LEN)?;
            rest = rest.strip_prefix(format!("{:04}{start:05}", field.len()).as_bytes())?;
            entries.push(Entry {
                tag,
                length: Some(field.len()),
                start: Some(start),
            });
            start += field.len();
        }
        rest.is_empty().then_some(Self { entries, data })
    }

    /// How many entries match a field, or at least follow on from the entry before.
    fn agreement(&self) -> usize {
        let fitting = self.entries.iter().filter(|entry| entry.fits(self.data));
        let follows = |pair: &&[Entry<'_>]| {
            let end = pair[0].range().map(|range| range.end);
            end.is_some() && end == pair[1].start
        };
        fitting.count() + self.entries.windows(2).filter(follows).count()
    }
}

impl Entry<'_> {
    pub(super) fn range(&self) -> Option<Range<usize>> {
        let (start, length) = (self.start?, self.length?);
        (length > 0).then(|| start..start + length)
    }

    /// Whether its bytes lie between two terminators.
    fn fits(&self, data: &[u8]) -> bool {
        let follows_field = |at: usize| at == 0 || data.get(at - 1) == Some(&FIELD_END);
        (self.range()).is_some_and(|range| follows_field(range.start) && follows_field(range.end))
    }
}
