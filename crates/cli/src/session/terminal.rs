//! The terminal's modes and size.

use std::io::{self, IsTerminal};

use anyget::{Result, WindowSize};
use rustix::termios::{self, SpecialCodeIndex};
use tokio::signal::unix::{Signal, SignalKind, signal};

use super::input::ESCAPE;
use crate::terminal_modes::{TerminalModes, unusable};

/// The terminal on standard input. It gets its own modes back on a drop, and on a signal.
pub(super) struct Keyboard(TerminalModes);

impl Keyboard {
    /// `None` if standard input is no terminal.
    pub(super) fn take() -> Result<Option<Self>> {
        if !io::stdin().is_terminal() {
            return Ok(None);
        }
        let keyboard = Self(TerminalModes::save()?);
        keyboard.set_raw(false)?;
        Ok(Some(keyboard))
    }

    /// Raw, each key goes out unseen as it is pressed. Otherwise the terminal shows and edits a line.
    pub(super) fn set_raw(&self, raw: bool) -> Result<()> {
        self.0.set(|modes| match raw {
            true => modes.make_raw(),
            // As the end of a line, it is read without waiting for Enter.
            false => modes.special_codes[SpecialCodeIndex::VEOL] = ESCAPE,
        })
    }
}

/// The size of the terminal on standard output, or else on standard input.
pub(super) struct Window(Signal);

impl Window {
    pub(super) fn watch() -> Result<Self> {
        signal(SignalKind::window_change())
            .map(Self)
            .map_err(unusable)
    }

    pub(super) fn size(&self) -> Option<WindowSize> {
        let size =
            termios::tcgetwinsize(io::stdout()).or_else(|_| termios::tcgetwinsize(io::stdin()));
        // A serial line has no size, and says zero.
        let size = size
            .ok()
            .filter(|size| size.ws_col > 0 && size.ws_row > 0)?;
        Some(WindowSize::new(size.ws_col, size.ws_row))
    }

    /// Waits for the next change. Nothing is lost if this is cancelled.
    pub(super) async fn resized(&mut self) -> WindowSize {
        loop {
            self.0.recv().await;
            if let Some(size) = self.size() {
                return size;
            }
        }
    }
}
