//! The terminal's modes and size.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyget::{Error, ErrorKind, Result, WindowSize};
use rustix::termios::{self, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{
    SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGXCPU,
};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
use tokio::signal::unix::{Signal, SignalKind, signal};

use super::ESCAPE;

/// The signals that end or stop a process, and the one that lets it go on.
const WATCHED: [i32; 10] = [
    SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGXCPU,
];

struct State {
    is_watching: bool,
    /// Present while a session has the keyboard.
    modes: Option<Modes>,
}

struct Modes {
    original: Termios,
    current: Termios,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State {
        is_watching: false,
        modes: None,
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The terminal on standard input. It gets its own modes back on a drop, and on a signal.
pub(super) struct Keyboard(());

impl Keyboard {
    /// `None` if standard input is no terminal.
    pub(super) fn take() -> Result<Option<Self>> {
        if !io::stdin().is_terminal() {
            return Ok(None);
        }
        let original = termios::tcgetattr(io::stdin()).map_err(unusable)?;
        let mut state = state();
        if !state.is_watching {
            watch_signals().map_err(unusable)?;
            state.is_watching = true;
        }
        state.modes = Some(Modes {
            current: original.clone(),
            original,
        });
        drop(state);
        let keyboard = Self(());
        keyboard.set_raw(false)?;
        Ok(Some(keyboard))
    }

    /// Raw, each key goes out unseen as it is pressed. Otherwise the terminal shows and edits a line.
    pub(super) fn set_raw(&self, raw: bool) -> Result<()> {
        let Some(modes) = &mut state().modes else {
            return Ok(());
        };
        modes.current = modes.original.clone();
        match raw {
            true => modes.current.make_raw(),
            // As the end of a line, it is read without waiting for Enter.
            false => modes.current.special_codes[SpecialCodeIndex::VEOL] = ESCAPE,
        }
        apply(&modes.current).map_err(unusable)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        let mut state = state();
        if let Some(modes) = state.modes.take() {
            // This fails only if the terminal has gone.
            let _ = apply(&modes.original);
        }
    }
}

/// A caught signal stays caught, so this lasts as long as the process and does what each would do.
///
/// It has a thread of its own, since the runtime's may be stuck in a write.
fn watch_signals() -> io::Result<()> {
    let mut signals = Signals::new(WATCHED)?;
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Held until the process has died, so that the session can't change the modes again.
            let state = state();
            if let Some(modes) = &state.modes {
                let _ = apply(if signal == SIGCONT {
                    &modes.current
                } else {
                    &modes.original
                });
            }
            let _ = emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

fn apply(modes: &Termios) -> rustix::io::Result<()> {
    termios::tcsetattr(io::stdin(), OptionalActions::Now, modes)
}

fn unusable(error: impl Into<io::Error>) -> Error {
    Error::from_io(
        ErrorKind::ReadFile,
        "can't set the terminal up",
        error.into(),
    )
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
