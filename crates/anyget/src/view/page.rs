//! The lines of an HTML page.

use std::ops::Range;

use anyget_text::Page;

use super::line::{Line, Link};
use crate::{Error, ErrorKind, Remedy, Result, Url};

/// The most bytes in the URLs of one page, which a long base and many links could blow up.
const MAX_URL_BYTES: usize = 64 * 1024 * 1024;

pub(super) struct PageLines {
    page: Page,
    /// Where in the page's text the next line starts.
    offset: usize,
    /// How many of the page's links have been looked at.
    seen_links: usize,
    /// The link that goes on past the last line, with its range in the page's text.
    wrapped: Option<Link>,
    url_bytes: usize,
}

impl PageLines {
    pub(super) fn new(page: Page) -> Self {
        Self {
            page,
            offset: 0,
            seen_links: 0,
            wrapped: None,
            url_bytes: 0,
        }
    }

    pub(super) fn title(&self) -> Option<&str> {
        self.page.title()
    }

    pub(super) fn next(&mut self) -> Result<Option<Line>> {
        let start = self.offset;
        let Some(rest) = self.page.text().get(start..) else {
            return Ok(None);
        };
        let text = rest.split('\n').next().unwrap_or_default();
        let end = start + text.len();
        // What began on an earlier line does not take in this one's indent.
        let indent = text.len() - text.trim_start().len();
        let in_line = |range: Range<usize>| {
            let from = range
                .start
                .checked_sub(start)
                .unwrap_or(indent)
                .min(text.len());
            from..range.end.clamp(start + from, end) - start
        };
        let place = self.page.anchor();
        let matched = place.and_then(|place| place.matched()).unwrap_or_default();
        let anchors = self
            .page
            .anchors_from(start)
            .take_while(|&(_, at)| at <= end);
        let styles = self.page.spans(start + indent..end);
        let mut line = Line {
            text: text.to_owned(),
            styles: styles
                .map(|(range, style)| (in_line(range), style))
                .collect(),
            matched: in_line(matched.start as usize..matched.end as usize),
            anchors: anchors
                .map(|(name, at)| (name.to_owned(), at - start))
                .collect(),
            fragment_start: (place.and_then(|place| (place.start() as usize).checked_sub(start)))
                .filter(|&at| at <= text.len()),
            ..Line::default()
        };
        // Past the last line feed there is a line only if something points there.
        let is_over = rest.is_empty() && line.anchors.is_empty() && line.fragment_start.is_none();

        let mut wrapped = self.wrapped.take();
        let new_links = self.page.links()[self.seen_links..].iter();
        let new_links = new_links
            .take_while(|link| link.range().start < end)
            .filter_map(|link| {
                self.seen_links += 1;
                let url = link.url()?;
                Some(Link {
                    number: self.seen_links as u64,
                    is_search: link.is_search(),
                    is_picture: link.is_picture(),
                    range: link.range(),
                    url,
                })
            });
        for mut link in wrapped.take().into_iter().chain(new_links) {
            count_url(&mut self.url_bytes, &link.url)?;
            wrapped = (link.range.end > end).then(|| link.clone());
            link.range = in_line(link.range);
            line.links.extend((!link.range.is_empty()).then_some(link));
        }
        (self.wrapped, self.offset) = (wrapped, end + 1);
        Ok((!is_over).then_some(line))
    }
}

pub(super) fn count_url(total: &mut usize, url: &Url) -> Result<()> {
    *total += url.as_str().len();
    if *total > MAX_URL_BYTES {
        let message = format!(
            "the page's links take more than {} MiB",
            MAX_URL_BYTES >> 20
        );
        return Err(Error::new(ErrorKind::Limit, message).with_remedy(Remedy::ReadRaw));
    }
    Ok(())
}
