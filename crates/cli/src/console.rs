//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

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

/// Makes a file, or for `-` standard output, this process's standard error.
#[cfg(unix)]
pub(crate) fn redirect(path: &Path) -> anyget::Result<()> {
    use rustix::stdio::dup2_stderr;

    let redirected = match path == Path::new("-") {
        true => dup2_stderr(io::stdout()).map_err(io::Error::from),
        false => std::fs::File::create(path).and_then(|file| Ok(dup2_stderr(file)?)),
    };
    redirected.map_err(|error| crate::user_file::unwritable(path, error))
}

#[cfg(not(unix))]
pub(crate) fn redirect(_: &Path) -> anyget::Result<()> {
    Err(
        Error::new(anyget::ErrorKind::Usage, "--stderr needs a Unix system")
            .with_hint("write 2>FILE"),
    )
}
