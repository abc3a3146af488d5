//! Matching every `text=prefix-,start,end,-suffix` of a URL in one pass.
//!
//! One automaton finds all the terms. Where a word ends with a directive's last term, the recent
//! letters show whether its other terms stand before that one.

use anyget_url::TextDirective;

use super::automaton::{Automaton, Directives, Role, State};
use super::fold::fold_term;
use super::place::Place;

/// Further directives are ignored.
const MAX_DIRECTIVES: usize = Directives::BITS as usize;

/// The most letters between two terms: a blank and a block's edge.
const MAX_GAP: usize = 2;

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

impl Letter {
    fn is_gap(&self) -> bool {
        matches!(self.value, ' ' | BLOCK_EDGE)
    }
}

#[derive(Debug)]
struct Directive {
    /// How many letters its term of each role has. 0 if it has no such term.
    lengths: [usize; 4],
    /// The first match of its start, with the prefix or suffix that belongs to that.
    start: Option<Start>,
    found: Option<Place>,
}

#[derive(Clone, Copy, Debug)]
struct Start {
    /// Where it starts in the source.
    offset: u64,
    /// The positions, among the letters kept, of its first letter and of the one after its last.
    first: usize,
    after: usize,
}

/// The search for the first match of each directive.
#[derive(Debug)]
pub(super) struct Matcher {
    automaton: Automaton,
    directives: Vec<Directive>,
    ranges: Directives,
    with_suffix: Directives,
    seeking_start: Directives,
    seeking_end: Directives,
    /// A ring of the recent letters, each with the state before it. Its length is a power of two.
    recent: Vec<(Letter, State)>,
    /// How many letters have been kept. Those that can't be part of a match are not.
    position: usize,
    state: State,
    /// Whether no match is under way, so that only the start of a word can change anything.
    is_idle: bool,
}

impl Matcher {
    /// `None` if no directive has anything to match, each having a term of blanks or accents.
    pub(super) fn new(directives: &[TextDirective]) -> Option<Self> {
        const ROLES: [Role; 4] = [Role::Prefix, Role::Start, Role::End, Role::Suffix];
        let fold = |directive: &TextDirective| {
            let written = [
                directive.prefix(),
                Some(directive.start()),
                directive.end(),
                directive.suffix(),
            ];
            let terms = written.map(|term| term.map(fold_term));
            (!terms.contains(&Some(Vec::new()))).then(|| terms.map(Option::unwrap_or_default))
        };
        let folded: Vec<_> = directives
            .iter()
            .filter_map(fold)
            .take(MAX_DIRECTIVES)
            .collect();
        let longest = folded.iter().map(|terms| terms.concat().len()).max()?;
        let terms = folded.iter().enumerate().flat_map(|(index, terms)| {
            terms
                .iter()
                .zip(ROLES)
                .map(move |(term, role)| (&term[..], role, index))
        });
        let terms = terms.filter(|(letters, ..)| !letters.is_empty());
        let having = |role| {
            let own = terms.clone().filter(|term| term.1 == role);
            own.fold(0, |set: Directives, (.., index)| set | 1 << index)
        };
        let unused = Letter {
            value: '\0',
            edge: Edge::None,
            start: 0,
            previous_end: 0,
        };
        let directive = |terms: &[Vec<char>; 4]| Directive {
            lengths: terms.each_ref().map(Vec::len),
            start: None,
            found: None,
        };
        Some(Self {
            directives: folded.iter().map(directive).collect(),
            ranges: having(Role::End),
            with_suffix: having(Role::Suffix),
            seeking_start: having(Role::Start),
            seeking_end: 0,
            automaton: Automaton::new(terms),
            recent: vec![(unused, State::EMPTY); (longest + 2 * MAX_GAP + 2).next_power_of_two()],
            position: 0,
            state: State::EMPTY,
            is_idle: true,
        })
    }

    #[inline]
    pub(super) fn push(&mut self, letter: Letter) {
        if self.is_idle && letter.edge != Edge::Word {
            return;
        }
        let state = self.automaton.next(self.state, letter.value);
        if !self.is_idle || state != State::EMPTY {
            self.keep(letter, state);
        }
    }

    /// The earliest match. Of two that start together, the first in the URL.
    pub(super) fn best(&self) -> Option<Place> {
        self.winner()?.1.found
    }

    /// The best match, unless a directive that is still matching could beat it.
    pub(super) fn settled(&self) -> Option<Place> {
        let (winner_index, winner) = self.winner()?;
        let best = winner.start?;
        let may_win = |(index, other): (usize, &Directive)| match other.start {
            Some(start) => (start.offset, index) < (best.offset, winner_index),
            None => {
                // How far back a match of it that is under way can have begun.
                let mut reach = self.automaton.length(self.state);
                if (self.with_suffix & !self.ranges) >> index & 1 == 1 {
                    reach += other.lengths[Role::Start as usize] + MAX_GAP;
                }
                !self.is_idle && self.position - best.first <= reach
            }
        };
        winner
            .found
            .filter(|_| !self.directives.iter().enumerate().any(may_win))
    }

    fn winner(&self) -> Option<(usize, &Directive)> {
        let all = self.directives.iter().enumerate();
        let found = all.filter(|(_, directive)| directive.found.is_some());
        found.min_by_key(|(_, directive)| directive.found.map(|place| place.start))
    }

    #[inline(never)]
    fn keep(&mut self, letter: Letter, state: State) {
        let slot = self.position & (self.recent.len() - 1);
        self.recent[slot] = (letter, self.state);
        if letter.edge == Edge::Word {
            let ends = |role| self.automaton.ends(self.state, role);
            let suffixes = ends(Role::Suffix);
            let bare_starts = ends(Role::Start) & (self.ranges | !self.with_suffix);
            let starts = self.seeking_start & (bare_starts | (suffixes & !self.ranges));
            let ends = self.seeking_end & (suffixes | (ends(Role::End) & !self.with_suffix));
            members(starts).for_each(|index| _ = self.match_start(index));
            members(ends).for_each(|index| _ = self.match_end(index));
        }
        self.position += 1;
        self.state = state;
        self.is_idle = state == State::EMPTY && !letter.is_gap();
    }

    fn match_start(&mut self, index: usize) -> Option<()> {
        let is_range = self.ranges >> index & 1 == 1;
        let after = match is_range {
            true => self.position,
            false => self.before_suffix(index)?,
        };
        let first = self.term_before(after, index, Role::Start)?;
        let opening = match self.directives[index].lengths[Role::Prefix as usize] {
            0 => first,
            _ => self.term_before(self.before_gap(first)?, index, Role::Prefix)?,
        };
        (self.letter(opening).edge == Edge::Word).then_some(())?;
        let offset = self.letter(first).start;
        self.directives[index].start = Some(Start {
            offset,
            first,
            after,
        });
        self.seeking_start &= !(1 << index);
        match is_range {
            true => self.seeking_end |= 1 << index,
            false => self.found(index, offset, after, false),
        }
        Some(())
    }

    /// A range keeps its first start: any end that suits a later one suits it too.
    fn match_end(&mut self, index: usize) -> Option<()> {
        let start = self.directives[index].start?;
        let after = self.before_suffix(index)?;
        let first = self.term_before(after, index, Role::End)?;
        (first >= start.after && self.letter(first).edge == Edge::Word).then_some(())?;
        self.seeking_end &= !(1 << index);
        self.found(index, start.offset, after, true);
        Some(())
    }

    fn found(&mut self, index: usize, start: u64, after: usize, is_range: bool) {
        let end = self.letter(after).previous_end;
        self.directives[index].found = Some(Place {
            start,
            end,
            is_range,
            is_text: true,
        });
    }

    /// Where the matched text must end, if the directive's last term ends here.
    fn before_suffix(&self, index: usize) -> Option<usize> {
        match self.directives[index].lengths[Role::Suffix as usize] {
            0 => Some(self.position),
            length => self.before_gap(self.position - length),
        }
    }

    /// Where a term must end to be the context of the one at `first`.
    ///
    /// Context may meet the match in the middle of a word, but not of a character.
    fn before_gap(&self, first: usize) -> Option<usize> {
        let earlier = (0..first).rev().take(MAX_GAP);
        let gap = earlier.take_while(|&position| self.letter(position).is_gap());
        (self.letter(first).edge != Edge::None).then(|| first - gap.count())
    }

    /// The position of a term's first letter, if the term ends before the letter at `after`.
    fn term_before(&self, after: usize, index: usize, role: Role) -> Option<usize> {
        let state = self.recent[after & (self.recent.len() - 1)].1;
        let ends_there = self.automaton.ends(state, role) >> index & 1 == 1;
        ends_there.then(|| after - self.directives[index].lengths[role as usize])
    }

    fn letter(&self, position: usize) -> Letter {
        self.recent[position & (self.recent.len() - 1)].0
    }
}

/// The index of each directive of a set.
fn members(mut set: Directives) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}
