//! The `anyget` command: arguments in, output out.

#[cfg(feature = "warc")]
mod archives;
mod args;
mod client;
mod command_line;
mod commands;
mod console;
mod cookies;
mod fetch;
mod help;
mod output;
mod remedy;
mod session;
#[cfg(unix)]
mod terminal_modes;
mod user_file;

use std::process::ExitCode;

use anyget::http::CookieJar;
use anyget::{Error, ErrorKind, Result};

use command_line::Cli;
use console::Console;

fn main() -> ExitCode {
    let groups = Cli::from_command_line();
    let messages = &groups[0].fetch.messages;
    let console = Console::new(messages.silent, messages.show_error);
    exit_code(run(groups, console), console)
}

fn exit_code(result: Result<ExitCode>, console: Console) -> ExitCode {
    match result {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console.error(&error);
            error.kind().exit_code().into()
        }
    }
}

/// Runs the parts of the command line that `--next` divides. The first to fail sets the code.
fn run(groups: Vec<Cli>, console: Console) -> Result<ExitCode> {
    if let Some(path) = &groups[0].fetch.messages.stderr {
        console::redirect(path)?;
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::from_io(ErrorKind::Limit, "can't start", error))?;
    let (jar, mut first_failure) = (CookieJar::new(), None);
    for cli in groups {
        let stops_early = cli.fetch.script.fail_early;
        let code = exit_code(runtime.block_on(run_group(cli, &jar, console)), console);
        first_failure = first_failure.or((code != ExitCode::SUCCESS).then_some(code));
        if stops_early && first_failure.is_some() {
            break;
        }
    }
    // Dropping the runtime would wait for a name lookup, or a read of standard input, to end.
    std::mem::forget(runtime);
    Ok(first_failure.unwrap_or(ExitCode::SUCCESS))
}

async fn run_group(mut cli: Cli, jar: &CookieJar, console: Console) -> Result<ExitCode> {
    match (cli.help, cli.command) {
        (Some(depth), _) => help::print(depth, Cli::definition()),
        (None, Some(command)) => command.run(Cli::definition).await,
        (None, None) => {
            cookies::load(&mut cli.fetch.cookies, jar, console)?;
            let cookies_before = jar.to_bytes();
            let fetched = fetch::run(&cli.fetch, console).await;
            // A run that could not start must not empty the file, nor write one for wget's `-c URL`.
            if fetched.is_ok() || jar.to_bytes() != cookies_before {
                cookies::save(&cli.fetch.cookies)?;
            }
            fetched
        }
    }
}
