//! The pages that Back returns to.

use std::collections::VecDeque;

use crate::page::Page;

/// The oldest pages are forgotten past either bound.
const MAX_PAGES: usize = 200;
const MAX_MEMORY: usize = 512 << 20;

pub(crate) struct History {
    pub(crate) current: Page,
    earlier: VecDeque<Page>,
}

impl History {
    pub(crate) fn new(current: Page) -> Self {
        Self {
            current,
            earlier: VecDeque::new(),
        }
    }

    pub(crate) fn push(&mut self, page: Page) {
        self.earlier
            .push_back(std::mem::replace(&mut self.current, page));
        while self.earlier.len() > MAX_PAGES || self.memory() > MAX_MEMORY {
            self.earlier.pop_front();
        }
    }

    /// False if this is the first page.
    pub(crate) fn back(&mut self) -> bool {
        self.earlier
            .pop_back()
            .map(|page| self.current = page)
            .is_some()
    }

    /// All the pages, from the current one back.
    pub(crate) fn pages(&self) -> impl Iterator<Item = &Page> {
        [&self.current].into_iter().chain(self.earlier.iter().rev())
    }

    fn memory(&self) -> usize {
        self.earlier.iter().map(|page| page.memory).sum()
    }
}
