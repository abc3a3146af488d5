//! Responses, streams and listings that wait.

use std::io::{self, Read};

use tokio::io::AsyncReadExt;

use super::driver::Driver;
use super::session::Session;
use crate::{Bytes, Entry, Metadata, Redirect, Request, Result};

/// See [`Response`](crate::Response).
#[derive(Debug)]
pub struct Response {
    pub(super) response: crate::Response,
    pub(super) driver: Driver,
}

/// See [`Body`](crate::Body).
#[derive(Debug)]
#[non_exhaustive]
pub enum Body {
    /// The bytes of a file, page or article.
    Stream(ByteStream),
    /// The entries of a folder, menu, newsgroup or search.
    Listing(Listing),
    /// A conversation.
    Session(Session),
    /// Another URL to open instead.
    Redirect(Redirect),
}

impl Response {
    /// A response made by hand, so that code which takes one can be tested without a server.
    ///
    /// ```
    /// use anyget::{Entry, EntryKind, Listing, Metadata, Url, blocking::Response};
    ///
    /// let metadata = Metadata::new(&Url::parse("ftp://ftp.example/")?);
    /// let entries = Listing::from_entries([Entry::new(EntryKind::File, "a.txt")]);
    /// let mut listing = Response::new(metadata, entries)?.into_listing()?;
    /// assert_eq!(listing.next_entry()?.unwrap().name(), "a.txt");
    /// # Ok::<(), anyget::Error>(())
    /// ```
    pub fn new(metadata: Metadata, body: impl Into<crate::Body>) -> Result<Self> {
        let (response, driver) = (crate::Response::new(metadata, body), Driver::start()?);
        Ok(Self { response, driver })
    }

    pub(super) fn driven_by(response: crate::Response, driver: &Driver) -> Self {
        let driver = driver.clone();
        Self { response, driver }
    }

    /// What is known before the body is read.
    pub fn metadata(&self) -> &Metadata {
        self.response.metadata()
    }

    /// See [`Response::request`](crate::Response::request).
    pub fn request(&self) -> Option<&Request> {
        self.response.request()
    }

    /// The body, to see which kind it is before it is read. This is the async [`Body`](crate::Body).
    pub fn body(&self) -> &crate::Body {
        self.response.body()
    }

    /// The body, to read it.
    pub fn into_body(self) -> Body {
        self.into_parts().1
    }

    /// The metadata and the body.
    pub fn into_parts(self) -> (Metadata, Body) {
        let (metadata, body) = self.response.into_parts();
        let driver = self.driver;
        let body = match body {
            crate::Body::Stream(stream) => Body::Stream(ByteStream::new(stream, driver)),
            crate::Body::Listing(listing) => Body::Listing(Listing { listing, driver }),
            crate::Body::Session(session) => Body::Session(Session::new(session, driver)),
            crate::Body::Redirect(redirect) => Body::Redirect(redirect),
            _ => unreachable!("this crate pins the one version of the core"),
        };
        (metadata, body)
    }

    /// The stream, or an error that says what the URL opened instead.
    pub fn into_stream(self) -> Result<ByteStream> {
        Ok(ByteStream::new(self.response.into_stream()?, self.driver))
    }

    /// The listing, or an error that says what the URL opened instead.
    pub fn into_listing(self) -> Result<Listing> {
        let (listing, driver) = (self.response.into_listing()?, self.driver);
        Ok(Listing { listing, driver })
    }

    /// The session, or an error that says what the URL opened instead.
    pub fn into_session(self) -> Result<Session> {
        Ok(Session::new(self.response.into_session()?, self.driver))
    }

    /// Like [`into_session`](Self::into_session), but the session receives ZMODEM downloads. See
    /// [`Receiver::attach`](crate::zmodem::Receiver::attach).
    #[cfg(feature = "zmodem")]
    pub fn into_session_with(self, receiver: crate::zmodem::Receiver) -> Result<Session> {
        let session = receiver.attach(self.response.into_session()?);
        Ok(Session::new(session, self.driver))
    }
}

/// See [`ByteStream`](crate::ByteStream).
#[derive(Debug)]
pub struct ByteStream {
    stream: crate::ByteStream,
    driver: Driver,
}

impl ByteStream {
    pub(super) fn new(stream: crate::ByteStream, driver: Driver) -> Self {
        Self { stream, driver }
    }

    /// The next bytes, never empty, or `None` at the end.
    pub fn next_chunk(&mut self) -> Result<Option<Bytes>> {
        self.driver.run(self.stream.next_chunk())
    }

    /// Puts bytes back, to be read first.
    pub fn unread(&mut self, bytes: Bytes) {
        self.stream.unread(bytes);
    }

    /// See [`ByteStream::into_bytes`](crate::ByteStream::into_bytes).
    pub fn into_bytes(self, limit: usize) -> Result<Vec<u8>> {
        self.driver.run(self.stream.into_bytes(limit))
    }
}

/// An `io::Error` from here converts back into the [`Error`](crate::Error) that it carries.
impl Read for ByteStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.driver.run(self.stream.read(buffer))
    }
}

/// See [`Listing`](crate::Listing).
#[derive(Debug)]
pub struct Listing {
    listing: crate::Listing,
    driver: Driver,
}

impl Listing {
    /// The next entry, or `None` at the end.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        self.driver.run(self.listing.next_entry())
    }

    /// All the rest in memory. Set a limit first if the server is a stranger's.
    pub fn into_entries(self) -> Result<Vec<Entry>> {
        self.collect()
    }

    /// Whether a limit left entries out. It is certain once the listing has ended.
    pub fn is_cut(&self) -> bool {
        self.listing.is_cut()
    }
}

impl Iterator for Listing {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.driver.next_item(self.listing.next_entry())
    }
}
