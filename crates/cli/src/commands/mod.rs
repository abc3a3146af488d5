//! The subcommands: each is a module with its `Args` and its `run`.

mod gateway;
mod manual;
mod url;

use std::process::ExitCode;

use anyget::Result;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Parse, normalize, resolve, encode, decode, check or expand URLs
    Url(url::Args),
    /// Serve every scheme to old browsers, as their proxy or as a web site
    Gateway(gateway::Args),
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
            Self::Url(args) => url::run(args).await,
            Self::Gateway(args) => gateway::run(args).await,
            Self::Completions { shell } => manual::completions(shell),
            Self::Man => manual::man_page(),
        }
    }
}
