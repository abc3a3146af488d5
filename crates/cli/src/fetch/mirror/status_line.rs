//! The line on a terminal that shows how a mirror is getting on.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyget::Result;
use anyget::save::Event;
use anyget_mirror::{Mirror, Report};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tokio::time::timeout;

use super::summary::Summary;
use crate::console::Console;
use crate::fetch::progress::retry_warning;
use crate::fetch::run::Run;

const TEMPLATE: &str = "{wide_msg} {bytes:>11} {bytes_per_sec:>13}";
const TICK: Duration = Duration::from_millis(250);

pub(super) struct StatusLine {
    console: Console,
    /// It counts the bytes that have arrived.
    bar: Option<ProgressBar>,
    /// How far each download has got, by its index.
    positions: Mutex<HashMap<usize, u64>>,
    last_counted: Mutex<Option<Instant>>,
}

impl StatusLine {
    pub(super) fn new(run: Run<'_>) -> Self {
        // The trace would tear the line.
        let is_shown = run.shows_progress() && !run.client.context().is_tracing();
        let bar = || {
            let style = ProgressStyle::with_template(TEMPLATE).expect("our own template");
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style)
        };
        Self {
            console: run.console,
            bar: is_shown.then(bar),
            positions: Mutex::default(),
            last_counted: Mutex::default(),
        }
    }

    pub(super) fn show(&self, index: usize, event: Event<'_>) {
        match (event, &self.bar) {
            (Event::Retrying { error, wait, .. }, _) => {
                self.hidden_during(|| self.console.warning(retry_warning(error, wait)));
            }
            (Event::Started { position, .. }, Some(_)) => {
                _ = lock(&self.positions).insert(index, position)
            }
            (Event::Advanced { position, .. }, Some(bar)) => {
                let before = lock(&self.positions).insert(index, position);
                bar.inc(position.saturating_sub(before.unwrap_or(0)));
            }
            (Event::Finished { .. }, Some(_)) => _ = lock(&self.positions).remove(&index),
            _ => {}
        }
    }

    /// Waits for the next report, and keeps the line fresh meanwhile.
    pub(super) async fn next_report(
        &self,
        mirror: &mut Mirror,
        summary: &Summary,
    ) -> Result<Option<Report>> {
        let Some(bar) = &self.bar else {
            return mirror.next_report().await;
        };
        if lock(&self.last_counted).is_none_or(|time| time.elapsed() >= TICK) {
            bar.set_message(format!(
                "{}, {} to go",
                summary.counts(),
                mirror.remaining()?
            ));
            *lock(&self.last_counted) = Some(Instant::now());
        }
        let mut next = std::pin::pin!(mirror.next_report());
        loop {
            match timeout(TICK, &mut next).await {
                Ok(report) => return report,
                Err(_) => bar.tick(),
            }
        }
    }

    pub(super) fn hidden_during<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub(super) fn end(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
