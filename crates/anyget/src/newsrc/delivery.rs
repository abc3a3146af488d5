//! Marking the articles of a mailbox once they have been delivered.

use anyget_core::Result;
use anyget_nntp::plumbing::{Given, Numbers, Span, Unread};

use super::file::NewsrcFile;

/// The articles that one request's mailbox gives. Dropping it marks nothing.
///
/// An article counts once the stream has been read past its end. A listing gives none.
#[derive(Debug)]
pub struct Delivery {
    pub(super) file: NewsrcFile,
    pub(super) unread: Unread,
}

impl Delivery {
    /// Marks the articles. Call it once all that the stream gave has been stored.
    ///
    /// After a stream has failed, that marks the articles that came whole.
    pub fn mark_read(self) -> Result<()> {
        self.mark_chosen(|_| true)
    }

    /// `is_delivered` is asked of each article by its place in the mailbox, counted from 1.
    pub(crate) fn mark_chosen(self, is_delivered: impl Fn(u64) -> bool) -> Result<()> {
        let Some(Given {
            group,
            low,
            numbers,
        }) = self.unread.given()
        else {
            return Ok(());
        };
        let mut delivered = Numbers::default();
        for (_, number) in (1..).zip(numbers).filter(|&(place, _)| is_delivered(place)) {
            delivered.insert(number);
        }
        if delivered.total() == 0 {
            return Ok(());
        }
        // Newsreaders mark what has expired, which keeps a line short. A gap may yet be filled.
        delivered.extend(low.and_then(|low| Span::new(1, low.saturating_sub(1))));
        self.file.mark(&group, &delivered)
    }
}
