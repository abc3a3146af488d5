//! Sessions that wait, or are polled.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;

use super::cancel::CancelHandle;
use super::driver::Driver;
use crate::{Bytes, Error, ErrorKind, Negotiated, Result, SessionEvent, SessionSide, WindowSize};

/// See [`Session`](crate::Session). A program with a loop of its own can also poll it.
///
/// ```
/// use std::io::Write;
/// use std::task::Poll;
/// use std::time::Duration;
///
/// use anyget::SessionEvent;
///
/// let board = std::net::TcpListener::bind("127.0.0.1:0")?;
/// let url = format!("telnet://{}", board.local_addr()?);
/// let mut session = anyget::blocking::Client::new()?.open(url)?.into_session()?;
/// assert!(session.try_next_event()?.is_pending());
///
/// board.accept()?.0.write_all(b"Hi")?;
/// let event = session.next_event_within(Duration::from_secs(30))?;
/// assert_eq!(event, Poll::Ready(Some(SessionEvent::Data("Hi".into()))));
/// session.close();
/// # Ok::<(), anyget::Error>(())
/// ```
#[derive(Debug)]
pub struct Session {
    reader: SessionReader,
    writer: SessionWriter,
}

impl Session {
    pub(super) fn new(session: crate::Session, driver: Driver) -> Self {
        let (reader, writer) = session.split();
        let (reader, closed) = (Arc::new(Mutex::new(Some(reader))), CancelHandle::new());
        Self {
            writer: SessionWriter {
                writer,
                reader: Arc::downgrade(&reader),
                closed: closed.clone(),
                driver: driver.clone(),
            },
            reader: SessionReader {
                reader,
                closed,
                driver,
            },
        }
    }

    /// The two halves, to read and write on two threads.
    pub fn split(self) -> (SessionReader, SessionWriter) {
        (self.reader, self.writer)
    }

    /// See [`SessionReader::next_event`].
    pub fn next_event(&mut self) -> Result<Option<SessionEvent>> {
        self.reader.next_event()
    }

    /// See [`SessionReader::try_next_event`].
    pub fn try_next_event(&mut self) -> Result<Poll<Option<SessionEvent>>> {
        self.reader.try_next_event()
    }

    /// See [`SessionReader::next_event_within`].
    pub fn next_event_within(&mut self, limit: Duration) -> Result<Poll<Option<SessionEvent>>> {
        self.reader.next_event_within(limit)
    }

    /// See [`SessionReader::wait_for`].
    pub fn wait_for(&mut self, prompt: impl AsRef<[u8]>, limit: Duration) -> Result<Bytes> {
        self.reader.wait_for(prompt, limit)
    }

    /// See [`SessionReader::is_remote_echo`].
    pub fn is_remote_echo(&self) -> bool {
        self.reader.is_remote_echo()
    }

    /// See [`SessionReader::negotiated`].
    pub fn negotiated(&self) -> Negotiated {
        self.reader.negotiated()
    }

    /// See [`SessionReader::report_negotiation`].
    pub fn report_negotiation(&mut self) {
        self.reader.report_negotiation();
    }

    /// See [`SessionWriter::send`].
    pub fn send(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.writer.send(data)
    }

    /// See [`SessionWriter::resize`].
    pub fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.writer.resize(size)
    }

    /// See [`SessionWriter::finish`].
    pub fn finish(&mut self) -> Result<()> {
        self.writer.finish()
    }

    /// See [`SessionWriter::request_binary`].
    pub fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        self.writer.request_binary(side, on)
    }

    /// See [`SessionWriter::cancel_download`].
    pub fn cancel_download(&mut self) {
        self.writer.cancel_download();
    }

    /// Hangs up, as dropping it does.
    pub fn close(self) {
        self.writer.close();
    }
}

/// `None` once the writer has closed the session.
type SharedReader = Mutex<Option<crate::SessionReader>>;

fn lock(reader: &SharedReader) -> MutexGuard<'_, Option<crate::SessionReader>> {
    reader.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The receiving half of a [`Session`].
#[derive(Debug)]
pub struct SessionReader {
    reader: Arc<SharedReader>,
    closed: CancelHandle,
    driver: Driver,
}

impl SessionReader {
    /// The next event, or `None` once either side has closed.
    pub fn next_event(&mut self) -> Result<Option<SessionEvent>> {
        Ok(self.read(async |it| it.next_event().await)?.flatten())
    }

    /// Like [`next_event`](Self::next_event), but it never waits: with no event it is `Pending`.
    pub fn try_next_event(&mut self) -> Result<Poll<Option<SessionEvent>>> {
        self.next_event_within(Duration::ZERO)
    }

    /// Like [`next_event`](Self::next_event), but `Pending` if the time passes first. The session
    /// goes on, and nothing is lost.
    pub fn next_event_within(&mut self, limit: Duration) -> Result<Poll<Option<SessionEvent>>> {
        let polled = self.read(async |reader| {
            let event = match limit.is_zero() {
                // Even a timer of no length would wait for the clock's next tick.
                true => reader.next_event().now_or_never(),
                false => tokio::time::timeout(limit, reader.next_event()).await.ok(),
            };
            Ok(event.transpose()?.map_or(Poll::Pending, Poll::Ready))
        });
        Ok(polled?.unwrap_or(Poll::Ready(None)))
    }

    /// See [`SessionReader::wait_for`](crate::SessionReader::wait_for).
    pub fn wait_for(&mut self, prompt: impl AsRef<[u8]>, limit: Duration) -> Result<Bytes> {
        let output = self.read(async |it| it.wait_for(prompt, limit).await)?;
        output.ok_or_else(|| Error::new(ErrorKind::Cancelled, "the session was closed"))
    }

    /// Whether the other side echoes what is sent.
    pub fn is_remote_echo(&self) -> bool {
        (lock(&self.reader).as_ref()).is_some_and(crate::SessionReader::is_remote_echo)
    }

    /// The options that are on at each end, as far as the session has been read.
    pub fn negotiated(&self) -> Negotiated {
        let reader = lock(&self.reader);
        (reader.as_ref().map(|it| it.negotiated().clone())).unwrap_or_default()
    }

    /// Gives [`SessionEvent::Negotiated`] among the events from now on.
    pub fn report_negotiation(&mut self) {
        if let Some(reader) = lock(&self.reader).as_mut() {
            reader.report_negotiation();
        }
    }

    /// `None` if the writer has closed the session, or does so meanwhile.
    fn read<T>(
        &self,
        work: impl AsyncFnOnce(&mut crate::SessionReader) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut reader = lock(&self.reader);
        let Some(reader) = reader.as_mut() else {
            return Ok(None);
        };
        let reading = self.closed.unless_cancelled(work(reader));
        self.driver.run(reading.map(Option::transpose))
    }
}

/// The sending half of a [`Session`].
#[derive(Debug)]
pub struct SessionWriter {
    writer: crate::SessionWriter,
    reader: Weak<SharedReader>,
    closed: CancelHandle,
    driver: Driver,
}

impl SessionWriter {
    /// Sends input, as if it were typed.
    pub fn send(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.driver.run(self.writer.send(data))
    }

    /// Tells the other side the size of the window.
    pub fn resize(&mut self, size: WindowSize) -> Result<()> {
        self.driver.run(self.writer.resize(size))
    }

    /// Says that no more input will come. Output goes on until the server closes.
    pub fn finish(&mut self) -> Result<()> {
        self.driver.run(self.writer.finish())
    }

    /// See [`SessionWriter::request_binary`](crate::SessionWriter::request_binary).
    pub fn request_binary(&mut self, side: SessionSide, on: bool) -> Result<()> {
        self.driver.run(self.writer.request_binary(side, on))
    }

    /// See [`SessionWriter::cancel_download`](crate::SessionWriter::cancel_download).
    pub fn cancel_download(&mut self) {
        self.writer.cancel_download();
    }

    /// Hangs up. The other half sees the session end, even if it is waiting on another thread.
    pub fn close(self) {
        self.closed.cancel();
        if let Some(reader) = self.reader.upgrade() {
            *lock(&reader) = None;
        }
    }
}
