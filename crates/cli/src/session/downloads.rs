//! What a person is told of a session's downloads, on standard error.

use std::io::{IsTerminal, Write, stderr};

use anyget::{Download, DownloadState, Error, ErrorKind, Result};
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};

use crate::args::FetchArgs;
use crate::console::Console;

const WITH_SIZE: &str = "{wide_msg} [{bar:16}] {percent:>3}% {bytes:>11} {bytes_per_sec:>13}";
const WITHOUT_SIZE: &str = "{wide_msg} {bytes:>11} {bytes_per_sec:>13}";

pub(super) struct Downloads {
    console: Console,
    has_bars: bool,
    is_on_terminal: bool,
    /// The file that is arriving, and its bar.
    running: Option<(String, ProgressBar)>,
    first_failure: Option<Error>,
    failures: u64,
}

impl Downloads {
    pub(super) fn new(args: &FetchArgs, console: Console) -> Self {
        Self {
            console,
            has_bars: !console.is_silent() && !args.messages.no_progress_meter,
            is_on_terminal: (!console.is_silent() || args.messages.show_error)
                && stderr().is_terminal(),
            running: None,
            first_failure: None,
            failures: 0,
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Whether what is told shares a terminal with the session's output.
    pub(super) fn is_on_terminal(&self) -> bool {
        self.is_on_terminal
    }

    pub(super) fn show(&mut self, download: &Download) {
        let name = download.name().unwrap_or("ZMODEM");
        match download.state() {
            DownloadState::Started => {
                self.running = Some((name.to_owned(), self.bar(name, download.size())));
            }
            DownloadState::Saved(path) => {
                let (path, size) = (path.display(), HumanBytes(download.received()));
                self.end_file(|console| console.note(format_args!("saved {path} ({size})")));
            }
            DownloadState::Failed(error) => self.fail(name, error),
            _ => {
                if let Some((_, bar)) = &self.running {
                    bar.set_position(download.received());
                }
            }
        }
    }

    /// Fails if any download did, or if one is still running.
    pub(super) fn finish(mut self) -> Result<()> {
        if let Some((name, _)) = self.running.take() {
            let error = Error::new(
                ErrorKind::CutShort,
                "the session was left during the transfer",
            );
            self.fail(&name, &error);
        }
        let Some(first) = self.first_failure else {
            return Ok(());
        };
        let message = match self.failures {
            1 => format!("a download failed: {}", first.message()),
            count => format!("{count} downloads failed; the first: {}", first.message()),
        };
        Err(Error::new(first.kind(), message))
    }

    fn fail(&mut self, name: &str, cause: &Error) {
        let mut error = Error::new(cause.kind(), format!("{name}: {}", cause.message()));
        if let Some(hint) = cause.hint() {
            error = error.with_hint(hint);
        }
        if let Some(remedy) = cause.remedy() {
            error = error.with_remedy(remedy);
        }
        self.end_file(|console| console.error(&error));
        self.failures += 1;
        self.first_failure.get_or_insert(error);
    }

    fn end_file(&mut self, say: impl FnOnce(Console)) {
        self.running = None;
        say(self.console);
        // A raw terminal stays in its column at the end of a line.
        if self.is_on_terminal {
            let _ = stderr().write_all(b"\r");
        }
    }

    /// It draws only on a terminal, and is cleared by a drop.
    fn bar(&self, name: &str, size: Option<u64>) -> ProgressBar {
        if !self.has_bars {
            return ProgressBar::hidden();
        }
        let template = size.map_or(WITHOUT_SIZE, |_| WITH_SIZE);
        let style = ProgressStyle::with_template(template).expect("our own template");
        let bar = ProgressBar::new(size.unwrap_or(0))
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        bar.set_message(name.to_owned());
        bar
    }
}
