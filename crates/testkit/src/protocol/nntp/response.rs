//! The reply to one command.

use std::io;

use super::article::BodyLines;
use crate::server::Client;
use crate::text::Crlf;

pub(super) const BAD_SYNTAX: &str = "501 Syntax error";

/// A response, or the status line of a refusal.
pub(super) type Outcome<T = Response> = Result<T, &'static str>;

/// A status line, and the lines that follow it if there are any.
pub(super) struct Response {
    pub(super) status: Vec<u8>,
    block: Option<Vec<u8>>,
    /// The rest of the block, which is never held whole.
    body: Option<BodyLines>,
}

impl Response {
    pub(super) fn status(status: impl Into<Vec<u8>>) -> Self {
        Self {
            status: status.into(),
            block: None,
            body: None,
        }
    }

    pub(super) fn block(status: impl Into<Vec<u8>>, block: impl Into<Vec<u8>>) -> Self {
        Self {
            block: Some(block.into()),
            ..Self::status(status)
        }
    }

    pub(super) fn with_body(self, body: BodyLines) -> Self {
        let body = Some(body);
        Self { body, ..self }
    }

    pub(super) async fn send(mut self, client: &mut Client) -> io::Result<()> {
        client.send_line(self.status).await?;
        let Some(block) = self.block else {
            return Ok(());
        };
        let mut lines = Crlf::dotted();
        let mut unsent = lines.convert(&block);
        while let Some(chunk) = self.body.as_mut().map_or(Ok(None), BodyLines::next)? {
            client.send(unsent).await?;
            unsent = lines.convert(&chunk);
        }
        client.send([unsent, lines.end()].concat()).await
    }
}

impl From<&str> for Response {
    fn from(status: &str) -> Self {
        Self::status(status)
    }
}
