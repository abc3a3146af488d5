//! One connection: its commands, its replies and its blocks of lines.

mod block;
mod command;
pub(crate) mod lease;
mod login;
mod opening;
pub(crate) mod pipeline;

use anyget_core::{Bytes, Connection, Error, ErrorKind, Login, Result};

pub(crate) use command::Offer;
pub(crate) use login::check_login;

use crate::article::header::{Header, without_line_end};
use crate::reply::Reply;
use block::Block;

/// The most bytes that the header of an article may have.
pub(crate) const MAX_HEADER: usize = 1 << 20;

/// A stream gathers the lines that have arrived into chunks of about this many bytes.
pub(crate) const CHUNK_SIZE: usize = 64 << 10;

pub(crate) struct Session {
    connection: Connection,
    /// A login that the server has not wanted yet.
    login: Option<Login>,
    /// How many commands have been sent, or begun, whose status has not been read.
    unanswered: usize,
    /// The multi-line reply that is being read.
    block: Option<Block>,
    status_had_crlf: bool,
    /// Whether the server said something after which it may hang up or say more.
    is_unfit_for_reuse: bool,
    /// Why the server may have hung up: its refusal of the last command, which we could do without.
    last_refusal: Option<Error>,
    selected: Option<Vec<u8>>,
    /// Optional commands that the server has refused.
    lacking: Vec<&'static str>,
}

impl Session {
    /// Whether the next thing that the server sends will be the reply to a new command.
    fn is_idle(&self) -> bool {
        self.unanswered == 0
            && self.block.is_none()
            && !self.is_unfit_for_reuse
            && self.last_refusal.is_none()
            && self.connection.buffered().is_empty()
    }

    /// Makes ready to read the lines after `reply`, or fails if it has not this code.
    pub(crate) fn begin_block(&mut self, reply: &Reply, code: u16) -> Result<()> {
        if reply.code != code {
            return Err(self.fail(reply));
        }
        self.block = Some(Block::new(self.status_had_crlf));
        Ok(())
    }

    /// The block's next line, with its line end and without a dot that was put before it.
    pub(crate) async fn line(&mut self) -> Result<Option<Bytes>> {
        let Some(block) = &mut self.block else {
            return Ok(None);
        };
        let line = self.connection.read_line().await?.unwrap_or_default();
        if !line.ends_with(b"\n") {
            let message = "the reply ended before its closing dot";
            return Err(Error::new(ErrorKind::CutShort, message));
        }
        let content = block.content(line);
        if content.is_none() {
            self.block = None;
        }
        Ok(content)
    }

    /// Whether a whole line has arrived, so that reading it means no wait.
    pub(crate) fn has_line(&self) -> bool {
        memchr::memchr(b'\n', self.connection.buffered()).is_some()
    }

    /// The block's lines up to and including the first empty one.
    pub(crate) async fn header(&mut self) -> Result<Vec<u8>> {
        let mut header = Vec::new();
        while let Some(line) = self.line().await? {
            header.extend_from_slice(&line);
            if header.len() > MAX_HEADER {
                // An article may lack the empty line, and then this is its body.
                if !Header::split(&header).1.is_empty() {
                    break;
                }
                let message = "an article's header is longer than 1 MiB";
                return Err(Error::new(ErrorKind::Limit, message));
            }
            if without_line_end(&line).is_empty() {
                break;
            }
        }
        Ok(header)
    }

    /// The whole reply to `HEAD`, in which some servers put an empty line and others none.
    pub(crate) async fn header_alone(&mut self) -> Result<Vec<u8>> {
        let mut header = self.header().await?;
        if let [.., b'\n', b'\r', b'\n'] | [.., b'\n', b'\n'] = header[..] {
            header.truncate(without_line_end(&header).len());
        }
        match self.line().await? {
            None => Ok(header),
            Some(_) => Err(Error::new(
                ErrorKind::Protocol,
                "the server sent more than a header",
            )),
        }
    }

    async fn exchange(&mut self, line: &[u8]) -> Result<Reply> {
        let last_refusal = self.last_refusal.take();
        let exchanging = async {
            self.send(&[line]).await?;
            self.status().await
        };
        exchanging.await.map_err(|error| match error.kind() {
            ErrorKind::CutShort | ErrorKind::Broken => {
                last_refusal.filter(may_precede_hang_up).unwrap_or(error)
            }
            _ => error,
        })
    }

    async fn send(&mut self, lines: &[impl AsRef<[u8]> + Sync]) -> Result<()> {
        self.unanswered += lines.len();
        self.connection.send_lines(lines).await
    }

    async fn status(&mut self) -> Result<Reply> {
        let (line, has_crlf) = self.connection.read_reply_and_ending().await?;
        self.status_had_crlf = has_crlf;
        let reply = Reply::parse(&line)?;
        self.unanswered -= 1;
        Ok(reply)
    }

    fn fail(&mut self, reply: &Reply) -> Error {
        let error = reply.error();
        self.is_unfit_for_reuse |= error.kind() != ErrorKind::NotFound;
        error
    }
}

/// Whether a server may hang up after such a refusal.
fn may_precede_hang_up(refusal: &Error) -> bool {
    matches!(refusal.server_code(), Some(400 | 480 | 502))
}
