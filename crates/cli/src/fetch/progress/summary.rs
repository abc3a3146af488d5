//! The count that closes a batch.

use std::collections::BTreeMap;
use std::time::Instant;

use anyget::save::{Finished, Outcome};
use indicatif::HumanBytes;

use crate::console::Console;

const MAX_FAILURES_NAMED: usize = 100;

pub(super) struct Summary {
    began: Instant,
    written: u64,
    written_bytes: u64,
    up_to_date: u64,
    failed: u64,
    /// The lines for the first failures, by their indexes.
    failures: BTreeMap<usize, String>,
}

impl Summary {
    pub(super) fn new() -> Self {
        Self {
            began: Instant::now(),
            written: 0,
            written_bytes: 0,
            up_to_date: 0,
            failed: 0,
            failures: BTreeMap::new(),
        }
    }

    pub(super) fn count(&mut self, finished: &Finished) {
        match &finished.result {
            Ok(file) if matches!(file.outcome(), Outcome::Fetched | Outcome::Resumed) => {
                self.written += 1;
                self.written_bytes += file.size();
            }
            Ok(_) => self.up_to_date += 1,
            Err(error) => {
                self.failed += 1;
                let url = finished.url.without_password().readable();
                let line = format!("  {url}: {}", error.message());
                self.failures.insert(finished.index, line);
                if self.failures.len() > MAX_FAILURES_NAMED {
                    self.failures.pop_last();
                }
            }
        }
    }

    /// Names the failures again, since they have scrolled away. One file needs no summary.
    pub(super) fn tell(&self, console: Console) {
        let total = self.written + self.up_to_date + self.failed;
        if total < 2 {
            return;
        }
        let mut line = format!(
            "saved {} of {total} files, {} in {:.1} s",
            self.written,
            HumanBytes(self.written_bytes),
            self.began.elapsed().as_secs_f64()
        );
        if self.up_to_date > 0 {
            line += &format!("; {} up to date", self.up_to_date);
        }
        if self.failed > 0 {
            line += &format!("; {} failed:", self.failed);
        }
        console.note(line);
        self.failures.values().for_each(|line| console.note(line));
        match self.failed - self.failures.len() as u64 {
            0 => {}
            more => console.note(format_args!("  and {more} more")),
        }
    }
}
