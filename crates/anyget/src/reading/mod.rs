//! From a response to a document: anchors, charsets and readable text.

mod content;
mod document;
mod kind;
mod replay;
mod settings;
mod spool;
#[cfg(test)]
pub(crate) mod tests;

use anyget_text::{Finder, Place, Sauce, Sniffer, Syntax};

use crate::{
    Body, ByteStream, Bytes, Charset, Client, Error, ErrorKind, MediaType, Metadata, Registry,
    Remedy, Response, Result, Source, Url, art,
};
use content::{Content, gather, take_all, take_sample};
pub use document::Document;
use kind::Kind;
use replay::Replay;
#[cfg(feature = "render")]
pub(crate) use settings::DEFAULT_WIDTH;
pub use settings::{AnchorUse, Form, Reading};
use spool::{Spool, SpoolLimits};

impl Client {
    /// Reads a stream up to the anchor that its URL names, and delivers it in the form asked for.
    ///
    /// It returns as soon as the anchor has arrived, or is known to be missing; the rest still
    /// streams. What it reads until then is held back: in a temporary file past 8 MiB, and past
    /// 4 GiB the anchor counts as missing. Anchors are ignored in all but HTML and text. A listing
    /// or a session is an error.
    ///
    /// ```
    /// use anyget::{Client, Form, Reading, Url};
    ///
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> anyget::Result<()> {
    /// let client = Client::new();
    /// let url = Url::guess("./LICENSE-MIT")?.with_fragment(Some(":~:text=permission,granted"));
    /// let response = client.open(url).await?;
    /// let document = client.read(response, &Reading::new().with_form(Form::Readable)).await?;
    /// assert!(document.anchor().is_some());
    /// assert_eq!(document.into_stream().into_bytes(100).await?, b"Permission is hereby granted");
    /// # Ok(())
    /// # }
    /// ```
    pub async fn read(&self, response: Response, reading: &Reading) -> Result<Document> {
        let reader = Reader {
            url: &response.metadata().url().clone(),
            registry: self.registry(),
            reading,
            limits: SpoolLimits::default(),
        };
        let document = reader.read(response).await;
        document.map_err(|error| error.with_url(reader.url))
    }
}

struct Reader<'a> {
    url: &'a Url,
    registry: &'a Registry,
    reading: &'a Reading,
    limits: SpoolLimits,
}

impl Reader<'_> {
    async fn read(&self, response: Response) -> Result<Document> {
        let names_place = self.finder(Syntax::Plain).is_some();
        let requires_place = names_place && self.reading.is_anchor_required;
        if requires_place && !matches!(response.body(), Body::Stream(_)) {
            return Err(has_no_anchors());
        }
        let mut metadata = response.metadata().clone();
        let mut stream = response.into_stream()?;
        if self.reading.form == Form::Bytes && !names_place {
            return Ok(Document::new(metadata, stream));
        }
        let mut charset = self.reading.charset;
        let format = metadata.media_type().and_then(|t| self.registry.format(t));
        if let Some(format) = format.filter(|_| self.reading.form == Form::Readable) {
            let declared = metadata.charset();
            metadata = metadata.with_charset(charset.or(declared));
            let (text, loss) = format.render_partial(&gather(stream).await?, &metadata)?;
            stream = ByteStream::from_stream(futures_util::stream::iter(loss.map(Err)));
            stream.unread(text.into());
            metadata = metadata.with_media_type(MediaType::TEXT);
            charset = Some(Charset::UTF_8);
        }

        let head = self.take_head(&mut stream, &metadata).await;
        let sauce = Sauce::of(&head).filter(|_| self.reading.form != Form::Bytes);
        let start = Sauce::strip(&head);
        let charset = charset_of(charset, start, metadata.charset()).or_else(|| sauce?.charset());
        let kind = Kind::of(metadata.media_type(), charset, start);
        metadata = sauce.into_iter().fold(metadata, art::with_facts);
        stream.unread(head);
        if requires_place && kind.syntax.is_none() {
            return Err(has_no_anchors());
        }

        let form = match self.reading.form {
            Form::Bytes | Form::Utf8 if kind.is_binary => Form::Bytes,
            _ if kind.is_binary => return Err(is_binary(&metadata)),
            #[cfg(feature = "render")]
            Form::Readable if kind.syntax == Some(Syntax::Html) => {
                let html = Content::new(stream, charset, Syntax::Html, Form::Utf8);
                return self.lay_out(html, decoded(metadata)).await;
            }
            form => form,
        };
        if form != Form::Bytes {
            metadata = decoded(metadata);
        }
        let content = Content::new(stream, charset, kind.syntax.unwrap_or(Syntax::Plain), form)
            .with_colors(self.reading.keeps_colors);
        match kind.syntax.and_then(|syntax| self.finder(syntax)) {
            Some(finder) => self.search(content, finder, metadata).await,
            None => Ok(Document::new(metadata, content.into_stream())),
        }
    }

    /// The first bytes, which tell what the content is. Art is read whole, as its SAUCE record is last.
    async fn take_head(&self, stream: &mut ByteStream, metadata: &Metadata) -> Bytes {
        match (self.reading.form, metadata.media_type()) {
            (Form::Bytes, Some(_)) => take_sample(stream, content::MARK_LENGTH).await,
            (Form::Bytes, None) => take_sample(stream, kind::HEAD_LENGTH).await,
            _ if art::is_named_as_art(metadata) => take_all(stream, art::MAX_LOOK_AHEAD).await,
            _ => {
                let head = take_sample(stream, kind::HEAD_LENGTH).await;
                if !kind::may_be_art(&head) {
                    return head;
                }
                stream.unread(head);
                take_sample(stream, art::MAX_LOOK_AHEAD).await
            }
        }
    }

    fn finder(&self, syntax: Syntax) -> Option<Finder> {
        let finder = Finder::new(self.url, syntax, Charset::UTF_8);
        finder.filter(|_| self.reading.anchor != AnchorUse::Ignore)
    }

    async fn search(
        &self,
        mut content: Content,
        mut finder: Finder,
        metadata: Metadata,
    ) -> Result<Document> {
        let mut spool = Spool::new(self.limits.clone());
        let anchor = loop {
            // A stream that is always ready must not keep a cancel waiting.
            tokio::task::coop::consume_budget().await;
            if finder.can_never_match() {
                break Err(self.missing());
            }
            let Some(chunk) = content.next().await? else {
                break finder.finish().ok_or_else(|| self.missing());
            };
            finder.set_charset(content.charset().unwrap_or(Charset::UTF_8));
            match (finder.feed(&chunk), spool.push(&chunk)) {
                (Some(place), _) => break Ok(place),
                (None, Ok(())) => {}
                (None, Err(error)) => break Err(self.out_of_room(error)),
            }
        };
        let charset = content.charset().or(metadata.charset());
        self.deliver(
            spool,
            content.into_stream(),
            Some(anchor),
            metadata.with_charset(charset),
        )
    }

    #[cfg(feature = "render")]
    async fn lay_out(&self, html: Content, metadata: Metadata) -> Result<Document> {
        let html = gather(html.into_stream()).await?;
        let url = match self.reading.anchor {
            AnchorUse::Ignore => &self.url.without_fragment(),
            _ => self.url,
        };
        let Reading {
            repertoire,
            width,
            links,
            ..
        } = *self.reading;
        let layout = anyget_text::PageLayout {
            width,
            repertoire,
            links,
        };
        let page = anyget_text::Page::render_in(layout, &String::from_utf8_lossy(&html), url)
            .map_err(|error| content::too_large(&error.to_string()))?;
        drop(html);
        let anchor =
            (self.finder(Syntax::Html)).map(|_| page.anchor().ok_or_else(|| self.missing()));
        let text = Spool::in_memory(page.text().into());
        let metadata = metadata.with_media_type(MediaType::TEXT);
        let document = self.deliver(text, ByteStream::empty(), anchor, metadata)?;
        Ok(Document {
            page: Some(page),
            ..document
        })
    }

    fn deliver(
        &self,
        held: Spool,
        rest: ByteStream,
        anchor: Option<Result<Place>>,
        mut metadata: Metadata,
    ) -> Result<Document> {
        let place = match anchor.clone().transpose() {
            Err(error) if self.reading.is_anchor_required => return Err(error),
            place => place.ok().flatten(),
        };
        if place.is_some() && self.reading.anchor == AnchorUse::Cut {
            metadata = metadata.with_size(None).with_converted(true);
        }
        let stream = ByteStream::new(Replay::new(held, rest, place, self.reading));
        let mut document = Document::new(metadata, stream);
        document.anchor = anchor;
        Ok(document)
    }

    fn missing(&self) -> Error {
        let error = Error::new(ErrorKind::NotFound, "the anchor was not found").with_url(self.url);
        match self.url.fragment() {
            Some(fragment) if fragment.contains("text=") && self.url.text_directives().is_empty() => {
                error.with_hint("write #:~:text=[prefix-,]start[,end][,-suffix], with %2C for a comma in a term")
            }
            _ => error,
        }
    }

    fn out_of_room(&self, error: std::io::Error) -> Error {
        let folder = self.limits.folder.display();
        let doing = format!("the anchor was not found while there was room in {folder}");
        Error::from_io(ErrorKind::NotFound, doing, error).with_url(self.url)
    }
}

/// The caller's charset comes first, then a byte order mark's, then the server's.
fn charset_of(given: Option<Charset>, head: &[u8], declared: Option<Charset>) -> Option<Charset> {
    let is_utf16 = |charset: Option<Charset>| charset.is_some_and(Charset::is_utf16);
    let marked = Sniffer::marked(head);
    // "UTF-16" leaves the byte order to the mark.
    let given = given.filter(|_| !(is_utf16(given) && is_utf16(marked)));
    given.or(marked).or(declared)
}

fn decoded(metadata: Metadata) -> Metadata {
    let metadata = metadata.with_charset(Charset::UTF_8);
    metadata.with_size(None).with_converted(true)
}

fn has_no_anchors() -> Error {
    Error::new(
        ErrorKind::NotFound,
        "the anchor was not found: only HTML and text have anchors",
    )
}

fn is_binary(metadata: &Metadata) -> Error {
    let message = match metadata.media_type().filter(|t| !t.is_text()) {
        Some(media_type) => {
            format!("this is binary data ({media_type}), which can't be shown as text")
        }
        None => "this is binary data, which can't be shown as text".to_owned(),
    };
    Error::new(ErrorKind::Write, message).with_remedy(Remedy::Save)
}
