//! The links of a page.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use anyget_url::Url;

/// Which links of a page show in its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkLabels {
    /// Those that the author gave words to, and frames.
    #[default]
    Authored,
    /// Also pictures, the areas of image maps, inline frames, refreshes and searches.
    All,
    /// All, each followed by its number in brackets.
    Numbered,
}

/// Many short strings in one allocation.
#[derive(Clone, Debug, Default)]
pub(super) struct Strings {
    text: String,
    ends: Vec<u32>,
}

impl Strings {
    pub(super) fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len() as u32);
    }

    pub(super) fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }
}

/// What the links of one page share: each one's `href`, and the URL that those are relative to.
pub(super) struct Targets {
    pub(super) base: Url,
    pub(super) hrefs: Strings,
    /// The indices of the links that want words, in order.
    pub(super) searches: Vec<usize>,
    /// The indices of the links that stand for pictures, in order.
    pub(super) pictures: Vec<usize>,
}

/// A link of a [`Page`](crate::Page).
#[derive(Clone)]
pub struct Link {
    start: u32,
    end: u32,
    index: usize,
    targets: Arc<Targets>,
}

impl Link {
    pub(super) fn new(label: Range<usize>, index: usize, targets: &Arc<Targets>) -> Self {
        Self {
            start: label.start as u32,
            end: label.end as u32,
            index,
            targets: Arc::clone(targets),
        }
    }

    /// The bytes of the page's text that are its label. They may span lines.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Where it leads, or `None` if that is no URL.
    ///
    /// The page's author chose it, so it may have any scheme, `file:` and `javascript:` too.
    pub fn url(&self) -> Option<Url> {
        let Targets { base, hrefs, .. } = &*self.targets;
        base.join(hrefs.get(self.index)).ok()
    }

    /// Whether it stands for an `<isindex>` or a form, so that its URL wants words to search for.
    pub fn is_search(&self) -> bool {
        self.targets.searches.binary_search(&self.index).is_ok()
    }

    /// Whether it stands for an `<img>`, so that a program may draw what it leads to in its place.
    pub fn is_picture(&self) -> bool {
        self.targets.pictures.binary_search(&self.index).is_ok()
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link")
            .field("range", &self.range())
            .field("url", &self.url())
            .finish()
    }
}
