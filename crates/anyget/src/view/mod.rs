//! What a person reads: any page, text or listing as lines with styles, links and anchors.
//!
//! A [`View`] is made once for every front end, which only has to draw its [`Line`]s.
//!
//! ```
//! use anyget::view::ViewOptions;
//! use anyget::{Client, Url};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> anyget::Result<()> {
//! let client = Client::new();
//! let response = client.open(Url::guess("./src")?).await?;
//! let mut view = client.view(response, &ViewOptions::new()).await?;
//! while let Some(line) = view.next_line().await? {
//!     println!("{}", line.text());
//!     for link in line.links() {
//!         let request = client.follow_link(view.request(), link.url())?;
//!         println!("    leads to {}", request.url().readable());
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod clean;
mod entry;
mod find;
mod line;
mod link_listing;
mod listing;
mod navigation;
mod options;
mod page;
mod pen;
mod record;
mod search;
#[cfg(test)]
mod tests;
mod text;
mod threads;

use std::fmt;

use anyget_text::LinkLabels;
pub use anyget_text::Style;

use crate::{
    AnchorUse, Body, Client, EntryKind, Error, Form, Metadata, Reading, Request, Response, Result,
    Url, attribute,
};
use clean::clean;
pub use find::{Position, find};
pub use line::{Line, Link, Span};
use listing::ListingLines;
use navigation::{Articles, Newsgroup};
pub use options::{ListingLayout, ViewOptions};
use page::PageLines;
use search::HitPage;
use text::TextLines;

impl Client {
    /// Makes a response readable. A session, a redirect or binary data is an error.
    ///
    /// A listing or a plain text is ready at once, or as soon as the place that its URL's fragment
    /// names has arrived. HTML, an article or a record is read whole first, within the bounds of
    /// [`Form::Readable`].
    pub async fn view(&self, response: Response, options: &ViewOptions) -> Result<View> {
        let page_url = || Request::from(response.metadata().url());
        let request = response.request().cloned().unwrap_or_else(page_url);
        let (metadata, lines, missing_anchor) = if let Body::Listing(_) = response.body() {
            let metadata = response.metadata().clone();
            let lines = ListingLines::new(response.into_listing()?, metadata.url(), options);
            (metadata, Lines::Listing(lines), None)
        } else {
            let mut document = self.read(response, &reading(options)).await?;
            let (metadata, missing) = (
                document.metadata().clone(),
                document.missing_anchor().cloned(),
            );
            let lines = match document.take_page() {
                Some(page) => Lines::Page(Box::new(PageLines::new(page))),
                None => {
                    let place = document.anchor();
                    Lines::Text(TextLines::new(document.into_stream(), place, options))
                }
            };
            (metadata, lines, missing)
        };
        let title = match &lines {
            Lines::Page(page) => page.title(),
            _ => [attribute::SUBJECT, attribute::TITLE]
                .into_iter()
                .find_map(|key| metadata.attributes().value(key))
                .map(String::as_str),
        };
        Ok(View {
            title: title.map(|title| clean(title, options.repertoire)),
            summary: record::summary(&metadata, options.repertoire).into_iter(),
            client: self.clone(),
            request,
            metadata,
            missing_anchor,
            lines,
            has_ended: false,
        })
    }
}

fn reading(options: &ViewOptions) -> Reading {
    Reading::new()
        .with_form(Form::Readable)
        .with_anchor(AnchorUse::Locate)
        .with_width(options.width)
        .with_charset(options.charset)
        .with_repertoire(options.repertoire)
        .with_colors()
        .with_link_labels(match options.numbers_links {
            true => LinkLabels::Numbered,
            false => LinkLabels::All,
        })
}

/// The lines of a page, text or listing as they arrive, and the ways on from it.
///
/// It keeps no line that it has given out. Dropping it ends the transfer.
pub struct View {
    client: Client,
    request: Request,
    metadata: Metadata,
    title: Option<String>,
    missing_anchor: Option<Error>,
    /// The lines that come before the resource's own.
    summary: std::vec::IntoIter<Line>,
    lines: Lines,
    has_ended: bool,
}

enum Lines {
    Page(Box<PageLines>),
    Text(TextLines),
    Listing(ListingLines),
}

impl View {
    /// The next line, or `None` at the end. Nothing is lost if this is cancelled.
    ///
    /// If the transfer breaks, all that arrived comes first, then the error, and then the end.
    pub async fn next_line(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.summary.next() {
            return Ok(Some(line));
        }
        let next = match &mut self.lines {
            _ if self.has_ended => Ok(None),
            Lines::Page(lines) => lines.next(),
            Lines::Text(lines) => lines.next().await,
            Lines::Listing(lines) => lines.next().await,
        };
        self.has_ended = !matches!(next, Ok(Some(_)));
        next.map_err(|error| error.with_url(self.metadata.url()))
    }

    /// The request that gave it, for [`Client::follow_link`].
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// What is known of the resource.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// A page's or a work's title, or an article's subject. It is safe in a terminal.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Why no line has a [`fragment_start`](Line::fragment_start), though the URL names a place.
    pub fn missing_anchor(&self) -> Option<&Error> {
        self.missing_anchor.as_ref()
    }

    /// Whether a limit left entries of a listing out. It is certain once the lines have ended.
    pub fn is_cut(&self) -> bool {
        matches!(&self.lines, Lines::Listing(lines) if lines.is_cut())
    }

    /// The folder, menu, newsgroup or database that holds this, as far as its URL tells.
    pub fn up_url(&self) -> Option<Url> {
        navigation::stated_group(&self.metadata).or_else(|| navigation::up(self.metadata.url()))
    }

    /// The article that an article answers.
    pub fn parent_url(&self) -> Option<Url> {
        navigation::parent(&self.metadata)
    }

    /// The rank of the first hit that this lists, from 1. It is more on a later page of hits.
    pub fn first_hit(&self) -> u64 {
        HitPage::of(self.metadata.url()).map_or(1, |page| page.first)
    }

    /// The words that a gopher, WAIS or Z39.50 search looked for.
    pub fn search_words(&self) -> Option<String> {
        search::words(self.metadata.url())
    }

    /// The next article of an article's newsgroup, or the page of articles or hits after those listed.
    ///
    /// Numbers have gaps, so it may ask the server. For a listing, ask once the lines have ended.
    pub async fn next_url(&self) -> Result<Option<Url>> {
        match self.place_in_group() {
            Some((group, shown)) => group.after(shown).await,
            None => Ok(self
                .hit_page()
                .filter(|_| self.is_cut())
                .map(|(page, size)| page.next(size))),
        }
    }

    /// Like [`next_url`](Self::next_url), but towards the older articles or the better hits.
    pub async fn previous_url(&self) -> Result<Option<Url>> {
        match self.place_in_group() {
            Some((group, shown)) => group.before(shown).await,
            None => Ok(self.hit_page().and_then(|(page, size)| page.previous(size))),
        }
    }

    /// The page of hits that this lists, and how many hits make a page.
    fn hit_page(&self) -> Option<(HitPage<'_>, u64)> {
        let size = self.request.limit_for(EntryKind::Hit);
        HitPage::of(self.metadata.url())
            .zip(size.filter(|_| matches!(self.lines, Lines::Listing(_))))
    }

    fn place_in_group(&self) -> Option<(Newsgroup<'_>, Articles)> {
        let shown = match &self.lines {
            Lines::Listing(lines) => Articles::Listed {
                numbers: lines.article_numbers()?,
                is_cut: lines.is_cut(),
            },
            _ => Articles::One(*self.metadata.attributes().value(attribute::NUMBER)?),
        };
        let group = Newsgroup::of(&self.client, &self.request, &self.metadata)?;
        Some((group, shown))
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("metadata", &self.metadata)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}
