//! The file of `--record`.

use std::io;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use anyget::local_file::Replacement;
use anyget::{Error, ErrorKind, Result};
use anyget_testkit::{Fault, Recording, RecordingMock};

use crate::console::Console;

/// How often it looks whether all clients have left, to save then. So `kill -9` loses little.
const SAVING_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct RecordingFile {
    path: PathBuf,
}

impl RecordingFile {
    /// Checks that the file can be written. It is left as it is until there is something to write.
    pub(super) fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let file = Self { path };
        Replacement::begin(&file.path).map_err(|error| file.failure(error))?;
        Ok(file)
    }

    /// Saves the relay's recording while `ending` runs, and after it.
    pub(super) async fn keep_current(
        &self,
        relay: &RecordingMock,
        ending: impl Future<Output = Result<ExitCode>>,
    ) -> Result<ExitCode> {
        let (mut ending, mut saved, mut has_failed) = (pin!(ending), 0, false);
        let mut report_failures = || {
            for failure in relay.take_failures() {
                has_failed = true;
                Console::default().error(&Error::new(
                    ErrorKind::Connect,
                    format!("the relay {failure}"),
                ));
            }
        };
        let ended = loop {
            if let Ok(ended) = tokio::time::timeout(SAVING_INTERVAL, &mut ending).await {
                break ended;
            }
            report_failures();
            let connections = relay.connections();
            if relay.open_connections() == 0
                && std::mem::replace(&mut saved, connections) != connections
                && let Err(error) = self.save(&relay.recording())
            {
                break Err(error);
            }
        };
        relay.fault(Fault::refuse());
        let recording = relay.recording();
        relay.hang_up();
        report_failures();
        let code = self.save(&recording).and(ended)?;
        Ok(match has_failed && code == ExitCode::SUCCESS {
            true => ErrorKind::Connect.exit_code().into(),
            false => code,
        })
    }

    fn save(&self, recording: &Recording) -> Result<()> {
        if recording.is_empty() && self.path.exists() {
            return Ok(());
        }
        Replacement::begin(&self.path)
            .and_then(|file| file.finish(recording.to_string().as_bytes()))
            .map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Error {
        let doing = format!("can't write the recording {}", self.path.display());
        Error::from_io(ErrorKind::Write, doing, error)
    }
}
