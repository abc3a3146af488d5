//! Read marks in a `.newsrc` file, which tin, slrn and other newsreaders share.
//!
//! ```
//! use anyget::newsrc::Newsrc;
//! use anyget::nntp::NntpOptions;
//! use anyget::save::{Destination, SaveOptions};
//! use anyget::{Client, Request};
//!
//! # async fn fetch_news() -> anyget::Result<()> {
//! let request: Request = "nntp://news.example/rec.gardening".parse()?;
//! let request = request.with_options(NntpOptions::new().with_mbox(true));
//! let (request, delivery) = Newsrc::open(".newsrc")?.select_unread(request);
//! let options = SaveOptions::new().with_no_clobber(true);
//! Client::new().save(request, Destination::folder("news"), &options).await?;
//! delivery.mark_read()?;
//! # Ok(())
//! # }
//! ```
//!
//! Nothing here is async, so it serves the [blocking](crate::blocking) client in the same way.

mod delivery;
mod file;
mod format;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyget_core::{Error, ErrorKind, Metadata, Request, Result, attribute};
use anyget_nntp::plumbing::{Numbers, ReadMarks, Unread, group_of, names_article, place_of};

pub use delivery::Delivery;
use file::NewsrcFile;

/// A `.newsrc` file. Each change replaces it whole, and alters one group's line alone.
///
/// Nothing of it is kept in memory, so what other programs write meanwhile is not lost.
#[derive(Clone, Debug)]
pub struct Newsrc(NewsrcFile);

impl Newsrc {
    /// Checks that the file can be read. If there is none, the first mark makes it.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        let file = NewsrcFile(path.into());
        file.lines()?;
        Ok(Self(file))
    }

    /// The request for only the unread articles of a group or range, as a listing or a mailbox.
    ///
    /// A limit keeps the newest unread ones. A mailbox with none is
    /// [unchanged](Metadata::is_unchanged). One article is given even if it has been read.
    pub fn select_unread(&self, request: Request) -> (Request, Delivery) {
        // An article keeps the marks of the listing that led to it, and so keeps its neighbours.
        let inherited = request
            .options::<Unread>()
            .filter(|_| names_article(request.url()));
        let unread = inherited
            .cloned()
            .unwrap_or_else(|| Unread::new(self.0.clone()));
        let (request, file) = (request.with_options(unread.clone()), self.0.clone());
        (request, Delivery { file, unread })
    }

    /// Marks the article that a response's metadata describes. Anything else is passed over.
    pub fn mark_article(&self, article: &Metadata) -> Result<()> {
        let Some((group, number)) = place_of(article) else {
            return Ok(());
        };
        let mut numbers = Numbers::default();
        numbers.insert(number);
        self.0.mark(&group, &numbers)
    }

    /// Fails if a group's marks go past the last article that its response's metadata names.
    ///
    /// New articles would then count as read. The group may have been renumbered, or the file may
    /// be another server's. But its newest articles may just have been cancelled, so only warn.
    pub fn check_numbering(&self, group: &Metadata) -> Result<()> {
        let high = group
            .attributes()
            .value(attribute::HIGH)
            .filter(|&&high| high > 0);
        let Some((name, &high)) = group_of(group.url()).zip(high) else {
            return Ok(());
        };
        let marked = self.0.read_in(&name)?.span().map_or(0, |span| span.last());
        if marked <= high {
            return Ok(());
        }
        let path = self.0.0.display();
        let message = format!("{path} marks up to {marked}, but the group ends at {high}");
        Err(Error::new(ErrorKind::Usage, message)
            .with_url(group.url())
            .with_hint("if the group was renumbered, remove the numbers from its line"))
    }
}
