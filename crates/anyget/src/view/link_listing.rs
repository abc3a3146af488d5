//! The links of a page as a listing.

use anyget_text::{LinkLabels, Page};

use super::page::count_url;
use crate::{
    AnchorUse, Body, Capability, Client, Entry, EntryKind, Error, ErrorKind, Form, Listing,
    Metadata, Reading, Request, Response, Result,
};

impl Client {
    /// Makes a listing of an HTML page's links, in their order. A listing stays as it is.
    ///
    /// A search is a [`Search`](EntryKind::Search) entry. What [`follow_link`](Self::follow_link)
    /// refuses, such as `mailto:` or a server's `file:`, is an [`Info`](EntryKind::Info) with no URL.
    pub async fn list_links(&self, response: Response) -> Result<Response> {
        if let Body::Listing(_) = response.body() {
            return Ok(response);
        }
        let url = response.metadata().url().clone();
        let request = response
            .request()
            .cloned()
            .unwrap_or_else(|| Request::from(&url));
        let reading = Reading::new()
            .with_form(Form::Readable)
            .with_anchor(AnchorUse::Ignore)
            .with_charset(request.charset())
            .with_link_labels(LinkLabels::All);
        let page = self.read(response, &reading).await?.take_page();
        let page = page.ok_or_else(|| {
            Error::new(
                ErrorKind::Usage,
                "this is not an HTML page, so it has no links to list",
            )
            .with_url(&url)
        })?;
        let limit = request.limit();
        let entries = self.link_entries(page, request);
        let listing = Listing::from_stream(futures_util::stream::iter(entries));
        Ok(Response::new(
            Metadata::new(&url),
            listing.with_limit(limit),
        ))
    }

    fn link_entries(
        &self,
        page: Page,
        request: Request,
    ) -> impl Iterator<Item = Result<Entry>> + use<> {
        let (client, mut url_bytes) = (self.clone(), 0);
        (0..page.links().len()).filter_map(move |index| {
            let link = &page.links()[index];
            let url = link.url()?;
            let words: Vec<_> = page.text()[link.range()].split_whitespace().collect();
            let label = words.join(" ");
            let counted = count_url(&mut url_bytes, &url);
            let kind = match client.follow_link(&request, &url) {
                Err(_) => {
                    let text = format!("{label} <{}>", url.readable());
                    return Some(counted.map(|()| Entry::new(EntryKind::Info, text)));
                }
                Ok(_) if link.is_search() => EntryKind::Search,
                Ok(_) if client.supports(&url, Capability::Session) => EntryKind::Session,
                Ok(_) => EntryKind::Link,
            };
            Some(counted.map(|()| Entry::new(kind, label).with_url(url)))
        })
    }
}
