//! `anyget mock`: a folder over every protocol, until a signal comes.

mod faults;
mod transcript;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyget::{Error, ErrorKind, Result};
use anyget_testkit::{FolderMocks, FolderSetup};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc;

use self::faults::FaultArgs;
use self::transcript::Transcript;
use crate::console::Console;
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder to serve. Nothing outside it is served, whatever its links point to
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Also serve https, ftps, gophers and nntps, and name the file of their throwaway CA
    #[arg(long)]
    tls: bool,

    /// Demand this login. Gopher and WAIS have none, and stay open
    #[arg(short, long, value_name = "USER:PASSWORD")]
    user: Option<Secret>,

    /// Record what clients send in FILE, as JSON Lines with passwords hidden
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,

    /// Serve a scheme on this port, not on a free one; may be repeated
    #[arg(long, value_name = "SCHEME=PORT", value_parser = scheme_and_port)]
    port: Vec<(String, u16)>,

    #[command(flatten)]
    faults: FaultArgs,
}

/// Text that neither clap's errors nor `Debug` may repeat.
#[derive(Clone)]
struct Secret(String);

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("***")
    }
}

fn scheme_and_port(text: &str) -> Result<(String, u16), &'static str> {
    let pair = text
        .split_once('=')
        .and_then(|(scheme, port)| Some((scheme.to_owned(), port.parse().ok()?)));
    pair.ok_or("write a scheme and a port up to 65535, such as gopher=7070")
}

pub(super) async fn run(args: Args) -> Result<ExitCode> {
    // Whoever reads our line may send a signal at once.
    let stop = stop_signal()
        .map_err(|error| Error::from_io(ErrorKind::Limit, "can't wait for a signal", error))?;
    let (report, mut failures) = mpsc::channel(1);
    let mut setup = setup(&args)?;
    let transcript = args.transcript.as_deref().map(Transcript::open);
    let transcript = transcript.transpose()?.map(Arc::new);
    if let Some(transcript) = transcript.clone() {
        setup = setup.watch(move |scheme, received| {
            if let Err(error) = transcript.add(scheme, received) {
                let _ = report.try_send(error);
            }
        });
    }
    let mocks = setup.start().map_err(|error| not_started(&error))?;
    if let Some(transcript) = transcript {
        transcript.begin()?;
    }
    if args.user.is_some() {
        Console::default().note("gopher and WAIS have no login, and serve anyone on this machine");
    }
    Output::stdout().write(format!("{}\n", announcement(&mocks)))?;

    tokio::select! {
        () = stop => Ok(ExitCode::SUCCESS),
        Some(error) = failures.recv() => Err(error),
    }
}

fn setup(args: &Args) -> Result<FolderSetup> {
    if let Err(error) = std::fs::read_dir(&args.folder) {
        let doing = format!("can't serve the folder {}", args.folder.display());
        return Err(Error::from_io(ErrorKind::ReadFile, doing, error));
    }
    let mut setup = FolderSetup::new(&args.folder);
    if args.tls {
        setup = setup.tls();
    }
    if let Some(Secret(login)) = &args.user {
        let (user, password) = login.split_once(':').ok_or_else(|| {
            Error::new(ErrorKind::Usage, "the login has no password")
                .with_hint("write --user USER:PASSWORD")
        })?;
        setup = setup.require_login(user, password);
    }
    for (scheme, port) in &args.port {
        setup = setup.port(scheme, *port);
    }
    Ok(args
        .faults
        .all()?
        .into_iter()
        .fold(setup, FolderSetup::fault))
}

fn not_started(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidInput => Error::new(ErrorKind::Usage, error.to_string()),
        io::ErrorKind::AddrInUse | io::ErrorKind::PermissionDenied => {
            Error::new(ErrorKind::Connect, error.to_string())
                .with_hint("choose another port, or leave out --port")
        }
        _ => Error::new(ErrorKind::Connect, error.to_string()),
    }
}

fn announcement(mocks: &FolderMocks) -> Value {
    let urls: Map<_, _> = mocks
        .urls()
        .map(|(scheme, url)| (scheme.to_owned(), url.into()))
        .collect();
    match mocks.ca_file() {
        Some(path) => json!({"urls": urls, "ca": path.to_string_lossy()}),
        None => json!({"urls": urls}),
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
