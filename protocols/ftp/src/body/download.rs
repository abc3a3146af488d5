//! Reading a data connection, and judging whether what came was all.

use std::io;
use std::time::Duration;

use anyget_core::{Bytes, Error, ErrorKind, Pooled, Result, Source, TraceKind, async_trait};
use bytes::BytesMut;
use tokio::io::AsyncReadExt;

use crate::reply::Reply;
use crate::session::{DataStream, Session, answer, release};

/// Reads start small, and grow while the server keeps filling them.
const FIRST_READ_SIZE: usize = 16 * 1024;
const LARGEST_READ_SIZE: usize = 256 * 1024;

/// How long to wait for a closing reply when the outcome is clear without it.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(3);

/// The bytes of one transfer. At a proper end, its session goes back to the pool.
pub(crate) struct Download {
    open: Option<(DataStream, Pooled<Session>)>,
    buffer: BytesMut,
    read_size: usize,
    /// Where in the file the transfer should start.
    offset: u64,
    expected: Option<u64>,
    received: u64,
}

impl Download {
    pub(crate) fn new(
        data: DataStream,
        offset: u64,
        expected: Option<u64>,
        session: Pooled<Session>,
    ) -> Self {
        Self {
            open: Some((data, session)),
            buffer: BytesMut::new(),
            read_size: FIRST_READ_SIZE,
            offset,
            expected,
            received: 0,
        }
    }

    /// How many bytes have arrived in the buffer: 0 at the end.
    async fn read(&mut self) -> Result<usize> {
        let Some((data, session)) = &mut self.open else {
            return Ok(0);
        };
        // Once the caller has dropped the earlier chunks, this takes their memory back.
        if self.buffer.capacity() < self.read_size / 2 {
            self.buffer.reserve(self.read_size);
        }
        let count = match session
            .context
            .unless_idle(data.read_buf(&mut self.buffer))
            .await?
        {
            // Many servers leave out TLS's closing message. The closing reply is the witness.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => 0,
            count => count?,
        };
        if count >= self.read_size / 2 {
            self.read_size = LARGEST_READ_SIZE.min(self.read_size * 2);
        }
        self.received += count as u64;
        anyget_core::meter::count_content(count);
        Ok(count)
    }

    /// Reads the closing reply, after data that ended properly or with `read_error`.
    async fn close(&mut self, read_error: Option<Error>) -> Result<()> {
        let Some((data, session)) = self.open.take() else {
            return Ok(());
        };
        let is_whole = self.expected == Some(self.received);
        let limit = if is_whole || read_error.is_some() {
            CLOSING_TIMEOUT
        } else {
            Duration::MAX
        };
        let closing = tokio::time::timeout(limit, data.finish()).await.map(answer);
        let silence = match closing {
            Ok(Ok(Err(reply))) if !reply.is_success() => {
                return Err(self.failed(&reply, read_error));
            }
            Ok(Ok(_)) => {
                release(session);
                None
            }
            // Routers drop a control connection that is quiet through a long transfer.
            _ if is_whole => {
                session
                    .context
                    .trace(TraceKind::Note, "no closing reply, but every byte has come");
                None
            }
            Ok(Err(error)) => Some(error),
            Err(_) => None,
        };
        let is_short = self
            .expected
            .is_some_and(|expected| self.received < expected);
        match (read_error, silence) {
            _ if is_whole => Ok(()),
            (Some(error), _) => Err(error),
            _ if is_short => Err(Error::new(ErrorKind::CutShort, self.shortfall())),
            (None, Some(error)) => Err(error),
            (None, None) => Ok(()),
        }
    }

    fn failed(&self, reply: &Reply, read_error: Option<Error>) -> Error {
        match (reply.code, read_error) {
            // The server only noticed that we gave up.
            (_, Some(error))
                if matches!(error.kind(), ErrorKind::Certificate | ErrorKind::Timeout) =>
            {
                error
            }
            (450 | 522 | 550, _) if self.received == 0 => reply.refused("file or folder", false),
            _ => reply.error(ErrorKind::CutShort, self.shortfall()),
        }
    }

    fn shortfall(&self) -> String {
        let received = self.received;
        match self.expected {
            Some(expected) => {
                format!("the transfer was cut short after {received} of {expected} bytes")
            }
            None => format!("the transfer was cut short after {received} bytes"),
        }
    }
}

#[async_trait]
impl Source for Download {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        match self.read().await {
            // Either the file has grown or REST was ignored. The bytes can't be joined to others.
            Ok(1..)
                if self.offset > 0
                    && self
                        .expected
                        .is_some_and(|expected| self.received > expected) =>
            {
                Err(Error::new(
                    ErrorKind::Range,
                    "the server sent more than the rest of the file",
                )
                .with_hint("fetch it whole"))
            }
            Ok(1..) => Ok(Some(self.buffer.split().freeze())),
            end => self.close(end.err()).await.map(|()| None),
        }
    }
}
