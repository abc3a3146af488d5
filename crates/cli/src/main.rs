//! The `anyget` command: arguments in, output out.

#[cfg(feature = "warc")]
mod archives;
mod args;
mod client;
mod command_line;
mod commands;
mod console;
mod fetch;
mod help;
mod output;
mod remedy;
mod session;
#[cfg(unix)]
mod terminal_modes;
mod user_file;

use std::process::ExitCode;

use anyget::{Error, ErrorKind, Result};

use command_line::Cli;
use console::Console;

fn main() -> ExitCode {
    let cli = Cli::from_command_line();
    let console = Console::new(cli.fetch.messages.silent, cli.fetch.messages.show_error);
    match run(cli, console) {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console.error(&error);
            error.kind().exit_code().into()
        }
    }
}

fn run(cli: Cli, console: Console) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::from_io(ErrorKind::Limit, "can't start", error))?;
    let result = runtime.block_on(async {
        match (cli.help, cli.command) {
            (Some(depth), _) => help::print(depth, Cli::definition()),
            (None, Some(command)) => command.run(Cli::definition).await,
            (None, None) => fetch::run(&cli.fetch, console).await,
        }
    });
    // Dropping the runtime would wait for a name lookup, or a read of standard input, to end.
    std::mem::forget(runtime);
    result
}
