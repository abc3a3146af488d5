//! Splits what a sender sends into headers and subpackets, wherever its pieces happen to end.

use super::frame::{Crc, HEX_HEADER_LENGTH, HEX_PREFIX, Header, XON, ZDLE, ZPAD};

/// The longest subpacket. The protocol has 1 KiB, and its common extension 8 KiB.
pub(super) const MAX_SUBPACKET: usize = 8 * 1024;

/// How many Ctrl-X in a row are a cancel.
const CANCEL_LENGTH: u8 = 5;

/// The length of a header's type and value.
const HEADER_LENGTH: usize = 5;

const XOFF: u8 = 0x13;

/// What follows a header in hex digits. Each byte may be missing, or have its top bit set.
const HEX_TRAILER: &[u8] = &[b'\r', b'\n', XON];

// The bytes that end a subpacket. They tell whether more follow, and whether to acknowledge it.
const ZCRCE: u8 = b'h';
const ZCRCG: u8 = b'i';
const ZCRCQ: u8 = b'j';
const ZCRCW: u8 = b'k';

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Frame {
    Header(Header),
    /// Data that belongs to the last header.
    Subpacket {
        data: Vec<u8>,
        wants_ack: bool,
    },
    /// A header or subpacket was not whole. What follows is skipped up to the next header.
    Damaged,
    Cancel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Seeking,
    AfterPad,
    Format,
    HexHeader,
    BinaryHeader(Crc),
    Data(Crc),
    /// In the checksum of a subpacket whose data is this long.
    DataCrc(Crc, usize),
}

#[derive(Debug, Default)]
pub(super) struct Decoder {
    state: State,
    /// The header or subpacket so far, without its escapes.
    bytes: Vec<u8>,
    is_escaped: bool,
    cancels: u8,
    /// What may still come of a hex header's line end.
    trailer: &'static [u8],
}

impl Decoder {
    /// A decoder for what follows the digits of a hex header.
    pub(super) fn after_hex_header() -> Self {
        Self {
            trailer: HEX_TRAILER,
            ..Self::default()
        }
    }

    /// Takes the next frame off the front of `input`, or all of `input` if it completes none.
    pub(super) fn next(&mut self, input: &mut &[u8]) -> Option<Frame> {
        self.skip_trailer(input);
        loop {
            if matches!(self.state, State::Data(_)) && !self.is_escaped {
                self.take_plain_data(input);
            }
            let byte = *input.split_off_first()?;
            self.cancels = if byte == ZDLE { self.cancels + 1 } else { 0 };
            if self.cancels == CANCEL_LENGTH {
                *self = Self::default();
                return Some(Frame::Cancel);
            }
            if let Some(frame) = self.step(byte) {
                return Some(frame);
            }
        }
    }

    /// Takes the line end of the last header off the front of `input`.
    pub(super) fn skip_trailer(&mut self, input: &mut &[u8]) {
        while let Some((&byte, rest)) = input.split_first() {
            let Some(at) = self.trailer.iter().position(|&it| it == byte & 0x7f) else {
                self.trailer = &[];
                return;
            };
            (self.trailer, *input) = (&self.trailer[at + 1..], rest);
        }
    }

    /// Gives up the frame that has begun, and looks for a header.
    pub(super) fn seek_header(&mut self) {
        self.enter(State::Seeking);
    }

    fn enter(&mut self, state: State) {
        (self.state, self.is_escaped) = (state, false);
        self.bytes.clear();
    }

    /// Most of a file needs no look at each byte's meaning.
    fn take_plain_data(&mut self, input: &mut &[u8]) {
        let fitting = &input[..input.len().min(MAX_SUBPACKET - self.bytes.len())];
        let special = (fitting.iter()).position(|&byte| byte == ZDLE || is_flow_control(byte));
        let (plain, rest) = input.split_at(special.unwrap_or(fitting.len()));
        self.bytes.extend_from_slice(plain);
        *input = rest;
    }

    fn step(&mut self, byte: u8) -> Option<Frame> {
        match (self.state, byte) {
            // A sender escapes these, so a modem or a terminal driver has put them in.
            _ if is_flow_control(byte) => {}
            (State::Seeking | State::AfterPad | State::Format, ZPAD) => {
                self.state = State::AfterPad;
            }
            (State::AfterPad, ZDLE) => self.state = State::Format,
            (State::Format, b'A') => self.enter(State::BinaryHeader(Crc::Bits16)),
            (State::Format, b'B') => self.enter(State::HexHeader),
            (State::Format, b'C') => self.enter(State::BinaryHeader(Crc::Bits32)),
            (State::Seeking | State::AfterPad | State::Format, _) => self.state = State::Seeking,
            (State::HexHeader, _) => return self.push_digit(byte),
            (_, ZDLE) => self.is_escaped = true,
            _ if !self.is_escaped => return self.push(byte),
            (State::Data(crc), ZCRCE..=ZCRCW) => {
                (self.state, self.is_escaped) = (State::DataCrc(crc, self.bytes.len()), false);
                self.bytes.push(byte);
            }
            (_, b'l') => return self.push(0x7f),
            (_, b'm') => return self.push(0xff),
            _ if byte & 0x60 == 0x40 => return self.push(byte ^ 0x40),
            _ => return Some(self.damaged()),
        }
        None
    }

    fn push_digit(&mut self, digit: u8) -> Option<Frame> {
        if !(digit & 0x7f).is_ascii_hexdigit() {
            return Some(self.damaged());
        }
        self.bytes.push(digit);
        (HEX_PREFIX.len() + self.bytes.len() == HEX_HEADER_LENGTH).then(|| {
            self.trailer = HEX_TRAILER;
            self.end_header(Header::from_hex(&self.bytes), Crc::Bits16)
        })
    }

    fn push(&mut self, byte: u8) -> Option<Frame> {
        self.is_escaped = false;
        self.bytes.push(byte);
        match (self.state, self.bytes.len()) {
            (State::BinaryHeader(crc), length) if length == HEADER_LENGTH + crc.length() => {
                Some(self.end_header(Header::from_bytes(&self.bytes, crc), crc))
            }
            (State::Data(_), length) if length > MAX_SUBPACKET => Some(self.damaged()),
            (State::DataCrc(crc, data), length) if length == data + 1 + crc.length() => {
                Some(self.end_subpacket(crc))
            }
            _ => None,
        }
    }

    fn end_header(&mut self, header: Option<Header>, crc: Crc) -> Frame {
        match header {
            Some(header) if header.kind.has_subpackets() => self.enter(State::Data(crc)),
            _ => self.seek_header(),
        }
        header.map_or(Frame::Damaged, Frame::Header)
    }

    fn end_subpacket(&mut self, crc: Crc) -> Frame {
        let Some((&end, data)) = crc.verified(&self.bytes).and_then(<[u8]>::split_last) else {
            return self.damaged();
        };
        let frame = Frame::Subpacket {
            data: data.to_vec(),
            wants_ack: matches!(end, ZCRCQ | ZCRCW),
        };
        match end {
            ZCRCG | ZCRCQ => self.enter(State::Data(crc)),
            _ => self.seek_header(),
        }
        frame
    }

    fn damaged(&mut self) -> Frame {
        self.seek_header();
        Frame::Damaged
    }
}

fn is_flow_control(byte: u8) -> bool {
    matches!(byte & 0x7f, XON | XOFF)
}
