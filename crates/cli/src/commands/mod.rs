//! The subcommands: each is a module with its `Args` and its `run`.

mod manual;

use std::process::ExitCode;

use anyget::Result;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Print a script that completes anyget's flags in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man,
}

impl Command {
    pub(crate) async fn run(self) -> Result<ExitCode> {
        match self {
            Self::Completions { shell } => manual::completions(shell),
            Self::Man => manual::man_page(),
        }
    }
}
