//! Article numbers: a span of them, and a set with gaps.

use std::collections::BTreeMap;
use std::fmt;

/// The numbers from `first` to `last`, both included. Never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    first: u64,
    last: u64,
}

impl Span {
    pub(crate) const ALL: Self = Self {
        first: 1,
        last: u64::MAX,
    };

    /// No article has the number 0, so a span starts at 1 or later.
    pub fn new(first: u64, last: u64) -> Option<Self> {
        let first = first.max(1);
        (first <= last).then_some(Self { first, last })
    }

    /// Its lowest number.
    pub fn first(self) -> u64 {
        self.first
    }

    /// Its highest number.
    pub fn last(self) -> u64 {
        self.last
    }

    /// How many numbers it has.
    pub fn count(self) -> u64 {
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
        let first = self.last - (count.clamp(1, self.count()) - 1);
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
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Numbers {
    /// From the first number of each run to its last.
    runs: BTreeMap<u64, u64>,
    total: u64,
}

impl Numbers {
    /// How many numbers it has.
    pub fn total(&self) -> u64 {
        self.total
    }

    pub(crate) fn runs(&self) -> usize {
        self.runs.len()
    }

    /// From the lowest number to the highest.
    pub fn span(&self) -> Option<Span> {
        let (&first, _) = self.runs.first_key_value()?;
        let (_, &last) = self.runs.last_key_value()?;
        Span::new(first, last)
    }

    /// The unbroken runs, in rising order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.runs.iter().map(|(&first, &last)| Span { first, last })
    }

    /// Whether it has the number.
    pub fn contains(&self, number: u64) -> bool {
        let run = self.runs.range(..=number).next_back();
        run.is_some_and(|(_, &last)| last >= number)
    }

    /// Adds a number, unless it is 0.
    pub fn insert(&mut self, number: u64) {
        self.extend(Span::new(number, number));
    }

    fn insert_span(&mut self, mut span: Span) {
        while let Some((&first, &last)) =
            self.runs.range(..=span.last.saturating_add(1)).next_back()
            && last >= span.first - 1
        {
            self.runs.remove(&first);
            self.total -= last - first + 1;
            (span.first, span.last) = (span.first.min(first), span.last.max(last));
        }
        self.runs.insert(span.first, span.last);
        self.total += span.count();
    }

    /// The numbers of `span` that it does not have.
    pub fn missing_from(&self, span: Span) -> Self {
        let (mut missing, mut next) = (Self::default(), Some(span.first));
        for run in self.spans().filter_map(|run| run.overlap(span)) {
            missing.extend(next.and_then(|next| Span::new(next, run.first - 1)));
            next = run.last.checked_add(1);
        }
        missing.extend(next.and_then(|next| Span::new(next, span.last)));
        missing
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
            total: span.count(),
        }
    }
}

impl Extend<Span> for Numbers {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        spans.into_iter().for_each(|span| self.insert_span(span));
    }
}

/// As a `.newsrc` file spells them: `1-5,7`.
impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Span { first, last }) in self.spans().enumerate() {
            write!(f, "{}{first}", if index == 0 { "" } else { "," })?;
            if last > first {
                write!(f, "-{last}")?;
            }
        }
        Ok(())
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
        fn spans_join_and_leave_the_rest(spans in prop::collection::vec((1..40u64, 0..6u64), 0..9)) {
            let mut numbers = Numbers::default();
            numbers.extend(spans.iter().filter_map(|&(first, more)| Span::new(first, first + more)));
            let set = BTreeSet::from_iter(spans.iter().flat_map(|&(first, more)| first..=first + more));
            let missing = numbers.missing_from(Span::new(5, 30).unwrap());
            prop_assert!(missing.eq((5..=30).filter(|number| !set.contains(number))));
            prop_assert!((0..50).all(|number| numbers.contains(number) == set.contains(&number)));
            prop_assert_eq!(numbers.total(), set.len() as u64);
            prop_assert!(numbers.eq(set));
        }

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
