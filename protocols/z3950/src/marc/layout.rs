//! Gives each entry of the directory its field.
//!
//! A field's place is given twice: by the directory, and by the terminators. Directories are
//! often wrong, as in records that were converted to another charset, so each checks the other.

use std::ops::Range;

use super::directory::{Directory, Entry};
use super::leader::{self, FIELD_END};

/// The longest record that is read. The standard allows 99,999 bytes, but is often ignored.
const MAX_RECORD_LEN: usize = 2 << 20;

/// What is shown as the tag of a field whose entry is lost.
const UNKNOWN_TAG: &[u8] = b"???";

/// A record whose text is not yet decoded.
#[derive(Debug)]
pub(super) struct Layout<'a> {
    pub(super) leader: &'a [u8],
    /// Tags and contents, in the order of the directory.
    pub(super) fields: Vec<(&'a [u8], &'a [u8])>,
    /// The tags of the fields that are missing or cut short.
    pub(super) lost: Vec<&'a [u8]>,
}

impl<'a> Layout<'a> {
    pub(super) fn parse(record: &'a [u8]) -> Option<Self> {
        if record.len() > MAX_RECORD_LEN {
            return None;
        }
        let Directory { entries, data } = Directory::read(record)?;
        let mut layout = Self {
            leader: &record[..leader::LEN],
            fields: Vec::new(),
            lost: Vec::new(),
        };
        let mut matching = Matching::new(&entries, data);
        match stated_order(&entries) {
            Some((order, _)) if order.len() == matching.pieces.len() => matching.in_order(order),
            Some((_, total)) if total == data.len() => {
                // The directory is sound, so it is a terminator that is damaged.
                let field = |entry: &Entry<'a>| {
                    let (_terminator, content) = data[entry.range()?].split_last()?;
                    Some((entry.tag, content))
                };
                layout.fields = entries.iter().filter_map(field).collect();
                return Some(layout);
            }
            _ => matching.by_evidence(),
        }

        let content = |piece: &Range<usize>| {
            let bytes = &data[piece.clone()];
            bytes.strip_suffix(&[FIELD_END]).unwrap_or(bytes)
        };
        for (entry, piece) in entries.iter().zip(&matching.piece_of) {
            let piece = piece.map(|index| &matching.pieces[index]);
            let found = piece.map(content);
            layout.fields.extend(found.map(|found| (entry.tag, found)));
            let is_cut = |piece: &Range<usize>| {
                data[piece.end - 1] != FIELD_END && Some(piece.len() + 1) < entry.length
            };
            if piece.map_or(entry.length != Some(0), is_cut) {
                layout.lost.push(entry.tag);
            }
        }
        // An editor may delete a field by dropping its entry, and then corrects the leader.
        let has_lost_entries = leader::base_address(record) > Some(record.len() - data.len());
        if has_lost_entries || !layout.lost.is_empty() {
            let unlisted = matching.free_pieces().into_iter();
            let unlisted = unlisted.map(|index| (UNKNOWN_TAG, content(&matching.pieces[index])));
            (layout.fields).extend(unlisted.filter(|(_, content)| !content.is_empty()));
        }
        Some(layout)
    }
}

/// The entries in the order of their starts, and their total length, if they leave no gap.
fn stated_order(entries: &[Entry<'_>]) -> Option<(Vec<usize>, usize)> {
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_key(|&index| entries[index].start);
    let total = order.iter().try_fold(0, |end, &index| {
        let range = entries[index].range()?;
        (range.start == end).then_some(range.end)
    })?;
    Some((order, total))
}

/// Pairs entries with the pieces that the terminators cut the data into.
struct Matching<'a> {
    entries: &'a [Entry<'a>],
    pieces: Vec<Range<usize>>,
    piece_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Matching<'a> {
    fn new(entries: &'a [Entry<'a>], data: &[u8]) -> Self {
        let mut end = 0;
        let pieces = data.split_inclusive(|&byte| byte == FIELD_END);
        // What follows the last terminator may be padding.
        let pieces: Vec<_> = pieces
            .filter(|piece| piece.ends_with(&[FIELD_END]) || piece.iter().any(|&byte| byte > b' '))
            .map(|piece| {
                end += piece.len();
                end - piece.len()..end
            })
            .collect();
        Self {
            entries,
            piece_of: vec![None; entries.len()],
            is_taken: vec![false; pieces.len()],
            pieces,
        }
    }

    fn in_order(&mut self, order: Vec<usize>) {
        for (piece, entry) in order.into_iter().enumerate() {
            self.pair(entry, piece);
        }
    }

    /// Makes the surest pairs first.
    fn by_evidence(&mut self) {
        self.pair_free(|this, index, entry| {
            (this.pieces.get(index) == Some(&entry.range()?)).then_some(index)
        });
        self.pair_free(|this, _, entry| this.piece_at(entry.range()?));
        if self.free_entries().len() != self.free_pieces().len() {
            // After bytes that were lost or added, fields are in step only with the record's end.
            let ends = self
                .entries
                .iter()
                .filter_map(|entry| Some(entry.range()?.end));
            let stated_end = ends.max().unwrap_or(0);
            let end = self.pieces.last().map_or(0, |piece| piece.end);
            self.pair_free(|this, _, entry| {
                let start = (entry.start? + end).checked_sub(stated_end)?;
                this.piece_at(start..start + entry.length?)
            });
        }
        if self.free_entries().len() != self.free_pieces().len() {
            self.pair_free(|this, _, entry| this.piece_from(entry.start?));
        }
        for (entry, piece) in self.free_entries().into_iter().zip(self.free_pieces()) {
            self.pair(entry, piece);
        }
    }

    fn pair_free(&mut self, choose: impl Fn(&Self, usize, Entry<'a>) -> Option<usize>) {
        for index in self.free_entries() {
            let chosen = choose(self, index, self.entries[index]);
            if let Some(piece) = chosen.filter(|&piece| !self.is_taken[piece]) {
                self.pair(index, piece);
            }
        }
    }

    fn pair(&mut self, entry: usize, piece: usize) {
        (self.piece_of[entry], self.is_taken[piece]) = (Some(piece), true);
    }

    fn piece_from(&self, start: usize) -> Option<usize> {
        (self
            .pieces
            .binary_search_by_key(&start, |piece| piece.start))
        .ok()
    }

    fn piece_at(&self, range: Range<usize>) -> Option<usize> {
        (self.piece_from(range.start)).filter(|&index| self.pieces[index] == range)
    }

    fn free_entries(&self) -> Vec<usize> {
        let all = 0..self.entries.len();
        all.filter(|&at| self.piece_of[at].is_none()).collect()
    }

    fn free_pieces(&self) -> Vec<usize> {
        let all = 0..self.pieces.len();
        all.filter(|&at| !self.is_taken[at]).collect()
    }
}
