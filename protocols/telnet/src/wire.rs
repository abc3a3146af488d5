//! Telnet's framing: commands among the data, each behind the byte 255.

use std::fmt;

use crate::codes::{IAC, Opt, SB, SE, Verb};

/// The longest subnegotiation accepted. Those that we answer take a few dozen bytes.
pub(crate) const MAX_SUBNEGOTIATION: usize = 64 * 1024;

/// A command that carries meaning for a client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Negotiate(Verb, Opt),
    Subnegotiate(Opt, Vec<u8>),
}

impl Command {
    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Negotiate(verb, option) => out.extend([IAC, *verb as u8, option.0]),
            Self::Subnegotiate(option, body) => {
                out.extend([IAC, SB, option.0]);
                body.iter().for_each(|&byte| push_escaped(byte, out));
                out.extend([IAC, SE]);
            }
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negotiate(verb, option) => write!(f, "{verb} {option}"),
            Self::Subnegotiate(option, body) => write!(f, "SB {option} {}", body.escape_ascii()),
        }
    }
}

/// Appends one byte of data, doubling the one that would start a command.
pub(crate) fn push_escaped(byte: u8, out: &mut Vec<u8>) {
    if byte == IAC {
        out.push(IAC);
    }
    out.push(byte);
}

/// A piece of what the server sent.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Frame<'a> {
    Data(&'a [u8]),
    Command(Command),
}

/// A subnegotiation went past [`MAX_SUBNEGOTIATION`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooLong;

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Data,
    Command,
    Option(Verb),
    SubOption,
    Sub(Opt),
    SubCommand(Opt),
}

/// Splits a byte stream into frames, wherever its pieces happen to end.
#[derive(Debug, Default)]
pub(crate) struct Decoder {
    state: State,
    body: Vec<u8>,
}

impl Decoder {
    /// Takes the next frame off the front of `input`, or all of `input` if it completes none.
    pub(crate) fn next<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<Frame<'a>>, TooLong> {
        while let Some((&byte, rest)) = input.split_first() {
            match self.state {
                State::Data if byte != IAC => {
                    let end = memchr::memchr(IAC, input).unwrap_or(input.len());
                    let (data, rest) = input.split_at(end);
                    *input = rest;
                    return Ok(Some(Frame::Data(data)));
                }
                // The server forgot `IAC SE`: the byte is left to be read as the command it is.
                State::SubCommand(option) if byte != IAC && byte != SE => {
                    self.state = State::Command;
                    return Ok(Some(self.end_subnegotiation(option)));
                }
                _ => *input = rest,
            }
            if let Some(frame) = self.step(byte)? {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }

    pub(crate) fn is_inside_command(&self) -> bool {
        !matches!(self.state, State::Data)
    }

    fn step(&mut self, byte: u8) -> Result<Option<Frame<'static>>, TooLong> {
        let (state, frame) = match (self.state, byte) {
            (State::Data, _) => (State::Command, None),
            (State::Command, IAC) => (State::Data, Some(Frame::Data(&[IAC]))),
            (State::Command, SB) => (State::SubOption, None),
            // The other commands (no-op, go-ahead, data mark and so on) ask nothing of a client.
            (State::Command, _) => (
                Verb::from_byte(byte).map_or(State::Data, State::Option),
                None,
            ),
            (State::Option(verb), _) => {
                let command = Command::Negotiate(verb, Opt(byte));
                (State::Data, Some(Frame::Command(command)))
            }
            (State::SubOption, IAC) => (State::Command, None),
            (State::SubOption, _) => (State::Sub(Opt(byte)), None),
            (State::Sub(option), IAC) => (State::SubCommand(option), None),
            (State::SubCommand(option), SE) => (State::Data, Some(self.end_subnegotiation(option))),
            (State::Sub(option) | State::SubCommand(option), _) => {
                if self.body.len() == MAX_SUBNEGOTIATION {
                    return Err(TooLong);
                }
                self.body.push(byte);
                (State::Sub(option), None)
            }
        };
        self.state = state;
        Ok(frame)
    }

    fn end_subnegotiation(&mut self, option: Opt) -> Frame<'static> {
        let body = std::mem::take(&mut self.body);
        Frame::Command(Command::Subnegotiate(option, body))
    }
}
