//! Where an anchor is.

use std::ops::Range;

/// Where a fragment points, in bytes from the start of the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub(crate) start: u64,
    /// The end of the range or of the matched text; else `start`.
    pub(crate) end: u64,
    pub(crate) is_range: bool,
    pub(crate) is_text: bool,
}

impl Place {
    pub(super) const TOP: Self = Self::position(0);

    pub(super) const fn position(start: u64) -> Self {
        Self {
            start,
            end: start,
            is_range: false,
            is_text: false,
        }
    }

    /// Where it starts. In HTML source that is an element's `<`, or the matched text's first byte.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// Where it ends, if the fragment names a range: `#line=10,20` or `#:~:text=start,end`.
    pub fn end(&self) -> Option<u64> {
        self.is_range.then_some(self.end)
    }

    /// The bytes that a text fragment matched, which a client may highlight.
    pub fn matched(&self) -> Option<Range<u64>> {
        self.is_text.then_some(self.start..self.end)
    }
}
