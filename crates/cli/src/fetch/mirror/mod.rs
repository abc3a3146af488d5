//! `anyget --mirror URL...`.

mod status_line;
mod summary;

use std::fs::File;
use std::io::{BufWriter, stdout};
use std::path::Path;
use std::sync::Arc;

use anyget::Result;
use anyget_mirror::{Mirror, MirrorOptions, Report};
use serde_json::json;

use super::outcome::Outcome;
use super::run::Run;
use super::targets::Targets;
use crate::args::FetchArgs;
use crate::args::values::ResumePoint;
use crate::output::{Output, is_closed_pipe, path_text};
use crate::user_file::unwritable;
use status_line::StatusLine;
use summary::Summary;

pub(super) async fn run(
    run: Run<'_>,
    targets: &mut Targets<'_>,
    stdout: &mut Output,
    outcome: &mut Outcome,
) -> Result<()> {
    let (args, flags) = (run.args, &run.args.mirroring);
    if let Some(ResumePoint::Byte(_)) = args.saving.continue_at {
        run.console
            .warning("-C N has no effect on a mirror, which resumes each file by itself");
    }
    let mut starts = Vec::new();
    while let Some(target) = targets.next().await? {
        match target.request {
            Ok(request) => starts.push(request),
            Err(error) => outcome.fail(target.position, error),
        }
    }
    if starts.is_empty() {
        return Ok(());
    }
    let status = Arc::new(StatusLine::new(run));
    let listener = Arc::clone(&status);
    let options = options(args)?.with_progress(move |index, event| listener.show(index, event));
    let folder = args.saving.output_dir.as_deref().unwrap_or(Path::new("."));
    let mut mirror = Mirror::start(run.client, starts, folder, &options)?;

    let (mut summary, mut has_reader) = (Summary::new(), true);
    let ended = loop {
        let report = match status.next_report(&mut mirror, &summary).await {
            Ok(Some(report)) => report,
            ended => break ended,
        };
        summary.count(&report);
        if let Some(error) = report.error() {
            // After the bad URLs among those given, in the order in which they fail.
            let position = usize::MAX / 2 + summary.failed();
            status.hidden_during(|| outcome.fail(position, error.clone()));
        } else if let Some((path, reason)) = report.path().zip(report.reason()) {
            let note = format_args!("{}: {reason}", path_text(path));
            status.hidden_during(|| run.console.note(note));
        }
        let line = match args.presentation.json {
            true => Some(json_line(&report)),
            false => dry_run_line(&report).filter(|_| flags.dry_run),
        };
        // The copy matters more than the lines about it, so it goes on without their reader.
        match line
            .filter(|_| has_reader)
            .map(|line| status.hidden_during(|| stdout.write(line)))
        {
            Some(Err(error)) if is_closed_pipe(&error) => has_reader = false,
            written => written.unwrap_or(Ok(()))?,
        }
    };
    status.end();
    if !args.messages.no_progress_meter {
        summary.tell_counts(run.console, flags.dry_run);
    }
    summary.tell_problems(run.console);
    ended?;
    match &flags.manifest {
        Some(_) if flags.dry_run => run.console.note("a dry run writes no manifest"),
        Some(path) => write_manifest(&mirror, path)?,
        None => {}
    }
    Ok(())
}

fn options(args: &FetchArgs) -> Result<MirrorOptions> {
    let (flags, saving) = (&args.mirroring, &args.saving);
    let options = MirrorOptions::new()
        .with_strip_prefix(flags.strip_prefix)
        .with_depth(flags.depth)
        .with_convert_links(flags.convert_links)
        .with_delete(flags.delete)
        .with_dry_run(flags.dry_run)
        .with_wait(flags.wait.unwrap_or_default())
        .with_robots(!flags.no_robots)
        .with_retry(args.retries.policy(saving.retry))
        .with_parallel_max(saving.parallel_max.get())
        .with_parallel_max_host(saving.parallel_max_host.get());
    let options = (flags.span_hosts.iter().cloned()).fold(options, MirrorOptions::with_span_host);
    let options = (flags.accept.iter()).try_fold(options, |all, glob| all.with_accept(glob))?;
    (flags.reject.iter()).try_fold(options, |all, glob| all.with_reject(glob))
}

fn json_line(report: &Report) -> String {
    let mut object = json!({
        "url": report.url().as_str(),
        "outcome": report.outcome().to_string(),
        "path": report.path().map(path_text),
        "size": report.size(),
        "reason": report.reason(),
    });
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    // JSON allows controls such as U+009B in a string, and a terminal would act on them.
    let escaped = |c: char| match c.is_control() {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    object.to_string().chars().map(escaped).collect::<String>() + "\n"
}

fn dry_run_line(report: &Report) -> Option<String> {
    let verb = match report.outcome() {
        anyget_mirror::Outcome::Saved => "save",
        anyget_mirror::Outcome::Deleted => "delete",
        _ => return None,
    };
    Some(format!("would {verb} {}\n", path_text(report.path()?)))
}

fn write_manifest(mirror: &Mirror, path: &Path) -> Result<()> {
    if path == Path::new("-") {
        return mirror.write_manifest(BufWriter::new(stdout()));
    }
    let file = File::create(path).map_err(|error| unwritable(path, error))?;
    mirror.write_manifest(BufWriter::new(file))
}
