//! HTML laid out as text, with its links.

mod layout;
mod renderer;
mod table;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use anyget_url::Url;

use crate::html::{Outline, Tokenizer};
use crate::piece::Piece;
use crate::{Charset, Finder, Place, Syntax};
use renderer::Renderer;

/// Indents and rules can make text longer than its source, but no real page's by this much.
const MAX_TEXT_LENGTH: usize = 2 * Page::MAX_HTML_LENGTH;

/// An HTML document as lines of text that are safe in a terminal.
///
/// ```
/// use anyget_text::Page;
///
/// let url = anyget_url::Url::parse("http://h.example/garden/#beans")?;
/// let html = "<H1>Garden</H1><P ID=beans>Beans want <A HREF=../sun>sun</A> &amp; water.";
/// let page = Page::render(html, &url, 72)?;
/// assert_eq!(page.text(), "Garden\n======\n\nBeans want sun & water.\n");
/// assert_eq!(page.anchor().unwrap().start(), 15);
///
/// let link = &page.links()[0];
/// assert_eq!(&page.text()[link.range()], "sun");
/// assert_eq!(link.url().unwrap().as_str(), "http://h.example/sun");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Page {
    text: String,
    title: Option<String>,
    links: Vec<Link>,
    anchor: Option<Place>,
}

impl Page {
    /// The most bytes of HTML that [`render`](Self::render) takes: 32 MiB.
    pub const MAX_HTML_LENGTH: usize = 32 * 1024 * 1024;

    /// Lays out the document at `url` in lines of `width` columns.
    ///
    /// Only preformatted lines and single long words are wider. [`Charset::of_html`] tells how
    /// to decode a document's bytes.
    pub fn render(html: &str, url: &Url, width: usize) -> Result<Self, PageTooLarge> {
        if html.len() > Self::MAX_HTML_LENGTH {
            return Err(PageTooLarge(()));
        }
        let html = html.strip_prefix('\u{feff}').unwrap_or(html);
        let anchor = Finder::new(url, Syntax::Html, Charset::UTF_8)
            .and_then(|mut finder| finder.feed(html.as_bytes()).or_else(|| finder.finish()));
        let mut outline = Outline::new(Renderer::new(width, anchor));
        let mut tokenizer = Tokenizer::default();
        tokenizer.feed(Piece::whole(html), &mut outline);
        tokenizer.finish(&mut outline);
        outline.finish();
        outline.viewer.finish(url)
    }

    /// The text. Each line ends in a line feed, and there is no other control character.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The `<title>`, on one line. It is not part of the text.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The links and frames that show in the text, in its order. No two overlap.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Where in the text the URL's fragment points, if it has one and that was found.
    pub fn anchor(&self) -> Option<Place> {
        self.anchor
    }
}

/// A link of a [`Page`].
#[derive(Clone)]
pub struct Link {
    range: Range<usize>,
    target: Box<str>,
    base: Arc<Url>,
}

impl Link {
    /// The bytes of the page's text that are its label. They may span lines.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Where it leads, or `None` if that is no URL.
    ///
    /// The page's author chose it, so it may have any scheme, `file:` and `javascript:` too.
    pub fn url(&self) -> Option<Url> {
        self.base.join(&self.target).ok()
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link")
            .field("range", &self.range)
            .field("url", &self.url())
            .finish()
    }
}

/// The error for HTML of more than 32 MiB, or whose text would be more than 64 MiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageTooLarge(());

impl fmt::Display for PageTooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the page is too large to lay out (32 MiB of HTML, 64 MiB of text at most)")
    }
}

impl std::error::Error for PageTooLarge {}
