//! The client's side of a session, with no I/O: bytes in, bytes and events out.

use std::collections::VecDeque;

use anyget_core::Negotiated;
use anyget_core::SessionSide::{self, Client, Server};

use crate::codes::{IS, Opt, SEND, Verb};
use crate::environ;
use crate::negotiation::Negotiation;
use crate::wire::{Command, Decoder, Frame, TooLong, push_escaped};

/// The window reported until the caller names one. Some BBSes wait for a size, and few like zero.
const CLASSIC_WINDOW: (u16, u16) = (80, 24);

/// What the caller is told of.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Data(Vec<u8>),
    /// The server started or stopped echoing.
    Echo(bool),
    Negotiated(Negotiated),
}

/// A command that crossed the wire, for the trace.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Traced {
    Received(Command),
    Sent(Command),
}

/// What we tell a server that asks.
#[derive(Debug, Default)]
pub(crate) struct Identity {
    pub(crate) user: Option<Vec<u8>>,
    pub(crate) terminal_type: String,
}

#[derive(Debug)]
pub(crate) struct Machine {
    identity: Identity,
    window: (u16, u16),
    decoder: Decoder,
    options: Negotiation,
    received_cr: bool,
    sent_cr: bool,
    /// False where CR, LF and NUL don't mean what they do in ASCII.
    pub(crate) converts_line_ends: bool,
    /// Bytes that are ready for the wire.
    pub(crate) outgoing: Vec<u8>,
    pub(crate) events: VecDeque<Event>,
    pub(crate) traced: Vec<Traced>,
}

impl Machine {
    pub(crate) fn new(identity: Identity) -> Self {
        Self {
            identity,
            window: CLASSIC_WINDOW,
            decoder: Decoder::default(),
            options: Negotiation::default(),
            received_cr: false,
            sent_cr: false,
            converts_line_ends: true,
            outgoing: Vec::new(),
            events: VecDeque::new(),
            traced: Vec::new(),
        }
    }

    /// Takes in bytes from the server.
    pub(crate) fn receive(&mut self, mut input: &[u8]) -> Result<(), TooLong> {
        while let Some(frame) = self.decoder.next(&mut input)? {
            match frame {
                Frame::Data(data) => self.receive_data(data),
                Frame::Command(command) => self.receive_command(command),
            }
        }
        Ok(())
    }

    pub(crate) fn is_inside_command(&self) -> bool {
        self.decoder.is_inside_command()
    }

    /// Queues what was typed. Outside binary mode, each of CR, LF and CR LF is one Enter.
    pub(crate) fn send(&mut self, data: &[u8]) {
        let binary = self.is_binary(Client);
        for &byte in data {
            match byte {
                b'\n' if self.sent_cr => {}
                b'\r' | b'\n' if !binary => self.outgoing.extend(b"\r\n"),
                _ => push_escaped(byte, &mut self.outgoing),
            }
            self.sent_cr = byte == b'\r' && !binary;
        }
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        let old = std::mem::replace(&mut self.window, (columns, rows));
        if old != self.window && self.options.is_on(Client, Opt::NAWS) {
            self.send_window();
        }
    }

    pub(crate) fn request_binary(&mut self, side: SessionSide, on: bool) {
        if let Some(verb) = self.options.ask(side, Opt::BINARY, on) {
            self.send_command(Command::Negotiate(verb, Opt::BINARY));
        }
    }

    fn is_binary(&self, sender: SessionSide) -> bool {
        !self.converts_line_ends || self.options.is_on(sender, Opt::BINARY)
    }

    fn receive_data(&mut self, data: &[u8]) {
        let binary = self.is_binary(Server);
        let mut text = match self
            .events
            .pop_back_if(|last| matches!(last, Event::Data(_)))
        {
            Some(Event::Data(text)) => text,
            _ => Vec::with_capacity(data.len()),
        };
        for &byte in data {
            // CR NUL is how a plain CR is framed.
            if !(self.received_cr && byte == 0) {
                text.push(byte);
            }
            self.received_cr = byte == b'\r' && !binary;
        }
        if !text.is_empty() {
            self.events.push_back(Event::Data(text));
        }
    }

    fn receive_command(&mut self, command: Command) {
        self.traced.push(Traced::Received(command.clone()));
        match command {
            Command::Negotiate(verb, option) => self.negotiate(verb, option),
            Command::Subnegotiate(option, body) => self.subnegotiate(option, &body),
        }
    }

    fn negotiate(&mut self, verb: Verb, option: Opt) {
        let reaction = self.options.receive(verb, option);
        if let Some(reply) = reaction.reply {
            self.send_command(Command::Negotiate(reply, option));
        }
        if !reaction.has_changed {
            return;
        }
        (self.events).push_back(Event::Negotiated(self.options.negotiated()));
        match (verb, option) {
            (Verb::Do, Opt::NAWS) => self.send_window(),
            (Verb::Will, Opt::ECHO) => self.events.push_back(Event::Echo(true)),
            (Verb::Wont, Opt::ECHO) => self.events.push_back(Event::Echo(false)),
            _ => {}
        }
    }

    fn subnegotiate(&mut self, option: Opt, body: &[u8]) {
        if !self.options.is_on(Client, option) {
            return;
        }
        let answer = match (option, body) {
            (Opt::TTYPE, [SEND, ..]) => [&[IS], self.identity.terminal_type.as_bytes()].concat(),
            (Opt::NEW_ENVIRON, [SEND, names @ ..]) => {
                environ::answer(names, self.identity.user.as_deref())
            }
            _ => return,
        };
        self.send_command(Command::Subnegotiate(option, answer));
    }

    fn send_window(&mut self) {
        let (columns, rows) = self.window;
        let size = [columns.to_be_bytes(), rows.to_be_bytes()].concat();
        self.send_command(Command::Subnegotiate(Opt::NAWS, size));
    }

    fn send_command(&mut self, command: Command) {
        command.encode(&mut self.outgoing);
        self.traced.push(Traced::Sent(command));
    }
}
