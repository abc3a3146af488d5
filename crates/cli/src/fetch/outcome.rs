//! What failed in a run.

use std::path::Path;
use std::process::ExitCode;

use anyget::{Error, ErrorKind};

use crate::console::Console;

pub(super) struct Outcome {
    console: Console,
    /// The position and exit code of the earliest URL given that failed.
    first_failure: Option<(usize, u8)>,
}

impl Outcome {
    pub(super) fn new(console: Console) -> Self {
        Self {
            console,
            first_failure: None,
        }
    }

    /// Reports and counts the failure of the URL at this position.
    pub(super) fn fail(&mut self, position: usize, error: Error) {
        self.count(position, &error);
        self.console.error(&with_path_hint(error));
    }

    /// Counts a failure that is reported some other way.
    pub(super) fn count(&mut self, position: usize, error: &Error) {
        let failure = (position, error.kind().exit_code());
        self.first_failure = Some(
            self.first_failure
                .map_or(failure, |first| first.min(failure)),
        );
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        self.first_failure
            .map_or(ExitCode::SUCCESS, |(_, code)| code.into())
    }
}

/// `anyget notes.txt` asks for the host of that name.
pub(super) fn with_path_hint(error: Error) -> Error {
    let host = error
        .url()
        .and_then(|url| url.host())
        .map(|host| host.readable());
    match host {
        Some(name) if error.kind() == ErrorKind::HostNotFound && Path::new(&name).exists() => {
            error.with_hint(format!("for the local file or folder, write ./{name}"))
        }
        _ => error,
    }
}
