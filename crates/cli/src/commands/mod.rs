//! The subcommands: each is a module with its `Args` and its `run`.

mod demo;
mod gateway;
mod manual;
mod mock;
mod url;

use std::process::ExitCode;

use anyget::Result;

// Deferred, so that a fetch does not pay for building their flags.
#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Start mock servers on loopback, and open one URL of every scheme
    Demo,
    /// Serve a folder over every protocol on loopback, to test any client
    ///
    /// Files are served over HTTP, FTP and gopher, as the articles of the group mock.files, and in
    /// the WAIS and Z39.50 database "files". Telnet greets and echoes. Once all listen, one line
    /// of JSON gives their URLs. A signal stops it, or the end of COMMAND.
    Mock(Box<mock::Args>),
    /// Parse, normalize, resolve, encode, decode, check or expand URLs
    Url(url::Args),
    /// Serve every scheme to old browsers, as their proxy or as a web site
    Gateway(Box<gateway::Args>),
    /// Print a script that completes anyget's flags in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print the manual page, as roff
    Man {
        /// Print only the tables of flags, as Markdown
        #[arg(long)]
        markdown: bool,
    },
}

impl Command {
    /// `definition` builds the whole command line, which completions and the manual page describe.
    pub(crate) async fn run(self, definition: fn() -> clap::Command) -> Result<ExitCode> {
        match self {
            Self::Demo => demo::run().await,
            Self::Mock(args) => mock::run(*args).await,
            Self::Url(args) => url::run(args).await,
            Self::Gateway(args) => gateway::run(*args).await,
            Self::Completions { shell } => manual::completions(shell, definition()),
            Self::Man { markdown: true } => manual::flag_tables(&definition()),
            Self::Man { markdown: false } => manual::man_page(definition()),
        }
    }
}
