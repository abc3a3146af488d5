//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyget::Error;
use anyget::text::printable;

use crate::remedy;

/// Says things to the person, as far as `-s` and `-S` allow. By default it says everything.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Console {
    hides_notes: bool,
    hides_errors: bool,
}

impl Console {
    pub(crate) fn new(is_silent: bool, shows_errors: bool) -> Self {
        Self {
            hides_notes: is_silent,
            hides_errors: is_silent && !shows_errors,
        }
    }

    pub(crate) fn is_silent(self) -> bool {
        self.hides_notes
    }

    pub(crate) fn error(self, error: &Error) {
        if !self.hides_errors {
            say(format_args!("anyget: {}", remedy::with_flags(error)));
        }
    }

    pub(crate) fn warning(self, text: impl Display) {
        self.note(format_args!("warning: {text}"));
    }

    pub(crate) fn note(self, text: impl Display) {
        if !self.hides_notes {
            say(format_args!("anyget: {}", printable(&text.to_string())));
        }
    }
}

/// Writes a line in one piece. Unlike `eprintln!`, it survives a closed standard error.
pub(crate) fn say(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
