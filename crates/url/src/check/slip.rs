//! Typing mistakes.

/// The one mistake that turns a name into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slip {
    /// A letter doubled or undoubled, two letters swapped, or a digit or accent for a letter.
    /// These seldom spell another word.
    Garbling,
    /// Any other character added, dropped or replaced.
    Respelling,
}

/// The slip between two names, if there is exactly one.
pub(super) fn between(typed: &str, meant: &str) -> Option<Slip> {
    if typed.chars().count().abs_diff(meant.chars().count()) > 1 {
        return None;
    }
    let (typed, meant): (Vec<char>, Vec<char>) = (typed.chars().collect(), meant.chars().collect());
    let same = typed.iter().zip(&meant).take_while(|(a, b)| a == b).count();
    let previous = typed[..same].last();
    let garbling = match (&typed[same..], &meant[same..]) {
        ([], []) => return None,
        ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b, rest) == (d, c, other) => true,
        ([wrong, rest @ ..], [_, other @ ..]) if rest == other => !wrong.is_ascii_alphabetic(),
        ([extra, rest @ ..], other) | (other, [extra, rest @ ..]) if rest == other => {
            previous == Some(extra)
        }
        _ => return None,
    };
    Some(if garbling {
        Slip::Garbling
    } else {
        Slip::Respelling
    })
}
