//! What a handler gives back.

pub(crate) mod download;
pub(crate) mod listing;
pub mod meter;
pub(crate) mod negotiated;
pub(crate) mod session;
pub(crate) mod source;
pub(crate) mod stream;

use crate::{
    ByteStream, Entry, Error, ErrorKind, Listing, Metadata, Redirect, Request, Result, Session,
    SessionEvent,
};
use meter::{Meter, SourceMeter};

/// An opened URL: what is known of it, and its body. Dropping it ends the transfer.
#[derive(Debug)]
pub struct Response {
    metadata: Metadata,
    body: Body,
    request: Option<Box<Request>>,
}

/// What a URL opens.
#[derive(Debug)]
#[non_exhaustive]
pub enum Body {
    /// The bytes of a file, page or article.
    Stream(ByteStream),
    /// The entries of a folder, menu, newsgroup or search.
    Listing(Listing),
    /// A conversation.
    Session(Session),
    /// Another URL to open instead. A client follows it unless asked not to.
    Redirect(Redirect),
}

impl Response {
    /// Puts a response together. Errors of the body will name the metadata's URL.
    pub fn new(metadata: Metadata, body: impl Into<Body>) -> Self {
        let mut body = body.into();
        match &mut body {
            Body::Stream(stream) => stream.feed().name_errors(metadata.url()),
            Body::Listing(listing) => listing.feed().name_errors(metadata.url()),
            Body::Session(session) => session.feed().name_errors(metadata.url()),
            Body::Redirect(_) => {}
        }
        Self {
            metadata,
            body,
            request: None,
        }
    }

    /// What is known before the body is read.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The request that it answers, after any redirects, if a client opened it.
    pub fn request(&self) -> Option<&Request> {
        self.request.as_deref()
    }

    /// The body, to see which kind it is.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The body, to read it.
    pub fn into_body(self) -> Body {
        self.body
    }

    /// The metadata and the body.
    pub fn into_parts(self) -> (Metadata, Body) {
        (self.metadata, self.body)
    }

    /// The stream, or an error that says what the URL opened instead.
    pub fn into_stream(self) -> Result<ByteStream> {
        match self.body {
            Body::Stream(stream) => Ok(stream),
            _ => Err(self.is_not("a stream")),
        }
    }

    /// The listing, or an error that says what the URL opened instead.
    pub fn into_listing(self) -> Result<Listing> {
        match self.body {
            Body::Listing(listing) => Ok(listing),
            _ => Err(self.is_not("a listing")),
        }
    }

    /// The session, or an error that says what the URL opened instead.
    pub fn into_session(self) -> Result<Session> {
        match self.body {
            Body::Session(session) => Ok(session),
            _ => Err(self.is_not("a session")),
        }
    }

    /// Sets the [`request`](Self::request), for a response that is made of another's parts.
    #[must_use]
    pub fn with_request(mut self, request: Request) -> Self {
        self.request = Some(Box::new(request));
        self
    }

    /// Makes reading the body fail with `error` from the deadline on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_deadline(mut self, deadline: tokio::time::Instant, error: Error) -> Self {
        match &mut self.body {
            Body::Stream(stream) => stream.feed().fail_at(deadline, error),
            Body::Listing(listing) => listing.feed().fail_at(deadline, error),
            Body::Session(session) => session.feed().fail_at(deadline, error),
            Body::Redirect(_) => {}
        }
        self
    }

    /// Holds the server's bytes behind a listing or a session to a meter. `read` of them came while
    /// it was opened.
    #[doc(hidden)]
    pub fn with_meter(mut self, meter: Meter, read: u64) -> Result<Self> {
        match &mut self.body {
            Body::Listing(listing) => {
                let least_size = |entry: &Entry| entry.name().chars().count();
                (listing.feed()).set_meter(SourceMeter::new(meter, read, least_size)?);
            }
            Body::Session(session) => {
                let least_size = |event: &SessionEvent| match event {
                    SessionEvent::Data(data) => data.len(),
                    _ => 0,
                };
                (session.feed()).set_meter(SourceMeter::new(meter, read, least_size)?);
            }
            Body::Stream(_) | Body::Redirect(_) => {}
        }
        Ok(self)
    }

    fn is_not(&self, wanted: &str) -> Error {
        let found = match self.body {
            Body::Stream(_) => "a stream",
            Body::Listing(_) => "a listing",
            Body::Session(_) => "a session",
            Body::Redirect(_) => "a redirect",
        };
        Error::new(ErrorKind::Usage, format!("this is {found}, not {wanted}"))
            .with_url(self.metadata.url())
    }
}

impl Error {
    /// The page of an HTTP error, if HTTP's options asked for error pages.
    pub fn page(&self) -> Option<Response> {
        let page = ByteStream::from_bytes(self.page_content()?.clone());
        Some(Response::new(self.metadata()?.clone(), page))
    }
}

impl From<ByteStream> for Body {
    fn from(stream: ByteStream) -> Self {
        Self::Stream(stream)
    }
}

impl From<Listing> for Body {
    fn from(listing: Listing) -> Self {
        Self::Listing(listing)
    }
}

impl From<Session> for Body {
    fn from(session: Session) -> Self {
        Self::Session(session)
    }
}

impl From<Redirect> for Body {
    fn from(redirect: Redirect) -> Self {
        Self::Redirect(redirect)
    }
}
