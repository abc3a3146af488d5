//! Names are bytes, but suppaftp takes strings: each byte travels as the character of its number.

use std::{fmt, io};

use suppaftp::Encoding;

/// suppaftp logs each command before it encodes it, so it gets these in place of the secrets.
pub(crate) const PASSWORD: char = '\u{2022}';
pub(crate) const ACCOUNT: char = '\u{25e6}';

/// The string that [`Bytewise`] encodes as `bytes`.
pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub(crate) struct Bytewise {
    pub(crate) password: Vec<u8>,
    pub(crate) account: Vec<u8>,
}

impl Encoding for Bytewise {
    fn decode(&self, bytes: &[u8]) -> String {
        latin1(bytes)
    }

    fn encode(&self, text: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            match character {
                PASSWORD => bytes.extend_from_slice(&self.password),
                ACCOUNT => bytes.extend_from_slice(&self.account),
                _ => bytes.push(u8::try_from(character).map_err(io::Error::other)?),
            }
        }
        Ok(bytes)
    }
}

impl fmt::Debug for Bytewise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bytewise").finish_non_exhaustive()
    }
}
