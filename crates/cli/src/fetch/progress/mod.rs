//! What a person is told while files are saved.
//!
//! Errors and warnings go wherever standard error does. Bars, the line for each file and the summary
//! go only to a terminal.

mod bars;
mod summary;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyget::Error;
use anyget::save::{Event, Finished, Outcome, Saved};
use indicatif::HumanBytes;

use super::outcome::with_path_hint;
use super::read_marks;
use super::run::Run;
use crate::console::Console;
use crate::output::is_closed_pipe;
use crate::remedy;
use bars::Bars;
use summary::Summary;

/// How often the bars are drawn when nothing arrives, so that a stall shows.
const TICK: Duration = Duration::from_millis(500);

pub(super) struct Progress {
    console: Console,
    is_shown: bool,
    /// Whether a newsgroup that is unchanged has no unread articles.
    takes_unread: bool,
    bars: Option<Bars>,
    summary: Mutex<Summary>,
}

impl Progress {
    pub(super) fn new(run: Run<'_>) -> Self {
        let is_shown = run.shows_progress();
        // The trace would tear the bars.
        let has_bars = is_shown && !run.client.context().is_tracing();
        Self {
            console: run.console,
            is_shown,
            takes_unread: read_marks::is_only_filter(run),
            bars: has_bars.then(Bars::new),
            summary: Mutex::new(Summary::new()),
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
            } if self.is_shown => self.say(|console| {
                let host = error.url().and_then(|url| url.host());
                let host = host.map_or("the server".into(), |host| host.readable());
                console.note(format_args!(
                    "{host} is busy; going on with {parallel_max} at once"
                ));
            }),
            Event::Finished { result, .. } => match result {
                Ok(file) if self.is_shown => {
                    self.say(|console| console.note(describe(file, self.takes_unread)))
                }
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

    pub(super) fn expect_one_more(&self) {
        self.bars.iter().for_each(Bars::expect_one_more);
    }

    pub(super) fn count(&self, finished: &Finished) {
        if self.is_shown {
            self.summary().count(finished);
        }
    }

    /// Takes the count of files off the screen.
    pub(super) fn end(&self) {
        self.bars.iter().for_each(Bars::end);
    }

    pub(super) fn summarize(&self) {
        self.summary().tell(self.console);
    }

    fn summary(&self) -> MutexGuard<'_, Summary> {
        self.summary.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes to standard error without tearing the bars.
    pub(super) fn say(&self, speak: impl FnOnce(Console)) {
        match &self.bars {
            Some(bars) => bars.hidden_during(|| speak(self.console)),
            None => speak(self.console),
        }
    }
}

pub(super) fn retry_warning(error: &Error, wait: Duration) -> String {
    let (error, seconds) = (remedy::with_flags(error), wait.as_secs_f64().ceil());
    format!("{error}; trying again in {seconds} s")
}

fn describe(file: &Saved, takes_unread: bool) -> String {
    let (path, size) = (file.path().display(), HumanBytes(file.size()));
    match file.outcome() {
        Outcome::Resumed => format!("saved {path} ({size}, resumed)"),
        Outcome::AlreadyWhole => format!("{path} is already whole ({size})"),
        Outcome::Unchanged if takes_unread && read_marks::is_newsgroup(file.metadata()) => {
            format!("there are no unread articles, so {path} is not written")
        }
        Outcome::Unchanged => format!("{path} is not newer on the server"),
        Outcome::Skipped => format!("{path} is there already, so it is skipped"),
        _ => format!("saved {path} ({size})"),
    }
}
