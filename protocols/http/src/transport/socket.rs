//! HTTP/1 on a socket that the context dialled: to a proxy, through a tunnel, or to the server.

use std::net::SocketAddr;

use anyget_core::{
    Context, Endpoint, Error, ErrorKind, Login, Proxy, ProxyKind, Result, Route, TransferLog,
};
use hyper::client::conn::http1::SendRequest;
use hyper::header::{CONTENT_LENGTH, PROXY_AUTHORIZATION};
use hyper::{Request, Response, Version};
use hyper_util::rt::TokioIo;
use reqwest::Body;

use super::head::ExactHead;
use super::wire::{Wire, WireHandle};
use super::{failure, settings, trace};
use crate::message::{Message, authorization, unusable_url};
use crate::{HttpVersion, coding};

pub(crate) struct Socket {
    sender: SendRequest<Body>,
    wire_handle: WireHandle,
    pub(super) peer: Option<SocketAddr>,
    /// The proxy that reads the requests. One that only tunnels is not named here.
    proxy: Option<Proxy>,
}

impl Socket {
    pub(super) async fn dial(
        route: Route,
        server: &Endpoint,
        message: &Message,
        context: &Context,
    ) -> Result<Self> {
        // A proxy finds the server by the URL, so any other target needs a tunnel.
        let proxy = route.proxy().cloned().filter(|proxy| {
            proxy.kind() == ProxyKind::Http
                && !proxy.always_tunnels()
                && !message.is_secure()
                && route.target() == server
        });
        let route = match proxy {
            Some(_) => route.without_tunnel(),
            None if message.foreign_url.is_none() => route,
            None => {
                let complaint = format!("only an HTTP proxy can fetch {}:", server.scheme());
                return Err(Error::new(ErrorKind::UnknownScheme, complaint));
            }
        };
        let socket = context.dial(&route).await?;
        let peer = socket.peer_addr().ok();
        let connection = anyget_core::Connection::new(socket, context);
        #[cfg(feature = "tls")]
        let connection = match message.is_secure() {
            true => connection.start_tls(server.host()).await?,
            false => connection,
        };
        let socket = Self::over(connection, proxy).await?;
        Ok(Self { peer, ..socket })
    }

    pub(super) async fn over(
        connection: anyget_core::Connection,
        proxy: Option<Proxy>,
    ) -> Result<Self> {
        let (wire, wire_handle) = Wire::new(connection);
        let handshake = settings::hyper().handshake(TokioIo::new(wire));
        let (sender, driver) = handshake.await.map_err(failure::in_exchange)?;
        // It ends with the connection, and its errors reach whoever waits for a reply.
        tokio::spawn(driver);
        Ok(Self {
            sender,
            wire_handle,
            peer: None,
            proxy,
        })
    }

    pub(super) fn is_open(&self) -> bool {
        !self.sender.is_closed()
    }

    pub(super) fn proxy_login(&self) -> Option<&Login> {
        self.proxy.as_ref()?.login()
    }

    pub(super) async fn send(
        &mut self,
        message: &Message,
        context: &Context,
    ) -> Result<Response<Body>> {
        let target = match self.proxy {
            Some(_) => message.absolute_form(),
            None => message.origin_form(),
        };
        let mut request = Request::new(Body::default());
        *request.method_mut() = message.method.clone();
        *request.uri_mut() = target.parse().map_err(unusable_url)?;
        if message.max_version == HttpVersion::V1_0 {
            *request.version_mut() = Version::HTTP_10;
        }
        // The server must not get a proxy's secret.
        *request.headers_mut() =
            message.header_map(|name| self.proxy.is_some() || name != PROXY_AUTHORIZATION);
        if let Some(login) = self.proxy_login().and_then(authorization) {
            request.headers_mut().insert(PROXY_AUTHORIZATION, login);
        }
        let sending = async {
            self.sender.ready().await?;
            self.wire_handle.start(&message.spellings);
            trace::sent(message, &target, request.headers(), context);
            self.sender.send_request(request).await
        };
        let outcome = context.unless_idle(sending).await?;
        let mut response = outcome.map_err(failure::in_exchange)?;
        let head = self.wire_handle.finish();
        if coding::is_identity_transfer(response.headers())
            && let Some(length) = head.content_length()
        {
            response.headers_mut().insert(CONTENT_LENGTH, length);
        }
        if message.log.as_ref().is_some_and(TransferLog::keeps_heads) {
            response
                .extensions_mut()
                .insert(ExactHead(head.into_heads()));
        }
        Ok(response.map(Body::wrap))
    }
}
