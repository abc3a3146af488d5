//! A server's output, control sequences and all.

use anyget::text::Decoder;
use anyget::{Charset, Result};

use crate::output::Output;

const ESC: u8 = 0x1b;

/// Plain colours and a visible cursor, which a BBS that is left halfway would not give back.
const TIDY_UP: &str = "\x1b[0m\x1b[?25h";

const CLEAR_LINE: &str = "\x1b[K";

/// Standard output for as long as a session lasts.
pub(super) struct Screen {
    output: Output,
    decoder: Option<Decoder>,
    has_sequences: bool,
    is_mid_line: bool,
    /// Whether the cursor has gone back over a line, as after the `rz` that a sender prints.
    is_after_cr: bool,
}

impl Screen {
    pub(super) fn new(charset: Option<Charset>) -> Self {
        let (output, decoder) = (Output::stdout(), charset.map(Charset::decoder));
        Self {
            decoder: match output.is_terminal() {
                true => decoder.map(Decoder::for_terminal),
                false => decoder,
            },
            output,
            has_sequences: false,
            is_mid_line: false,
            is_after_cr: false,
        }
    }

    pub(super) fn show(&mut self, data: &[u8]) -> Result<()> {
        let decoded = (self.decoder.as_mut()).map(|decoder| decoder.decode(data, false));
        let data = decoded.as_ref().map_or(data, String::as_bytes);
        if data.is_empty() {
            return Ok(());
        }
        self.has_sequences |= data.contains(&ESC);
        self.is_mid_line = !data.ends_with(b"\n");
        self.is_after_cr = data.ends_with(b"\r");
        self.output.write(data)
    }

    /// Leaves a terminal's cursor on an empty line, for a message of our own.
    pub(super) fn make_room(&mut self) -> Result<()> {
        if !self.output.is_terminal() || !std::mem::take(&mut self.is_mid_line) {
            return Ok(());
        }
        let room = if self.is_after_cr { CLEAR_LINE } else { "\r\n" };
        self.output.write(room)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let decoder = self.decoder.as_mut();
        let mut rest = decoder
            .map(|decoder| decoder.decode(&[], true))
            .unwrap_or_default();
        if self.output.is_terminal() && self.has_sequences {
            rest.push_str(TIDY_UP);
        }
        if self.output.is_terminal() && self.is_mid_line {
            rest.push_str("\r\n");
        }
        let _ = self.output.write(rest);
    }
}
