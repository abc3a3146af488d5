//! The server's side of a telnet connection: data in and out, with options settled on the way.

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use super::codec::*;
use crate::protocol::scripted::ScriptIo;
use crate::script::Wanted;
use crate::server::{Client, MAX_REQUEST};

const OFFERS: [(u8, u8); 5] = [
    (WILL, ECHO),
    (WILL, SUPPRESS_GO_AHEAD),
    (DO, TERMINAL_TYPE),
    (DO, NAWS),
    (DO, NEW_ENVIRON),
];

/// How long a client has to answer our questions before we close.
const SETTLING_TIME: Duration = Duration::from_secs(1);

pub(super) struct Terminal<'a> {
    client: &'a mut Client,
    /// What was typed and not yet read, with every kind of line end as CR LF.
    pub(super) typed: Vec<u8>,
    follows_cr: bool,
    /// Our `WILL` or `DO` for each option that is on or offered.
    agreed: HashSet<(u8, u8)>,
    /// The offers, and the requests for a value (`SB`), that are not answered yet.
    unanswered: HashSet<(u8, u8)>,
}

impl<'a> Terminal<'a> {
    pub(super) async fn open(client: &'a mut Client) -> io::Result<Self> {
        client
            .send(OFFERS.map(|(verb, option)| [IAC, verb, option]).concat())
            .await?;
        Ok(Self {
            client,
            typed: Vec::new(),
            follows_cr: false,
            agreed: OFFERS.into(),
            unanswered: OFFERS.into(),
        })
    }

    /// Reads one token. False at the end.
    pub(super) async fn advance(&mut self) -> io::Result<bool> {
        let (token, length) = loop {
            match next_token(self.client.buffered()) {
                Some(found) => break found,
                None if self.client.fill().await? => {}
                None => return Ok(false),
            }
        };
        let bytes = self.client.take(length);
        if !matches!(token, Token::Data(_)) {
            self.client.record(token.describe(), &bytes);
        }
        match token {
            Token::Data(_) if self.typed.len() > MAX_REQUEST => {
                return Err(io::ErrorKind::InvalidData.into());
            }
            Token::Data(data) => data.into_iter().for_each(|byte| self.type_in(byte)),
            Token::Negotiation(verb, option) => self.negotiate(verb, option).await?,
            Token::Subnegotiation(content) => self
                .unanswered
                .retain(|&(verb, option)| verb != SB || content.first() != Some(&option)),
            Token::Command(_) => {}
        }
        Ok(true)
    }

    /// Gives a client that was quick to type the time to answer, so that the transcript is whole.
    pub(super) async fn settle(&mut self) {
        let answers = async {
            while !self.unanswered.is_empty() && matches!(self.advance().await, Ok(true)) {}
        };
        let _ = tokio::time::timeout(SETTLING_TIME, answers).await;
    }

    fn type_in(&mut self, byte: u8) {
        match (std::mem::replace(&mut self.follows_cr, byte == b'\r'), byte) {
            (true, b'\n' | 0) => {}
            (_, b'\r' | b'\n') => self.typed.extend_from_slice(b"\r\n"),
            _ => self.typed.push(byte),
        }
    }

    async fn negotiate(&mut self, verb: u8, option: u8) -> io::Result<()> {
        let (yes, no) = if matches!(verb, DO | DONT) {
            (WILL, WONT)
        } else {
            (DO, DONT)
        };
        let ours = (yes, option);
        let is_answer = self.unanswered.remove(&ours);
        let mut reply = Vec::new();
        if matches!(verb, DONT | WONT) {
            if self.agreed.remove(&ours) && !is_answer {
                reply.extend([IAC, no, option]);
            }
        } else if !OFFERS.contains(&ours) && !matches!(option, BINARY | SUPPRESS_GO_AHEAD) {
            reply.extend([IAC, no, option]);
        } else if self.agreed.insert(ours) || is_answer {
            if !is_answer {
                reply.extend([IAC, yes, option]);
            }
            if matches!(ours, (DO, TERMINAL_TYPE | NEW_ENVIRON)) {
                const SEND: u8 = 1;
                reply.extend([IAC, SB, option, SEND, IAC, SE]);
                self.unanswered.insert((SB, option));
            }
        }
        if reply.is_empty() {
            return Ok(());
        }
        self.client.send(reply).await
    }
}

impl ScriptIo for Terminal<'_> {
    fn client(&mut self) -> &mut Client {
        self.client
    }

    async fn write_step(&mut self, data: &[u8]) -> io::Result<()> {
        self.client.send(escape(data)).await
    }

    async fn read_step(&mut self, wanted: &Wanted) -> io::Result<Option<Vec<u8>>> {
        loop {
            if let Some(length) = wanted.measure(&self.typed) {
                return Ok(Some(self.typed.drain(..length).collect()));
            }
            if !self.advance().await? {
                return Ok(None);
            }
        }
    }
}
