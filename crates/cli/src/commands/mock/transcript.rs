//! What clients sent, as JSON Lines.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyget::{Error, ErrorKind, Result};
use anyget_testkit::Received;
use serde_json::json;

pub(super) struct Transcript {
    /// Unbuffered, so that a line is there before the client has its reply.
    file: Mutex<File>,
    failure: String,
}

impl Transcript {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let failure = format!("can't write the transcript {}", path.display());
        let file = File::create(path)
            .map_err(|error| Error::from_io(ErrorKind::Write, &failure, error))?;
        Ok(Self {
            file: Mutex::new(file),
            failure,
        })
    }

    pub(super) fn add(&self, scheme: &str, received: &Received) -> Result<()> {
        let request = received.redacted();
        let mut line =
            json!({"scheme": scheme, "connection": received.connection(), "request": request});
        let holds_secret = request != received.text();
        if !holds_secret && !is_spelled_out(received) {
            let digits = received.bytes().iter().map(|byte| format!("{byte:02x}"));
            line["hex"] = digits.collect::<String>().into();
        }
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| Error::from_io(ErrorKind::Write, &self.failure, error))
    }
}

/// Whether the request's text says all that its bytes do, line ends aside.
fn is_spelled_out(received: &Received) -> bool {
    str::from_utf8(received.bytes()).is_ok_and(|sent| {
        sent.trim_end()
            .lines()
            .eq(received.text().trim_end().lines())
    })
}
