//! Matching one `text=prefix-,start,end,-suffix` in one pass.
//!
//! Each term is a Knuth-Morris-Pratt automaton, and hands what it matches to the next term.

use std::collections::VecDeque;

use anyget_url::TextDirective;

use super::fold::fold_term;
use super::place::Place;

/// Stands for the edge of a block. No term holds it, so no term crosses one.
pub(super) const BLOCK_EDGE: char = '\n';

/// What lies between a letter and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    /// Nothing: both come from one character, as `ss` from `ß`.
    None,
    Character,
    Word,
}

/// One folded letter of the document.
#[derive(Clone, Copy, Debug)]
pub(super) struct Letter {
    pub(super) value: char,
    pub(super) edge: Edge,
    /// Where its character starts in the source.
    pub(super) start: u64,
    /// Where the character before it ends. Markup may lie between the two.
    pub(super) previous_end: u64,
}

/// The source bytes matched so far.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: u64,
    end: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Prefix,
    Start,
    End,
    Suffix,
}

#[derive(Debug)]
struct Term {
    role: Role,
    letters: Vec<char>,
    /// For each count of letters matched, how many of them still match after a mismatch.
    fallback: Vec<usize>,
    /// The least edges that a match needs before and after it.
    opens_at: Edge,
    closes_at: Edge,
    /// One item for each letter now matched: what a match that began there would carry on, or
    /// `None` if none may begin there.
    matching: VecDeque<Option<Span>>,
    /// A match that the next letter's edge will confirm or refute.
    unconfirmed: Option<Span>,
    /// What the terms before have matched, while this one may still follow it.
    handed: Option<Span>,
}

impl Term {
    fn new(role: Role, letters: Vec<char>) -> Self {
        let mut fallback = vec![0; letters.len() + 1];
        for (at, letter) in letters.iter().enumerate().skip(1) {
            let mut count = fallback[at];
            while count > 0 && letters[count] != *letter {
                count = fallback[count];
            }
            fallback[at + 1] = count + usize::from(letters[count] == *letter);
        }
        Self {
            role,
            letters,
            fallback,
            opens_at: Edge::Word,
            closes_at: Edge::Word,
            matching: VecDeque::new(),
            unconfirmed: None,
            handed: None,
        }
    }

    /// The match that ended just before `letter`, if it may end there.
    #[inline]
    fn confirm(&mut self, letter: Letter) -> Option<Span> {
        let mut span = self.unconfirmed.take()?;
        if self.role != Role::Suffix {
            span.end = letter.previous_end;
        }
        (letter.edge >= self.closes_at).then_some(span)
    }

    #[inline]
    fn advance(&mut self, letter: Letter, is_first: bool) {
        let handed = self.handed;
        // The end may come any time after the start. Other terms allow only blanks between.
        if self.role != Role::End && !matches!(letter.value, ' ' | BLOCK_EDGE) {
            self.handed = None;
        }
        let mut count = self.matching.len();
        while count > 0 && self.letters.get(count) != Some(&letter.value) {
            count = self.fallback[count];
        }
        if count < self.matching.len() {
            self.matching.drain(..self.matching.len() - count);
        }
        if self.letters[count] != letter.value {
            return;
        }
        let here = Span {
            start: letter.start,
            end: letter.start,
        };
        self.matching.push_back(match self.role {
            _ if letter.edge < self.opens_at => None,
            _ if is_first => Some(here),
            Role::Start => handed.map(|_| here),
            _ => handed,
        });
        if self.matching.len() == self.letters.len() {
            self.unconfirmed = self.matching[0];
        }
    }

    fn is_idle(&self) -> bool {
        self.matching.is_empty() && (self.handed.is_none() || self.role == Role::End)
    }

    /// The starts of the matches that may yet come through this term.
    fn open_starts(&self) -> impl Iterator<Item = u64> {
        let handed = self.handed.filter(|_| self.role != Role::Start);
        let spans = [handed, self.unconfirmed].into_iter();
        let spans = spans.chain(self.matching.iter().copied()).flatten();
        spans.map(|span| span.start)
    }
}

/// The search for one directive's first match.
#[derive(Debug)]
pub(super) struct Matcher {
    terms: Vec<Term>,
    /// The first letters of the two terms that can begin anywhere: the first term, and the end.
    openers: [char; 2],
    /// Whether only a word that begins with one of those can change anything. That is mostly so.
    is_idle: bool,
    is_range: bool,
    pub(super) found: Option<Place>,
}

impl Matcher {
    /// `None` if a term has nothing to match, being all blanks or accents.
    pub(super) fn new(directive: &TextDirective) -> Option<Self> {
        let written = [
            (Role::Prefix, directive.prefix()),
            (Role::Start, Some(directive.start())),
            (Role::End, directive.end()),
            (Role::Suffix, directive.suffix()),
        ];
        let mut terms: Vec<Term> = Vec::new();
        for (role, text) in written {
            let Some(text) = text else { continue };
            let mut term = Term::new(role, Some(fold_term(text)).filter(|l| !l.is_empty())?);
            // Context may meet the match in the middle of a word.
            if let Some(previous) = terms.last_mut().filter(|_| role != Role::End) {
                previous.closes_at = Edge::Character;
                term.opens_at = Edge::Character;
            }
            terms.push(term);
        }
        let end = terms.iter().find(|term| term.role == Role::End);
        Some(Self {
            openers: [&terms[0], end.unwrap_or(&terms[0])].map(|term| term.letters[0]),
            is_idle: true,
            terms,
            is_range: directive.end().is_some(),
            found: None,
        })
    }

    #[inline]
    pub(super) fn push(&mut self, letter: Letter) {
        let may_open = letter.edge == Edge::Word && self.openers.contains(&letter.value);
        if (may_open || !self.is_idle) && self.found.is_none() {
            self.advance(letter);
        }
    }

    #[inline(never)]
    fn advance(&mut self, letter: Letter) {
        let mut confirmed = None;
        for (index, term) in self.terms.iter_mut().enumerate() {
            // A range keeps its first start: any end that suits a later one suits it too.
            if confirmed.is_some() && (term.role != Role::End || term.handed.is_none()) {
                term.handed = confirmed;
            }
            confirmed = term.confirm(letter);
            term.advance(letter, index == 0);
        }
        self.is_idle = self.terms.iter().all(Term::is_idle);
        if let Some(Span { start, end }) = confirmed {
            self.found = Some(Place {
                start,
                end,
                is_range: self.is_range,
                is_text: true,
            });
        }
    }

    /// Whether a match that is under way began before `offset`.
    pub(super) fn may_match_before(&self, offset: u64) -> bool {
        let terms = self.terms.iter().filter(|term| term.role != Role::Prefix);
        self.found.is_none()
            && terms
                .flat_map(Term::open_starts)
                .any(|start| start < offset)
    }
}
