//! The driver: one packet out, one packet back.

use std::fmt::Display;

use anyget_core::{Connection, Error, ErrorKind, Pool, PoolKey, Result, TraceKind};
use bytes::Bytes;

use crate::wire::{Records, Reply, packet, request};

/// What is assumed of a server that states no size. The original client asks every server for
/// 10,000 bytes of text at a time.
const SAFE_MESSAGE_SIZE: u64 = 12_000;

/// How a Z39.50 version 3 server starts its answer to our init, if it answers at all: an HTTP
/// error, an init response, or a close.
const VERSION_3_STARTS: [u8; 3] = [b'H', 0xb5, 0xbf];

/// A connection to a WAIS server, between requests.
#[derive(Debug)]
pub(crate) struct Link {
    connection: Connection,
    message_size: u64,
    init_refused: bool,
}

/// How a server took the init.
#[derive(Debug)]
pub(crate) enum Greeting {
    Wais(Link),
    /// It behaved as a Z39.50 version 3 server does, and this is how that failed.
    Version3(Error),
}

/// Where a link goes when its work is done.
#[derive(Debug, Clone)]
pub(crate) struct Home {
    pub(crate) pool: Pool<Link>,
    pub(crate) key: PoolKey,
}

impl Link {
    /// Sends the init. WAIS can do without one, so a refusal is not yet a failure.
    pub(crate) async fn start(connection: Connection) -> Result<Greeting> {
        let mut link = Self {
            connection,
            message_size: SAFE_MESSAGE_SIZE,
            init_refused: false,
        };
        link.trace(TraceKind::Sent, "init");
        let body = match link.exchange(&request::init()).await {
            Ok(body) => body,
            Err(error) if link.suggests_version_3(&error) => return Ok(Greeting::Version3(error)),
            Err(error) => return Err(error),
        };
        if let Reply::Init(reply) = Reply::decode(&body)? {
            let verdict = if reply.accepted {
                "accepted"
            } else {
                "refused"
            };
            let (name, version) = (reply.name.escape_ascii(), reply.version.escape_ascii());
            link.trace(
                TraceKind::Received,
                format_args!("init {verdict} by {name} {version}"),
            );
            link.init_refused = !reply.accepted;
            if let Some(size) = reply.message_size {
                link.message_size = size.min(request::OFFERED_SIZE.into());
            }
        }
        Ok(Greeting::Wais(link))
    }

    /// The size that no reply will pass.
    pub(crate) fn message_size(&self) -> u64 {
        self.message_size
    }

    /// Sends a search or retrieval, and gives the reply's bytes and its records. There are no
    /// records if the server did not understand, or could not fit its answer in a message.
    pub(crate) async fn ask(
        &mut self,
        packet: &[u8],
        summary: impl Display,
    ) -> Result<(Bytes, Option<Records>)> {
        self.trace(TraceKind::Sent, summary);
        let body = self
            .exchange(packet)
            .await
            .map_err(|error| self.explain(error))?;
        let records = match Reply::decode(&body)? {
            Reply::Records(records) => Some(records),
            Reply::Empty => None,
            Reply::Init(_) => {
                return Err(Error::new(
                    ErrorKind::Protocol,
                    "the server answered a search as an init",
                ));
            }
        };
        match &records {
            Some(records) => self.trace(TraceKind::Received, records),
            None => self.trace(TraceKind::Received, "an empty packet"),
        }
        Ok((body, records))
    }

    /// Keeps the link for another request, unless the server has said more than it was asked.
    pub(crate) fn release(self, home: &Home) {
        if self.connection.buffered().is_empty() {
            home.pool.put(home.key.clone(), self);
        }
    }

    async fn exchange(&mut self, request: &[u8]) -> Result<Bytes> {
        self.connection.send(request).await?;
        let length = loop {
            if let Some(length) = packet::body_len(self.connection.buffered())? {
                break length;
            }
            if !self.connection.fill().await? {
                return Err(match self.connection.buffered() {
                    [] => Error::new(ErrorKind::EmptyReply, "the server closed without a reply"),
                    _ => self.connection.closed_early(),
                });
            }
        };
        let packet = self
            .connection
            .read_bytes(packet::HEADER_LEN + length)
            .await?;
        Ok(packet.slice(packet::HEADER_LEN..))
    }

    fn suggests_version_3(&self, error: &Error) -> bool {
        match self.connection.buffered().first() {
            Some(first) => VERSION_3_STARTS.contains(first),
            // A reset is more likely a fault on the way, which a retry may get past.
            None => error.kind() == ErrorKind::EmptyReply,
        }
    }

    fn explain(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::EmptyReply | ErrorKind::Broken if self.init_refused => {
                Error::new(ErrorKind::AccessDenied, "the server refused the connection")
            }
            ErrorKind::EmptyReply => {
                error.with_hint("WAIS servers do that when a document's database or id is wrong")
            }
            _ => error,
        }
    }

    fn trace(&self, kind: TraceKind, line: impl Display) {
        self.connection.context().trace(kind, line);
    }
}
