//! The output of `anyget url`, and the code of the first thing that went wrong.

use std::process::ExitCode;

use anyget::text::printable;
use anyget::{Error, Result, Url};

use crate::console::Console;
use crate::output::Output;

pub(super) struct Report {
    output: Output,
    code: Option<u8>,
}

impl Report {
    pub(super) fn new() -> Self {
        Self {
            output: Output::stdout(),
            code: None,
        }
    }

    /// A pipe gets exact bytes, and a terminal no control sequence.
    pub(super) fn line(&mut self, line: impl AsRef<[u8]>) -> Result<()> {
        let mut line = match self.output.is_terminal() {
            true => printable(&String::from_utf8_lossy(line.as_ref()))
                .as_bytes()
                .to_vec(),
            false => line.as_ref().to_vec(),
        };
        line.push(b'\n');
        self.output.write(line)
    }

    pub(super) fn url(&mut self, url: Result<Url>) -> Result<()> {
        self.ok(url).map_or(Ok(()), |url| self.line(url.as_str()))
    }

    /// The value, or else reports the failure and lets the run go on.
    pub(super) fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fail(&error)).ok()
    }

    pub(super) fn fail(&mut self, error: &Error) {
        Console::default().error(error);
        self.set_exit_code(error.kind().exit_code());
    }

    /// The first code that is set stands.
    pub(super) fn set_exit_code(&mut self, code: u8) {
        self.code.get_or_insert(code);
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        self.code.unwrap_or(0).into()
    }
}
