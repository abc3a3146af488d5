//! A body that talks back.

use std::collections::VecDeque;
use std::fmt;
use std::future::poll_fn;
use std::time::Duration;

use async_trait::async_trait;
use bytes::{Bytes, BytesMut};
use memchr::memmem;
use sync_wrapper::SyncWrapper;

use super::source::Feed;
use crate::time_limit::within;
use crate::{Download, DownloadState, Error, ErrorKind, Negotiated, Result, SessionSide, Source};

/// How much output `wait_for` holds while it looks for a prompt.
const MAX_HELD_OUTPUT: usize = 8 * 1024 * 1024;

/// How many ends of downloads `wait_for` holds for `next_event`.
const MAX_HELD_DOWNLOADS: usize = 10_000;

/// Something that happens in a session.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionEvent {
    /// Output of the other side, without the protocol's framing. It may hold control sequences.
    Data(Bytes),
    /// Whether the other side now echoes what is sent. While it does, don't echo locally.
    RemoteEcho(bool),
    /// An option has changed, or the server has answered a request for one.
    ///
    /// A reader gives these only after [`SessionReader::report_negotiation`].
    Negotiated(Negotiated),
    /// The progress of a file, in a session that was set up to receive files.
    Download(Download),
}

/// The size of a terminal, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WindowSize {
    columns: u16,
    rows: u16,
}

impl WindowSize {
    /// A size, the width first.
    pub const fn new(columns: u16, rows: u16) -> Self {
        Self { columns, rows }
    }

    /// The width.
    pub const fn columns(self) -> u16 {
        self.columns
    }

    /// The height.
    pub const fn rows(self) -> u16 {
        self.rows
    }
}

/// The sending half of a session, as its handler implements it.
#[async_trait]
pub trait SessionSink: Send + 'static {
    /// Sends input, adding the protocol's framing.
    async fn send(&mut self, data: &[u8]) -> Result<()>;

    /// Tells the other side the size of the window. By default it does nothing.
    async fn resize(&mut self, size: WindowSize) -> Result<()> {
        let _ = size;
        Ok(())
    }

    /// Learns that no more input will come. By default it does nothing.
    async fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Asks that one end start or stop sending bytes as they are. By default it does nothing.
    async fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        let _ = (side, on);
        Ok(())
    }

    /// Calls off the download that is under way. By default it does nothing.
    fn cancel_download(&mut self) {}
}

/// A conversation with a server, tied to no terminal. Dropping it hangs up.
#[derive(Debug)]
pub struct Session {
    reader: SessionReader,
    writer: SessionWriter,
}

impl Session {
    /// A session made of its two halves.
    pub fn new(events: impl Source<Item = SessionEvent>, sink: impl SessionSink) -> Self {
        Self {
            reader: SessionReader {
                feed: Feed::from_source(events),
                held: BytesMut::new(),
                remote_echo: false,
                echo_unreported: false,
                negotiated: Negotiated::default(),
                reports_negotiation: false,
                negotiation_unreported: false,
                held_downloads: VecDeque::new(),
            },
            writer: SessionWriter(SyncWrapper::new(Box::new(sink))),
        }
    }

    /// The two halves, to read and write at the same time.
    pub fn split(self) -> (SessionReader, SessionWriter) {
        (self.reader, self.writer)
    }

    /// See [`SessionReader::next_event`].
    pub async fn next_event(&mut self) -> Result<Option<SessionEvent>> {
        self.reader.next_event().await
    }

    /// See [`SessionReader::wait_for`].
    pub async fn wait_for(&mut self, prompt: impl AsRef<[u8]>, limit: Duration) -> Result<Bytes> {
        self.reader.wait_for(prompt, limit).await
    }

    /// See [`SessionReader::is_remote_echo`].
    pub fn is_remote_echo(&self) -> bool {
        self.reader.is_remote_echo()
    }

    /// See [`SessionReader::negotiated`].
    pub fn negotiated(&self) -> &Negotiated {
        self.reader.negotiated()
    }

    /// See [`SessionReader::report_negotiation`].
    pub fn report_negotiation(&mut self) {
        self.reader.report_negotiation();
    }

    /// See [`SessionWriter::send`].
    pub async fn send(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.writer.send(data).await
    }

    /// See [`SessionWriter::resize`].
    pub async fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.writer.resize(size).await
    }

    /// See [`SessionWriter::finish`].
    pub async fn finish(&mut self) -> Result<()> {
        self.writer.finish().await
    }

    /// See [`SessionWriter::request_binary`].
    pub async fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        self.writer.request_binary(side, on).await
    }

    /// See [`SessionWriter::cancel_download`].
    pub fn cancel_download(&mut self) {
        self.writer.cancel_download();
    }

    /// Makes a session on top of this one's halves, which starts with what this one has agreed.
    #[doc(hidden)]
    pub fn wrap(mut self, build: impl FnOnce(SessionReader, SessionWriter) -> Self) -> Self {
        let (remote_echo, negotiated) = (self.reader.remote_echo, self.reader.negotiated.clone());
        let reports_negotiation = std::mem::replace(&mut self.reader.reports_negotiation, true);
        let mut outer = build(self.reader, self.writer);
        outer.reader.remote_echo = remote_echo;
        outer.reader.negotiated = negotiated;
        outer.reader.reports_negotiation = reports_negotiation;
        outer
    }

    pub(crate) fn feed(&mut self) -> &mut Feed<SessionEvent> {
        &mut self.reader.feed
    }
}

/// The receiving half of a [`Session`].
#[derive(Debug)]
pub struct SessionReader {
    feed: Feed<SessionEvent>,
    /// Output that `wait_for` has read but not given out.
    held: BytesMut,
    remote_echo: bool,
    echo_unreported: bool,
    negotiated: Negotiated,
    reports_negotiation: bool,
    negotiation_unreported: bool,
    /// The ends of the downloads that `wait_for` has read past.
    held_downloads: VecDeque<Download>,
}

impl SessionReader {
    /// The next event, or `None` once the server has closed. Nothing is lost if this is cancelled.
    pub async fn next_event(&mut self) -> Result<Option<SessionEvent>> {
        if std::mem::take(&mut self.echo_unreported) {
            return Ok(Some(SessionEvent::RemoteEcho(self.remote_echo)));
        }
        if std::mem::take(&mut self.negotiation_unreported) {
            return Ok(Some(SessionEvent::Negotiated(self.negotiated.clone())));
        }
        if let Some(download) = self.held_downloads.pop_front() {
            return Ok(Some(SessionEvent::Download(download)));
        }
        if !self.held.is_empty() {
            return Ok(Some(SessionEvent::Data(self.held.split().freeze())));
        }
        self.receive().await
    }

    /// Reads until the prompt has arrived, and gives the output up to and including it.
    ///
    /// It fails if the time passes, the server closes, or 8 MiB arrive first. What did arrive is
    /// then still there to be read. Downloads go on meanwhile, and
    /// [`next_event`](Self::next_event) tells afterwards how each one ended.
    pub async fn wait_for(&mut self, prompt: impl AsRef<[u8]>, limit: Duration) -> Result<Bytes> {
        let prompt = prompt.as_ref();
        let shown = String::from_utf8_lossy(prompt);
        let complaint = format!("\"{shown}\" did not arrive in");
        let found = within(Some(limit), self.hold_until(prompt), complaint).await;
        match found.flatten() {
            Ok(end) => Ok(self.held.split_to(end).freeze()),
            Err(error) => {
                let latest = &self.held[self.held.len().saturating_sub(200)..];
                Err(error.with_reply(None, String::from_utf8_lossy(latest)))
            }
        }
    }

    /// Whether the other side echoes what is sent.
    pub fn is_remote_echo(&self) -> bool {
        self.remote_echo
    }

    /// The options that are on at each end, as far as the session has been read.
    pub fn negotiated(&self) -> &Negotiated {
        &self.negotiated
    }

    /// Gives [`SessionEvent::Negotiated`] among the events from now on.
    pub fn report_negotiation(&mut self) {
        self.reports_negotiation = true;
    }

    /// Whether what arrives counts towards the client's cap on size. A download may have its own.
    #[doc(hidden)]
    pub fn set_counts_size(&mut self, counts: bool) {
        self.feed.set_counts_size(counts);
    }

    async fn hold_until(&mut self, prompt: &[u8]) -> Result<usize> {
        let failure = |kind, what| {
            let prompt = String::from_utf8_lossy(prompt);
            Error::new(kind, format!("{what} before \"{prompt}\" arrived"))
        };
        let mut searched = 0;
        loop {
            if let Some(at) = memmem::find(&self.held[searched..], prompt) {
                return Ok(searched + at + prompt.len());
            }
            if self.held.len() > MAX_HELD_OUTPUT {
                return Err(failure(ErrorKind::Limit, "the server sent 8 MiB"));
            }
            if self.held_downloads.len() >= MAX_HELD_DOWNLOADS {
                return Err(failure(ErrorKind::Limit, "the server sent 10,000 files"));
            }
            searched = self.held.len().saturating_sub(prompt.len());
            match self.receive().await? {
                Some(SessionEvent::Data(data)) => self.held.extend_from_slice(&data),
                Some(SessionEvent::RemoteEcho(_)) => self.echo_unreported = true,
                Some(SessionEvent::Negotiated(_)) => self.negotiation_unreported = true,
                Some(SessionEvent::Download(download)) => match download.state() {
                    DownloadState::Started | DownloadState::Advanced => {}
                    _ => self.held_downloads.push_back(download),
                },
                None => return Err(failure(ErrorKind::CutShort, "the session ended")),
            }
        }
    }

    async fn receive(&mut self) -> Result<Option<SessionEvent>> {
        loop {
            let event = poll_fn(|cx| self.feed.poll_next(cx)).await?;
            match &event {
                Some(SessionEvent::RemoteEcho(echo)) => self.remote_echo = *echo,
                Some(SessionEvent::Negotiated(negotiated)) => {
                    self.negotiated = negotiated.clone();
                    if !self.reports_negotiation {
                        continue;
                    }
                }
                _ => {}
            }
            return Ok(event);
        }
    }
}

/// The sending half of a [`Session`].
pub struct SessionWriter(SyncWrapper<Box<dyn SessionSink>>);

impl SessionWriter {
    /// Sends input, as if it were typed.
    pub async fn send(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.0.get_mut().send(data.as_ref()).await
    }

    /// Tells the other side the size of the window.
    pub async fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.0.get_mut().resize(size).await
    }

    /// Says that no more input will come. Output goes on until the server closes.
    pub async fn finish(&mut self) -> Result<()> {
        self.0.get_mut().finish().await
    }

    /// Asks that one end start or stop sending bytes as they are, with no conversion of line ends.
    ///
    /// The server may refuse. Its answer shows in [`SessionReader::negotiated`] once it is read.
    pub async fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        self.0.get_mut().request_binary(side, on).await
    }

    /// Calls off the download that is under way, if one is, and the rest of its batch.
    ///
    /// That happens as the session is read, and the download is then reported as failed.
    pub fn cancel_download(&mut self) {
        self.0.get_mut().cancel_download();
    }
}

impl fmt::Debug for SessionWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SessionWriter").finish_non_exhaustive()
    }
}
