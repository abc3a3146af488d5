//! A socket with or without TLS.

#[cfg(feature = "tls")]
use std::sync::Arc;

use anyget_core::{Context, Host, Result};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

pub(crate) trait Socket: AsyncRead + AsyncWrite + Send + Unpin {
    fn tcp(&self) -> &TcpStream;

    fn into_tcp(self: Box<Self>) -> TcpStream;
}

impl Socket for TcpStream {
    fn tcp(&self) -> &TcpStream {
        self
    }

    fn into_tcp(self: Box<Self>) -> TcpStream {
        *self
    }
}

#[cfg(feature = "tls")]
impl Socket for tokio_rustls::client::TlsStream<TcpStream> {
    fn tcp(&self) -> &TcpStream {
        self.get_ref().0
    }

    fn into_tcp(self: Box<Self>) -> TcpStream {
        self.into_inner().0
    }
}

/// The TLS of one login. Servers want its data connections to resume its own session.
#[cfg(feature = "tls")]
pub(crate) struct Tls {
    config: Arc<rustls::ClientConfig>,
    host: Host,
}

#[cfg(feature = "tls")]
impl Tls {
    pub(crate) fn new(host: &Host, context: &Context) -> Result<Self> {
        Ok(Self {
            config: Arc::new(context.tls_config(None)?),
            host: host.clone(),
        })
    }

    pub(super) async fn wrap(
        &self,
        socket: TcpStream,
        context: &Context,
    ) -> Result<Box<dyn Socket>> {
        let handshake = context.tls_handshake(Arc::clone(&self.config), &self.host, socket);
        Ok(Box::new(handshake.await?))
    }
}

#[cfg(not(feature = "tls"))]
pub(crate) enum Tls {}

#[cfg(not(feature = "tls"))]
impl Tls {
    pub(crate) fn new(_: &Host, _: &Context) -> Result<Self> {
        use anyget_core::{Error, ErrorKind};
        Err(Error::new(ErrorKind::Tls, "this build has no TLS")
            .with_hint("turn on the feature \"tls\""))
    }

    pub(super) async fn wrap(&self, _: TcpStream, _: &Context) -> Result<Box<dyn Socket>> {
        match *self {}
    }
}
