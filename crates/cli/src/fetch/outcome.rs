//! What failed in a run.

use std::process::ExitCode;

use anyget::{Error, ErrorKind};
use clap::Subcommand;

use crate::commands::Command;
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

    pub(super) fn has_failed(&self) -> bool {
        self.first_failure.is_some()
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        self.first_failure
            .map_or(ExitCode::SUCCESS, |(_, code)| code.into())
    }
}

/// `anyget notes.txt` and `anyget gatway` ask for the hosts of those names.
pub(super) fn with_path_hint(error: Error) -> Error {
    let host = error.url().and_then(|url| url.host());
    let Some(name) = host.filter(|_| error.kind() == ErrorKind::HostNotFound) else {
        return error;
    };
    let name = name.readable();
    if let Some(file) = local_name(&name) {
        error.with_hint(format!("for the local file or folder, write ./{file}"))
    } else if let Some(command) = similar_command(&name) {
        error.with_hint(format!("for the command, write `anyget {command}`"))
    } else {
        error
    }
}

/// The file in this folder that has the host's name, which parsing has put in lower case.
fn local_name(host: &str) -> Option<String> {
    let entries = std::fs::read_dir(".").ok()?.flatten();
    let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.find(|name| name.to_lowercase() == host)
}

fn similar_command(word: &str) -> Option<String> {
    let all = Command::augment_subcommands(clap::Command::new("anyget"));
    let mut names = all
        .get_subcommands()
        .map(clap::Command::get_name)
        .chain(["help"]);
    let is_close = |name: &&str| strsim::damerau_levenshtein(name, word) <= 1 + name.len() / 7;
    names.find(is_close).map(str::to_owned)
}

// A test of the command would have to ask this machine's resolver.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_word_gets_a_hint_only_if_it_is_a_file_or_nearly_a_command() {
        let hint = |word| {
            let url = anyget::Url::guess(word).unwrap();
            let error = with_path_hint(Error::new(ErrorKind::HostNotFound, "no").with_url(&url));
            error.hint().unwrap_or_default().to_owned()
        };
        assert_eq!(hint("gatway"), "for the command, write `anyget gateway`");
        assert_eq!(hint("dmeo"), "for the command, write `anyget demo`");
        assert_eq!(
            hint("Cargo.toml"),
            "for the local file or folder, write ./Cargo.toml"
        );
        assert_eq!(hint("intranet"), "");
    }
}
