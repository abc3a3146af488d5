//! Finding the terms of all text directives at once, as Aho and Corasick do.

use std::collections::VecDeque;

/// A set of directives, with one bit for each.
pub(super) type Directives = u64;

/// The part that a term plays in `text=prefix-,start,end,-suffix`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Prefix,
    Start,
    End,
    Suffix,
}

/// The longest start of a term that the text so far ends with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct State(u32);

impl State {
    /// No term has begun.
    pub(super) const EMPTY: Self = Self(0);
}

#[derive(Debug, Default)]
struct Node {
    /// In the order of their letters.
    children: Vec<(char, State)>,
    /// The next shorter start of a term that this one ends with.
    fallback: State,
    length: u32,
    /// For each role, the directives whose term of that role ends here.
    ends: [Directives; 4],
}

#[derive(Debug)]
pub(super) struct Automaton(Vec<Node>);

impl Automaton {
    /// Takes each term with its role and its directive's index.
    pub(super) fn new<'a>(terms: impl Iterator<Item = (&'a [char], Role, usize)>) -> Self {
        let mut automaton = Self(vec![Node::default()]);
        for (letters, role, directive) in terms {
            let last =
                (letters.iter()).fold(State::EMPTY, |state, &letter| automaton.add(state, letter));
            automaton.0[last.0 as usize].ends[role as usize] |= 1 << directive;
        }
        automaton.link_fallbacks();
        automaton
    }

    #[inline]
    pub(super) fn next(&self, mut state: State, letter: char) -> State {
        loop {
            let node = &self.0[state.0 as usize];
            match node.children.binary_search_by_key(&letter, |child| child.0) {
                Ok(index) => return node.children[index].1,
                Err(_) if state == State::EMPTY => return state,
                Err(_) => state = node.fallback,
            }
        }
    }

    /// The directives whose term of this role the text so far ends with.
    #[inline]
    pub(super) fn ends(&self, state: State, role: Role) -> Directives {
        self.0[state.0 as usize].ends[role as usize]
    }

    /// How many letters the state stands for.
    pub(super) fn length(&self, state: State) -> usize {
        self.0[state.0 as usize].length as usize
    }

    fn add(&mut self, parent: State, letter: char) -> State {
        let new = State(self.0.len() as u32);
        let children = &mut self.0[parent.0 as usize].children;
        match children.binary_search_by_key(&letter, |child| child.0) {
            Ok(index) => return children[index].1,
            Err(index) => children.insert(index, (letter, new)),
        }
        let length = self.0[parent.0 as usize].length + 1;
        self.0.push(Node {
            length,
            ..Node::default()
        });
        new
    }

    /// Goes from short starts to long ones, since a fallback is always shorter.
    fn link_fallbacks(&mut self) {
        let mut waiting: VecDeque<_> = self.0[0].children.iter().map(|child| child.1).collect();
        while let Some(parent) = waiting.pop_front() {
            for (letter, child) in self.0[parent.0 as usize].children.clone() {
                let fallback = self.next(self.0[parent.0 as usize].fallback, letter);
                let inherited = self.0[fallback.0 as usize].ends;
                let node = &mut self.0[child.0 as usize];
                node.fallback = fallback;
                node.ends = std::array::from_fn(|role| node.ends[role] | inherited[role]);
                waiting.push_back(child);
            }
        }
    }
}
