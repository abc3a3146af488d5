//! The whole command line: a subcommand, or else the flags of a fetch.

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};

use crate::args::FetchArgs;
use crate::commands::Command;
use crate::{console, help};

/// Open any URL of the classic Internet: file, ftp, gopher, news, telnet, wais, z39.50, http
///
/// Content goes to standard output, and everything else to standard error. A pipe gets exact
/// bytes, and a terminal gets something to read. Output starts at the URL's #anchor.
#[derive(Debug, Parser)]
#[command(
    name = "anyget",
    version,
    max_term_width = 100,
    args_override_self = true,
    args_conflicts_with_subcommands = true,
    disable_help_flag = true,
    after_long_help = help::EXIT_CODES,
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// Print help: one screen, or every flag with `--help all`
    #[arg(short, long, value_name = "all", num_args = 0..=1, default_missing_value = "short")]
    #[arg(hide_possible_values = true)]
    pub(crate) help: Option<help::Depth>,

    #[command(flatten)]
    pub(crate) fetch: FetchArgs,
}

impl Cli {
    /// Exits with code 2 if the arguments can't be read.
    pub(crate) fn from_command_line() -> Self {
        let matches = Self::definition().try_get_matches();
        let mut matches = matches.unwrap_or_else(|error| exit_with(&error));
        Self::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit())
    }

    pub(crate) fn definition() -> clap::Command {
        Self::command().mut_subcommands(with_plain_help)
    }
}

/// clap doesn't know that our own `--help` is one, and would point to the long help.
fn exit_with(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    let message = error.to_string().replace("try 'help'", "try '--help'");
    console::say(message.trim_end());
    std::process::exit(error.exit_code())
}

/// Our own `--help` switches clap's off in every subcommand, so they get it back.
fn with_plain_help(command: clap::Command) -> clap::Command {
    let help = Arg::new("help").short('h').long("help").help("Print help");
    let help = help.action(ArgAction::Help).help_heading(None);
    command.arg(help.global(true).display_order(usize::MAX))
}
