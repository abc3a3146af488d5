//! What a person is told while files are saved.
//!
//! Errors and warnings go wherever standard error does. Bars, the line for each file and the summary
//! go only to a terminal.

mod bars;

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use anyget::save::{Event, Outcome, Saved};
use anyget::{Error, Result, Url};
use indicatif::HumanBytes;

use super::outcome::with_path_hint;
use super::run::Run;
use crate::console::Console;
use crate::output::is_closed_pipe;
use bars::Bars;

/// How often the bars are drawn when nothing arrives, so that a stall shows.
const TICK: Duration = Duration::from_millis(500);

pub(super) struct Progress {
    console: Console,
    is_watched: bool,
    bars: Option<Bars>,
    began: Instant,
}

impl Progress {
    pub(super) fn new(run: Run<'_>, files: usize) -> Self {
        let is_watched = !run.console.is_silent() && stderr().is_terminal();
        // The trace would tear the bars.
        let has_bars = is_watched && !run.client.context().is_tracing();
        Self {
            console: run.console,
            is_watched,
            bars: has_bars.then(|| Bars::new(files)),
            began: Instant::now(),
        }
    }

    pub(super) fn show(&self, index: usize, event: Event<'_>) {
        if let Some(bars) = &self.bars {
            bars.update(index, event);
        }
        match event {
            Event::Restarted { path, reason, .. } => self.say(|console| {
                let path = path.display();
                console.warning(format_args!("{path}: {reason}; starting again"));
            }),
            Event::Retrying { error, wait, .. } => {
                self.say(|console| console.warning(retry_warning(error, wait)));
            }
            Event::Throttled {
                error,
                parallel_max,
                ..
            } if self.is_watched => self.say(|console| {
                let host = error.url().and_then(|url| url.host());
                let host = host.map_or("the server".into(), |host| host.readable());
                console.note(format_args!(
                    "{host} is busy; going on with {parallel_max} at once"
                ));
            }),
            Event::Finished { result, .. } => match result {
                Ok(file) if self.is_watched => self.say(|console| console.note(describe(file))),
                Err(error) if !is_closed_pipe(error) => {
                    self.say(|console| console.error(&with_path_hint(error.clone())));
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// Waits for the work, and keeps the bars' rates and times fresh meanwhile.
    pub(super) async fn kept_moving<T>(&self, work: impl Future<Output = T>) -> T {
        let Some(bars) = &self.bars else {
            return work.await;
        };
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(TICK, &mut work).await {
                Ok(done) => return done,
                Err(_) => bars.tick(),
            }
        }
    }

    /// Closes a batch with its count, and names the failures again, since they have scrolled away.
    pub(super) fn summarize(&self, urls: &[Url], results: &[Result<Saved>]) {
        if !self.is_watched || results.len() < 2 {
            return;
        }
        let errors: Vec<_> = (urls.iter().zip(results))
            .filter_map(|(url, result)| Some((url, result.as_ref().err()?)))
            .collect();
        let is_written =
            |file: &&Saved| matches!(file.outcome(), Outcome::Fetched | Outcome::Resumed);
        let written = || results.iter().flatten().filter(is_written);
        let (count, size) = (written().count(), written().map(Saved::size).sum());
        let mut line = format!(
            "saved {count} of {} files, {} in {:.1} s",
            results.len(),
            HumanBytes(size),
            self.began.elapsed().as_secs_f64()
        );
        match results.len() - errors.len() - count {
            0 => {}
            current => line += &format!("; {current} up to date"),
        }
        if !errors.is_empty() {
            line += &format!("; {} failed:", errors.len());
        }
        self.console.note(line);
        for (url, error) in errors {
            let url = url.without_password().readable();
            (self.console).note(format_args!("  {url}: {}", error.message()));
        }
    }

    fn say(&self, speak: impl FnOnce(Console)) {
        match &self.bars {
            Some(bars) => bars.hidden_during(|| speak(self.console)),
            None => speak(self.console),
        }
    }
}

pub(super) fn retry_warning(error: &Error, wait: Duration) -> String {
    format!("{error}; trying again in {} s", wait.as_secs_f64().ceil())
}

fn describe(file: &Saved) -> String {
    let (path, size) = (file.path().display(), HumanBytes(file.size()));
    match file.outcome() {
        Outcome::Resumed => format!("saved {path} ({size}, resumed)"),
        Outcome::AlreadyWhole => format!("{path} is already whole ({size})"),
        Outcome::Unchanged => format!("{path} is not newer on the server"),
        _ => format!("saved {path} ({size})"),
    }
}
