//! Getting a message to the server, and the head of its reply back.
//!
//! Every request takes one path: [`Transport::send`] borrows a connection from the pool or dials
//! one, and repeats what the server did not process. A connection is reqwest's where reqwest can
//! follow the route and send the message as it is. It takes no socket of ours and adds headers of
//! its own, so any other connection is hyper's HTTP/1 on a socket that the context dialled.

mod connection;
mod direct;
mod failure;
mod head;
mod reply;
mod settings;
mod socket;
mod trace;
mod wire;

use anyget_core::{
    ByteStream, Context, Endpoint, Error, ErrorKind, Exchange, Pool, PoolKey, Pooled, Request,
    Result, TraceKind, close_idle_connections,
};

use crate::coding::is_identity_transfer;
use crate::message::Message;
pub(crate) use connection::Connection;
use direct::Direct;
use failure::Retry;
pub(crate) use reply::Reply;
use socket::Socket;

/// How often one message is tried, not counting tries on connections that had gone stale.
const MAX_ATTEMPTS: usize = 4;

/// The way to one server.
#[derive(Clone)]
pub(crate) struct Transport {
    pool: Pool<Connection>,
    key: PoolKey,
    server: Endpoint,
    context: Context,
    /// Whether the reply came from an archive, so that the server may be asked for nothing more.
    is_offline: bool,
}

impl Transport {
    pub(crate) fn new(
        pool: &Pool<Connection>,
        request: &Request,
        context: &Context,
    ) -> Result<Self> {
        let server = Endpoint::from_url(request.url())?;
        Ok(Self {
            pool: pool.clone(),
            key: PoolKey::new(&server, request, context),
            server,
            context: context.clone(),
            is_offline: false,
        })
    }

    /// Reads a stored reply as if it had come for the message.
    pub(crate) async fn read_stored(
        stored: ByteStream,
        message: &Message,
        request: &Request,
    ) -> Result<(Self, Reply)> {
        let context = &Context::new();
        let transport = Self {
            is_offline: true,
            ..Self::new(&Pool::new(), request, context)?
        };
        let wire = tokio::io::join(stored, tokio::io::sink());
        let socket = Socket::over(anyget_core::Connection::new(wire, context), None).await?;
        let mut connection = (transport.pool).lend(&transport.key, Connection::Socket(socket));
        let response = connection.send(message, context).await?;
        let reply = Reply::new(response, connection, true, message, context);
        Ok((transport, reply))
    }

    /// Sends the message, and waits for the status and headers of the reply.
    pub(crate) async fn send(&self, message: &Message) -> Result<Reply> {
        if self.is_offline {
            let complaint = "the archive has only the first part of the content";
            return Err(Error::new(ErrorKind::CutShort, complaint));
        }
        let mut attempt = Attempt {
            transport: self,
            message,
            needs_socket: false,
        };
        let mut earlier = None;
        for _ in 1..MAX_ATTEMPTS {
            let error = match self.pool.run(&self.key, &self.context, &attempt).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            match (Retry::after(&error), earlier) {
                (Some(Retry::Again), _) => {}
                (Some(Retry::OnSocket), _) if !attempt.needs_socket => attempt.needs_socket = true,
                (Some(Retry::AfterClosingIdle), _) if close_idle_connections().await => {}
                // A server that accepts only one connection is gone, so the first error says more.
                (_, Some(earlier)) if error.kind() == ErrorKind::Connect => return Err(earlier),
                _ => return Err(error),
            }
            let note = format!("{}; asking again", error.message());
            self.context.trace(TraceKind::Note, note);
            earlier = attempt.needs_socket.then_some(error);
        }
        self.pool.run(&self.key, &self.context, &attempt).await
    }
}

struct Attempt<'a> {
    transport: &'a Transport,
    message: &'a Message,
    /// Whether reqwest has tried, and could not do it.
    needs_socket: bool,
}

impl Attempt<'_> {
    fn suits_reqwest(&self) -> bool {
        !self.needs_socket && Direct::can_send(self.message)
    }

    /// Puts an HTTP/2 connection in the pool while it is in use, for other requests to join.
    fn share(&self, connection: &Connection) -> bool {
        let Transport { pool, key, .. } = self.transport;
        let shared = connection.multiplexed();
        shared.map(|it| pool.lend(key, it).release()).is_some()
    }
}

impl Exchange for Attempt<'_> {
    type Connection = Connection;
    type Output = Reply;

    async fn dial(&self) -> Result<Connection> {
        let Transport {
            server, context, ..
        } = self.transport;
        // Boxed, so that a request on a kept connection does not carry this large state around.
        Box::pin(async {
            let route = context.route(server).await?;
            if self.suits_reqwest() && Direct::can_follow(&route, self.message) {
                return Direct::new(route, self.message, context).map(Connection::Direct);
            }
            let socket = Socket::dial(route, server, self.message, context).await;
            socket.map(Connection::Socket)
        })
        .await
    }

    async fn run(&self, mut connection: Pooled<Connection>) -> Result<Reply> {
        let context = &self.transport.context;
        let was_shared = self.share(&connection);
        let response = connection.send(self.message, context).await?;
        // A new connection is shared only after its first reply, so that other requests can't use
        // up a server's limit on requests before this one is served.
        let is_shared = was_shared || self.share(&connection);
        trace::received(&response, context);
        if let Some(log) = &self.message.log {
            log.record(|report, _| report.peer = connection.peer());
            if log.keeps_heads() {
                head::record(&response, log);
            }
        }
        // hyper drops `Content-Length` beside `Transfer-Encoding: identity`. Only on a socket of
        // ours can it be recovered.
        if matches!(*connection, Connection::Direct(_)) && is_identity_transfer(response.headers())
        {
            return Err(failure::length_needs_socket());
        }
        Ok(Reply::new(
            response,
            connection,
            is_shared,
            self.message,
            context,
        ))
    }

    fn can_reuse(&self, idle: &Connection) -> bool {
        match idle {
            Connection::Direct(direct) => self.suits_reqwest() && direct.can_take(self.message),
            Connection::Socket(socket) => socket.is_open(),
        }
    }
}
