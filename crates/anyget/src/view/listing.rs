//! The lines of a listing, as its entries arrive.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::entry::EntryLayout;
use super::line::Line;
use super::options::ViewOptions;
use super::threads::{in_thread_order, memory_of};
use crate::{Entry, EntryKind, Error, Listing, Result, Url, attribute};

pub(super) struct ListingLines {
    listing: Listing,
    layout: EntryLayout,
    ready: VecDeque<Line>,
    /// The articles that wait to be threaded, and how many bytes they take and may take.
    held: Vec<Entry>,
    held_memory: usize,
    thread_memory: usize,
    /// How the listing ended, while lines from before that are still to be given out.
    end: Option<Result<(), Error>>,
    article_numbers: Option<RangeInclusive<u64>>,
}

impl ListingLines {
    pub(super) fn new(listing: Listing, url: &Url, options: &ViewOptions) -> Self {
        Self {
            listing,
            layout: EntryLayout::new(url, options),
            ready: VecDeque::new(),
            held: Vec::new(),
            held_memory: 0,
            thread_memory: options.thread_memory,
            end: None,
            article_numbers: None,
        }
    }

    pub(super) fn is_cut(&self) -> bool {
        self.listing.is_cut()
    }

    /// The lowest and the highest number of the articles so far.
    pub(super) fn article_numbers(&self) -> Option<RangeInclusive<u64>> {
        self.article_numbers.clone()
    }

    pub(super) async fn next(&mut self) -> Result<Option<Line>> {
        while self.ready.is_empty() {
            if let Some(end) = self.end.take() {
                return end.map(|()| None);
            }
            match self.listing.next_entry().await {
                Ok(Some(entry)) if entry.kind() == EntryKind::Article => self.hold(entry),
                Ok(Some(entry)) => self.layout.write(entry, 0, &mut self.ready),
                end => {
                    self.release();
                    self.end = Some(end.map(drop));
                }
            }
        }
        Ok(self.ready.pop_front())
    }

    fn hold(&mut self, article: Entry) {
        if let Some(&number) = article.attributes().value(attribute::NUMBER) {
            let known = self.article_numbers.get_or_insert(number..=number);
            *known = number.min(*known.start())..=number.max(*known.end());
        }
        if self.thread_memory == 0 {
            return self.layout.write(article, 0, &mut self.ready);
        }
        self.held_memory += memory_of(&article);
        self.held.push(article);
        if self.held_memory >= self.thread_memory {
            self.release();
        }
    }

    fn release(&mut self) {
        self.held_memory = 0;
        for (article, depth) in in_thread_order(std::mem::take(&mut self.held)) {
            self.layout.write(article, depth, &mut self.ready);
        }
    }
}
