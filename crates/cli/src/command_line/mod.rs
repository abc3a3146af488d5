//! The whole command line: a subcommand, or else the flags of a fetch.

mod config;
mod foreign;
mod words;

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser};

use crate::args::FetchArgs;
use crate::commands::Command;
use crate::console::{self, Console};
use crate::help;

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
    /// One for each part that `--next` divides, and at least one. Exits if any can't be read.
    pub(crate) fn from_command_line() -> Vec<Self> {
        let mut arguments = std::env::args_os();
        let program = arguments.next().unwrap_or_else(|| "anyget".into());
        let (mut definition, arguments) = (Self::common_definition(), Vec::from_iter(arguments));
        let has_uncommon_flags = !words::are_all_defined(&definition, &arguments);
        if has_uncommon_flags {
            definition = FetchArgs::define_uncommon_flags(definition);
        }
        let groups = words::groups(&definition, arguments);
        let parse = |words: Vec<OsString>| {
            let words = std::iter::once(program.clone()).chain(words);
            let matches = definition.try_get_matches_from_mut(words);
            Self::new(
                matches.unwrap_or_else(|error| exit_with(&error)),
                has_uncommon_flags,
            )
        };
        let parsed = groups.and_then(|groups| groups.into_iter().map(parse).collect());
        parsed.unwrap_or_else(|error| {
            Console::default().error(&error);
            std::process::exit(error.kind().exit_code().into())
        })
    }

    fn new(mut matches: ArgMatches, has_uncommon_flags: bool) -> anyget::Result<Self> {
        let urls = in_order::<OsString>(&matches, "urls", "url");
        let names_a_count = matches.value_source("parallel_max") == Some(ValueSource::CommandLine);
        let mut cli = Self::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
        let fetch = &mut cli.fetch;
        fetch.urls = urls.into_iter().map(|(url, _)| url).collect();
        if has_uncommon_flags {
            fetch.http.query = in_order(&matches, "data", "data_urlencode");
            (fetch.read_uncommon_flags(&mut matches)).unwrap_or_else(|error| error.exit());
        }
        fetch.saving.parallel |= names_a_count;
        foreign::refuse_sending(fetch)?;
        Ok(cli)
    }

    pub(crate) fn definition() -> clap::Command {
        FetchArgs::define_uncommon_flags(Self::common_definition())
    }

    fn common_definition() -> clap::Command {
        Self::command().mut_subcommands(with_plain_help)
    }
}

/// The values of two arguments in the order given, each with whether it is the second's.
fn in_order<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    first: &str,
    second: &str,
) -> Vec<(T, bool)> {
    let values_of = |id| {
        let values = matches.get_many::<T>(id).into_iter().flatten();
        let places = matches.indices_of(id).into_iter().flatten();
        places.zip(values.map(move |value| (value.clone(), id == second)))
    };
    let mut values: Vec<_> = values_of(first).chain(values_of(second)).collect();
    values.sort_by_key(|&(place, _)| place);
    values.into_iter().map(|(_, value)| value).collect()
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
