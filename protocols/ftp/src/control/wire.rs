//! The control connection as pure code: commands in, bytes out; bytes in, tidy replies out.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::{Context, Error, ErrorKind, Remedy, Result, TraceKind};
use bytes::BytesMut;

use super::ledger::{Ledger, is_transfer};
use crate::reply::{Assembler, NoCode, Reply, readable};

/// The most that a server may say before it has answered a command: 1 MiB.
const MAX_REPLY: usize = 1024 * 1024;

/// Inside a word, a secret this short is there by chance, and hiding it would give it away.
const SHORT_SECRET: usize = 4;

/// Telnet's escape, which RFC 959 wants doubled in a command.
const IAC: u8 = 0xff;

/// The greeting is filed as the reply to this.
const NO_COMMAND: &[u8] = b"";

/// A [`Wire`] for both the session and the connection that suppaftp owns.
#[derive(Clone)]
pub(crate) struct SharedWire(Arc<Mutex<Wire>>);

impl SharedWire {
    pub(crate) fn new(context: &Context) -> Self {
        let mut ledger = Ledger::default();
        ledger.record(NO_COMMAND);
        ledger.claim(NO_COMMAND);
        Self(Arc::new(Mutex::new(Wire {
            context: context.clone(),
            ledger,
            assembler: Assembler::default(),
            inbox: BytesMut::new(),
            outbox: BytesMut::new(),
            bytes_since_reply: 0,
            has_heard: false,
            last_command: NO_COMMAND.to_vec(),
            behind_transfer: None,
            withholds_commands: false,
            doubles_iac: true,
        })))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Wire> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Wire {
    context: Context,
    ledger: Ledger,
    assembler: Assembler,
    pub(super) inbox: BytesMut,
    pub(super) outbox: BytesMut,
    bytes_since_reply: usize,
    has_heard: bool,
    last_command: Vec<u8>,
    /// A command to send right behind each transfer's.
    pub(crate) behind_transfer: Option<&'static [u8]>,
    /// Whether commands are approved here and never sent.
    pub(crate) withholds_commands: bool,
    pub(crate) doubles_iac: bool,
}

impl Wire {
    /// Queues a command, whose reply is kept until suppaftp writes the same one.
    pub(crate) fn send_ahead(&mut self, command: &[u8]) {
        self.ledger.record(command);
        match secret(command) {
            Some(secret) => {
                let verb = &command[..command.len() - secret.len()];
                self.trace(TraceKind::Sent, &[verb, b"***"].concat());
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
        self.ledger.holds(command)
    }

    /// Gives up on all that was sent ahead, but for `kept`.
    pub(crate) fn abandon_all_but(&mut self, kept: &[u8]) {
        self.ledger.abandon_all_but(kept);
    }

    /// Whether the last command that suppaftp wrote starts with `verb`.
    pub(crate) fn was_at(&self, verb: &[u8]) -> bool {
        self.last_command.starts_with(verb)
    }

    /// Takes a line from suppaftp, and sends it unless it has gone ahead.
    pub(super) fn write(&mut self, line: &[u8]) {
        let command = without_doubled_iac(line.strip_suffix(b"\r\n").unwrap_or(line));
        if self.withholds_commands && !command.starts_with(b"AUTH") {
            self.ledger.record(&command);
            self.ledger.receive(Reply::new(200, b"Withheld."));
        } else if !self.ledger.holds(&command) {
            self.send_ahead(&command);
        }
        self.ledger.claim(&command);
        if let Some(next) = self.behind_transfer.filter(|_| is_transfer(&command)) {
            self.send_ahead(next);
        }
        self.last_command = command;
    }

    /// The reply that suppaftp is waiting for, or `None` until more has arrived.
    pub(super) fn read(&mut self) -> Result<Option<Vec<u8>>> {
        self.has_heard |= !self.inbox.is_empty();
        loop {
            if let Some(reply) = self.ledger.collect() {
                self.bytes_since_reply = 0;
                return Ok(Some(self.tidy(reply).to_bytes()));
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
            self.receive(&line)?;
        }
    }

    /// The error for a server that has hung up.
    pub(super) fn closed(&self) -> Error {
        let last_words = self.without_secret(&self.inbox);
        if let Some(words) = last_words.strip_prefix(b"421") {
            return Reply::new(421, words).busy();
        }
        let error = match self.has_heard {
            true => Error::new(
                ErrorKind::CutShort,
                "the server closed the connection too early",
            ),
            false => Error::new(ErrorKind::EmptyReply, "the server closed without a reply"),
        };
        let error = error.with_reply(None, readable(&last_words));
        match self.ledger.awaited() {
            Some(b"EPSV") => error.with_remedy(Remedy::DisableEpsv),
            _ => error,
        }
    }

    fn receive(&mut self, line: &[u8]) -> Result<()> {
        let line = self.without_secret(line);
        self.trace(TraceKind::Received, line.trim_ascii_end());
        let reply = self.assembler.push(&line).map_err(|NoCode| {
            Error::new(ErrorKind::Protocol, "the reply is not FTP")
                .with_reply(None, readable(&line))
                .with_hint("check the scheme and port")
        })?;
        match reply {
            // It may come at any time, and is the last.
            Some(reply) if reply.code == 421 => return Err(reply.busy()),
            Some(reply) => self.ledger.receive(reply),
            None => {}
        }
        Ok(())
    }

    /// The same reply in the one form that suppaftp knows.
    fn tidy(&self, reply: Reply) -> Reply {
        let text = match reply.passive_port() {
            Some(port) if reply.code == 229 => format!("(|||{port}|)"),
            Some(port) => format!("(0,0,0,0,{},{})", port >> 8, port & 0xff),
            None if self.last_command == NO_COMMAND && reply.is_success() => {
                return reply.with_code(220);
            }
            None => return reply,
        };
        Reply::new(reply.code, text.as_bytes())
    }

    /// Servers repeat a command that they don't understand, even if it holds the password.
    fn without_secret<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let secret = self.ledger.awaited().and_then(secret);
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
