//! The control connection without its socket: commands in, bytes out; bytes in, replies out.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::{Context, Error, ErrorKind, Remedy, Result, TraceKind};
use bytes::BytesMut;

use super::active::PortCommand;
use super::pipeline::Pipeline;
use super::repair::{Frame, Framer, NoCode, is_transfer, verb};
use crate::reply::readable;

/// The most that a server may say before it has answered a command: 1 MiB.
const MAX_REPLY: usize = 1024 * 1024;

/// A secret this short may occur inside a word by chance, and masking it there would reveal it.
const SHORT_SECRET: usize = 4;

/// Telnet's escape, which RFC 959 wants doubled in a command.
const IAC: u8 = 0xff;

/// The greeting is treated as the reply to this empty command.
const NO_COMMAND: &[u8] = b"";

/// A [`Dialogue`] for both the session and the connection that suppaftp owns.
#[derive(Clone)]
pub(crate) struct SharedDialogue(Arc<Mutex<Dialogue>>);

impl SharedDialogue {
    pub(crate) fn new(context: &Context) -> Self {
        let mut pipeline = Pipeline::default();
        pipeline.push(NO_COMMAND);
        pipeline.await_reply(NO_COMMAND);
        Self(Arc::new(Mutex::new(Dialogue {
            context: context.clone(),
            pipeline,
            framer: Framer::default(),
            inbox: BytesMut::new(),
            outbox: BytesMut::new(),
            bytes_since_reply: 0,
            has_received: false,
            last_command: NO_COMMAND.to_vec(),
            after_transfer: None,
            port_command: None,
            defers_protection: false,
            doubles_iac: true,
        })))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Dialogue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Dialogue {
    context: Context,
    pipeline: Pipeline,
    framer: Framer,
    pub(super) inbox: BytesMut,
    pub(super) outbox: BytesMut,
    bytes_since_reply: usize,
    has_received: bool,
    last_command: Vec<u8>,
    /// A command to send right behind each transfer's.
    pub(crate) after_transfer: Option<&'static [u8]>,
    pub(crate) port_command: Option<PortCommand>,
    /// Whether `PBSZ` and `PROT` are answered here, to be sent after the login.
    pub(crate) defers_protection: bool,
    pub(crate) doubles_iac: bool,
}

impl Dialogue {
    /// Queues a command, whose reply is kept until suppaftp writes the same one.
    pub(crate) fn send_ahead(&mut self, command: &[u8]) {
        self.pipeline.push(command);
        match secret(command) {
            Some(secret) => {
                let start = &command[..command.len() - secret.len()];
                self.trace(TraceKind::Sent, &[start, b"***"].concat());
            }
            None => self.trace(TraceKind::Sent, command),
        }
        for piece in command.split_inclusive(|&byte| byte == IAC) {
            self.outbox.extend_from_slice(piece);
            if self.doubles_iac && piece.ends_with(&[IAC]) {
                self.outbox.extend_from_slice(&[IAC]);
            }
        }
        self.outbox.extend_from_slice(b"\r\n");
    }

    pub(crate) fn has_sent_ahead(&self, command: &[u8]) -> bool {
        self.pipeline.has_sent_ahead(command)
    }

    /// Gives up on all that was sent ahead, but for `kept`.
    pub(crate) fn abandon_all_but(&mut self, kept: &[u8]) {
        self.pipeline.abandon_all_but(kept);
    }

    /// Whether the last command that suppaftp wrote starts with `verb`.
    pub(crate) fn last_command_was(&self, verb: &[u8]) -> bool {
        self.last_command.starts_with(verb)
    }

    /// Takes a line from suppaftp, and sends it unless it has gone ahead.
    pub(super) fn write(&mut self, line: &[u8]) {
        let command = without_doubled_iac(line.strip_suffix(b"\r\n").unwrap_or(line));
        let command = (self.port_command.and_then(|it| it.rewrite(&command))).unwrap_or(command);
        if self.defers_protection && matches!(verb(&command), b"PBSZ" | b"PROT") {
            self.pipeline.push(&command);
            self.pipeline.receive(Frame::empty(200));
        } else if !self.pipeline.has_sent_ahead(&command) {
            self.send_ahead(&command);
        }
        self.pipeline.await_reply(&command);
        if let Some(next) = self.after_transfer.filter(|_| is_transfer(&command)) {
            self.send_ahead(next);
        }
        self.last_command = command;
    }

    /// The reply that suppaftp is waiting for, or `None` until more has arrived.
    pub(super) fn read(&mut self) -> Result<Option<Vec<u8>>> {
        self.has_received |= !self.inbox.is_empty();
        loop {
            if let Some(frame) = self.pipeline.pop() {
                self.bytes_since_reply = 0;
                return Ok(Some(frame.repaired(&self.last_command)));
            }
            let end = memchr::memchr(b'\n', &self.inbox).map(|at| at + 1);
            if self.bytes_since_reply + end.unwrap_or(self.inbox.len()) > MAX_REPLY {
                return Err(Error::new(
                    ErrorKind::Limit,
                    "the server's reply is longer than 1 MiB",
                ));
            }
            let Some(end) = end else {
                return Ok(None);
            };
            self.bytes_since_reply += end;
            let line = self.inbox.split_to(end);
            match self.frame(&line)? {
                // A 421 may come at any time, and is the server's last reply.
                Some(frame) if frame.code == 421 => return Ok(Some(frame.repaired(NO_COMMAND))),
                Some(frame) => self.pipeline.receive(frame),
                None => {}
            }
        }
    }

    /// Takes the end of the input. That is an error, unless it ends the line of a 421.
    pub(super) fn close(&mut self) -> Result<()> {
        if self.inbox.starts_with(b"421") {
            self.inbox.extend_from_slice(b"\n");
            return Ok(());
        }
        let last_words = self.without_secret(&self.inbox);
        let error = match self.has_received {
            true => Error::new(
                ErrorKind::CutShort,
                "the server closed the connection too early",
            ),
            false => Error::new(ErrorKind::EmptyReply, "the server closed without a reply"),
        };
        let error = error.with_reply(None, readable(&last_words));
        Err(match self.pipeline.unanswered() {
            Some(b"EPSV") => error.with_remedy(Remedy::DisableEpsv),
            _ => error,
        })
    }

    fn frame(&mut self, line: &[u8]) -> Result<Option<Frame>> {
        let line = self.without_secret(line);
        self.trace(TraceKind::Received, line.trim_ascii_end());
        match self.framer.push(&line) {
            Ok(frame) => Ok(frame),
            // A banner may run on after the line that should have ended it.
            Err(NoCode) if self.pipeline.has_just_welcomed() => Ok(None),
            Err(NoCode) => Err(Error::new(ErrorKind::Protocol, "the reply is not FTP")
                .with_reply(None, readable(&line))
                .with_hint("check the scheme and port")),
        }
    }

    /// Servers repeat a command that they don't understand, even if it holds the password.
    fn without_secret<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let secret = self.pipeline.unanswered().and_then(secret);
        let Some(secret) = secret.filter(|secret| !secret.is_empty()) else {
            return line.into();
        };
        let has_code = line
            .get(..3)
            .is_some_and(|code| code.iter().all(u8::is_ascii_digit));
        let (code, mut rest) = line.split_at(if has_code { line.len().min(4) } else { 0 });
        let mut hidden = code.to_vec();
        while let Some(at) = memchr::memmem::find(rest, secret) {
            hidden.extend_from_slice(&rest[..at]);
            rest = &rest[at + secret.len()..];
            let mut neighbours = hidden.last().into_iter().chain(rest.first());
            let is_chance = secret.len() <= SHORT_SECRET && neighbours.any(u8::is_ascii_alphabetic);
            hidden.extend_from_slice(if is_chance { secret } else { b"***" });
        }
        hidden.extend_from_slice(rest);
        hidden.into()
    }

    fn trace(&self, kind: TraceKind, line: &[u8]) {
        if self.context.is_tracing() {
            self.context.trace(kind, String::from_utf8_lossy(line));
        }
    }
}

fn secret(command: &[u8]) -> Option<&[u8]> {
    command
        .strip_prefix(b"PASS ")
        .or_else(|| command.strip_prefix(b"ACCT "))
}

/// Undoes suppaftp's doubling, since not every server wants it.
fn without_doubled_iac(line: &[u8]) -> Vec<u8> {
    let mut is_escaped = false;
    let mut command = line.to_vec();
    command.retain(|&byte| {
        is_escaped = byte == IAC && !is_escaped;
        !is_escaped
    });
    command
}
