//! Articles as one mboxrd stream.

use anyget_core::{
    ByteStream, Bytes, MediaType, Metadata, Request, Response, Result, Source, async_trait,
};
use bytes::BytesMut;

use super::{CHUNK_SIZE, group, survey};
use crate::article::header::Header;
use crate::mbox;
use crate::numbers::{Numbers, Span};
use crate::session::lease::Lease;
use crate::session::pipeline::{Part, Pipeline};

pub(super) async fn open(
    mut session: Lease,
    request: &Request,
    name: &[u8],
    wanted: Span,
) -> Result<Response> {
    let (metadata, span) = group::select(&mut session, request, name, wanted).await?;
    let stem = metadata.name().unwrap_or_default().to_owned();
    let metadata = describe(metadata, &stem);
    let Some(span) = span else {
        return Ok(Response::new(metadata, ByteStream::empty()));
    };
    let numbers = match request.limit() {
        Some(limit) => {
            survey::newest(&mut session, name, span, limit)
                .await?
                .numbers
        }
        None => survey::all(&mut session, name, span).await?,
    };
    let mut mailbox = Mailbox::new(session, numbers);
    // A server that lists articles but will not send them fails before anything is saved.
    mailbox.begin_next().await?;
    Ok(Response::new(metadata, ByteStream::new(mailbox)))
}

/// The article whose header has just been read, as a mailbox.
pub(super) fn of_one(session: Lease, header: &[u8]) -> ByteStream {
    let mut mailbox = Mailbox::new(session, Numbers::default());
    mailbox.begin(header);
    ByteStream::new(mailbox)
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
    /// What has been written and not handed on.
    chunk: BytesMut,
}

impl Mailbox {
    fn new(session: Lease, numbers: Numbers) -> Self {
        Self {
            session,
            articles: Pipeline::new(Part::Whole, numbers),
            in_article: false,
            chunk: BytesMut::new(),
        }
    }

    fn begin(&mut self, header: &[u8]) {
        mbox::begin(&mut self.chunk, Header(header));
        self.in_article = true;
    }

    async fn begin_next(&mut self) -> Result<()> {
        if self.articles.next(&mut self.session).await?.is_some() {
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
