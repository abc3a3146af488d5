//! Reading a data connection, and judging whether what came was all.

use std::io;
use std::time::Duration;

use anyget_core::{Bytes, Error, ErrorKind, Result, TraceKind, wait_for_server};
use bytes::BytesMut;
use tokio::io::AsyncReadExt;

use crate::reply::Reply;
use crate::session::{DataStream, Session, answer};
use crate::target::Name;

/// Reads start small, and grow while the server keeps filling them.
const FIRST_READ_SIZE: usize = 16 * 1024;
const LARGEST_READ_SIZE: usize = 256 * 1024;

/// How long to wait for a closing reply when the outcome is clear without it.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(3);

/// What a transfer should bring.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// A file from `offset` on, of so many bytes if `SIZE` told.
    File {
        offset: u64,
        length: Option<u64>,
    },
    Listing,
}

/// The bytes of one transfer.
pub(crate) struct Download {
    /// `None` after the end.
    data: Option<DataStream>,
    content: Content,
    /// For telling the server's own words from the names that it quotes.
    path: Name,
    buffer: BytesMut,
    read_size: usize,
    received: u64,
}

impl Download {
    pub(crate) fn new(data: DataStream, content: Content, path: Name) -> Self {
        Self {
            data: Some(data),
            content,
            path,
            buffer: BytesMut::new(),
            read_size: FIRST_READ_SIZE,
            received: 0,
        }
    }

    /// The next bytes, or `None` once the server has confirmed that there are no more.
    pub(crate) async fn next(&mut self, session: &mut Session) -> Result<Option<Bytes>> {
        let has_more = self.has_more(session).await?;
        Ok(has_more.then(|| self.buffer.split().freeze()))
    }

    pub(crate) fn received(&self) -> u64 {
        self.received
    }

    /// Waits for the next bytes, and keeps them for [`next`](Self::next).
    pub(crate) async fn has_more(&mut self, session: &mut Session) -> Result<bool> {
        if !self.buffer.is_empty() {
            return Ok(true);
        }
        match self.read(session).await {
            // Either the file has grown or REST was ignored. The bytes can't be joined to others.
            Ok(1..) if self.has_overrun_range() => {
                let message = "the server sent more than the rest of the file";
                self.buffer.clear();
                session.forbid_reuse();
                Err(Error::new(ErrorKind::Range, message).with_hint("fetch it whole"))
            }
            Ok(1..) => Ok(true),
            end => self.close(session, end.err()).await.map(|()| false),
        }
    }

    /// What has arrived and has not been taken.
    pub(crate) fn buffered(&self) -> &[u8] {
        &self.buffer
    }

    /// How many bytes have arrived in the buffer: 0 at the end.
    async fn read(&mut self, session: &mut Session) -> Result<usize> {
        let Some(data) = &mut self.data else {
            return Ok(0);
        };
        // Once the caller has dropped the earlier chunks, this takes their memory back.
        if self.buffer.capacity() < self.read_size / 2 {
            self.buffer.reserve(self.read_size);
        }
        let reading = data.read_buf(&mut self.buffer);
        let count = match session.context.unless_idle(reading).await? {
            // Many servers leave out TLS's closing message. The closing reply confirms the end.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
            count => count?,
        };
        if count >= self.read_size / 2 {
            self.read_size = LARGEST_READ_SIZE.min(self.read_size * 2);
        }
        self.received += count as u64;
        anyget_core::meter::count_content(count);
        session.registration.note_progress();
        Ok(count)
    }

    /// Reads the closing reply, after data that ended properly or with `read_error`.
    async fn close(&mut self, session: &mut Session, read_error: Option<Error>) -> Result<()> {
        let Some(data) = self.data.take() else {
            return Ok(());
        };
        let is_whole = self.length() == Some(self.received);
        let limit = match is_whole || read_error.is_some() {
            true => CLOSING_TIMEOUT,
            false => Duration::MAX,
        };
        let closing = wait_for_server(limit, data.finish()).await.map(answer);
        let control_error = match closing {
            Some(Ok(Err(reply))) if self.means_empty(&reply, session) => return Ok(()),
            Some(Ok(Err(reply))) if !reply.is_success() => {
                // A 226 may follow the failure.
                session.forbid_reuse();
                return Err(self.failed(&reply, read_error));
            }
            Some(Ok(Err(reply))) if !is_whole => self.admitted_failure(&reply),
            Some(Ok(_)) => None,
            lost => {
                session.forbid_reuse();
                // Routers drop a control connection that is quiet through a long transfer.
                if is_whole {
                    let note = "no closing reply, but every byte has come";
                    session.context.trace(TraceKind::Note, note);
                }
                lost.and_then(Result::err)
            }
        };
        let is_short = self.length().is_some_and(|length| self.received < length);
        match (read_error, control_error) {
            _ if is_whole => Ok(()),
            (Some(error), _) => Err(error),
            (None, Some(error)) if !is_short || error.kind() == ErrorKind::AccessDenied => {
                Err(error)
            }
            _ if is_short => Err(Error::new(ErrorKind::CutShort, self.shortfall())),
            _ => Ok(()),
        }
    }

    fn means_empty(&self, reply: &Reply, session: &Session) -> bool {
        self.content == Content::Listing
            && self.received == 0
            && reply.means_empty(&self.path, session.is_vms())
    }

    /// The error that the words of a reply of success admit, if any.
    fn admitted_failure(&self, reply: &Reply) -> Option<Error> {
        if self.received == 0 && reply.says_unreadable(&self.path) {
            return Some(reply.denied(self.what()));
        }
        let cut = || reply.error(ErrorKind::CutShort, self.shortfall());
        reply.says_incomplete(&self.path).then(cut)
    }

    fn failed(&self, reply: &Reply, read_error: Option<Error>) -> Error {
        match (reply.code, read_error) {
            // The server only noticed that we gave up.
            (_, Some(error))
                if matches!(error.kind(), ErrorKind::Certificate | ErrorKind::Timeout) =>
            {
                error
            }
            (450 | 522 | 550, _) if self.received == 0 => {
                reply.refused(self.what(), &self.path, false)
            }
            _ => reply.error(ErrorKind::CutShort, self.shortfall()),
        }
    }

    fn what(&self) -> &'static str {
        match self.content {
            Content::File { .. } => "file",
            Content::Listing => "folder",
        }
    }

    fn length(&self) -> Option<u64> {
        match self.content {
            Content::File { length, .. } => length,
            Content::Listing => None,
        }
    }

    fn has_overrun_range(&self) -> bool {
        matches!(self.content, Content::File { offset: 1.., length: Some(length) } if self.received > length)
    }

    fn shortfall(&self) -> String {
        let received = self.received;
        match self.length() {
            Some(length) => {
                format!("the transfer was cut short after {received} of {length} bytes")
            }
            None => format!("the transfer was cut short after {received} bytes"),
        }
    }
}
