//! From an opened URL to what the browser gets.

use std::time::Duration;

use anyget::text::Page;
use anyget::{
    AnchorUse, ByteStream, Bytes, Charset, Error, ErrorKind, Form, Listing, MediaType, Metadata,
    Reading, Response, Result,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use hyper::StatusCode;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::inert::{SNIFFED_BYTES, could_run};
use crate::links::{Links, Mode};
use crate::pages::{self, ListingPage};
use crate::reply::{Dialect, Reply};
use crate::rewrite::{Source, rewrite};

/// The most bytes of a page, article or record, which is held whole to be adapted.
pub(crate) const MAX_DOCUMENT_LENGTH: usize = 16 << 20;

/// The columns of a foreign page's text. It fits an 80-column browser that indents.
const TEXT_WIDTH: usize = 72;

/// How long a proxy waits for more of a slow stream's start, to guess its type and charset.
const PEEK_PATIENCE: Duration = Duration::from_secs(1);

/// Adapting takes a core and several times the document's size, so few are adapted at once.
static ADAPTING: Semaphore = Semaphore::const_new(4);

/// Presents content to one browser.
pub(crate) struct Presenter {
    pub(crate) links: Links,
    pub(crate) dialect: Dialect,
}

impl Presenter {
    pub(crate) async fn listing(self, metadata: Metadata, mut listing: Listing) -> Result<Reply> {
        // A failure before the first entry can still get its own status.
        let first = listing.next_entry().await?;
        let mut page = ListingPage::new(metadata, self.links);
        let start = page.start() + &first.map(|entry| page.entry(entry)).unwrap_or_default();
        let rest = stream::unfold(Some((page, listing)), |state| async {
            let (mut page, mut listing) = state?;
            Some(match listing.next_entry().await {
                Ok(Some(entry)) => (page.entry(entry), Some((page, listing))),
                end => (page.end(end.map(|_| listing.is_cut())), None),
            })
        });
        let charset = self.dialect.page_charset();
        let pieces = stream::iter([start]).chain(rest);
        let body = pieces.map(move |html| Ok(charset.encode_html(html).into()));
        Ok(self.dialect.encoded_page(ByteStream::from_stream(body)))
    }

    pub(crate) async fn stream(self, metadata: Metadata, mut stream: ByteStream) -> Result<Reply> {
        // This tells a browser to stay on its page, as after a click beside an image map's areas.
        if self.links.mode == Mode::Proxy && metadata.attributes().number("status") == Some(204) {
            let reply = Reply::new(MediaType::TEXT.as_str(), ByteStream::empty());
            return Ok(reply.with_status(StatusCode::NO_CONTENT));
        }
        let start = peek(&mut stream, self.links.mode).await?;
        let media_type = metadata.media_type().cloned();
        let media_type = media_type.unwrap_or_else(|| likely_type(&start));
        let is_risky = self.links.mode == Mode::Site && could_run(&media_type, &start);
        let has_format = self.links.client.registry().format(&media_type).is_some();
        if has_format || media_type.is_html() || (is_risky && media_type.is_text()) {
            return self.document(metadata, media_type, stream).await;
        }
        if is_risky {
            return Ok(download(&metadata, stream));
        }
        if media_type == MediaType::TEXT && self.dialect.charset.is_some() {
            return self.converted_text(metadata, stream).await;
        }
        let telling = media_type == MediaType::TEXT && !start.is_ascii();
        let content_type = match metadata
            .charset()
            .or(telling.then(|| Charset::detect(&start)))
        {
            Some(charset) => self.dialect.content_type(media_type.as_str(), charset),
            None => media_type.to_string(),
        };
        let reply = Reply::new(&content_type, stream).with_length(length(&metadata));
        Ok(reply.about(&metadata, "inline"))
    }

    async fn converted_text(self, metadata: Metadata, stream: ByteStream) -> Result<Reply> {
        let reading = Reading::new()
            .with_form(Form::Utf8)
            .with_anchor(AnchorUse::Ignore);
        let response = Response::new(metadata.with_converted(false), stream);
        let document = self.links.client.read(response, &reading).await?;
        let metadata = document.metadata().clone();
        // Servers call many a binary file plain text, and reading leaves those as they are.
        if !metadata.is_converted() {
            return Ok(download(&metadata.with_size(None), document.into_stream()));
        }
        let (charset, mut utf8) = (self.dialect.page_charset(), Charset::UTF_8.decoder());
        let text = document.into_stream();
        let text =
            text.map_ok(move |chunk| charset.encode_text(&utf8.decode(&chunk, false)).into());
        let mut text = ByteStream::from_stream(text);
        // Transliteration can spell a tag that was not there before.
        let start = peek(&mut text, self.links.mode).await?;
        if self.links.mode == Mode::Site && could_run(&MediaType::TEXT, &start) {
            return Ok(download(&metadata, text));
        }
        let content_type = self.dialect.content_type("text/plain", charset);
        Ok(Reply::new(&content_type, text).about(&metadata, "inline"))
    }

    async fn document(
        self,
        metadata: Metadata,
        media_type: MediaType,
        stream: ByteStream,
    ) -> Result<Reply> {
        let url = metadata.url().clone();
        let content = stream.into_bytes(MAX_DOCUMENT_LENGTH).await;
        let content = content.map_err(|error| too_large_to_show(error).with_url(&url))?;
        let turn = ADAPTING.acquire().await;
        let adapting = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            Ok(self
                .dialect
                .page(self.adapt(&content, &metadata, &media_type)?))
        });
        let stopped = |_| {
            Err(Error::new(
                ErrorKind::Protocol,
                "the page could not be adapted",
            ))
        };
        adapting
            .await
            .unwrap_or_else(stopped)
            .map_err(|error| error.with_url(&url))
    }

    fn adapt(&self, content: &[u8], metadata: &Metadata, media_type: &MediaType) -> Result<String> {
        let (links, url) = (&self.links, metadata.url());
        if let Some(format) = links.client.registry().format(media_type) {
            return pages::plain_text(&format.render(content, metadata)?, url, links);
        }
        // A byte order mark beats what the server says.
        let is_marked = matches!(
            content,
            [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]
        );
        let declared = metadata.charset().filter(|_| !is_marked);
        let charset = declared.unwrap_or_else(|| Charset::of_html(content));
        let text = charset.decode(content);
        if !media_type.is_html() {
            return pages::plain_text(&text, url, links);
        }
        let html = &text;
        match links.mode {
            Mode::Proxy => rewrite(&Source { html, url, charset }, links),
            Mode::Site => {
                let page = Page::render(html, url, TEXT_WIDTH)
                    .map_err(|error| Error::new(ErrorKind::Limit, error.to_string()))?;
                pages::foreign_page(&page, url, links)
            }
        }
    }
}

/// The exact bytes, in a form that a browser saves and never shows.
pub(crate) fn download(metadata: &Metadata, stream: ByteStream) -> Reply {
    let reply = Reply::new(MediaType::BINARY.as_str(), stream).with_length(length(metadata));
    reply.about(metadata, "attachment")
}

fn length(metadata: &Metadata) -> Option<u64> {
    metadata.size().filter(|_| !metadata.is_converted())
}

/// The first bytes, which stay in the stream. A site must see all that a browser would sniff.
async fn peek(stream: &mut ByteStream, mode: Mode) -> Result<Bytes> {
    let mut start = Vec::from(stream.next_chunk().await?.unwrap_or_default());
    let filling = async {
        while (1..SNIFFED_BYTES).contains(&start.len())
            && let Some(chunk) = stream.next_chunk().await?
        {
            start.extend_from_slice(&chunk);
        }
        Ok::<_, Error>(())
    };
    match mode {
        Mode::Site => filling.await?,
        Mode::Proxy => timeout(PEEK_PATIENCE, filling).await.unwrap_or(Ok(()))?,
    }
    let start = Bytes::from(start);
    stream.unread(start.clone());
    Ok(start)
}

/// An old browser needs some type, and an FTP server's `README` has none.
fn likely_type(start: &[u8]) -> MediaType {
    let is_binary = |byte: &u8| matches!(byte, 0..=6 | 0x10..=0x19);
    if start.iter().take(SNIFFED_BYTES).any(is_binary) {
        MediaType::BINARY
    } else if start.trim_ascii_start().starts_with(b"<") && could_run(&MediaType::TEXT, start) {
        MediaType::HTML
    } else {
        MediaType::TEXT
    }
}

fn too_large_to_show(error: Error) -> Error {
    let limit = MAX_DOCUMENT_LENGTH >> 20;
    match error.kind() {
        ErrorKind::TooLarge => Error::new(
            ErrorKind::TooLarge,
            format!("this is too large to show (over {limit} MiB)"),
        ),
        _ => error,
    }
}
