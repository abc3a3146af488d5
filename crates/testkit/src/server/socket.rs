//! A connection with or without TLS, and the ways to end it.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rustls::ServerConfig;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::shared::Shared;

const READ_SIZE: usize = 16 * 1024;

/// How long a closed connection is still read. Unread input would turn the close into a reset.
const LINGER: Duration = Duration::from_secs(5);

/// Ends when the client has closed its side too.
type LingerTask = tokio::task::JoinHandle<()>;

#[derive(Default)]
pub(crate) enum Socket {
    Plain(TcpStream),
    Tls(Box<TlsStream<TcpStream>>),
    #[default]
    Gone,
}

impl Socket {
    pub(crate) fn new(stream: TcpStream) -> Self {
        // Pieces must leave when they are written, or a split reply would be joined again.
        let _ = stream.set_nodelay(true);
        // FTP's ABOR and telnet's Synch come as urgent data, whose last byte would else be lost.
        let _ = socket2::SockRef::from(&stream).set_out_of_band_inline(true);
        Self::Plain(stream)
    }

    pub(crate) fn is_tls(&self) -> bool {
        matches!(self, Self::Tls(_))
    }

    pub(crate) fn peer(&mut self) -> io::Result<SocketAddr> {
        self.tcp()?.peer_addr()
    }

    pub(crate) async fn start_tls(&mut self, shared: &Shared) -> io::Result<()> {
        self.accept_tls(shared.acceptor.clone()).await
    }

    /// For a client that only writes. Its close would become a reset if TLS 1.3's session tickets
    /// lay unread, and the end of its data would be lost.
    pub(crate) async fn start_tls_without_tickets(&mut self, shared: &Shared) -> io::Result<()> {
        let acceptor = shared.acceptor.as_ref().map(|acceptor| {
            let mut config = ServerConfig::clone(acceptor.config());
            config.send_tls13_tickets = 0;
            TlsAcceptor::from(Arc::new(config))
        });
        self.accept_tls(acceptor).await
    }

    async fn accept_tls(&mut self, acceptor: Option<TlsAcceptor>) -> io::Result<()> {
        let (Self::Plain(stream), Some(acceptor)) = (std::mem::take(self), acceptor) else {
            return Err(aborted());
        };
        *self = Self::Tls(Box::new(acceptor.accept(stream).await?));
        Ok(())
    }

    /// Adds what arrives to `buffer`. False at the end.
    pub(super) async fn read(&mut self, buffer: &mut Vec<u8>) -> io::Result<bool> {
        buffer.reserve(READ_SIZE);
        let read = match self {
            Self::Plain(stream) => read_past_urgent_mark(stream, buffer).await,
            Self::Tls(stream) => stream.read_buf(buffer).await,
            Self::Gone => Err(aborted()),
        };
        match read {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
            read => Ok(read? > 0),
        }
    }

    pub(super) async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Plain(stream) => stream.write_all(bytes).await,
            Self::Tls(stream) => {
                stream.write_all(bytes).await?;
                stream.flush().await
            }
            Self::Gone => Err(aborted()),
        }
    }

    /// Ends the connection properly.
    pub(crate) async fn close(&mut self) -> LingerTask {
        if let Self::Tls(stream) = self {
            let _ = stream.shutdown().await;
        }
        self.cut().await
    }

    /// Ends the connection beneath TLS.
    pub(crate) async fn cut(&mut self) -> LingerTask {
        let mut socket = std::mem::take(self);
        if let Ok(stream) = socket.tcp() {
            let _ = stream.shutdown().await;
        }
        tokio::task::spawn_local(async move {
            let _ = tokio::time::timeout(LINGER, socket.stall()).await;
        })
    }

    /// Ends the connection after an error, by a reset if that was one.
    pub(crate) async fn break_off(&mut self, error: &io::Error) {
        match error.kind() {
            io::ErrorKind::ConnectionReset => drop(self.reset()),
            _ => drop(self.cut().await),
        }
    }

    /// Resets the connection, and gives the error that ends the conversation.
    pub(crate) fn reset(&mut self) -> io::Error {
        if let Ok(stream) = std::mem::take(self).tcp() {
            let _ = socket2::SockRef::from(&*stream).set_linger(Some(Duration::ZERO));
        }
        aborted()
    }

    /// Waits until the client closes, and gives the error that ends the conversation.
    pub(crate) async fn stall(&mut self) -> io::Error {
        if let Ok(stream) = self.tcp() {
            let _ = tokio::io::copy(stream, &mut tokio::io::sink()).await;
        }
        aborted()
    }

    fn tcp(&mut self) -> io::Result<&mut TcpStream> {
        match self {
            Self::Plain(stream) => Ok(stream),
            Self::Tls(stream) => Ok(stream.get_mut().0),
            Self::Gone => Err(aborted()),
        }
    }
}

/// A read stops short at urgent data. `read_buf` would take that to mean that no more is waiting.
async fn read_past_urgent_mark(stream: &TcpStream, buffer: &mut Vec<u8>) -> io::Result<usize> {
    loop {
        // A client that never pauses must not keep the others from their turn.
        tokio::task::coop::consume_budget().await;
        stream.readable().await?;
        match stream.try_read_buf(buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            read => return read,
        }
    }
}

pub(super) fn aborted() -> io::Error {
    io::ErrorKind::ConnectionAborted.into()
}
