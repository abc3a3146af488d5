//! Article numbers: a span of them, and a set with gaps.

use std::collections::BTreeMap;
use std::fmt;

/// The numbers from `first` to `last`, both included. Never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    first: u64,
    last: u64,
}

impl Span {
    pub(crate) const ALL: Self = Self {
        first: 1,
        last: u64::MAX,
    };

    /// No article has the number 0, so a span starts at 1 or later.
    pub(crate) fn new(first: u64, last: u64) -> Option<Self> {
        let first = first.max(1);
        (first <= last).then_some(Self { first, last })
    }

    pub(crate) fn len(self) -> u64 {
        self.last - self.first + 1
    }

    pub(crate) fn contains(self, number: u64) -> bool {
        (self.first..=self.last).contains(&number)
    }

    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        Self::new(self.first.max(other.first), self.last.min(other.last))
    }

    /// Splits into what comes before the last `count` numbers, and those (one at least).
    pub(crate) fn split_newest(self, count: u64) -> (Option<Self>, Self) {
        let first = self.last - (count.clamp(1, self.len()) - 1);
        (Self::new(self.first, first - 1), Self { first, ..self })
    }
}

/// As a command or a URL spells a range.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            u64::MAX => write!(f, "{}-", self.first),
            last => write!(f, "{}-{last}", self.first),
        }
    }
}

/// A set of numbers, kept as unbroken runs, so that its size follows the gaps and not the
/// articles. As an iterator it gives them up in rising order.
#[derive(Debug, Default)]
pub(crate) struct Numbers {
    /// From the first number of each run to its last.
    runs: BTreeMap<u64, u64>,
    total: u64,
}

impl Numbers {
    pub(crate) fn total(&self) -> u64 {
        self.total
    }

    pub(crate) fn runs(&self) -> usize {
        self.runs.len()
    }

    /// From the lowest number to the highest.
    pub(crate) fn span(&self) -> Option<Span> {
        let (&first, _) = self.runs.first_key_value()?;
        let (_, &last) = self.runs.last_key_value()?;
        Span::new(first, last)
    }

    pub(crate) fn insert(&mut self, number: u64) {
        let first = match self.runs.range(..=number).next_back() {
            Some((_, &last)) if last >= number => return,
            Some((&first, &last)) if last + 1 == number => first,
            _ => number,
        };
        let next_run = number.checked_add(1).and_then(|n| self.runs.remove(&n));
        self.runs.insert(first, next_run.unwrap_or(number));
        self.total += 1;
    }

    pub(crate) fn keep_newest(&mut self, count: u64) {
        while self.total > count {
            self.drop_oldest(self.total - count);
        }
    }

    /// Drops up to `count` numbers from the first run, and gives the lowest of them.
    fn drop_oldest(&mut self, count: u64) -> Option<u64> {
        let (first, last) = self.runs.pop_first()?;
        let length = last - first + 1;
        if count < length {
            self.runs.insert(first + count, last);
        }
        self.total -= count.min(length);
        Some(first)
    }
}

impl From<Span> for Numbers {
    fn from(span: Span) -> Self {
        Self {
            runs: BTreeMap::from([(span.first, span.last)]),
            total: span.len(),
        }
    }
}

impl Iterator for Numbers {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        self.drop_oldest(1)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spans_split_at_their_newest() {
        let span = |first, last| Span::new(first, last).unwrap();
        assert_eq!(span(3, 9).split_newest(2), (Some(span(3, 7)), span(8, 9)));
        assert_eq!(span(0, 9).split_newest(99), (None, span(1, 9)));
        assert_eq!(Span::ALL.split_newest(u64::MAX), (None, Span::ALL));
    }

    #[test]
    fn neighbours_join_into_one_run() {
        let mut numbers = Numbers::default();
        for number in [5, 3, u64::MAX, 4, 4, u64::MAX] {
            numbers.insert(number);
        }
        assert_eq!(numbers.runs(), 2);
        assert_eq!(numbers.collect::<Vec<_>>(), [3, 4, 5, u64::MAX]);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn behaves_as_a_set(inserted in prop::collection::vec(1..30u64, 0..40), kept in 0..30usize) {
            let mut numbers = Numbers::default();
            inserted.iter().for_each(|&number| numbers.insert(number));
            numbers.keep_newest(kept as u64);
            let sorted = Vec::from_iter(BTreeSet::from_iter(inserted));
            let newest = &sorted[sorted.len().saturating_sub(kept)..];
            prop_assert_eq!(numbers.total(), newest.len() as u64);
            prop_assert_eq!(numbers.collect::<Vec<_>>(), newest);
        }
    }
}
