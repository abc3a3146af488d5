//! `anyget URL...`: showing and saving.

mod document;
mod listing;
mod login;
mod metadata;
mod outcome;
mod progress;
mod protocol_options;
mod readable_entry;
mod request;
mod run;
mod save;
mod show;
mod targets;

use std::process::ExitCode;

use anyget::Result;

use crate::args::FetchArgs;
use crate::console::Console;
use crate::output::{Output, is_closed_pipe};
use outcome::Outcome;
use run::Run;
use targets::Destination;

pub(crate) async fn run(args: &FetchArgs, console: Console) -> Result<ExitCode> {
    let client = &crate::client::build(&args.connection)?
        .with_max_size(args.request.max_filesize.filter(|&bytes| bytes > 0))
        .with_rate_limit(args.request.limit_rate);
    let run = Run {
        args,
        client,
        console,
    };
    let mut output = Output::stdout();
    let mut outcome = Outcome::new(console);

    let targets = targets::gather(run, output.is_terminal(), &mut outcome)?;
    let (shown, saved): (Vec<_>, _) = targets
        .into_iter()
        .partition(|target| target.destination == Destination::Stdout);
    // Files come first, since a closed pipe ends the run.
    if !saved.is_empty() {
        save::save_all(run, saved, &mut outcome).await;
    }
    for target in shown {
        match show::show(run, target.request, &mut output).await {
            Ok(()) => {}
            Err(error) if is_closed_pipe(&error) => break,
            Err(error) => outcome.fail(target.position, error),
        }
    }
    Ok(outcome.exit_code())
}
