//! The parts of one file that have come so far.

use std::collections::BTreeMap;

use anyget_core::{ErrorKind, Result};
use anyget_nntp::plumbing::{Numbers, Span};

use super::article::Posting;
use super::found::{Ending, Flaw, Part, Piece, Series};
use super::spool::{Data, joined_crc};

/// How many runs of missing numbers, and how many damaged parts, an error names.
const MAX_NAMED: usize = 5;

/// A file that is whole or will never be.
pub(super) struct Joined {
    pub(super) name: Option<String>,
    pub(super) subject: String,
    /// The places in the mailbox of the articles that had its parts.
    pub(super) articles: Numbers,
    pub(super) content: Result<Vec<Data>, Flaw>,
    /// Whether the content is an article, in which the files are still to be found.
    pub(super) is_article: bool,
}

impl Joined {
    pub(super) fn new(
        name: Option<String>,
        posting: &Posting,
        articles: &Numbers,
        content: Result<Vec<Data>, Flaw>,
    ) -> Self {
        Self {
            name,
            subject: posting.subject.clone(),
            articles: articles.clone(),
            content,
            is_article: false,
        }
    }
}

#[derive(Default)]
pub(super) struct Parts {
    name: Option<String>,
    subject: String,
    articles: Numbers,
    /// By their first positions. No two overlap. Boxed, as a map takes room for eleven at once.
    pieces: BTreeMap<u64, Box<Piece>>,
    covered: u64,
    length: u64,
    /// The numbers of the good parts, and why others are not good.
    numbers: Numbers,
    flaws: BTreeMap<Option<u64>, Flaw>,
    total: Option<u64>,
    /// The file's size, if positions are bytes.
    size: Option<u64>,
    is_article: bool,
    is_certain: bool,
    /// Whether one of its parts would have fitted another version of the file as well.
    pub(super) is_ambiguous: bool,
}

impl Parts {
    pub(super) fn count(&self) -> usize {
        self.pieces.len() + self.flaws.len()
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.values().map(Box::as_ref)
    }

    pub(super) fn first_article(&self) -> Option<u64> {
        self.articles.span().map(Span::first)
    }

    /// Its articles, if all its parts may be ordinary text.
    pub(super) fn doubtful_articles(&self) -> Option<&Numbers> {
        (!self.is_certain).then_some(&self.articles)
    }

    pub(super) fn has_flaws(&self) -> bool {
        !self.flaws.is_empty()
    }

    pub(super) fn has_copy_of(&self, piece: &Piece) -> bool {
        let own = self.pieces.get(&piece.positions.first());
        own.is_some_and(|own| own.fingerprint() == piece.fingerprint())
    }

    pub(super) fn has_room_for(&self, piece: &Piece) -> bool {
        let before = self.pieces.range(..=piece.positions.last()).next_back();
        before.is_none_or(|(_, own)| own.positions.last() < piece.positions.first())
    }

    pub(super) fn add(
        &mut self,
        part: Part,
        posting: &Posting,
        articles: &Numbers,
        max_size: u64,
    ) -> Result<()> {
        if self.subject.is_empty() {
            self.subject.clone_from(&posting.subject);
        }
        self.articles.extend(articles.spans());
        self.name = self.name.take().or(part.name);
        self.total = self.total.or(part.total);
        self.is_certain |= !part.is_doubtful;
        match part.series {
            Series::Yenc { size } => self.size = Some(size),
            Series::Message { .. } => self.is_article = true,
            Series::Subject(_) => {}
        }
        let mut piece = match part.content {
            Ok(piece) if self.has_copy_of(&piece) => return Ok(()),
            Ok(piece) => piece,
            Err(flaw) => {
                self.flaws.insert(part.number, flaw);
                return Ok(());
            }
        };
        self.numbers.extend(match self.size {
            Some(_) => part.number.and_then(|number| Span::new(number, number)),
            None => Some(piece.positions),
        });
        self.covered += piece.positions.count();
        self.length += piece.data.len();
        if self.is_larger_than(max_size) {
            piece.data.discard();
        }
        piece.data.set_aside()?;
        self.pieces.insert(piece.positions.first(), Box::new(piece));
        Ok(())
    }

    pub(super) fn is_complete(&self) -> bool {
        let last = self
            .pieces
            .last_key_value()
            .map(|(_, it)| it.positions.last());
        last.is_some_and(|last| self.covered == last && self.size.or(self.total) == Some(last))
    }

    /// The file, or why there is none. `None` if the parts may all be ordinary text.
    pub(super) fn join(mut self, max_size: u64) -> Option<Joined> {
        self.is_certain.then(|| Joined {
            content: match self.is_larger_than(max_size) {
                true => Err(Flaw::too_large(max_size)),
                false => self.check().map(|()| self.take_data()),
            },
            name: self.name,
            subject: self.subject,
            articles: self.articles,
            is_article: self.is_article,
        })
    }

    fn is_larger_than(&self, max_size: u64) -> bool {
        self.size.unwrap_or(self.length) > max_size
    }

    fn check(&self) -> Result<(), Flaw> {
        let mut endings = self.pieces().map(|piece| &piece.ending);
        let first = endings.next();
        let is_mime = matches!(first, Some(Ending::Unmarked { .. }));
        if first == Some(&Ending::Unmarked { may_be_whole: true }) && self.count() == 1 {
            return Ok(());
        } else if !self.is_complete() {
            return Err(self.what_is_missing());
        } else if self.name.is_none() && !self.is_article {
            return Err(Flaw::cut("it has no begin line"));
        } else if !is_mime && matches!(endings.last(), Some(Ending::Open(_))) {
            return Err(Flaw::cut("it has no end line"));
        }
        let crc = joined_crc(self.pieces().map(|piece| &piece.data));
        let mut stated = self.pieces().filter_map(|piece| piece.file_crc).peekable();
        if self.is_ambiguous && stated.peek().is_none() {
            return Err(Flaw::damaged(
                "its parts can't be told from those of another file of that name",
            ));
        }
        stated.try_for_each(|stated| Flaw::unless_crcs_match(crc, stated))
    }

    fn take_data(&mut self) -> Vec<Data> {
        let mut pieces = std::mem::take(&mut self.pieces)
            .into_values()
            .map(|piece| *piece)
            .peekable();
        let mut all = Vec::new();
        while let Some(Piece {
            mut data, ending, ..
        }) = pieces.next()
        {
            // A short line is data if it is the last of the file.
            if let Ending::Open(line) = ending
                && pieces.peek().is_none_or(|next| next.data.len() == 0)
            {
                data.push_last(&line);
            }
            all.push(data);
        }
        all
    }

    fn what_is_missing(&self) -> Flaw {
        let has_no_good_copy =
            |number: &Option<u64>| number.is_none_or(|it| !self.numbers.contains(it));
        let flaws: Vec<_> = self
            .flaws
            .iter()
            .filter(|(number, _)| has_no_good_copy(number))
            .collect();
        let mut reasons: Vec<_> = (flaws.iter().take(MAX_NAMED))
            .map(|(number, Flaw { reason, .. })| match number {
                Some(number) => format!("part {number} is damaged ({reason})"),
                None => format!("a part is damaged ({reason})"),
            })
            .collect();
        if flaws.len() > MAX_NAMED {
            reasons.push(format!("{} more are damaged", flaws.len() - MAX_NAMED));
        }
        let mut seen = self.numbers.clone();
        self.flaws
            .keys()
            .flatten()
            .for_each(|&number| seen.insert(number));
        let highest = seen.span().map_or(0, Span::last);
        let missing = Span::new(1, self.total.unwrap_or(highest)).map(|all| seen.missing_from(all));
        if let Some(missing) = missing.filter(|missing| missing.total() > 0) {
            let of_total = self
                .total
                .map(|total| format!(" of {total}"))
                .unwrap_or_default();
            reasons.push(match missing.total() {
                1 => format!("part {missing}{of_total} is missing"),
                _ => format!("parts {}{of_total} are missing", first_runs(&missing)),
            });
        }
        if reasons.is_empty() {
            reasons.push(self.missing_positions());
        }
        let kind = flaws
            .first()
            .map_or(ErrorKind::CutShort, |(_, flaw)| flaw.kind);
        Flaw::new(kind, reasons.join(", and "))
    }

    /// For parts whose numbers do not show what is wrong.
    fn missing_positions(&self) -> String {
        let Some(all) = self.size.and_then(|size| Span::new(1, size)) else {
            return match self.total {
                Some(total) => format!("it has more than the {total} parts that it states"),
                None => "its last part is missing".to_owned(),
            };
        };
        let mut present = Numbers::default();
        present.extend(self.pieces().map(|piece| piece.positions));
        format!(
            "bytes {} of {} are missing",
            first_runs(&present.missing_from(all)),
            all.last()
        )
    }
}

fn first_runs(numbers: &Numbers) -> String {
    let mut first = Numbers::default();
    first.extend(numbers.spans().take(MAX_NAMED));
    match numbers.total() - first.total() {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    }
}
