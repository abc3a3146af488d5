//! When a script's next line may be sent, in a session that receives files.
//!
//! A sender reads and discards what was typed ahead of it. So each line waits for the server to
//! finish with the one before, which only a pause in its output can show.

use std::cell::Cell;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

/// The pause after output that ends in the middle of a line, as a prompt does.
const PAUSE_AFTER_PROMPT: Duration = Duration::from_millis(250);
/// The pause after anything else, such as the echo of a command that is slow to start.
const PAUSE_OTHERWISE: Duration = Duration::from_secs(2);
/// The longest that a line waits for a server that never pauses, not counting downloads.
const MAX_WAIT: Duration = Duration::from_secs(10);

/// What the server was last seen to do.
pub(super) struct Activity {
    is_downloading: Cell<bool>,
    pause_end: Cell<Instant>,
    /// When a line was last sent, or a download last ended.
    wait_start: Cell<Instant>,
}

impl Activity {
    pub(super) fn new() -> Self {
        Self {
            is_downloading: Cell::new(false),
            pause_end: Cell::new(Instant::now() + PAUSE_OTHERWISE),
            wait_start: Cell::new(Instant::now()),
        }
    }

    pub(super) fn is_downloading(&self) -> bool {
        self.is_downloading.get()
    }

    pub(super) fn note_download(&self, is_running: bool) {
        self.is_downloading.set(is_running);
        self.start_waiting();
    }

    pub(super) fn note_output(&self, output: &[u8]) {
        let pause = match output.last() {
            Some(b'\r' | b'\n') => PAUSE_OTHERWISE,
            _ => PAUSE_AFTER_PROMPT,
        };
        self.pause_end.set(Instant::now() + pause);
    }

    /// Waits until the server seems ready for a line, which is then taken to be sent.
    pub(super) async fn take_turn(&self) {
        let turn = || (self.pause_end.get()).min(self.wait_start.get() + MAX_WAIT);
        while self.is_downloading() || Instant::now() < turn() {
            // A prompt brings the turn forward, so no sleep is longer than the pause after one.
            let latest = Instant::now() + PAUSE_AFTER_PROMPT;
            match self.is_downloading() {
                true => sleep_until(latest).await,
                false => sleep_until(turn().min(latest)).await,
            }
        }
        self.start_waiting();
    }

    fn start_waiting(&self) {
        self.wait_start.set(Instant::now());
        self.pause_end.set(Instant::now() + PAUSE_OTHERWISE);
    }
}

/// The lines of a piece of input, each with its end: CR, LF or CR LF.
pub(super) fn lines(mut piece: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match piece.iter().position(|byte| b"\r\n".contains(byte)) {
            Some(at) if piece[at..].starts_with(b"\r\n") => at + 2,
            Some(at) => at + 1,
            None => piece.len(),
        };
        piece.split_off(..length).filter(|line| !line.is_empty())
    })
}
