//! Decoding that remembers where in the source each character stood.

use encoding_rs::{DecoderResult, Encoding};

use super::dos::CodePage;
use super::{Charset, Family, home_computer};
use crate::piece::Piece;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Turns bytes, however they are split, into [`Piece`]s. A byte order mark is left out.
pub(crate) struct Pieces {
    charset: Charset,
    engine: Engine,
    /// How many bytes have been read.
    position: u64,
    /// Where the character being read began; `position` when between two.
    pending: u64,
    scratch: String,
}

enum Engine {
    Web(encoding_rs::Decoder),
    Dos(&'static CodePage),
    HomeComputer(home_computer::Decoder),
}

impl Pieces {
    pub(crate) fn new(charset: Charset) -> Self {
        Self::starting_at(0, charset)
    }

    fn starting_at(position: u64, charset: Charset) -> Self {
        let engine = match charset.0 {
            Family::Web(encoding) => Engine::Web(encoding.new_decoder_without_bom_handling()),
            Family::Dos(page) => Engine::Dos(page),
            Family::HomeComputer(machine) => {
                Engine::HomeComputer(home_computer::Decoder::new(machine))
            }
        };
        Self {
            charset,
            engine,
            position,
            pending: position,
            scratch: String::new(),
        }
    }

    pub(crate) fn set_charset(&mut self, charset: Charset) {
        if charset != self.charset {
            *self = Self::starting_at(self.position, charset);
        }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    pub(crate) fn feed(&mut self, mut bytes: &[u8], take: &mut impl FnMut(Piece<'_>)) {
        let take = &mut |piece: Piece<'_>| match piece.text.strip_prefix(BYTE_ORDER_MARK) {
            Some(_) if piece.offset(0) == 0 => {
                take(piece.slice(BYTE_ORDER_MARK.len_utf8()..piece.text.len()))
            }
            _ => take(piece),
        };
        while !bytes.is_empty() {
            let mut read = 0;
            if self.pending == self.position {
                read = self.read_run(bytes, take);
            }
            if read == 0 {
                self.read_slowly(&bytes[..1], take);
                read = 1;
            }
            bytes = &bytes[read..];
        }
    }

    /// Ends the text, which may leave half a character to report.
    pub(crate) fn finish(&mut self, take: &mut impl FnMut(Piece<'_>)) {
        if self.pending < self.position {
            self.read_slowly(&[], take);
        }
    }

    /// Passes on the leading bytes that need no decoder, and counts them.
    fn read_run(&mut self, bytes: &[u8], take: &mut impl FnMut(Piece<'_>)) -> usize {
        let (text, read) = if self.charset.is_utf16() {
            let low = usize::from(self.charset == Charset::UTF_16BE);
            let units = bytes.as_chunks::<2>().0.iter();
            let ascii = units.take_while(|unit| unit[low].is_ascii() && unit[1 - low] == 0);
            self.scratch.clear();
            self.scratch.extend(ascii.map(|unit| char::from(unit[low])));
            (self.scratch.as_str(), self.scratch.len() * 2)
        } else {
            let text = match self.charset.0 {
                _ if self.charset == Charset::UTF_8 => valid_start(bytes),
                Family::Web(encoding) if !encoding.is_ascii_compatible() => "",
                Family::HomeComputer(_) => "",
                _ => valid_start(&bytes[..Encoding::ascii_valid_up_to(bytes)]),
            };
            (text, text.len())
        };
        if read > 0 {
            self.position += read as u64;
            take(Piece::new(text, self.pending..self.position));
            self.pending = self.position;
        }
        read
    }

    /// Decodes one byte, or with none, what is left at the end.
    fn read_slowly(&mut self, mut byte: &[u8], take: &mut impl FnMut(Piece<'_>)) {
        let mut buffer = [0; 16];
        let mut report = |text: &str, pending: &mut u64, end: u64| {
            take(Piece::new(text, *pending..end));
            *pending = end;
        };
        let decoder = match &mut self.engine {
            Engine::Web(decoder) => decoder,
            Engine::Dos(page) => {
                for &byte in byte {
                    self.position += 1;
                    let text = page.char_of(byte).encode_utf8(&mut buffer);
                    report(text, &mut self.pending, self.position);
                }
                return;
            }
            Engine::HomeComputer(decoder) => {
                for &byte in byte {
                    self.position += 1;
                    self.scratch.clear();
                    decoder.decode(byte, &mut self.scratch);
                    if !self.scratch.is_empty() {
                        report(&self.scratch, &mut self.pending, self.position);
                    }
                    self.pending = self.position;
                }
                return;
            }
        };
        let last = byte.is_empty();
        loop {
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(byte, &mut buffer, last);
            byte = &byte[read..];
            self.position += read as u64;
            let text = valid_start(&buffer[..written]);
            let DecoderResult::Malformed(bad, read_since) = result else {
                if written > 0 {
                    report(text, &mut self.pending, self.position);
                }
                return;
            };
            let end = self.position.saturating_sub(read_since.into());
            let end = end.max(self.pending);
            if written > 0 {
                let start = end.saturating_sub(bad.into()).max(self.pending);
                report(text, &mut self.pending, start);
            }
            report("\u{fffd}", &mut self.pending, end);
        }
    }
}

fn valid_start(bytes: &[u8]) -> &str {
    str::from_utf8(bytes)
        .or_else(|error| str::from_utf8(&bytes[..error.valid_up_to()]))
        .unwrap_or_default()
}
