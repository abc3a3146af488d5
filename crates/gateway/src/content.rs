//! From an opened URL to what the browser gets.

use anyget::view::ViewOptions;
use anyget::{
    AnchorUse, Body, ByteStream, Bytes, Charset, Error, ErrorKind, Form, MediaType, Metadata,
    Reading, Response, Result, Source, attribute,
};
use futures_util::{TryStreamExt, stream};
use hyper::StatusCode;
use tokio::runtime::Handle;

use crate::budget::{Budget, MAX_DOCUMENT_LENGTH};
use crate::links::{Links, Mode, place_name};
use crate::pages::{DocumentPage, ListingPage, Navigation};
use crate::peek::{likely_charset, likely_type, peek, peek_at_arrived};
use crate::reply::{BrowserProfile, Reply};
use crate::rewrite::{self, rewrite};
use crate::sniffing::could_run;
use crate::time_limit::TimeLimit;

/// The columns of a foreign page's text. It fits an 80-column browser that indents.
const TEXT_WIDTH: usize = 72;
/// As many as fit a screen of 360 pixels.
const PHONE_TEXT_WIDTH: usize = 42;

/// The most bytes that one newsgroup's articles take while they wait to be threaded.
const THREAD_MEMORY: usize = 2 << 20;

/// Turns one response into the reply for one browser.
pub(crate) struct Presenter<'a> {
    pub(crate) links: Links,
    pub(crate) browser: BrowserProfile,
    pub(crate) budget: &'a Budget,
    pub(crate) time: TimeLimit,
}

impl Presenter<'_> {
    pub(crate) async fn present(self, response: Response) -> Result<Reply> {
        if let Body::Listing(_) = response.body() {
            return self.listing(response).await;
        }
        match response.into_parts() {
            (metadata, Body::Stream(stream)) => self.stream(metadata, stream).await,
            _ => Err(Error::new(
                ErrorKind::SchemeNotAllowed,
                "the gateway can't show this",
            )),
        }
    }

    async fn listing(mut self, response: Response) -> Result<Reply> {
        let options = view_options(self.browser).with_threads(THREAD_MEMORY);
        let view = self.links.client.view(response, &options).await?;
        let page = self
            .time
            .wait_for(ListingPage::open(view, self.links))
            .await?;
        Ok(streamed(page, self.browser))
    }

    /// Plain text as a page, which unlike the text itself has links and can say that it broke off.
    async fn text_page(mut self, metadata: Metadata, stream: ByteStream) -> Result<Reply> {
        let (response, options) = (Response::new(metadata, stream), ViewOptions::new());
        let view = self
            .time
            .wait_for(self.links.client.view(response, &options))
            .await?;
        let navigation = Navigation::up_from(&view);
        Ok(streamed(
            DocumentPage::new(view, &navigation, self.links),
            self.browser,
        ))
    }

    async fn stream(mut self, metadata: Metadata, mut stream: ByteStream) -> Result<Reply> {
        let mode = self.links.mode;
        // This tells a browser to stay on its page, as after a click beside an image map's areas.
        if mode == Mode::Proxy && metadata.attributes().value(attribute::HTTP_STATUS) == Some(&204)
        {
            let reply = Reply::new(MediaType::TEXT.as_str(), ByteStream::empty());
            return Ok(reply.with_status(StatusCode::NO_CONTENT));
        }
        let peeking = async { Ok(peek_at_arrived(&mut stream, mode).await) };
        let (start, peeked) = self.time.wait_for(peeking).await?;
        let media_type = metadata.media_type().cloned();
        let media_type = media_type.unwrap_or_else(|| likely_type(&start));
        let is_plain = media_type == MediaType::TEXT;
        let can_hold = metadata
            .size()
            .is_none_or(|size| size <= MAX_DOCUMENT_LENGTH as u64);
        if mode == Mode::Site && is_plain && likely_type(&start) != MediaType::BINARY {
            let metadata = metadata.clone().with_media_type(MediaType::TEXT);
            match place_name(metadata.url()) {
                Some(_) if can_hold => return self.document(metadata, stream).await,
                None if self.browser.wants_pages && (peeked.is_ok() || !start.is_empty()) => {
                    return self.text_page(metadata, stream).await;
                }
                _ => {}
            }
        }
        peeked?;
        let charset = match metadata.charset() {
            None if is_plain => likely_charset(&mut stream, &start).await,
            declared => declared,
        };

        let is_risky = mode == Mode::Site && could_run(&media_type, &start);
        let has_format = self.links.client.registry().format(&media_type).is_some();
        // Today's browsers lack the code pages of DOS.
        let is_dos_text = (mode == Mode::Site && is_plain && self.browser.charset.is_none())
            && charset.is_some_and(|charset| [Charset::CP437, Charset::CP850].contains(&charset))
            && can_hold;
        if has_format || media_type.is_html() || is_dos_text || (is_risky && media_type.is_text()) {
            return self
                .document(metadata.with_media_type(media_type), stream)
                .await;
        }
        if is_risky {
            return Ok(download(&metadata, stream, &start));
        }
        if is_plain && self.browser.charset.is_some() {
            let mut time = self.time;
            return time.wait_for(self.converted_text(metadata, stream)).await;
        }
        let content_type = match charset {
            Some(charset) => self.browser.content_type(media_type.as_str(), charset),
            None => media_type.to_string(),
        };
        let reply = Reply::new(&content_type, stream).with_length(length(&metadata, &start));
        Ok(reply.with_name_and_date(&metadata, "inline"))
    }

    async fn converted_text(self, metadata: Metadata, stream: ByteStream) -> Result<Reply> {
        let reading = Reading::new()
            .with_form(Form::Utf8)
            .with_anchor(AnchorUse::Ignore);
        let response = Response::new(metadata.with_converted(false), stream);
        let document = self.links.client.read(response, &reading).await?;
        let metadata = document.metadata().clone().with_size(None);
        // Servers call many a binary file plain text, and reading leaves those as they are.
        if !metadata.is_converted() {
            return Ok(download(&metadata, document.into_stream(), &[]));
        }
        let (charset, mut utf8) = (self.browser.page_charset(), Charset::UTF_8.decoder());
        let text = document.into_stream();
        let text =
            text.map_ok(move |chunk| charset.encode_text(&utf8.decode(&chunk, false)).into());
        let mut text = ByteStream::from_stream(text);
        // Transliteration can spell a tag that was not there before.
        let start = peek(&mut text, self.links.mode).await?;
        if self.links.mode == Mode::Site && could_run(&MediaType::TEXT, &start) {
            return Ok(download(&metadata, text, &start));
        }
        let content_type = self.browser.content_type("text/plain", charset);
        Ok(Reply::new(&content_type, text).with_name_and_date(&metadata, "inline"))
    }

    async fn document(mut self, metadata: Metadata, stream: ByteStream) -> Result<Reply> {
        let url = metadata.url().clone();
        let browser = self.browser;
        let content = self.budget.read(stream, &mut self.time).await;
        let content = content.map_err(|error| error.with_url(&url))?;
        // A slow news server must not hold one of the few turns at adapting.
        let navigation = self
            .time
            .wait_for(navigation(&metadata, &self.links))
            .await
            .unwrap_or_default();
        let links = self.links;
        let adapt = move |content| {
            let is_html = metadata.media_type().is_some_and(MediaType::is_html);
            let html = match links.mode {
                Mode::Proxy if is_html => rewritten(content, &metadata, &links)?,
                _ => Handle::current().block_on(as_text(
                    content,
                    metadata,
                    &navigation,
                    links,
                    browser,
                ))?,
            };
            Ok(browser.page_charset().encode_html(html))
        };
        let adapting = self.budget.adapt(content, adapt);
        let (page, length) = adapting.await.map_err(|error| error.with_url(&url))?;
        Ok(browser.encoded_page(page).with_length(Some(length)))
    }
}

fn rewritten(content: Bytes, metadata: &Metadata, links: &Links) -> Result<String> {
    // A byte order mark beats what the server says.
    let is_marked = matches!(
        content[..],
        [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]
    );
    let declared = metadata.charset().filter(|_| !is_marked);
    let charset = declared.unwrap_or_else(|| Charset::of_html(&content));
    let (html, url) = (&charset.decode(&content), metadata.url());
    rewrite(&rewrite::Source { html, url, charset }, links)
}

async fn as_text(
    content: Bytes,
    metadata: Metadata,
    navigation: &Navigation,
    links: Links,
    browser: BrowserProfile,
) -> Result<String> {
    let response = Response::new(metadata, ByteStream::from_bytes(content));
    let view = links.client.view(response, &view_options(browser)).await?;
    DocumentPage::new(view, navigation, links).whole().await
}

fn view_options(browser: BrowserProfile) -> ViewOptions {
    ViewOptions::new().with_width(match browser.is_phone {
        true => PHONE_TEXT_WIDTH,
        false => TEXT_WIDTH,
    })
}

/// These links depend on no content, so an empty view gives them.
async fn navigation(metadata: &Metadata, links: &Links) -> Result<Navigation> {
    let empty = Response::new(
        metadata.clone().with_media_type(MediaType::TEXT),
        ByteStream::empty(),
    );
    let view = links
        .client
        .view(empty.with_request(links.page.clone()), &ViewOptions::new())
        .await?;
    Ok(match metadata.attributes().value(attribute::SUBJECT) {
        Some(_) => Navigation::from_article(&view).await,
        None => Navigation::up_from(&view),
    })
}

fn streamed(page: impl Source<Item = String>, browser: BrowserProfile) -> Reply {
    let charset = browser.page_charset();
    let pieces = stream::try_unfold(page, move |mut page| async move {
        let html = page.next().await?;
        Ok(html.map(|html| (charset.encode_html(html).into(), page)))
    });
    browser.encoded_page(ByteStream::from_stream(pieces))
}

/// The exact bytes, in a form that a browser saves and never shows. `start` is the first of them.
pub(crate) fn download(metadata: &Metadata, stream: ByteStream, start: &[u8]) -> Reply {
    let reply = Reply::new(MediaType::BINARY.as_str(), stream).with_length(length(metadata, start));
    reply.with_name_and_date(metadata, "attachment")
}

/// The size that the server gave, unless more than that has come already.
fn length(metadata: &Metadata, start: &[u8]) -> Option<u64> {
    (metadata.size()).filter(|&size| !metadata.is_converted() && size >= start.len() as u64)
}
