//! Standard output.

use std::error::Error as _;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyget::url::percent;
use anyget::{ByteStream, Error, ErrorKind, Result};

/// Standard output with no buffer, whose failures are our errors.
pub(crate) struct Output {
    sink: Box<dyn Write>,
    is_terminal: bool,
}

impl Output {
    pub(crate) fn stdout() -> Self {
        Self {
            sink: unbuffered_stdout(),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// The person's own terminal, if `path` leads to it, as `/dev/stdout` and `/dev/tty` may.
    ///
    /// Any other device, such as a serial line, is not one: it must get exact bytes.
    #[cfg(unix)]
    pub(crate) fn own_terminal_at(path: &Path) -> Option<Self> {
        use rustix::fs::{FileType, fstat, stat};

        let found = stat(path).ok()?;
        let own = [fstat(io::stdout()), fstat(io::stderr()), stat("/dev/tty")];
        let is_own = FileType::from_raw_mode(found.st_mode) == FileType::CharacterDevice
            && own.iter().flatten().any(|own| own.st_rdev == found.st_rdev);
        let file = is_own.then(|| std::fs::File::options().write(true).open(path).ok())??;
        file.is_terminal().then(|| Self {
            sink: Box::new(file),
            is_terminal: true,
        })
    }

    #[cfg(not(unix))]
    pub(crate) fn own_terminal_at(_: &Path) -> Option<Self> {
        None
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Whether bold, dim and highlighted text is welcome.
    pub(crate) fn takes_styles(&self) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        self.is_terminal && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
    }

    pub(crate) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut rest = bytes.as_ref();
        while !rest.is_empty() {
            match self.sink.write(rest) {
                Ok(0) => return Err(unwritable(io::ErrorKind::WriteZero.into())),
                Ok(count) => rest = &rest[count..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // Another program may have left a shared pipe or terminal non-blocking.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    std::thread::sleep(std::time::Duration::from_millis(1));
                }
                Err(error) => return Err(unwritable(error)),
            }
        }
        self.sink.flush().map_err(unwritable)
    }

    pub(crate) async fn copy(&mut self, mut stream: ByteStream) -> Result<()> {
        while let Some(chunk) = stream.next_chunk().await? {
            self.write(chunk)?;
        }
        Ok(())
    }
}

/// A path as text, with `%XX` for each byte that is not UTF-8.
pub(crate) fn path_text(path: &Path) -> String {
    percent::encode_invalid_utf8(path.as_os_str().as_encoded_bytes())
}

/// Whether the reader of our output has gone, as `head` does. That ends the run quietly.
pub(crate) fn is_closed_pipe(error: &Error) -> bool {
    let cause = error
        .source()
        .and_then(|source| source.downcast_ref::<io::Error>());
    error.kind() == ErrorKind::Write
        && cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn unwritable(error: io::Error) -> Error {
    Error::from_io(ErrorKind::Write, "can't write to standard output", error)
}

/// `io::stdout` would split each chunk at its last line end, and copy the rest.
fn unbuffered_stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(descriptor));
    }
    Box::new(io::stdout())
}
