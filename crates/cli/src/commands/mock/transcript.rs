//! What clients sent, as JSON Lines.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use anyget::{Error, ErrorKind, Result};
use anyget_testkit::Received;
use serde_json::{Value, json};

pub(super) struct Transcript {
    /// Unbuffered, so that a line is there before the client has its reply.
    file: Mutex<File>,
    path: PathBuf,
    failure: String,
    emptied: Once,
}

impl Transcript {
    /// Keeps what the file holds for now: if our ports are taken, a running mock may be writing it.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let failure = format!("can't write the transcript {}", path.display());
        let file = File::options().create(true).append(true).open(path);
        Ok(Self {
            file: Mutex::new(
                file.map_err(|error| Error::from_io(ErrorKind::Write, &failure, error))?,
            ),
            path: path.to_owned(),
            failure,
            emptied: Once::new(),
        })
    }

    /// Empties the file, the first time that it is called.
    pub(super) fn begin(&self) -> Result<()> {
        let mut outcome = Ok(());
        self.emptied.call_once(|| {
            if self.path.is_file() {
                outcome = File::create(&self.path).map(drop);
            }
        });
        outcome.map_err(|error| Error::from_io(ErrorKind::Write, &self.failure, error))
    }

    pub(super) fn add(&self, scheme: &str, received: &Received) -> Result<()> {
        self.begin()?;
        let line = object(scheme, received);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| Error::from_io(ErrorKind::Write, &self.failure, error))
    }
}

/// A request without its passwords, and so without its body.
pub(super) fn object(scheme: &str, received: &Received) -> Value {
    let request = received.redacted();
    let mut object =
        json!({"scheme": scheme, "connection": received.connection(), "request": request});
    let holds_secret = request != received.text();
    if !holds_secret && !is_spelled_out(received) {
        let digits = received.bytes().iter().map(|byte| format!("{byte:02x}"));
        object["hex"] = digits.collect::<String>().into();
    }
    if let size @ 1.. = received.body_size() {
        object["body_size"] = size.into();
    }
    object
}

/// Whether the request's text says all that its bytes do, line ends aside.
fn is_spelled_out(received: &Received) -> bool {
    str::from_utf8(received.bytes()).is_ok_and(|sent| {
        // A posted article's text has one line more, before its head.
        let text = received.text();
        let text = text.strip_prefix("message\n").unwrap_or(text);
        sent.trim_end().lines().eq(text.trim_end().lines())
    })
}
