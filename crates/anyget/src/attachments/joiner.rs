//! Sorting parts into their files, in whatever order they come.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use anyget_core::{Error, ErrorKind, Result};
use anyget_nntp::plumbing::Numbers;

use super::article::Posting;
use super::found::{Part, Piece, Series};
use super::parts::{Joined, Parts};

/// How many parts may wait for the rest of their files.
const MAX_WAITING_PARTS: usize = 100_000;
/// How many different files of one name and poster may be unfinished. The oldest is given up.
const MAX_VERSIONS: usize = 16;
/// How many parts of finished files are remembered, to know them when they are posted again.
const MAX_REMEMBERED_PARTS: usize = 500_000;

pub(super) struct Joiner {
    /// The unfinished versions of each file, from the oldest, by a hash of what names the file.
    waiting: HashMap<u64, Vec<Parts>>,
    waiting_parts: usize,
    finished_parts: HashSet<u64>,
    hasher: RandomState,
    max_size: u64,
}

impl Joiner {
    pub(super) fn new(max_size: u64) -> Self {
        Self {
            waiting: HashMap::new(),
            waiting_parts: 0,
            finished_parts: HashSet::new(),
            hasher: RandomState::new(),
            max_size,
        }
    }

    /// Gives a file if this part completes one, or pushes one out.
    pub(super) fn add(
        &mut self,
        part: Part,
        posting: &Posting,
        articles: &Numbers,
    ) -> Result<Option<Joined>> {
        let key = self.key_of(&part, posting);
        let mut versions = self.waiting.remove(&key).unwrap_or_default();
        self.waiting_parts -= versions.iter().map(Parts::count).sum::<usize>();
        if let Some(piece) = part
            .content
            .as_ref()
            .ok()
            .filter(|it| !self.is_finished(key, it))
        {
            // Late copies of a finished file's parts must not become parts of its next version.
            let is_later = |own: &Piece| own.positions.last() >= piece.positions.first();
            versions.retain(|it| !(self.is_repost(key, it) && it.pieces().any(is_later)));
        }
        let index = version_for(&part, &mut versions);
        versions[index].add(part, posting, articles, self.max_size)?;
        let is_complete = versions[index].is_complete();
        let over = match is_complete {
            true => Some(versions.remove(index)),
            false => (versions.len() > MAX_VERSIONS).then(|| versions.remove(0)),
        };
        self.waiting_parts += versions.iter().map(Parts::count).sum::<usize>();
        if !versions.is_empty() {
            versions.shrink_to_fit();
            self.waiting.insert(key, versions);
        }
        if self.waiting_parts > MAX_WAITING_PARTS {
            let message =
                format!("more than {MAX_WAITING_PARTS} parts wait for the rest of their files");
            return Err(Error::new(ErrorKind::Limit, message)
                .with_hint("ask for a range, as in nntp://HOST/GROUP/FIRST-LAST"));
        }
        Ok(over.and_then(|parts| self.finish(key, parts)))
    }

    /// The files that are still unfinished, in the order in which they began.
    ///
    /// Articles that may be a part or only text are no file, and are added to `doubtful`.
    pub(super) fn end(&mut self, doubtful: &mut Numbers) -> Vec<Joined> {
        let mut unfinished = Vec::new();
        for (key, versions) in std::mem::take(&mut self.waiting) {
            unfinished.extend(versions.into_iter().filter(|it| !self.is_repost(key, it)));
        }
        self.waiting_parts = 0;
        let articles = unfinished.iter().filter_map(Parts::doubtful_articles);
        doubtful.extend(articles.flat_map(Numbers::spans));
        unfinished.sort_by_key(Parts::first_article);
        unfinished
            .into_iter()
            .filter_map(|parts| parts.join(self.max_size))
            .collect()
    }

    fn finish(&mut self, key: u64, parts: Parts) -> Option<Joined> {
        let hashes: Vec<_> = parts
            .pieces()
            .map(|piece| self.hash_of(key, piece))
            .collect();
        let joined = parts.join(self.max_size)?;
        if joined.content.is_ok() {
            if self.finished_parts.len() + hashes.len() > MAX_REMEMBERED_PARTS {
                self.finished_parts.clear();
            }
            self.finished_parts.extend(hashes);
        }
        Some(joined)
    }

    fn key_of(&self, part: &Part, posting: &Posting) -> u64 {
        let (series, poster) = (&part.series, &posting.poster);
        match series {
            Series::Yenc { .. } => self.hasher.hash_one((series, poster, &part.name)),
            Series::Subject(_) => {
                self.hasher
                    .hash_one((series, poster, &posting.topic, part.total))
            }
            Series::Message { .. } => self.hasher.hash_one((series, poster)),
        }
    }

    fn hash_of(&self, key: u64, piece: &Piece) -> u64 {
        self.hasher.hash_one((key, piece.fingerprint()))
    }

    fn is_finished(&self, key: u64, piece: &Piece) -> bool {
        self.finished_parts.contains(&self.hash_of(key, piece))
    }

    /// Whether these are only copies of parts of a file that is whole.
    fn is_repost(&self, key: u64, parts: &Parts) -> bool {
        !parts.has_flaws() && parts.pieces().all(|piece| self.is_finished(key, piece))
    }
}

/// The version that has a copy of the part, else the newest that has room for it, else a new one.
fn version_for(part: &Part, versions: &mut Vec<Parts>) -> usize {
    let index = match &part.content {
        Err(_) => versions.len().checked_sub(1),
        Ok(piece) => versions
            .iter()
            .rposition(|it| it.has_copy_of(piece))
            .or_else(|| {
                let mut with_room: Vec<_> = versions
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, it)| it.has_room_for(piece))
                    .collect();
                let is_ambiguous = with_room.len() > 1;
                with_room
                    .iter_mut()
                    .for_each(|(_, it)| it.is_ambiguous |= is_ambiguous);
                with_room.last().map(|&(index, _)| index)
            }),
    };
    index.unwrap_or_else(|| {
        versions.push(Parts::default());
        versions.len() - 1
    })
}
