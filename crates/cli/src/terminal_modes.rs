//! Changing the modes of the terminal on standard input, so that they are always restored.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, thread};

use anyget::{Error, ErrorKind, Result};
use rustix::termios::{self, OptionalActions, Termios};
use signal_hook::consts::{
    SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGXCPU,
};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// The signals that end or stop a process, and the one that lets it go on.
const WATCHED: [i32; 10] = [
    SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGXCPU,
];

struct State {
    is_watching: bool,
    /// Present while a [`TerminalModes`] lives.
    modes: Option<Modes>,
}

struct Modes {
    original: Termios,
    current: Termios,
    /// What undoes the changes to the screen.
    undo: &'static str,
}

impl Modes {
    /// This fails only if the terminal has gone.
    fn restore(&self) {
        // `io::stdout` has a lock, which a thread that is stuck in a write would hold.
        if !self.undo.is_empty() {
            let _ = rustix::io::write(rustix::stdio::stdout(), self.undo.as_bytes());
        }
        let _ = apply(&self.original);
    }
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State {
        is_watching: false,
        modes: None,
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the terminal its own modes back on a drop, and on a signal. One may live at a time.
pub(crate) struct TerminalModes(());

impl TerminalModes {
    pub(crate) fn save() -> Result<Self> {
        Self::save_with_undo("")
    }

    /// Whenever the modes are restored, `undo` is sent to standard output too.
    pub(crate) fn save_with_undo(undo: &'static str) -> Result<Self> {
        let original = termios::tcgetattr(io::stdin()).map_err(unusable)?;
        let mut state = state();
        if !state.is_watching {
            watch_signals().map_err(unusable)?;
            state.is_watching = true;
        }
        state.modes = Some(Modes {
            current: original.clone(),
            original,
            undo,
        });
        Ok(Self(()))
    }

    /// Sets the modes that were saved, with this change.
    pub(crate) fn set(&self, change: impl FnOnce(&mut Termios)) -> Result<()> {
        let Some(modes) = &mut state().modes else {
            return Ok(());
        };
        modes.current = modes.original.clone();
        change(&mut modes.current);
        apply(&modes.current).map_err(unusable)
    }
}

impl Drop for TerminalModes {
    fn drop(&mut self) {
        restore();
    }
}

/// Gives the terminal back now, as before a panic's message.
pub(crate) fn restore() {
    let mut state = state();
    if let Some(modes) = state.modes.take() {
        modes.restore();
    }
}

/// A caught signal stays caught, so this lasts as long as the process and does what each would do.
///
/// It has a thread of its own, since the runtime's may be stuck in a write.
fn watch_signals() -> io::Result<()> {
    let mut signals = Signals::new(WATCHED)?;
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Held until the process has died, so that nothing can change the modes again.
            let state = state();
            match &state.modes {
                Some(modes) if signal == SIGCONT => _ = apply(&modes.current),
                Some(modes) => modes.restore(),
                None => {}
            }
            let _ = emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

fn apply(modes: &Termios) -> rustix::io::Result<()> {
    termios::tcsetattr(io::stdin(), OptionalActions::Now, modes)
}

pub(crate) fn unusable(error: impl Into<io::Error>) -> Error {
    Error::from_io(
        ErrorKind::ReadFile,
        "can't set the terminal up",
        error.into(),
    )
}
