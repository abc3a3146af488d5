//! `anyget mock`: mock servers, until a signal comes or a command ends.

mod args;
mod command;
mod control;
mod faults;
mod recording_file;
mod servers;
mod signals;
mod transcript;

use std::process::ExitCode;
use std::sync::Arc;

use anyget::{Error, ErrorKind, Result};
use anyget_testkit::Received;
use serde_json::{Map, json};
use tokio::sync::mpsc;

pub(super) use self::args::Args;
use self::control::RequestLog;
use self::recording_file::RecordingFile;
use self::servers::Servers;
use self::signals::Signals;
use self::transcript::Transcript;
use crate::console::Console;
use crate::output::Output;

pub(super) async fn run(mut args: Args) -> Result<ExitCode> {
    args.settle_folder();
    // Whoever reads our line may send a signal at once.
    let mut signals = Signals::listen()
        .map_err(|error| Error::from_io(ErrorKind::Limit, "can't wait for a signal", error))?;
    let recording_file = args.record.get(1).map(RecordingFile::new).transpose()?;
    let transcript = args.transcript.as_deref().map(Transcript::open);
    let transcript = transcript.transpose()?.map(Arc::new);
    let log = args.control.then(Arc::<RequestLog>::default);

    let (report, mut failures) = mpsc::channel(1);
    let listener = {
        let (transcript, log) = (transcript.clone(), log.clone());
        move |scheme: &str, received: &Received| {
            if let Some(log) = &log {
                log.add(scheme, received);
            }
            if let Some(Err(error)) = transcript.as_ref().map(|it| it.add(scheme, received)) {
                let _ = report.try_send(error);
            }
        }
    };
    let servers = Arc::new(Servers::start(&args, listener)?);
    if let Some(transcript) = transcript {
        transcript.begin()?;
    }
    if args.user.is_some() {
        Console::default().note("gopher and WAIS have no login, and serve anyone on this machine");
    }
    let control = log.map(|log| control::start(&servers, log)).transpose()?;
    let control_url = control.as_ref().map(|control| control.url(""));

    let serving = async {
        if !args.command.is_empty() {
            return command::run(&args.command, &servers, control_url, &mut signals).await;
        }
        announce(&servers, control_url)?;
        signals.next().await;
        Ok(ExitCode::SUCCESS)
    };
    let ending = async {
        tokio::select! {
            code = serving => code,
            Some(error) = failures.recv() => Err(error),
        }
    };
    match (&*servers, recording_file) {
        (Servers::Relay(relay), Some(file)) => file.keep_current(relay, ending).await,
        _ => ending.await,
    }
}

fn announce(servers: &Servers, control: Option<String>) -> Result<()> {
    let urls = servers.urls().into_iter();
    let mut line = json!({"urls": Map::from_iter(urls.map(|(scheme, url)| (scheme, url.into())))});
    if let Some(path) = servers.ca_file() {
        line["ca"] = path.to_string_lossy().into();
    }
    if let Some(url) = control {
        line["control"] = url.into();
    }
    Output::stdout().write(format!("{line}\n"))
}
