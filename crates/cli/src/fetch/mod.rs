//! `anyget URL...`: showing and saving.

mod applicability;
mod attachments;
#[cfg(all(unix, feature = "reader"))]
mod browse;
mod conditions;
mod document;
mod drawing;
mod link_list;
mod listing;
mod login;
mod metadata;
#[cfg(feature = "mirror")]
mod mirror;
mod outcome;
mod progress;
mod protocol_options;
mod query;
mod read_marks;
mod report;
mod request;
mod run;
mod save;
mod save_notes;
mod save_options;
mod show;
mod targets;
mod urls;

use std::process::ExitCode;

use anyget::newsrc::Newsrc;
use anyget::{Client, Result};

use crate::args::FetchArgs;
use crate::console::Console;
use crate::output::{Output, is_closed_pipe};
use applicability::FlagWarnings;
use outcome::Outcome;
use report::Reports;
use run::Run;
use targets::{Destination, Targets};

pub(crate) async fn run(args: &FetchArgs, console: Console) -> Result<ExitCode> {
    // For attachments the size is each file's, and not that of all the articles.
    let max_size = args
        .request
        .max_size()
        .filter(|_| args.usenet.attachments.is_none());
    let client = crate::client::build(&args.connection)?
        .with_max_size(max_size)
        .with_rate_limit(args.request.limit_rate);
    let work = async |client: &Client| open_all(args, client, console).await;
    #[cfg(feature = "warc")]
    return crate::archives::run_with(&args.archives, client, console, work).await;
    #[cfg(not(feature = "warc"))]
    work(&client).await
}

async fn open_all(args: &FetchArgs, client: &Client, console: Console) -> Result<ExitCode> {
    let newsrc = args.usenet.newsrc.as_ref().map(Newsrc::open).transpose()?;
    let run = Run {
        args,
        client,
        console,
        newsrc: newsrc.as_ref(),
        flag_warnings: &FlagWarnings::default(),
    };
    #[cfg(all(unix, feature = "reader"))]
    if args.presentation.browse {
        return Box::pin(browse::run(run)).await.map(|()| ExitCode::SUCCESS);
    }
    let mut stdout = Output::stdout();
    let mut outcome = Outcome::new(console);
    let mut targets = Targets::open(run, &stdout).await?;

    #[cfg(feature = "mirror")]
    if args.is_mirroring() {
        Box::pin(mirror::run(run, &mut targets, &mut stdout, &mut outcome)).await?;
        return Ok(outcome.exit_code());
    }

    let mut reports = Reports::new(run)?;
    // Files come first, since a closed pipe ends the run, unless the URLs must go in order.
    let (mut put_off, mut may_save) = (Vec::new().into_iter(), true);
    while !(args.script.fail_early && outcome.has_failed()) {
        if put_off.len() == 0 && may_save && targets.may_save_more() {
            let saving = Box::pin(save::save_all(
                run,
                &mut targets,
                &mut reports,
                &mut outcome,
            ));
            put_off = saving.await?.into_iter();
            may_save = args.goes_in_order() && put_off.len() > 0;
            continue;
        }
        let Some(mut target) = (match put_off.next() {
            Some(target) => Some(target),
            None => targets.next().await?.map(|target| reports.watch(target)),
        }) else {
            break;
        };
        let output = match &mut target.destination {
            Destination::Terminal(terminal) => terminal,
            _ => &mut stdout,
        };
        let mut is_reported = false;
        let showing = async {
            let request = target.request?;
            if let Some(folder) = &args.usenet.attachments {
                let failure = Box::pin(attachments::save(run, request, folder, output)).await?;
                is_reported = true;
                return failure.map_or(Ok(()), Err);
            }
            targets.read_list_before_session(&request).await;
            let before_content = |output: &mut _| reports.before_content(target.position, output);
            show::show(run, request, output, before_content).await
        };
        let failure = showing.await.err();
        match &failure {
            Some(error) if is_closed_pipe(error) => break,
            Some(error) if is_reported => outcome.count(target.position, error),
            Some(error) => outcome.fail(target.position, error.clone()),
            None => {}
        }
        match reports.finish(target.position, None, failure.as_ref()) {
            Err(error) if is_closed_pipe(&error) => break,
            reported => reported?,
        }
    }
    Ok(outcome.exit_code())
}
