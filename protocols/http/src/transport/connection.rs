//! One connection to a server or proxy.

use std::net::SocketAddr;

use anyget_core::{Context, Result};
use hyper::Response;
use reqwest::Body;

use super::direct::Direct;
use super::socket::Socket;
use crate::message::Message;

pub(crate) enum Connection {
    Direct(Direct),
    Socket(Socket),
}

impl Connection {
    /// Sends and traces the message, and waits for the head of the reply.
    pub(super) async fn send(
        &mut self,
        message: &Message,
        context: &Context,
    ) -> Result<Response<Body>> {
        match self {
            Self::Direct(direct) => direct.send(message, context).await,
            Self::Socket(socket) => socket.send(message, context).await,
        }
    }

    pub(super) fn peer(&self) -> Option<SocketAddr> {
        match self {
            Self::Direct(direct) => direct.peer(),
            Self::Socket(socket) => socket.peer,
        }
    }

    /// A second handle, if the connection can carry several requests at once.
    pub(super) fn multiplexed(&self) -> Option<Self> {
        match self {
            Self::Direct(direct) if direct.is_http2() => Some(Self::Direct(direct.clone())),
            _ => None,
        }
    }

    /// Whether requests carry a login for a proxy, whose refusal then looks like the server's.
    pub(super) fn logs_in_to_proxy(&self) -> bool {
        matches!(self, Self::Socket(socket) if socket.proxy_login().is_some())
    }
}
