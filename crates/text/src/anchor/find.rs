//! Finding what a person types into "Find".

use std::collections::VecDeque;
use std::ops::Range;

use super::automaton::{Automaton, Role, State};
use super::fold::{Folder, fold_term};

/// Where `words` first stand in a text, which comes as characters with their places.
///
/// As in a text fragment, case and accents are ignored, and any white space matches any other.
/// Unlike there, a match may start and end inside a word.
pub fn find_words<P: Copy>(
    text: impl IntoIterator<Item = (char, Range<P>)>,
    words: &str,
) -> Option<Range<P>> {
    let term = Some(fold_term(words)).filter(|term| !term.is_empty())?;
    let automaton = Automaton::new([(&term[..], Role::Start, 0)].into_iter());
    let (mut folder, mut state, mut follows_blank) = (Folder::default(), State::EMPTY, false);
    // Where each of the last letters began, as many as the term has.
    let mut starts = VecDeque::with_capacity(term.len());
    let mut text = text.into_iter();
    while let Some((c, place)) = text.next() {
        let letters: &[char] = match c.is_whitespace() {
            true if follows_blank => &[],
            true => &[' '],
            false => &folder.fold(c).letters,
        };
        for &letter in letters {
            follows_blank = letter == ' ';
            if starts.len() == term.len() {
                starts.pop_front();
            }
            starts.push_back(place.start);
            state = automaton.next(state, letter);
            if automaton.ends(state, Role::Start) != 0 {
                // The accents of the last letter belong to it.
                let is_accent =
                    |c: char| !c.is_whitespace() && fold_term(&c.to_string()).is_empty();
                let last_accent = text.take_while(|(c, _)| is_accent(*c)).last();
                return Some(starts[0]..last_accent.map_or(place.end, |(_, place)| place.end));
            }
        }
    }
    None
}
