//! The connector and the stream that suppaftp is given.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{self, Poll};
use std::{fmt, io};

use anyget_core::{Context, Error, async_trait};
use suppaftp::tokio::{AsyncTlsConnector, TokioTlsStream};
use suppaftp::{FtpError, FtpResult};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::dialogue::SharedDialogue;
use super::socket::{Socket, Tls};
use super::stream::ControlStream;

/// Wraps a login's sockets: first the control connection, then each data connection.
pub(crate) struct Connector {
    dialogue: SharedDialogue,
    tls: Option<Tls>,
    context: Context,
    has_control: AtomicBool,
}

impl Connector {
    pub(crate) fn new(dialogue: &SharedDialogue, tls: Option<Tls>, context: &Context) -> Self {
        Self {
            dialogue: dialogue.clone(),
            tls,
            context: context.clone(),
            has_control: AtomicBool::new(false),
        }
    }
}

#[async_trait]
impl AsyncTlsConnector for Connector {
    type Stream = Channel;

    async fn connect(&self, _domain: &str, socket: TcpStream) -> FtpResult<Channel> {
        let socket = match &self.tls {
            Some(tls) => tls.wrap(socket, &self.context).await,
            None => Ok(Box::new(socket) as _),
        };
        Ok(
            match (socket, self.has_control.swap(true, Ordering::Relaxed)) {
                (Ok(socket), false) => {
                    Channel::Control(ControlStream::new(socket, &self.dialogue, &self.context))
                }
                (Ok(socket), true) => Channel::Data(socket),
                (Err(error), _) => Channel::Failed(error),
            },
        )
    }
}

pub(crate) enum Channel {
    Control(ControlStream<Box<dyn Socket>>),
    Data(Box<dyn Socket>),
    /// A failed handshake, reported at the first use: from a connector, suppaftp would keep only
    /// the error's text.
    Failed(Error),
}

trait Duplex: AsyncRead + AsyncWrite + Unpin {}

impl<T: AsyncRead + AsyncWrite + Unpin> Duplex for T {}

impl Channel {
    fn duplex(&mut self) -> io::Result<Pin<&mut dyn Duplex>> {
        match self {
            Self::Control(line) => Ok(Pin::new(line)),
            Self::Data(socket) => Ok(Pin::new(socket)),
            Self::Failed(error) => Err(error.clone().into()),
        }
    }
}

impl TokioTlsStream for Channel {
    type InnerStream = Self;

    fn tcp_stream(self) -> FtpResult<TcpStream> {
        match self {
            Self::Control(ControlStream { socket, .. }) | Self::Data(socket) => {
                Ok(socket.into_tcp())
            }
            Self::Failed(error) => Err(FtpError::ConnectionError(error.into())),
        }
    }

    fn get_ref(&self) -> &TcpStream {
        match self {
            Self::Control(ControlStream { socket, .. }) | Self::Data(socket) => socket.tcp(),
            Self::Failed(_) => unreachable!("suppaftp asks only for a socket that has replied"),
        }
    }

    fn mut_ref(&mut self) -> &mut Self {
        self
    }
}

impl AsyncRead for Channel {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut task::Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.duplex()?.poll_read(cx, into)
    }
}

impl AsyncWrite for Channel {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut task::Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.duplex()?.poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        self.duplex()?.poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<io::Result<()>> {
        self.duplex()?.poll_shutdown(cx)
    }
}

impl fmt::Debug for Connector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connector").finish_non_exhaustive()
    }
}

impl fmt::Debug for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Channel").finish_non_exhaustive()
    }
}
