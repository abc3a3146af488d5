//! The URLs of a run, and where each goes.

use std::path::PathBuf;

use anyget::{Error, ErrorKind, Request, Result, Url, UrlList};
use clap::Subcommand;

use super::outcome::Outcome;
use super::request::RequestMaker;
use super::run::Run;
use crate::args::SavingArgs;
use crate::args::values::url_from_argument;
use crate::commands::Command;

pub(super) struct Target {
    /// Its place among the URLs given.
    pub(super) position: usize,
    pub(super) request: Request,
    pub(super) destination: Destination,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Destination {
    Stdout,
    /// `-o`, already inside any `--output-dir`.
    File(PathBuf),
    /// A name of its own, in this folder.
    Folder(PathBuf),
}

/// The URLs that can be asked for. The others fail here, and the run goes on.
pub(super) fn gather(
    run: Run<'_>,
    on_terminal: bool,
    outcome: &mut Outcome,
) -> Result<Vec<Target>> {
    let urls = urls(run)?;
    if run.args.saving.output.len() > urls.len() {
        return Err(Error::new(ErrorKind::Usage, "there are more -o than URLs")
            .with_hint("each -o pairs with one URL"));
    }
    let maker = RequestMaker::new(run, urls.iter().flatten().next())?;
    let mut targets = Vec::with_capacity(urls.len());
    for (position, url) in urls.into_iter().enumerate() {
        let destination = destination(&run.args.saving, position);
        let is_read = on_terminal && destination == Destination::Stdout;
        match url.and_then(|url| maker.request(url, is_read)) {
            Ok(request) => targets.push(Target {
                position,
                request,
                destination,
            }),
            Err(error) => outcome.fail(position, error),
        }
    }
    Ok(targets)
}

fn urls(run: Run<'_>) -> Result<Vec<Result<Url>>> {
    let args = run.args;
    if args.urls.is_empty() && args.input_file.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "no URL was given")
            .with_hint("try `anyget demo`, or `anyget --help`"));
    }
    // After a flag, clap takes a command's name for a URL, which would be looked up as a host.
    let first = args.urls.first().and_then(|text| text.to_str());
    if let Some(name) = first.filter(|name| Command::has_subcommand(name)) {
        let message = format!("the command {name} must come before any flag");
        return Err(Error::new(ErrorKind::Usage, message)
            .with_hint(format!("for the host of that name, write http://{name}/")));
    }
    let mut urls: Vec<_> = args
        .urls
        .iter()
        .map(|text| url_from_argument(text))
        .collect();
    for path in &args.input_file {
        let (list, name) = match path.to_str() {
            Some("-") => (
                UrlList::from_reader(std::io::stdin())?,
                "standard input".into(),
            ),
            _ => (UrlList::from_file(path)?, path.to_string_lossy()),
        };
        let before = urls.len();
        urls.extend(list.lines().map(|line| {
            let named = |error: Error, place: &str| {
                Error::new(error.kind(), format!("{name}, {place}{error}"))
            };
            let url = line.url().map_err(|error| named(error, ""))?;
            match run.client.registry().handler(url.scheme()) {
                Ok(_) => Ok(url),
                Err(error) => Err(named(error, &format!("line {}: ", line.number()))),
            }
        }));
        if urls.len() == before {
            run.console.warning(format!("{name} lists no URL"));
        }
    }
    Ok(urls)
}

fn destination(args: &SavingArgs, position: usize) -> Destination {
    let folder = args.output_dir.clone().unwrap_or_default();
    match args.output.get(position) {
        Some(path) if path.as_os_str() == "-" => Destination::Stdout,
        Some(path) => Destination::File(folder.join(path)),
        None if args.remote_name || args.remote_header_name || args.output_dir.is_some() => {
            Destination::Folder(folder)
        }
        None => Destination::Stdout,
    }
}
