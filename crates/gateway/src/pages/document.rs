//! Texts, articles, records and foreign pages, as text with links. None of their markup comes along.

use anyget::view::Line;
use anyget::{Error, ErrorKind, Result, Source, View, async_trait};
use futures_util::FutureExt;

use super::navigation::Navigation;
use super::parts::{explanation, foot_with_original, head, push_line, search_form};
use crate::links::{Links, place_name};

/// The most bytes of a page that is held whole, which a long base URL and many links could blow up.
const MAX_LENGTH: usize = 32 << 20;
/// Lines that arrive together are sent together, up to this many bytes.
const PIECE_LENGTH: usize = 32 << 10;

/// One document's page, piece by piece.
pub(crate) struct DocumentPage {
    view: View,
    links: Links,
    /// What is written before the first line is read.
    start: Option<String>,
    has_ended: bool,
}

impl DocumentPage {
    pub(crate) fn new(view: View, navigation: &Navigation, links: Links) -> Self {
        let url = view.metadata().url();
        let title = view.title().map_or_else(|| url.readable(), str::to_owned);
        let place = match (view.missing_anchor(), place_name(url)) {
            (Some(_), _) => {
                "<P><EM>The place that the address names was not found.</EM></P>\n".to_owned()
            }
            (None, Some(name)) => {
                format!("<P><A HREF=\"#{name}\">Go to the place that the address names</A></P>\n")
            }
            (None, None) => String::new(),
        };
        let start = head(&title, Some(url.as_str()), links.mode)
            + &navigation.html(&links)
            + &place
            + "<PRE>\n";
        Self {
            view,
            links,
            start: Some(start),
            has_ended: false,
        }
    }

    pub(crate) async fn whole(mut self) -> Result<String> {
        let mut html = String::new();
        while let Some(piece) = self.next().await? {
            html += &piece;
            if html.len() > MAX_LENGTH {
                let message = format!(
                    "with its links, the page would pass {} MiB",
                    MAX_LENGTH >> 20
                );
                return Err(Error::new(ErrorKind::Limit, message));
            }
        }
        Ok(html)
    }

    fn push(&mut self, html: &mut String, next: Result<Option<Line>>) {
        let url = self.view.metadata().url();
        let Ok(Some(line)) = next else {
            self.has_ended = true;
            *html += "</PRE>\n";
            if let Err(error) = next {
                *html += &format!("<H3>This text is incomplete</H3>\n{}", explanation(&error));
            }
            return *html += &foot_with_original(url, self.links.mode);
        };
        push_line(
            html,
            &line,
            place_name(url).unwrap_or_default(),
            &self.links,
        );
        let searches = line.links().iter().filter(|link| link.is_search());
        for form in
            searches.filter_map(|link| search_form("Search for:", link.url(), "", &self.links))
        {
            html.extend(["</PRE>\n", &form, "<PRE>\n"]);
        }
    }
}

#[async_trait]
impl Source for DocumentPage {
    type Item = String;

    async fn next(&mut self) -> Result<Option<String>> {
        if self.start.is_some() || self.has_ended {
            return Ok(self.start.take());
        }
        let (mut html, mut next) = (String::new(), Some(self.view.next_line().await));
        while let Some(line) = next.take() {
            self.push(&mut html, line);
            if !self.has_ended && html.len() < PIECE_LENGTH {
                next = self.view.next_line().now_or_never();
            }
        }
        Ok(Some(html))
    }
}
