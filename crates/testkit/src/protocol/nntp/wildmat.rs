//! Patterns for groups and headers (RFC 3977, section 4, and RFC 2980, section 3.3).

use std::str::Chars;

/// Whether the last pattern of the list that fits the name is one without `!`.
pub(super) fn matches(patterns: &str, name: &str) -> bool {
    let verdict = |pattern: &str| match pattern.strip_prefix('!') {
        Some(pattern) => fits(pattern, name).then_some(false),
        None => fits(pattern, name).then_some(true),
    };
    patterns.rsplit(',').find_map(verdict).unwrap_or(false)
}

pub(super) fn fits(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // `reached[n]`: the pattern so far can match the first n letters.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    let mut symbols = pattern.chars();
    while let Some(symbol) = symbols.next() {
        let takes: Box<dyn Fn(char) -> bool> = match symbol {
            '*' => {
                let first = reached.iter().position(|&yes| yes).unwrap_or(reached.len());
                reached[first..].fill(true);
                continue;
            }
            '?' => Box::new(|_| true),
            '[' => Box::new(set(&mut symbols)),
            '\\' => {
                let escaped = symbols.next();
                Box::new(move |letter| Some(letter) == escaped)
            }
            _ => Box::new(move |letter| letter == symbol),
        };
        for (at, letter) in name.iter().enumerate().rev() {
            reached[at + 1] = reached[at] && takes(*letter);
        }
        reached[0] = false;
    }
    reached[name.len()]
}

/// Reads a set such as `[^a-z]` from after its bracket.
fn set(symbols: &mut Chars<'_>) -> impl Fn(char) -> bool + use<> {
    let is_negated = symbols.as_str().starts_with('^');
    let mut rest = symbols.skip(is_negated.into());
    // The first letter may be a bracket.
    let first = rest.next();
    let letters: Vec<_> = first
        .into_iter()
        .chain(rest.take_while(|&it| it != ']'))
        .collect();
    let (mut letters, mut ranges) = (&letters[..], Vec::new());
    while let [low, '-', high, rest @ ..] | [low @ high, rest @ ..] = letters {
        ranges.push(*low..=*high);
        letters = rest;
    }
    move |letter| ranges.iter().any(|range| range.contains(&letter)) != is_negated
}
