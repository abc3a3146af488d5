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
            // Held until the process has died, so that nothing can change the modes again.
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

pub(crate) fn unusable(error: impl Into<io::Error>) -> Error {
    Error::from_io(
        ErrorKind::ReadFile,
        "can't set the terminal up",
        error.into(),
    )
}
