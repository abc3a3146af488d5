//! `--warc` and `--archive`: a client that records, or replays.

use std::path::PathBuf;
use std::process::ExitCode;

use anyget::{Client, Result};
use anyget_warc::{Archive, Recorder};

use crate::args::ArchiveArgs;
use crate::console::Console;

/// Does the work with a client that obeys both flags.
pub(crate) async fn run_with(
    args: &ArchiveArgs,
    client: Client,
    console: Console,
    work: impl AsyncFnOnce(&Client) -> Result<ExitCode>,
) -> Result<ExitCode> {
    let client = replaying(&args.archive, client, console)?;
    let recorder = args.warc.as_ref().map(Recorder::open).transpose()?;
    let client = (recorder.iter()).fold(client, |client, recorder| recorder.record(client));
    let code = work(&client).await?;
    match recorder.map(Recorder::finish) {
        // Otherwise a URL has most likely failed with the same words.
        Some(Err(error)) if code != error.kind().exit_code().into() => Err(error),
        _ => Ok(code),
    }
}

pub(crate) fn replaying(paths: &[PathBuf], client: Client, console: Console) -> Result<Client> {
    if paths.is_empty() {
        return Ok(client);
    }
    let archive = Archive::open(paths)?;
    for path in archive.cut_files() {
        console.warning(format_args!(
            "the archive {} is cut short, so its last record is left out",
            path.display()
        ));
    }
    Ok(archive.replay(client))
}
