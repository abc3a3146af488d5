//! A connection with the bounds, timeouts and trace that line protocols share.

use std::pin::Pin;
use std::task::{self, Poll};
use std::{fmt, io};

use async_trait::async_trait;
use bytes::{Buf, Bytes, BytesMut};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};

use crate::meter::count_content;
use crate::{ByteStream, Context, Error, ErrorKind, Result, Source, TraceKind};

/// The most bytes that one line of a protocol may have: 1 MiB.
pub const MAX_LINE_LENGTH: usize = 1024 * 1024;

/// Reads start small, and grow while the server keeps filling them.
const FIRST_READ_SIZE: usize = 8 * 1024;
const LARGEST_READ_SIZE: usize = 256 * 1024;

pub(crate) trait Transport: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Transport for T {}

/// A buffered connection whose reads and writes obey the idle timeout.
///
/// It is also a plain `AsyncRead` and `AsyncWrite`, with no timeout, for sessions.
pub struct Connection {
    pub(super) transport: Box<dyn Transport>,
    pub(super) context: Context,
    pub(super) buffer: BytesMut,
    read_size: usize,
    has_received: bool,
    ended_abruptly: bool,
}

impl Connection {
    /// A connection over a socket, or over anything else that reads and writes, such as a script.
    pub fn new(
        transport: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        context: &Context,
    ) -> Self {
        Self {
            transport: Box::new(transport),
            context: context.clone(),
            buffer: BytesMut::new(),
            read_size: FIRST_READ_SIZE,
            has_received: false,
            ended_abruptly: false,
        }
    }

    /// The context that it was made in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Sends bytes as they are, without tracing them.
    pub async fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let transport = &mut self.transport;
        let sending = async {
            transport.write_all(bytes).await?;
            transport.flush().await
        };
        Ok(self.context.unless_idle(sending).await??)
    }

    /// Sends and traces a command, adding CR LF. It must pass [`check_command`].
    pub async fn send_line(&mut self, line: impl AsRef<[u8]>) -> Result<()> {
        self.send_lines([line]).await
    }

    /// Like [`send_line`](Self::send_line) for several commands, which go out together.
    pub async fn send_lines(
        &mut self,
        lines: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<()> {
        let mut batch = Vec::new();
        for line in lines {
            let line = line.as_ref();
            check_command(line)?;
            self.trace(TraceKind::Sent, line);
            batch.extend_from_slice(line);
            batch.extend_from_slice(b"\r\n");
        }
        self.send(&batch).await
    }

    /// Sends `command`, a blank and a secret, which the trace shows as `***`.
    pub async fn send_secret_line(&mut self, command: &str, secret: &[u8]) -> Result<()> {
        let mut line = [command.as_bytes(), b" ", secret].concat();
        check_command(&line)?;
        self.context
            .trace(TraceKind::Sent, format!("{command} ***"));
        line.extend_from_slice(b"\r\n");
        self.send(&line).await
    }

    /// The next line with its ending, or `None` at the end. The last line may have no ending.
    pub async fn read_line(&mut self) -> Result<Option<Bytes>> {
        let length = self.buffer_line().await?;
        Ok((length > 0).then(|| self.take_content(length)))
    }

    /// Waits for a whole line or the end, and says how long the line is.
    async fn buffer_line(&mut self) -> Result<usize> {
        let mut searched = 0;
        loop {
            let end = memchr::memchr(b'\n', &self.buffer[searched..]).map(|at| searched + at + 1);
            if end.unwrap_or(self.buffer.len()) > MAX_LINE_LENGTH {
                let message = "the server sent a line longer than 1 MiB";
                return Err(Error::new(ErrorKind::Limit, message));
            }
            if let Some(end) = end {
                return Ok(end);
            }
            searched = self.buffer.len();
            if !self.fill().await? {
                return Ok(searched);
            }
        }
    }

    /// A line that the server owes us, traced and without its ending. An end is an error.
    pub async fn read_reply(&mut self) -> Result<Bytes> {
        Ok(self.read_reply_and_ending().await?.0)
    }

    /// Like [`read_reply`](Self::read_reply), and whether the line ended in CR LF.
    #[doc(hidden)]
    pub async fn read_reply_and_ending(&mut self) -> Result<(Bytes, bool)> {
        let length = self.buffer_line().await?;
        let line = self.buffer.split_to(length).freeze();
        let Some(text) = line.strip_suffix(b"\n") else {
            let words = String::from_utf8_lossy(&line);
            return Err(self.closed_early().with_reply(None, words));
        };
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        self.trace(TraceKind::Received, text);
        Ok((line.slice(..text.len()), line.ends_with(b"\r\n")))
    }

    /// Exactly `length` bytes that the server owes us. Memory is taken only as they arrive.
    pub async fn read_bytes(&mut self, length: usize) -> Result<Bytes> {
        while self.buffer.len() < length {
            if !self.fill().await? {
                return Err(self.closed_early());
            }
        }
        Ok(self.take_content(length))
    }

    /// Whatever has arrived, waiting if nothing has, or `None` at the end.
    pub async fn read_chunk(&mut self) -> Result<Option<Bytes>> {
        if self.buffer.is_empty() && !self.fill().await? {
            return Ok(None);
        }
        Ok(Some(self.take_content(self.buffer.len())))
    }

    /// Waits for more bytes and adds them to [`buffered`](Self::buffered). False at the end.
    pub async fn fill(&mut self) -> Result<bool> {
        if self.buffer.capacity() - self.buffer.len() < self.read_size / 2 {
            self.buffer.reserve(self.read_size);
        }
        let reading = self.transport.read_buf(&mut self.buffer);
        let count = match self.context.unless_idle(reading).await? {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                self.ended_abruptly = true;
                0
            }
            result => result?,
        };
        if count >= self.read_size / 2 {
            self.read_size = LARGEST_READ_SIZE.min(self.read_size * 2);
        }
        self.has_received |= count > 0;
        Ok(count > 0)
    }

    /// What has arrived and not been read.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer
    }

    /// Whether the end came without TLS's closing message, so that content may be missing.
    ///
    /// Many old servers always end so. Where a protocol has framing, trust that instead.
    pub fn ended_abruptly(&self) -> bool {
        self.ended_abruptly
    }

    /// All that the server sends from here until it closes.
    pub fn into_stream(self) -> ByteStream {
        ByteStream::new(UntilClosed(self))
    }

    fn take_content(&mut self, length: usize) -> Bytes {
        count_content(length);
        self.buffer.split_to(length).freeze()
    }

    fn trace(&self, kind: TraceKind, line: &[u8]) {
        if self.context.is_tracing() {
            self.context.trace(kind, String::from_utf8_lossy(line));
        }
    }

    /// The error for an end that comes where the server owes us more.
    pub fn closed_early(&self) -> Error {
        match self.has_received {
            true => Error::new(
                ErrorKind::CutShort,
                "the server closed the connection too early",
            ),
            false => Error::new(ErrorKind::EmptyReply, "the server closed without a reply"),
        }
    }
}

/// Refuses text that holds a CR, LF or NUL, with which a URL could smuggle in a second command.
pub fn check_command(text: &[u8]) -> Result<()> {
    match memchr::memchr3(b'\r', b'\n', 0, text) {
        Some(_) => Err(Error::new(
            ErrorKind::BadUrl,
            "a line end or NUL can't be sent in a command",
        )
        .with_hint("remove any %0D, %0A and %00 from the URL and login")),
        None => Ok(()),
    }
}

struct UntilClosed(Connection);

#[async_trait]
impl Source for UntilClosed {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        self.0.read_chunk().await
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut task::Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = into.filled().len();
        if self.buffer.is_empty() {
            task::ready!(Pin::new(&mut self.transport).poll_read(cx, into))?;
        } else {
            let count = self.buffer.len().min(into.remaining());
            into.put_slice(&self.buffer[..count]);
            self.buffer.advance(count);
        }
        count_content(into.filled().len() - before);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut task::Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.transport).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.transport).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.transport).poll_shutdown(cx)
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection")
            .field("buffered", &self.buffer.len())
            .finish_non_exhaustive()
    }
}
