//! The counter in a subject, as in `tide.gif (2/5)`, `[02/15]` or `part 2 of 5`.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counter {
    pub(super) number: u64,
    pub(super) total: u64,
}

/// The counter, and the rest of the subject, which all of the file's parts share.
///
/// Of several the last counts, since the first numbers the files. One in brackets beats a date.
/// Part 0 is a description, and so no part.
pub(super) fn split(subject: &str) -> (Option<Counter>, String) {
    let lower = subject.to_ascii_lowercase();
    let separators = lower.match_indices('/').chain(lower.match_indices("of"));
    let best = separators
        .filter_map(|(start, separator)| counter_around(subject, start..start + separator.len()))
        .max_by_key(|(_, place)| {
            (
                subject[place.end..].starts_with([')', ']', '}']),
                place.start,
            )
        });
    let Some((counter, place)) = best else {
        return (None, subject.to_owned());
    };
    let (before, after) = (&subject[..place.start], &subject[place.end..]);
    let words = without_issue(before)
        .split_whitespace()
        .chain(after.split_whitespace());
    let is_part = counter.number > 0 && counter.total > 1;
    (
        is_part.then_some(counter),
        words.collect::<Vec<_>>().join(" "),
    )
}

/// Whether a counter follows the file's name, and so counts its parts and not a series of files.
pub(super) fn counts_parts_of(subject: &str, name: &str) -> bool {
    subject
        .split_once(name)
        .is_some_and(|(_, after)| split(after).0.is_some())
}

fn counter_around(subject: &str, separator: Range<usize>) -> Option<(Counter, Range<usize>)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let before = subject[..separator.start].trim_end();
    let after = subject[separator.end..].trim_start();
    let start = before.trim_end_matches(is_digit).len();
    let rest = after.trim_start_matches(is_digit);
    let counter = Counter {
        number: before[start..].parse().ok()?,
        total: after[..after.len() - rest.len()].parse().ok()?,
    };
    (counter.number <= counter.total).then_some((counter, start..subject.len() - rest.len()))
}

/// Moderated groups give each part a volume and an issue of its own, as in `v12i034: `.
fn without_issue(subject: &str) -> &str {
    let rest = subject.split_once(':').filter(|(label, _)| {
        let numbers = label
            .strip_prefix('v')
            .and_then(|rest| rest.split_once('i'));
        numbers.is_some_and(|(volume, issue)| {
            [volume, issue].iter().all(|it| it.parse::<u32>().is_ok())
        })
    });
    rest.map_or(subject, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counter_of_the_parts_is_found() {
        for (subject, counter, rest) in [
            ("tide.gif (2/5)", Some((2, 5)), "tide.gif ( )"),
            ("[02/15] tide.gif", Some((2, 15)), "[ ] tide.gif"),
            (
                "[3/9] \"a\" (1/2) of 1/4",
                Some((1, 2)),
                "[3/9] \"a\" ( ) of 1/4",
            ),
            ("été, part 2 OF 3", Some((2, 3)), "été, part"),
            ("v12i034: tides, Part01/03", Some((1, 3)), "tides, Part"),
            ("[3/9] a (1/1)", None, "[3/9] a ( )"),
            ("a (0/5)", None, "a ( )"),
            ("open 24/7, of course /", None, "open 24/7, of course /"),
        ] {
            let counter = counter.map(|(number, total)| Counter { number, total });
            assert_eq!(split(subject), (counter, rest.to_owned()));
        }
    }
}
