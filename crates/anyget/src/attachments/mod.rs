//! The files that news articles carry, in MIME, uuencode or yEnc, whole or in parts.
//!
//! ```
//! use anyget::Client;
//! use anyget::attachments::AttachmentOptions;
//!
//! # async fn fetch_pictures() -> anyget::Result<()> {
//! let url = "nntp://news.example/alt.binaries.pictures";
//! let mut files = Client::new().attachments(url, "pictures", &AttachmentOptions::new()).await?;
//! while let Some(file) = files.next_file().await {
//!     match file {
//!         Ok(file) => println!("{}", file.path().display()),
//!         Err(error) => eprintln!("{error}"),
//!     }
//! }
//! # Ok(())
//! # }
//! ```
//!
//! As in [saving](crate::save), files are written on the calling task.

mod alphabet;
mod article;
mod attachment;
mod body;
mod found;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod joiner;
mod lines;
mod options;
mod parts;
mod spool;
mod subject;
#[cfg(test)]
mod tests;
mod text;
mod transfer;
mod unpacker;
mod uuencode;
mod yenc;

use std::fmt;
use std::path::{Path, PathBuf};

use anyget_core::{ByteStream, Error, ErrorKind, Metadata, Result};
use anyget_nntp::NntpOptions;
use anyget_nntp::plumbing::{Numbers, Span, group_of, names_article};

pub use attachment::Attachment;
pub use options::AttachmentOptions;
use spool::Spool;
use unpacker::Unpacker;

#[cfg(feature = "newsrc")]
use crate::newsrc::Delivery;
use crate::{Client, IntoRequest};

impl Client {
    /// Starts to decode the files of an article, a range or a group into `folder`, which is made.
    ///
    /// The request's limit keeps the newest so many articles, and its charset is that of names.
    pub async fn attachments(
        &self,
        request: impl IntoRequest,
        folder: impl AsRef<Path>,
        options: &AttachmentOptions,
    ) -> Result<Attachments> {
        let request = request.into_request()?;
        let (url, charset) = (request.url(), request.charset());
        if group_of(url).is_none() && !names_article(url) {
            return Err(
                Error::new(ErrorKind::Usage, "only news articles have attachments")
                    .with_hint("name an article, a range or a group, as in nntp://HOST/GROUP/1-9")
                    .with_url(url),
            );
        }
        let news = request
            .options::<NntpOptions>()
            .cloned()
            .unwrap_or_default();
        let request = request.with_options(news.with_mbox(true));
        #[cfg(feature = "newsrc")]
        let (request, delivery) = match &options.newsrc {
            Some(newsrc) => {
                let (request, delivery) = newsrc.select_unread(request);
                (request, Some(delivery))
            }
            None => (request, None),
        };
        let response = match options.retry.clone() {
            Some((retry, on_retry)) => {
                let on_retry = move |error: &_, wait| on_retry(error, wait);
                self.open_with_retry(request, retry, on_retry).await?
            }
            None => self.open(request).await?,
        };
        let folder = folder.as_ref().to_owned();
        Ok(Attachments {
            unpacker: Unpacker::new(Spool::new(&folder, options.max_size)?, charset),
            metadata: response.metadata().clone(),
            mailbox: Some(response.into_stream()?),
            folder,
            unsaved: Numbers::default(),
            #[cfg(feature = "newsrc")]
            delivery,
        })
    }
}

/// The files of some articles, as they become whole. Dropping it leaves no unfinished file.
pub struct Attachments {
    metadata: Metadata,
    /// `None` once it has ended or failed.
    mailbox: Option<ByteStream>,
    unpacker: Unpacker,
    folder: PathBuf,
    /// The places in the mailbox of the articles that have a file that was not saved.
    unsaved: Numbers,
    #[cfg(feature = "newsrc")]
    delivery: Option<Delivery>,
}

impl Attachments {
    /// That of the article or the group.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The next file, or why one was not saved. Go on after an error: the others still come.
    ///
    /// Files that lack parts are named last. Nothing is lost if this is cancelled.
    pub async fn next_file(&mut self) -> Option<Result<Attachment>> {
        let next = self.advance().await.transpose()?;
        Some(next.map_err(|error| error.with_url(self.metadata.url())))
    }

    async fn advance(&mut self) -> Result<Option<Attachment>> {
        loop {
            if let Some(joined) = self.unpacker.next_file() {
                let articles = joined.articles.clone();
                let saved = Attachment::save(joined, &self.folder, self.marks_articles());
                return saved
                    .map(Some)
                    .inspect_err(|_| self.unsaved.extend(articles.spans()));
            }
            let Some(mailbox) = &mut self.mailbox else {
                #[cfg(feature = "newsrc")]
                self.mark_read()?;
                return Ok(None);
            };
            let ended = match mailbox.next_chunk().await {
                Ok(Some(chunk)) => match self.unpacker.push(&chunk) {
                    Ok(()) => continue,
                    Err(error) => Err(self.fail_unpacking(error)),
                },
                Ok(None) => self.end_article(),
                // A server can answer only between articles, so the last one is whole.
                Err(error) if error.server_code().is_some() => self.end_article().and(Err(error)),
                Err(error) => Err(error),
            };
            self.mailbox = None;
            self.unsaved.extend(self.unpacker.end().spans());
            ended?;
        }
    }

    fn end_article(&mut self) -> Result<()> {
        self.unpacker
            .end_article()
            .map_err(|error| self.fail_unpacking(error))
    }

    /// Parts of any article may have been lost with the spool, so none counts as saved.
    fn fail_unpacking(&mut self, error: Error) -> Error {
        self.unsaved
            .extend(Span::new(1, self.unpacker.whole_articles()));
        error
    }

    fn marks_articles(&self) -> bool {
        #[cfg(feature = "newsrc")]
        return self.delivery.is_some();
        #[cfg(not(feature = "newsrc"))]
        false
    }

    #[cfg(feature = "newsrc")]
    fn mark_read(&mut self) -> Result<()> {
        let is_delivered =
            |place| place <= self.unpacker.whole_articles() && !self.unsaved.contains(place);
        let delivery = self.delivery.take();
        delivery.map_or(Ok(()), |it| it.mark_chosen(is_delivered))
    }
}

impl fmt::Debug for Attachments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attachments")
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}
