//! One connection from its init to its close, which Z39.50 calls an association.

use std::fmt::Display;

use anyget_core::{Bytes, Connection, Error, ErrorKind, Login, Remedy, Result, TraceKind};

use crate::ber::{BerError, Framer};
use crate::pdu::reply::{self, Batch};
use crate::pdu::request;
use crate::query::Query;
use crate::syntax::Syntax;

/// The first byte of any message: a constructed element with a context tag.
const MESSAGE_STARTS: std::ops::RangeInclusive<u8> = 0xa0..=0xbf;

#[derive(Debug)]
pub(crate) struct Association {
    connection: Connection,
    /// Version 2 has no close.
    expects_close: bool,
    implementation: String,
}

impl Association {
    pub(crate) async fn start(connection: Connection, login: Option<Login>) -> Result<Self> {
        let mut this = Self {
            connection,
            expects_close: false,
            implementation: String::new(),
        };
        let summary = match &login {
            Some(login) => format!("init as {}", login.user().escape_ascii()),
            None => "init".into(),
        };
        let message = this.exchange(&request::init(login.as_ref()), summary).await;
        let init = reply::init(&message.map_err(suggest_wais)?)?;
        if !init.accepted {
            this.trace(TraceKind::Received, "init refused");
            let password = login.as_ref().and_then(Login::password).unwrap_or_default();
            let error = match init.diagnostic {
                Some(diagnostic) => diagnostic.without_password(password).into(),
                None => Error::new(ErrorKind::Login, "the server refused the session"),
            };
            return Err(match (error.kind(), login) {
                (ErrorKind::Login, None) => error
                    .with_hint("it may want a user and password")
                    .with_remedy(Remedy::GiveLogin),
                _ => error,
            });
        }
        this.trace(
            TraceKind::Received,
            format!("init accepted by {}", init.implementation),
        );
        Ok(Self {
            expects_close: init.speaks_version_3,
            implementation: init.implementation,
            ..this
        })
    }

    /// The name and version of the server's program, which may be empty.
    pub(crate) fn implementation(&self) -> &str {
        &self.implementation
    }

    /// Makes the result set, and gives its size.
    pub(crate) async fn search(&mut self, databases: &[Vec<u8>], query: &Query) -> Result<u64> {
        let summary = format!("search {}", databases.join(&b'+').escape_ascii());
        let total = reply::search(
            &self
                .exchange(&request::search(databases, query), summary)
                .await?,
        )?;
        self.trace(TraceKind::Received, format!("hits: {total}"));
        Ok(total)
    }

    pub(crate) async fn present(
        &mut self,
        first: u32,
        count: u32,
        syntax: &Syntax,
        element_set: Option<&[u8]>,
    ) -> Result<Batch> {
        let summary = format!("present {count} from {first} as {syntax}");
        let message = self
            .exchange(
                &request::present(first, count, syntax, element_set),
                summary,
            )
            .await?;
        let batch = reply::present(&message, count, syntax)?;
        match &batch {
            Ok(items) => self.trace(TraceKind::Received, format!("records: {}", items.len())),
            Err(diagnostic) => self.trace(TraceKind::Received, diagnostic),
        }
        Ok(batch)
    }

    /// Sends the close, once. The work is done by now, so it neither waits for the answer nor fails.
    pub(crate) async fn close(&mut self) {
        if std::mem::take(&mut self.expects_close) {
            self.trace(TraceKind::Sent, "close");
            let _ = self.connection.send(&request::close()).await;
        }
    }

    async fn exchange(&mut self, request: &[u8], summary: String) -> Result<Bytes> {
        self.trace(TraceKind::Sent, summary);
        self.connection.send(request).await?;
        let mut framer = Framer::default();
        loop {
            let arrived = self.connection.buffered();
            if arrived
                .first()
                .is_some_and(|first| !MESSAGE_STARTS.contains(first))
            {
                return Err(BerError::NotZ3950.into());
            }
            if let Some(length) = framer.advance(arrived)? {
                return self.connection.read_bytes(length).await;
            }
            if !self.connection.fill().await? {
                return Err(self.connection.closed_early());
            }
        }
    }

    fn trace(&self, kind: TraceKind, line: impl Display) {
        self.connection.context().trace(kind, line);
    }
}

/// A WAIS server, which has the same port, hangs up on our init.
fn suggest_wais(error: Error) -> Error {
    match error.kind() {
        ErrorKind::EmptyReply | ErrorKind::Broken => {
            error.with_hint("if it is a WAIS server, use wais://")
        }
        _ => error,
    }
}
