//! Finds a sender's first header in a session's output.

use std::time::Duration;

use super::frame::{HEX_HEADER_LENGTH, HEX_PREFIX, Header, Kind, ZDLE, ZPAD};

/// How long stars are kept back. It is short, since they are also the echo of a password.
const STAR_DELAY: Duration = Duration::from_millis(30);
/// How long more of a header is kept back.
const HEADER_DELAY: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub(super) struct StartFinder {
    /// The end of the output, as far as it could be the beginning of the header.
    candidate: Vec<u8>,
    /// How much of it has been given out as text all the same.
    released: usize,
}

impl StartFinder {
    /// Moves `input` to `text`, up to a start. If it finds one, gives what it has kept back of it.
    pub(super) fn find(&mut self, input: &mut &[u8], text: &mut Vec<u8>) -> Option<Vec<u8>> {
        loop {
            if self.candidate.is_empty() {
                let pad = input.iter().position(|&byte| byte == ZPAD);
                let (plain, rest) = input.split_at(pad.unwrap_or(input.len()));
                text.extend_from_slice(plain);
                *input = rest;
            }
            self.candidate.push(*input.split_off_first()?);
            while !could_be_start(&self.candidate) {
                let byte = self.candidate.remove(0);
                match self.released {
                    0 => text.push(byte),
                    _ => self.released -= 1,
                }
            }
            if self.candidate.len() == HEX_HEADER_LENGTH {
                return Some(std::mem::take(self).release());
            }
        }
    }

    /// How long to wait for more before what is kept back is released, if anything is.
    pub(super) fn delay(&self) -> Option<Duration> {
        (self.released < self.candidate.len()).then(|| match self.candidate.contains(&ZDLE) {
            true => HEADER_DELAY,
            false => STAR_DELAY,
        })
    }

    /// Gives out what is kept back. It is still found if the rest of a start follows.
    pub(super) fn release(&mut self) -> Vec<u8> {
        let from = std::mem::replace(&mut self.released, self.candidate.len());
        self.candidate[from..].to_vec()
    }
}

fn could_be_start(bytes: &[u8]) -> bool {
    match bytes.strip_prefix(HEX_PREFIX) {
        None => HEX_PREFIX.starts_with(bytes),
        Some(digits) if bytes.len() < HEX_HEADER_LENGTH => digits.iter().all(u8::is_ascii_hexdigit),
        Some(digits) => Header::from_hex(digits).is_some_and(|it| it.kind == Kind::ZRQINIT),
    }
}
