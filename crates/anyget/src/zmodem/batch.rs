//! The receiver's side of the exchange about files, with no I/O: frames in, steps out.

use std::time::Duration;

use anyget_core::{Error, ErrorKind, Result};

use super::frame::{Header, Kind};
use super::offer::Offer;

/// How many frames in a row may come without progress.
const MAX_FRUITLESS_FRAMES: u32 = 40;

/// How long each silence in a row may last before the last request is repeated: 30 s in all.
const SILENCES: [Duration; 4] = [
    Duration::from_secs(3),
    Duration::from_secs(6),
    Duration::from_secs(9),
    Duration::from_secs(12),
];

// What we tell a sender that we can do: talk while it does, read while we write, check 32 bits.
const CANFDX: u8 = 0x01;
const CANOVIO: u8 = 0x02;
const CANFC32: u8 = 0x20;
/// Asks the sender to escape every control character.
const ESCCTL: u8 = 0x40;

/// What has to be done about a file.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum FileStep {
    /// Begin a file, and then call [`Batch::decide`]. One that is still open will never be whole.
    Open(Offer),
    Write(Vec<u8>),
    /// Save the file, and then call [`Batch::decide`].
    Close,
}

#[derive(Debug)]
struct Position {
    offer: Offer,
    received: u32,
    /// Where the sender's next subpacket belongs, unless it is being skipped.
    sending: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Batch {
    /// Whether the line may change control characters.
    pub(super) needs_escapes: bool,
    /// The headers to send.
    pub(super) replies: Vec<Header>,
    file: Option<Position>,
    /// The header that subpackets belong to.
    last_header: Option<Kind>,
    /// Whether we have asked again, and what was already on its way is still arriving.
    is_recovering: bool,
    fruitless_frames: u32,
    silences: usize,
}

impl Batch {
    /// Says what we are waiting for: the rest of the file, or else another file.
    pub(super) fn request(&self) -> Header {
        let escapes = if self.needs_escapes { ESCCTL } else { 0 };
        let abilities = u32::from_le_bytes([0, 0, 0, CANFDX | CANOVIO | CANFC32 | escapes]);
        match &self.file {
            Some(file) => Header::new(Kind::ZRPOS, file.received),
            None => Header::new(Kind::ZRINIT, abilities),
        }
    }

    pub(super) fn is_between_files(&self) -> bool {
        self.file.is_none()
    }

    pub(super) fn send_request(&mut self) {
        self.replies.push(self.request());
    }

    /// Tells the sender whether the file could be opened, or saved.
    pub(super) fn decide(&mut self, is_accepted: bool) {
        if is_accepted {
            self.send_request();
        } else {
            self.file = None;
            self.replies.push(Header::new(Kind::ZSKIP, 0));
        }
    }

    pub(super) fn receive_header(&mut self, header: Header) -> Result<Option<FileStep>> {
        self.count_fruitless_frame()?;
        (self.last_header, self.is_recovering) = (Some(header.kind), false);
        match (header.kind, &mut self.file) {
            (Kind::ZDATA, Some(file)) => {
                // A sender that got a request twice goes back further than it needs to.
                file.sending = Some(header.value).filter(|&from| from <= file.received);
                if file.sending.is_none() {
                    self.ask_again();
                }
            }
            (Kind::ZEOF, Some(file)) if header.value == file.received => {
                self.file = None;
                self.note_progress();
                return Ok(Some(FileStep::Close));
            }
            (Kind::ZRQINIT, _) => {
                self.file = None;
                self.send_request();
            }
            (Kind::ZEOF, None) | (Kind::ZNAK, _) => self.send_request(),
            // Zero stands for unlimited space.
            (Kind::ZFREECNT, _) => self.replies.push(Header::new(Kind::ZACK, 0)),
            (Kind::ZABORT | Kind::ZFERR, _) => return Err(cancelled_by_sender()),
            (Kind::ZCOMMAND, _) => {
                let message = "the sender asked to run a command, which anyget never does";
                return Err(Error::new(ErrorKind::Protocol, message));
            }
            // That includes an end at another position: it has crossed our request for the rest.
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn receive_subpacket(
        &mut self,
        data: Vec<u8>,
        wants_ack: bool,
    ) -> Result<Option<FileStep>> {
        match self.last_header.take_if(|kind| *kind != Kind::ZDATA) {
            Some(Kind::ZFILE) => return Ok(self.receive_offer(Offer::parse(&data))),
            Some(Kind::ZSINIT) => self.replies.push(Header::new(Kind::ZACK, 0)),
            None if self.last_header.is_some() => return self.receive_data(data, wants_ack),
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn receive_damage(&mut self) -> Result<()> {
        // Data that is being skipped can look like any number of damaged headers.
        if !self.is_recovering {
            self.count_fruitless_frame()?;
            match self.file {
                Some(_) => self.ask_again(),
                None => self.replies.push(Header::new(Kind::ZNAK, 0)),
            }
            self.is_recovering = true;
        }
        Ok(())
    }

    /// How long the sender may now be silent.
    pub(super) fn silence_limit(&self) -> Duration {
        SILENCES[self.silences]
    }

    /// Whether the sender has been silent since the batch last came further.
    pub(super) fn has_waited(&self) -> bool {
        self.silences > 0
    }

    pub(super) fn receive_silence(&mut self) -> Result<()> {
        if self.silences + 1 == SILENCES.len() {
            let seconds = SILENCES.iter().sum::<Duration>().as_secs();
            let message = format!("timed out: the sender was silent for {seconds} s");
            return Err(Error::new(ErrorKind::Timeout, message));
        }
        self.silences += 1;
        self.ask_again();
        Ok(())
    }

    fn receive_offer(&mut self, offer: Offer) -> Option<FileStep> {
        if (self.file.as_ref()).is_some_and(|file| file.offer == offer) {
            self.send_request();
            return None;
        }
        self.note_progress();
        self.file = Some(Position {
            offer: offer.clone(),
            received: 0,
            sending: None,
        });
        Some(FileStep::Open(offer))
    }

    fn receive_data(&mut self, mut data: Vec<u8>, wants_ack: bool) -> Result<Option<FileStep>> {
        let Some(Position {
            received,
            sending: Some(sending),
            ..
        }) = &mut self.file
        else {
            return Ok(None);
        };
        let known = (*received - *sending) as usize;
        let end = u64::from(*sending) + data.len() as u64;
        *sending = u32::try_from(end).map_err(|_| too_large_for_zmodem())?;
        *received = (*received).max(*sending);
        if wants_ack {
            self.replies.push(Header::new(Kind::ZACK, *sending));
        }
        if known >= data.len() {
            return Ok(None);
        }
        data.drain(..known);
        self.note_progress();
        Ok(Some(FileStep::Write(data)))
    }

    fn ask_again(&mut self) {
        self.is_recovering = true;
        self.send_request();
    }

    fn note_progress(&mut self) {
        (self.fruitless_frames, self.silences) = (0, 0);
    }

    fn count_fruitless_frame(&mut self) -> Result<()> {
        self.fruitless_frames += 1;
        match self.fruitless_frames > MAX_FRUITLESS_FRAMES {
            true => Err(too_much_damage()),
            false => Ok(()),
        }
    }
}

pub(super) fn cancelled_by_sender() -> Error {
    Error::new(ErrorKind::CutShort, "the sender cancelled the transfer")
}

pub(super) fn too_much_damage() -> Error {
    let message = "the transfer makes no progress, because what the sender sends arrives damaged";
    Error::new(ErrorKind::Protocol, message)
        .with_hint("try again, and have the sender escape control characters, as `sz -e` does")
}

pub(super) fn too_large_for_zmodem() -> Error {
    Error::new(ErrorKind::Limit, "ZMODEM can't carry 4 GiB or more")
        .with_hint("split the file on the server")
}
