//! One connection, on which each packet is answered by one packet.

use std::fmt::Display;

use anyget_core::{Connection, Error, ErrorKind, Pooled, Result, TraceKind};
use bytes::Bytes;

use crate::wire::{Records, Reply, packet, request};

/// What is assumed of a server that states no size. The original client asks every server for
/// 10,000 bytes of text at a time.
const SAFE_MESSAGE_SIZE: u64 = 12_000;

/// How a Z39.50 version 3 server starts its answer to our init, if it answers at all: an HTTP
/// error, an init response, or a close.
const VERSION_3_STARTS: [u8; 3] = [b'H', 0xb5, 0xbf];

/// A connection to a WAIS server, which Z39.50 calls an association.
#[derive(Debug)]
pub(crate) struct Association {
    connection: Connection,
    message_size: u64,
    is_initialized: bool,
    init_refused: bool,
}

/// What the server's answer to the init shows it to be.
#[derive(Debug)]
pub(crate) enum ServerKind {
    Wais,
    /// It behaved as a Z39.50 version 3 server does, and this is how that failed.
    Version3(Error),
}

impl Association {
    pub(crate) fn new(connection: Connection) -> Self {
        Self {
            connection,
            message_size: SAFE_MESSAGE_SIZE,
            is_initialized: false,
            init_refused: false,
        }
    }

    /// Sends the init, unless that is done. WAIS can do without one, so a refusal is no failure yet.
    pub(crate) async fn initialize(&mut self) -> Result<ServerKind> {
        if std::mem::replace(&mut self.is_initialized, true) {
            return Ok(ServerKind::Wais);
        }
        self.trace(TraceKind::Sent, "init");
        let body = match self.exchange(&request::init()).await {
            Ok(body) => body,
            Err(error) if self.suggests_version_3(&error) => {
                return Ok(ServerKind::Version3(error));
            }
            Err(error) => return Err(error),
        };
        if let Reply::Init(reply) = Reply::decode(&body)? {
            let verdict = if reply.accepted {
                "accepted"
            } else {
                "refused"
            };
            let (name, version) = (reply.name.escape_ascii(), reply.version.escape_ascii());
            self.trace(
                TraceKind::Received,
                format_args!("init {verdict} by {name} {version}"),
            );
            self.init_refused = !reply.accepted;
            if let Some(size) = reply.message_size {
                self.message_size = size.min(request::OFFERED_SIZE.into());
            }
        }
        Ok(ServerKind::Wais)
    }

    /// The size that no reply will pass.
    pub(crate) fn message_size(&self) -> u64 {
        self.message_size
    }

    /// Sends a search or retrieval, and gives the reply's bytes and its records. There are no
    /// records if the server did not understand, or could not fit its answer in a message.
    pub(crate) async fn query(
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

/// Keeps the connection for another request, unless the server has sent more than was asked for.
pub(crate) fn release(association: Pooled<Association>) {
    if association.connection.buffered().is_empty() {
        association.release();
    }
}
