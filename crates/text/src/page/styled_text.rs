//! The text of a page with its styles.

use std::ops::Range;

use super::offsets::Offsets;
use super::style::Style;

/// A finished text, and the places where its style changes.
#[derive(Clone, Debug)]
pub(super) struct StyledText {
    pub(super) text: String,
    pub(super) changes: Offsets,
    pub(super) styles: Vec<Style>,
}

impl StyledText {
    /// Each stretch of `within` that is not plain, less the blanks and line ends behind it.
    pub(super) fn spans(
        &self,
        within: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, Style)> {
        let first = self.changes.count_before(within.start).saturating_sub(1);
        let all = (first..).map_while(move |index| {
            let start = self
                .changes
                .get(index)
                .filter(|&start| start < within.end)?;
            let start = start.max(within.start);
            let end = self
                .changes
                .get(index + 1)
                .map_or(within.end, |next| next.min(within.end));
            let length = self.text[start..end].trim_end().len();
            Some((start..start + length, self.styles[index as usize]))
        });
        all.filter(|(range, style)| *style != Style::PLAIN && !range.is_empty())
    }
}
