//! Articles as one mboxrd stream.

use anyget_core::{
    ByteStream, Bytes, MediaType, Metadata, Request, Response, Result, Source, async_trait,
    attribute,
};
use bytes::BytesMut;

use super::group::{self, Selected};
use super::survey;
use crate::article::header::Header;
use crate::mbox;
use crate::numbers::{Numbers, Span};
use crate::session::CHUNK_SIZE;
use crate::session::lease::Lease;
use crate::session::pipeline::{Part, Pipeline};
use crate::target;
use crate::unread::Unread;

pub(super) async fn open(
    mut session: Lease,
    request: &Request,
    name: &[u8],
    wanted: Span,
) -> Result<Response> {
    let Selected {
        metadata,
        span,
        read,
    } = group::select(&mut session, request, name, wanted).await?;
    let stem = metadata.name().unwrap_or_default().to_owned();
    let metadata = describe(metadata, &stem);
    let numbers = match (span, request.limit()) {
        (None, _) => Numbers::default(),
        (Some(span), Some(limit)) => {
            survey::newest(&mut session, name, span, &read, limit)
                .await?
                .numbers
        }
        (Some(span), None) => survey::all(&mut session, name, span, &read).await?,
    };
    let unread = request
        .options::<Unread>()
        .filter(|_| !request.is_metadata_only());
    if let Some(unread) = unread {
        unread.begin_mailbox(name, metadata.attributes().value(attribute::LOW).copied())?;
    }
    let mut mailbox = Mailbox::new(session, numbers, unread);
    // A server that lists articles but will not send them fails before anything is saved.
    mailbox.begin_next().await?;
    if !mailbox.in_article {
        // With nothing new, no empty mailbox is saved beside the last one.
        let is_unchanged = metadata.is_unchanged() || unread.is_some();
        return Ok(Response::new(
            metadata.with_unchanged(is_unchanged),
            ByteStream::empty(),
        ));
    }
    Ok(Response::new(metadata, ByteStream::new(mailbox)))
}

/// The article whose header has just been read, as a mailbox.
pub(super) fn of_one(
    session: Lease,
    request: &Request,
    metadata: &Metadata,
    header: &[u8],
) -> Result<ByteStream> {
    let unread = request.options::<Unread>();
    let mut mailbox = Mailbox::new(session, Numbers::default(), unread);
    if let Some((unread, (group, number))) = unread.zip(target::place_of(metadata)) {
        unread.begin_mailbox(&group, None)?;
        mailbox.number = Some(number);
    }
    mailbox.begin(header);
    Ok(ByteStream::new(mailbox))
}

pub(super) fn describe(metadata: Metadata, file_stem: &str) -> Metadata {
    metadata
        .with_media_type(MediaType::from_static("application/mbox"))
        .with_name(format!("{file_stem}.mbox"))
        .with_converted(true)
}

struct Mailbox {
    session: Lease,
    articles: Pipeline,
    in_article: bool,
    /// The number of the article that was begun last.
    number: Option<u64>,
    unread: Option<Unread>,
    /// What has been written and not handed on.
    chunk: BytesMut,
}

impl Mailbox {
    fn new(session: Lease, numbers: Numbers, unread: Option<&Unread>) -> Self {
        Self {
            session,
            articles: Pipeline::new(Part::Whole, numbers),
            in_article: false,
            number: None,
            unread: unread.cloned(),
            chunk: BytesMut::new(),
        }
    }

    fn begin(&mut self, header: &[u8]) {
        mbox::begin(&mut self.chunk, Header(header));
        self.in_article = true;
    }

    async fn begin_next(&mut self) -> Result<()> {
        self.number = self.articles.next(&mut self.session).await?;
        if self.number.is_some() {
            let header = self.session.header().await?;
            self.begin(&header);
        }
        Ok(())
    }
}

#[async_trait]
impl Source for Mailbox {
    type Item = Bytes;

    /// A chunk ends with its article at the latest, so that a later failure loses no whole one.
    async fn next(&mut self) -> Result<Option<Bytes>> {
        if !self.in_article {
            // Only a reader that asks for more is known to have taken all of the last article.
            if let Some((unread, number)) = self.unread.as_ref().zip(self.number) {
                unread.note_given(number);
            }
            self.begin_next().await?;
        }
        while self.in_article
            && (self.chunk.is_empty() || (self.chunk.len() < CHUNK_SIZE && self.session.has_line()))
        {
            match self.session.line().await? {
                Some(line) => mbox::push_line(&mut self.chunk, &line),
                None => {
                    mbox::end(&mut self.chunk);
                    self.in_article = false;
                }
            }
        }
        Ok((!self.chunk.is_empty()).then(|| self.chunk.split().freeze()))
    }
}
