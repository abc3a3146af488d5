//! HTML laid out as text, with its links.

mod form;
mod inline;
mod layout;
mod link;
mod link_writer;
mod list;
mod offsets;
mod renderer;
mod search_form;
mod style;
mod styled_text;
mod table;

use std::fmt;
use std::ops::Range;

use anyget_url::Url;

use crate::anchor::{Finder, Place};
use crate::html::visit;
use crate::repertoire::Repertoire;
use layout::Layout;
pub use link::{Link, LinkLabels};
use renderer::{Rendered, Renderer};
pub use style::Style;

/// How a [`Page`] is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageLayout {
    /// The columns of a line.
    pub width: usize,
    /// What the text is transliterated to before its lines are filled.
    pub repertoire: Repertoire,
    /// Which links show, and how.
    pub links: LinkLabels,
}

impl PageLayout {
    /// Every character, and no label but the author's.
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width,
            repertoire: Repertoire::UNICODE,
            links: LinkLabels::Authored,
        }
    }
}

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
pub struct Page(Rendered);

impl Page {
    /// The most bytes of HTML that [`render`](Self::render) takes: 32 MiB.
    pub const MAX_HTML_LENGTH: usize = 32 * 1024 * 1024;

    /// Lays out the document at `url` in lines of `width` columns.
    ///
    /// Only preformatted lines and single long words are wider. [`Charset::of_html`]
    /// tells how to decode a document's bytes.
    ///
    /// [`Charset::of_html`]: crate::Charset::of_html
    pub fn render(html: &str, url: &Url, width: usize) -> Result<Self, PageTooLarge> {
        Self::render_in(PageLayout::new(width), html, url)
    }

    /// Like [`render`](Self::render), with more to choose.
    #[doc(hidden)]
    pub fn render_in(layout: PageLayout, html: &str, url: &Url) -> Result<Self, PageTooLarge> {
        if html.len() > Self::MAX_HTML_LENGTH {
            return Err(PageTooLarge(()));
        }
        let html = html.strip_prefix('\u{feff}').unwrap_or(html);
        let anchor = Finder::find_in_html(url, html);
        let render = |stacked_tables| {
            let lines = Layout::new(layout.width, layout.repertoire);
            visit(
                html,
                Renderer::new(html, lines, anchor, layout.links, stacked_tables),
            )
        };
        let mut renderer = render(Vec::new());
        // Only its end shows that a table is too wide for columns.
        let wide_tables = renderer.take_wide_tables();
        if !wide_tables.is_empty() {
            drop(renderer);
            renderer = render(wide_tables);
        }
        renderer.finish(url).map(Self).ok_or(PageTooLarge(()))
    }

    /// The text. Each line ends in a line feed, and there is no other control character.
    pub fn text(&self) -> &str {
        &self.0.styled.text
    }

    /// The `<title>`, on one line. It is not part of the text.
    pub fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }

    /// The links and frames that show in the text, in its order. No two overlap.
    pub fn links(&self) -> &[Link] {
        &self.0.links
    }

    /// Where in the text the URL's fragment points, if it has one and that was found.
    pub fn anchor(&self) -> Option<Place> {
        self.0.anchor
    }

    /// The styled stretches in a range of the text, in order.
    #[doc(hidden)]
    pub fn spans(&self, within: Range<usize>) -> impl Iterator<Item = (Range<usize>, Style)> {
        self.0.styled.spans(within)
    }

    /// Each `id` and `<a name>` from `offset` on, with the offset of the text that follows it.
    #[doc(hidden)]
    pub fn anchors_from(&self, offset: usize) -> impl Iterator<Item = (&str, usize)> {
        let Rendered {
            ids, id_offsets, ..
        } = &self.0;
        (id_offsets.count_before(offset)..).map_while(|index| {
            let offset = id_offsets.get(index)?;
            Some((ids.get(index as usize), offset))
        })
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
