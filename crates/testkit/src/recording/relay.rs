//! Passing one connection on to the real server.
//!
//! Requests that a client sends together go to the server one at a time, so that each reply can be
//! put with its request. What the server says is passed on as it comes, however odd it is.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, OptionFuture};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep_until};

use super::addresses::{PassiveReply, Readdresser};
use super::exchange::{Ending, final_code, invites_article};
use super::log::ConnectionLog;
use super::origin::{Origin, Wire};
use super::relay_data::{self, DRAINING_TIME};
use super::requests::{HIDDEN, Request, Requests};
use crate::server::{Client, MAX_REQUEST};
use crate::text::{Crlf, find, ftp_command, split_at_byte, starts_ignoring_case, without_line_end};

/// How long the next request waits for a reply that has not begun, or that does not look whole.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
const PARTIAL_REPLY_TIMEOUT: Duration = Duration::from_secs(2);

/// The start of a line waits for its end, which may have to be rewritten, within these bounds.
const PARTIAL_LINE_TIMEOUT: Duration = Duration::from_millis(200);
const MAX_HELD: usize = 64 * 1024;

/// The NNTP replies that go on up to a lone dot. So does 211, after `LISTGROUP`.
const BLOCK_CODES: [u16; 11] = [100, 101, 215, 220, 221, 222, 224, 225, 230, 231, 282];

pub(super) struct Relay<'a> {
    server: &'a Origin,
    stream: TcpStream,
    peer: SocketAddr,
    client: &'a mut Client,
    log: ConnectionLog,
    requests: Requests<'a>,
    reply: Reply<'a>,
    /// What the server has sent, and the client not yet got.
    held: Vec<u8>,
    last_received: Instant,
    data: Option<LocalBoxFuture<'static, io::Result<()>>>,
    is_client_sending: bool,
    /// When to give up, once the client has gone.
    deadline: Option<Instant>,
}

/// What is known of the reply that is coming.
struct Reply<'a> {
    verb: String,
    /// The request's password, which the reply might repeat.
    password: Vec<u8>,
    readdresser: Readdresser<'a>,
    first_line: Option<Vec<u8>>,
    last_line: Vec<u8>,
}

impl<'a> Reply<'a> {
    fn new(server: &'a Origin, client: &Client) -> Self {
        Self {
            verb: String::new(),
            password: Vec::new(),
            readdresser: Readdresser::new(server, client.shared.address),
            first_line: None,
            last_line: Vec::new(),
        }
    }

    fn without_secrets(&self, line: &[u8]) -> Vec<u8> {
        if self.readdresser.is_in_head && starts_ignoring_case(line, b"set-cookie:") {
            let (name, rest) = split_at_byte(line, b'=');
            let value = rest.iter().take_while(|byte| !b";\r\n".contains(byte));
            return [name, b"=", HIDDEN.as_bytes(), &rest[value.count()..]].concat();
        }
        // The reply's code stays, even if it is the password.
        let (code, mut words) = line.split_at(line.len().min(3));
        let mut kept = code.to_vec();
        while !self.password.is_empty()
            && let Some(at) = find(words, &self.password)
        {
            kept.extend([&words[..at], HIDDEN.as_bytes()].concat());
            words = &words[at + self.password.len()..];
        }
        [&kept, words].concat()
    }
}

impl<'a> Relay<'a> {
    pub(super) fn new(
        server: &'a Origin,
        stream: TcpStream,
        client: &'a mut Client,
        log: ConnectionLog,
    ) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self {
            server,
            peer: stream.peer_addr()?,
            stream,
            log,
            requests: Requests::new(server),
            reply: Reply::new(server, client),
            client,
            held: Vec::new(),
            last_received: Instant::now(),
            data: None,
            is_client_sending: true,
            deadline: None,
        })
    }

    pub(super) async fn run(mut self) -> io::Result<()> {
        let ending = self.converse().await;
        self.pass_on(self.held.len()).await?;
        if let Some(data) = self.data.take().filter(|_| self.is_transferring()) {
            let _ = tokio::time::timeout(DRAINING_TIME, data).await;
        }
        match ending {
            // Only the close tells a whole gopher reply from its start.
            None if self.server.wire == Wire::Gopher => self.log.end(Ending::Reset),
            // A server closes because its client has, and would have gone on for another.
            Some(_) if !self.is_client_sending && self.server.wire != Wire::Gopher => {}
            Some(ending) => self.log.end(ending),
            None => {}
        }
        match ending {
            Some(Ending::Reset) => Err(self.client.socket.reset()),
            _ => Ok(()),
        }
    }

    /// How the server ended the connection, if it did.
    async fn converse(&mut self) -> Option<Ending> {
        let mut has_shut_down = false;
        while self
            .deadline
            .is_none_or(|deadline| Instant::now() < deadline)
        {
            let has_request =
                self.deadline.is_none() && self.requests.measure(self.client.buffered()).is_some();
            let turn = self
                .silence_needed()
                .map(|silence| self.last_received + silence);
            let has_turn = has_request || !self.is_client_sending && !has_shut_down;
            let turn = turn.filter(|_| has_turn);
            let line_end =
                (!self.held.is_empty()).then_some(self.last_received + PARTIAL_LINE_TIMEOUT);
            let takes_more = self.is_client_sending && self.client.buffered().len() < MAX_REQUEST;
            if !has_request && self.is_client_sending && !takes_more {
                return None;
            }
            self.held.reserve(MAX_HELD);
            let at = |time: Option<Instant>| OptionFuture::from(time.map(sleep_until));
            tokio::select! {
                biased;
                Some(_) = OptionFuture::from(self.data.as_mut()) => self.data = None,
                read = self.stream.read_buf(&mut self.held) => match read {
                    Ok(0) => return Some(Ending::Close),
                    Ok(_) => self.receive().await.ok()?,
                    Err(_) => return Some(Ending::Reset),
                },
                Some(()) = at(line_end) => self.pass_on(self.held.len()).await.ok()?,
                Some(()) = at(turn) => match has_request {
                    true => self.forward().await.ok()?,
                    false => {
                        has_shut_down = true;
                        let _ = self.stream.shutdown().await;
                    }
                },
                more = self.client.fill(), if takes_more => {
                    self.is_client_sending = more.unwrap_or(false);
                }
                Some(()) = at(self.deadline) => {}
            }
        }
        None
    }

    fn is_transferring(&self) -> bool {
        let has_opened = |line: &Vec<u8>| line.starts_with(b"1");
        self.reply.first_line.as_ref().is_some_and(has_opened)
            && final_code(&self.reply.last_line).is_none_or(|code| code < 400)
    }

    /// How long the server must have been silent before it gets the next request.
    fn silence_needed(&self) -> Option<Duration> {
        let Reply {
            verb,
            first_line,
            last_line,
            ..
        } = &self.reply;
        let is_whole = match (self.server.wire, first_line) {
            (Wire::Ftp, _) if ftp_command(self.client.buffered()).0.starts_with("ABOR") => true,
            (Wire::Ftp, _) if self.data.is_some() && self.is_transferring() => return None,
            (Wire::Ftp | Wire::Nntp, None) => return Some(REPLY_TIMEOUT),
            (Wire::Ftp, _) => final_code(last_line).is_some_and(|code| code >= 200),
            (Wire::Nntp, Some(status)) => final_code(status).is_some_and(|code| {
                let has_block = BLOCK_CODES.contains(&code) || code == 211 && verb == "LISTGROUP";
                !has_block || last_line.ends_with(b"\n") && without_line_end(last_line) == b"."
            }),
            _ => true,
        };
        Some(if is_whole {
            Duration::ZERO
        } else {
            PARTIAL_REPLY_TIMEOUT
        })
    }

    async fn receive(&mut self) -> io::Result<()> {
        self.last_received = Instant::now();
        let has_lines = match self.server.wire {
            Wire::Ftp | Wire::Gopher | Wire::Nntp => true,
            _ => self.reply.readdresser.is_in_head,
        };
        let whole_lines = memchr::memrchr(b'\n', &self.held).map_or(0, |at| at + 1);
        let is_held = has_lines && self.held.len() - whole_lines < MAX_HELD;
        self.pass_on(if is_held {
            whole_lines
        } else {
            self.held.len()
        })
        .await?;
        // An HTTP body may have come along with the end of its head.
        if self.server.wire == Wire::Http && !self.reply.readdresser.is_in_head {
            self.pass_on(self.held.len()).await?;
        }
        Ok(())
    }

    /// Records the first so many of the held bytes, and sends them to the client.
    async fn pass_on(&mut self, length: usize) -> io::Result<()> {
        let received: Vec<u8> = self.held.drain(..length).collect();
        let (mut recorded, mut sent) = (Vec::new(), Vec::new());
        for line in received.split_inclusive(|&byte| byte == b'\n') {
            let is_passive =
                self.server.wire == Wire::Ftp && matches!(&*self.reply.verb, "PASV" | "EPSV");
            if let Some(mut passive) = PassiveReply::parse(line).filter(|_| is_passive) {
                passive.move_to_loopback(self.peer);
                recorded.extend(passive.with_port(passive.port));
                sent.extend(passive.with_port(self.listen_for_data(passive.port).await?));
            } else {
                recorded.extend(self.reply.without_secrets(line));
                sent.extend(self.reply.readdresser.rewrite(line));
            }
            if self.reply.first_line.is_none() {
                self.requests.awaits_article =
                    self.server.wire == Wire::Nntp && invites_article(line);
                self.reply.first_line = Some(line.to_vec());
            }
            line.clone_into(&mut self.reply.last_line);
        }
        self.log.add_reply(&recorded);
        if self.deadline.is_none() && self.client.send(sent).await.is_err() {
            self.deadline = Some(Instant::now() + DRAINING_TIME);
        }
        Ok(())
    }

    /// The data goes to the machine of the control connection, whatever address the server names.
    async fn listen_for_data(&mut self, server_port: u16) -> io::Result<u16> {
        let listener = TcpListener::bind((self.client.shared.address.ip(), 0)).await?;
        let port = listener.local_addr()?.port();
        let server = SocketAddr::new(self.peer.ip(), server_port);
        self.data = Some(relay_data::relay(listener, server, self.log.clone()).boxed_local());
        Ok(port)
    }

    async fn forward(&mut self) -> io::Result<()> {
        let is_article = self.requests.awaits_article;
        let request = self.requests.next(self.client).await?;
        let Request { whole, forwarded } = request.ok_or(io::ErrorKind::UnexpectedEof)?;
        let Some((received, recorded)) = whole else {
            return self.stream.write_all(&forwarded).await;
        };
        let (verb, body) = (ftp_command(&recorded).0, received.body.clone());
        if !self.client.dispatch(received).await? {
            return match self.server.wire {
                Wire::Http | Wire::Gopher => Err(io::ErrorKind::ConnectionAborted.into()),
                _ => Ok(()),
            };
        } else if let Some(refusal) = refusal(self.server.wire, &verb) {
            return self.client.send_line(refusal).await;
        }
        self.reply = Reply::new(self.server, self.client);
        if matches!(self.server.wire, Wire::Ftp | Wire::Nntp)
            && let Some(start) = recorded.strip_suffix(HIDDEN.as_bytes())
        {
            self.reply.password = forwarded
                .get(start.len()..)
                .unwrap_or_default()
                .trim_ascii()
                .to_vec();
        }
        (self.reply.verb, self.last_received) = (verb, Instant::now());
        self.log.add_request(recorded);

        let mut lines = is_article.then(Crlf::dotted);
        let mut chunks = body.map(|body| body.open(0, u64::MAX)).transpose()?;
        let mut next = Some(forwarded);
        while let Some(piece) = next {
            let piece = lines.as_mut().map(|it| it.convert(&piece)).unwrap_or(piece);
            self.stream.write_all(&piece).await?;
            next = chunks.as_mut().map_or(Ok(None), |chunks| chunks.next())?;
        }
        let end = lines.map(|lines| lines.end()).unwrap_or_default();
        self.stream.write_all(&end).await
    }
}

/// The relay's own reply to what would take the exchanges out of its sight.
fn refusal(wire: Wire, verb: &str) -> Option<&'static str> {
    match (wire, verb) {
        (Wire::Ftp, "AUTH") => Some("502 TLS can't be recorded"),
        (Wire::Ftp, "PORT" | "EPRT") => Some("502 Only passive mode can be recorded"),
        (Wire::Nntp, "STARTTLS") => Some("580 TLS can't be recorded"),
        (Wire::Nntp, "COMPRESS") => Some("403 Compression can't be recorded"),
        _ => None,
    }
}
