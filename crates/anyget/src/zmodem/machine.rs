//! Tells a session's text from its transfers, with no I/O: bytes and time in, steps out.

use std::collections::VecDeque;
use std::time::Duration;

use anyget_core::{Error, ErrorKind};
use tokio::time::Instant;

use super::batch::{Batch, FileStep, cancelled_by_sender, too_much_damage};
use super::decoder::{Decoder, Frame, MAX_SUBPACKET};
use super::frame::{BACKSPACE, CANCEL, HEX_HEADER_LENGTH, HEX_PREFIX, Header, Kind, ZDLE};
use super::start::StartFinder;
use super::text::{last_text, text_before_header};

/// How long the server may take to agree to send bytes as they are.
const BINARY_WAIT: Duration = Duration::from_secs(1);
/// How long a sender may take to stop, and its last bytes to arrive.
const STOP_WAIT: Duration = Duration::from_secs(1);
/// The same, once the sender has said that it stops. `sz` empties its buffer after that.
const EXIT_WAIT: Duration = Duration::from_millis(250);
/// The most output that is kept back. More than a subpacket without a frame is no transfer.
const MAX_KEPT_BACK: usize = 4 * MAX_SUBPACKET;
/// The most bytes that may bring a transfer no further. Several MiB can be on their way at once.
const MAX_SKIPPED: usize = 64 * 1024 * 1024;

/// What has to be done.
#[derive(Debug)]
pub(super) enum Step {
    /// Pass on the session's own output.
    Text(Vec<u8>),
    /// A transfer seems to begin. Call [`Machine::answer`] if the line is, or becomes, binary.
    Begin,
    Send(Vec<u8>),
    File(FileStep),
    /// The transfer has failed, and with it the file that is open.
    Fail(Error),
    /// The sender has gone, so the line is the session's again.
    End,
}

#[derive(Debug)]
enum Phase {
    Text(StartFinder),
    /// A start was seen, but it may be mere text, so `unexplained` has all that followed it.
    Starting {
        header: Vec<u8>,
        is_answered: bool,
    },
    Receiving,
    /// One side has cancelled, and what was on its way is still arriving.
    Draining {
        error: Error,
        has_sender_cancelled: bool,
    },
    /// The batch is over. The sender may repeat that, and then signs off with `OO`.
    SigningOff,
    /// The sender discards input as it exits, so typing waits for the first output after it.
    Exiting,
}

#[derive(Debug)]
pub(super) struct Machine {
    phase: Phase,
    decoder: Decoder,
    batch: Batch,
    /// The latest bytes, as far as they are not part of a whole frame.
    unexplained: Vec<u8>,
    skipped: usize,
    now: Instant,
    deadline: Option<Instant>,
    steps: VecDeque<Step>,
}

impl Machine {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            phase: Phase::Text(StartFinder::default()),
            decoder: Decoder::default(),
            batch: Batch::default(),
            unexplained: Vec::new(),
            skipped: 0,
            now,
            deadline: None,
            steps: VecDeque::new(),
        }
    }

    pub(super) fn set_time(&mut self, now: Instant) {
        self.now = now;
    }

    /// When to call [`time_out`](Self::time_out), if nothing arrives first.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Whether a step is due before any more input is taken.
    pub(super) fn has_steps(&self) -> bool {
        !self.steps.is_empty() || !self.batch.replies.is_empty()
    }

    /// The next step, for which it takes no more of `input` than it must. `None` once all is taken.
    pub(super) fn next(&mut self, input: &mut &[u8]) -> Option<Step> {
        loop {
            self.queue_replies();
            if !self.steps.is_empty() || input.is_empty() {
                return self.steps.pop_front();
            }
            match self.phase {
                Phase::Text(_) => self.read_text(input),
                Phase::Starting { .. } => self.read_start(input),
                Phase::Receiving => self.read_batch(input),
                Phase::Draining { .. } => self.drain(input),
                Phase::SigningOff => self.read_sign_off(input),
                Phase::Exiting => self.end(Vec::new()),
            }
        }
    }

    /// Answers the start, unless that is done.
    pub(super) fn answer(&mut self, is_binary: bool) {
        if let Phase::Starting { is_answered, .. } = &mut self.phase
            && !std::mem::replace(is_answered, true)
        {
            self.batch.needs_escapes = !is_binary;
            self.batch.send_request();
            self.wait(self.batch.silence_limit());
        }
    }

    /// See [`Batch::decide`].
    pub(super) fn decide(&mut self, is_accepted: bool) {
        self.batch.decide(is_accepted);
    }

    pub(super) fn is_sender_at_work(&self) -> bool {
        matches!(self.phase, Phase::Starting { .. } | Phase::Receiving)
    }

    /// Stops the sender, if one is at work.
    pub(super) fn cancel(&mut self, error: Error) {
        if self.is_sender_at_work() {
            self.batch.replies.clear();
            self.steps.push_back(Step::Send(CANCEL.to_vec()));
            self.start_draining(error, false);
        }
    }

    pub(super) fn time_out(&mut self) {
        self.deadline = None;
        match &mut self.phase {
            Phase::Text(finder) => {
                let text = finder.release();
                self.show(text);
            }
            Phase::Starting { is_answered, .. } if !*is_answered => self.answer(false),
            // What has a Ctrl-X may be a damaged header, so the sender is asked once more.
            Phase::Starting { .. }
                if !self.unexplained.is_empty()
                    && (self.batch.has_waited() || !self.unexplained.contains(&ZDLE)) =>
            {
                self.give_up_start();
            }
            Phase::Starting { .. } | Phase::Receiving => match self.batch.receive_silence() {
                Ok(()) => {
                    self.decoder.seek_header();
                    self.wait(self.batch.silence_limit());
                }
                Err(error) => self.cancel(error),
            },
            Phase::Draining { .. } | Phase::SigningOff | Phase::Exiting => self.stop(),
        }
    }

    /// Ends whatever is under way, and gives out the text that was kept back.
    pub(super) fn stop(&mut self) {
        let cut_short = || Error::new(ErrorKind::CutShort, "the session ended during the transfer");
        match &mut self.phase {
            Phase::Text(_) => self.time_out(),
            Phase::Starting { .. } => {
                if self.unexplained.is_empty() {
                    self.steps.push_back(Step::Fail(cut_short()));
                }
                self.give_up_start();
            }
            Phase::Receiving => {
                self.steps.push_back(Step::Fail(cut_short()));
                self.end(Vec::new());
            }
            Phase::Draining { error, .. } => {
                let error = error.clone();
                self.fail_with_last_text(error);
            }
            Phase::SigningOff | Phase::Exiting => {
                let text = std::mem::take(&mut self.unexplained);
                self.end(text);
            }
        }
    }

    fn read_text(&mut self, input: &mut &[u8]) {
        let Phase::Text(finder) = &mut self.phase else {
            return;
        };
        let mut text = Vec::new();
        let found = finder.find(input, &mut text);
        self.deadline = finder.delay().map(|delay| self.now + delay);
        self.show(text);
        if let Some(header) = found {
            self.phase = Phase::Starting {
                header,
                is_answered: false,
            };
            self.decoder = Decoder::after_hex_header();
            self.steps.push_back(Step::Begin);
            self.wait(BINARY_WAIT);
        }
    }

    fn read_start(&mut self, input: &mut &[u8]) {
        if let Phase::Starting { header, .. } = &mut self.phase
            && self.unexplained.is_empty()
        {
            let all = *input;
            self.decoder.skip_trailer(input);
            header.extend(&all[..all.len() - input.len()]);
        }
        match self.read_frame(input) {
            Some(Frame::Header(header)) => match header.kind {
                Kind::ZFILE | Kind::ZSINIT | Kind::ZCOMMAND | Kind::ZFREECNT | Kind::ZFIN => {
                    self.show_first_text();
                    self.phase = Phase::Receiving;
                    self.receive_frame(Frame::Header(header));
                }
                Kind::ZRQINIT => self.repeat_start(),
                // Our own answer has come back, or this is a record of some other transfer.
                _ => self.give_up_start(),
            },
            Some(Frame::Cancel) => {
                self.show_first_text();
                self.receive_frame(Frame::Cancel);
            }
            _ if self.unexplained.len() > MAX_KEPT_BACK => self.give_up_start(),
            // Text that keeps coming must not put the decision off.
            None if !self.unexplained.is_empty() && self.deadline < Some(self.now) => {
                self.time_out();
            }
            _ => {}
        }
    }

    /// The sender has not heard us, or else what came before was a false start.
    fn repeat_start(&mut self) {
        let Phase::Starting {
            header,
            is_answered,
        } = &mut self.phase
        else {
            return;
        };
        header.append(&mut self.unexplained);
        if header.len() > MAX_KEPT_BACK {
            self.give_up_start();
        } else if *is_answered {
            self.batch.send_request();
        }
    }

    fn give_up_start(&mut self) {
        if let Phase::Starting { header, .. } = &self.phase {
            self.end([&header[..], &self.unexplained].concat());
        }
    }

    /// Shows what was said between the start and the first frame, such as that a file is missing.
    fn show_first_text(&mut self) {
        let Phase::Starting { header, .. } = &self.phase else {
            return;
        };
        let kept_back = [&header[..], &self.unexplained].concat();
        let text = (kept_back.split(|&byte| byte == ZDLE).skip(1))
            .filter_map(|header| header.get(HEX_HEADER_LENGTH - HEX_PREFIX.len() + 1..))
            .flat_map(|mut text| {
                Decoder::after_hex_header().skip_trailer(&mut text);
                text_before_header(text)
            });
        self.show(text.copied().collect());
    }

    fn read_batch(&mut self, input: &mut &[u8]) {
        let frame = self.read_frame(input);
        self.wait(self.batch.silence_limit());
        self.forget_old_bytes();
        if self.batch.has_waited() && self.is_request_echoed() {
            let message = "the sender stopped during the transfer";
            self.fail_with_last_text(Error::new(ErrorKind::CutShort, message));
        } else if let Some(frame) = frame {
            if matches!(frame, Frame::Header(_)) && self.batch.is_between_files() {
                self.show_text_between_files();
            }
            self.receive_frame(frame);
        }
        if self.skipped > MAX_SKIPPED {
            self.cancel(too_much_damage());
        }
    }

    /// Shows what was said before the header that has just come, such as that a file is missing.
    fn show_text_between_files(&mut self) {
        let header = self.unexplained.iter().position(|&byte| byte == ZDLE);
        let (text, header) = self.unexplained.split_at(header.unwrap_or(0));
        // Anything longer than a header, with each byte escaped, is the remains of other frames.
        if header.len() <= 2 * HEX_HEADER_LENGTH {
            self.show(text_before_header(text).to_vec());
        }
    }

    /// A sender that is killed says nothing, but the shell that ran it shows what we send.
    fn is_request_echoed(&self) -> bool {
        let request = self.batch.request().to_hex();
        let digits = &request[HEX_PREFIX.len()..HEX_HEADER_LENGTH];
        (self.unexplained.windows(digits.len())).any(|window| window == digits)
    }

    fn receive_frame(&mut self, frame: Frame) {
        if frame != Frame::Damaged {
            self.unexplained.clear();
        }
        let step = match frame {
            Frame::Header(header) if header.kind == Kind::ZFIN => {
                self.batch.replies.push(Header::new(Kind::ZFIN, 0));
                self.phase = Phase::SigningOff;
                return self.wait(2 * STOP_WAIT);
            }
            Frame::Cancel => return self.start_draining(cancelled_by_sender(), true),
            Frame::Header(header) => self.batch.receive_header(header),
            Frame::Subpacket { data, wants_ack } => self.batch.receive_subpacket(data, wants_ack),
            Frame::Damaged => self.batch.receive_damage().map(|()| None),
        };
        self.wait(self.batch.silence_limit());
        match step {
            Ok(Some(step)) => {
                self.skipped = 0;
                self.steps.push_back(Step::File(step));
            }
            Ok(None) => {}
            Err(error) => self.cancel(error),
        }
    }

    fn start_draining(&mut self, error: Error, has_sender_cancelled: bool) {
        self.phase = Phase::Draining {
            error,
            has_sender_cancelled,
        };
        self.skipped = 0;
        self.wait(drain_wait(has_sender_cancelled));
    }

    fn drain(&mut self, input: &mut &[u8]) {
        let frame = self.read_frame(input);
        let Phase::Draining {
            has_sender_cancelled,
            ..
        } = &mut self.phase
        else {
            return;
        };
        *has_sender_cancelled |= frame == Some(Frame::Cancel);
        if *has_sender_cancelled {
            let is_cancel = |byte: &&u8| matches!(**byte, ZDLE | BACKSPACE);
            let rest_of_cancel = self.unexplained.iter().take_while(is_cancel).count();
            self.unexplained.drain(..rest_of_cancel);
        }
        self.deadline = Some(self.now + drain_wait(*has_sender_cancelled));
        match frame {
            _ if self.skipped > MAX_SKIPPED => self.stop(),
            // The next sender has started already.
            Some(Frame::Header(header)) if header.kind == Kind::ZRQINIT => {
                let text_length = self.unexplained.len().saturating_sub(HEX_HEADER_LENGTH);
                let start = self.unexplained.split_off(text_length);
                self.stop();
                self.read_text(&mut &start[..]);
            }
            Some(Frame::Damaged) | None => {
                self.forget_old_bytes();
                if last_text(&self.unexplained).len() >= MAX_KEPT_BACK {
                    self.stop();
                }
            }
            Some(_) => self.unexplained.clear(),
        }
    }

    fn read_sign_off(&mut self, input: &mut &[u8]) {
        self.decoder.skip_trailer(input);
        self.unexplained.extend(input.split_off_first());
        let repeated = &Header::new(Kind::ZFIN, 0).to_hex()[..HEX_HEADER_LENGTH];
        match &self.unexplained[..] {
            b"OO" => {
                self.unexplained.clear();
                self.phase = Phase::Exiting;
                self.wait(STOP_WAIT);
            }
            seen if seen == repeated => {
                self.unexplained.clear();
                self.decoder = Decoder::after_hex_header();
            }
            seen if seen == b"O" || repeated.starts_with(seen) => {}
            // It is read again as text, since the next transfer may start in it.
            _ => {
                let seen = std::mem::take(&mut self.unexplained);
                self.end(Vec::new());
                self.read_text(&mut &seen[..]);
            }
        }
    }

    fn read_frame(&mut self, input: &mut &[u8]) -> Option<Frame> {
        // After a false start every byte is shown, so none may be passed over.
        if !matches!(self.phase, Phase::Starting { .. }) {
            self.decoder.skip_trailer(input);
        }
        let all = *input;
        let frame = self.decoder.next(input);
        let taken = &all[..all.len() - input.len()];
        self.unexplained.extend_from_slice(taken);
        self.skipped = self.skipped.saturating_add(taken.len());
        frame
    }

    fn forget_old_bytes(&mut self) {
        if self.unexplained.len() > 2 * MAX_KEPT_BACK {
            (self.unexplained).drain(..self.unexplained.len() - MAX_KEPT_BACK);
        }
    }

    /// Nothing marks where the sender stopped, so what ends in text is taken for the session's.
    fn fail_with_last_text(&mut self, error: Error) {
        self.steps.push_back(Step::Fail(error));
        self.end(last_text(&self.unexplained).to_vec());
    }

    fn end(&mut self, text: Vec<u8>) {
        self.queue_replies();
        *self = Self {
            steps: std::mem::take(&mut self.steps),
            ..Self::new(self.now)
        };
        self.steps.push_back(Step::End);
        self.show(text);
    }

    fn queue_replies(&mut self) {
        let replies = self.batch.replies.drain(..);
        (self.steps).extend(replies.map(|reply| Step::Send(reply.to_hex())));
    }

    fn show(&mut self, text: Vec<u8>) {
        if !text.is_empty() {
            self.steps.push_back(Step::Text(text));
        }
    }

    fn wait(&mut self, time: Duration) {
        self.deadline = Some(self.now + time);
    }
}

fn drain_wait(has_sender_cancelled: bool) -> Duration {
    if has_sender_cancelled {
        EXIT_WAIT
    } else {
        STOP_WAIT
    }
}
