//! Telnet's commands in a stream of bytes (RFC 854), and their names in the transcript.

use crate::text::lossy;

pub(super) const IAC: u8 = 255;
pub(super) const DONT: u8 = 254;
pub(super) const DO: u8 = 253;
pub(super) const WONT: u8 = 252;
pub(super) const WILL: u8 = 251;
pub(super) const SB: u8 = 250;
pub(super) const SE: u8 = 240;

pub(super) const BINARY: u8 = 0;
pub(super) const ECHO: u8 = 1;
pub(super) const SUPPRESS_GO_AHEAD: u8 = 3;
pub(super) const TERMINAL_TYPE: u8 = 24;
pub(super) const NAWS: u8 = 31;
pub(super) const NEW_ENVIRON: u8 = 39;

pub(crate) enum Token {
    Data(Vec<u8>),
    Negotiation(u8, u8),
    Subnegotiation(Vec<u8>),
    Command(u8),
}

/// The first token and how many bytes it takes, once it has all arrived.
pub(crate) fn next_token(input: &[u8]) -> Option<(Token, usize)> {
    Some(match *input {
        [] | [IAC] | [IAC, WILL..=DONT] => return None,
        [IAC, IAC, ..] => (Token::Data(vec![IAC]), 2),
        [IAC, verb @ WILL..=DONT, option, ..] => (Token::Negotiation(verb, option), 3),
        [IAC, SB, ..] => {
            let (mut content, mut at) = (Vec::new(), 2);
            loop {
                match input[at..] {
                    [] | [IAC] => return None,
                    [IAC, IAC, ..] => (content.push(IAC), at += 2),
                    [IAC, ..] => break (Token::Subnegotiation(content), at + 2),
                    [byte, ..] => (content.push(byte), at += 1),
                };
            }
        }
        [IAC, command, ..] => (Token::Command(command), 2),
        _ => {
            let length = memchr::memchr(IAC, input).unwrap_or(input.len());
            (Token::Data(input[..length].to_vec()), length)
        }
    })
}

pub(super) fn escape(data: &[u8]) -> Vec<u8> {
    data.split(|&byte| byte == IAC)
        .collect::<Vec<_>>()
        .join(&[IAC, IAC][..])
}

impl Token {
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Data(data) => lossy(data),
            Self::Negotiation(verb, option) => {
                let verb = ["WILL", "WONT", "DO", "DONT"][usize::from(verb - WILL)];
                format!("{verb} {}", option_name(*option))
            }
            Self::Subnegotiation(content) => match content[..] {
                [NAWS, a, b, c, d] => format!(
                    "SB NAWS {} {}",
                    u16::from_be_bytes([a, b]),
                    u16::from_be_bytes([c, d])
                ),
                [TERMINAL_TYPE, 0, ref name @ ..] => format!("SB TERMINAL-TYPE {}", lossy(name)),
                [NEW_ENVIRON, _, ref list @ ..] => format!("SB NEW-ENVIRON{}", variables(list)),
                _ => format!("SB {}", content.escape_ascii()),
            },
            Self::Command(command) => format!("IAC {command}"),
        }
    }
}

fn option_name(option: u8) -> String {
    match option {
        BINARY => "BINARY".into(),
        ECHO => "ECHO".into(),
        SUPPRESS_GO_AHEAD => "SUPPRESS-GO-AHEAD".into(),
        TERMINAL_TYPE => "TERMINAL-TYPE".into(),
        NAWS => "NAWS".into(),
        NEW_ENVIRON => "NEW-ENVIRON".into(),
        other => other.to_string(),
    }
}

/// RFC 1572's list as ` NAME=value` for each variable.
fn variables(list: &[u8]) -> String {
    const VAR: u8 = 0;
    const VALUE: u8 = 1;
    const ESC: u8 = 2;
    const USERVAR: u8 = 3;

    let mut text = Vec::new();
    let mut bytes = list.iter().copied();
    while let Some(byte) = bytes.next() {
        text.extend(match byte {
            VAR | USERVAR => Some(b' '),
            VALUE => Some(b'='),
            ESC => bytes.next(),
            other => Some(other),
        });
    }
    lossy(&text)
}
