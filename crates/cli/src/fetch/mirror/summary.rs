//! The counts of a mirror, and the lines that close it.

use std::time::Instant;

use anyget_mirror::{Outcome, Report};
use indicatif::HumanBytes;

use crate::console::Console;

const OUTCOMES: [Outcome; 5] = {
    use Outcome::*;
    [Saved, Unchanged, Skipped, Deleted, Failed]
};
const MAX_LISTED_URLS: usize = 50;

pub(super) struct Summary {
    began: Instant,
    counts: [usize; OUTCOMES.len()],
    saved_bytes: u64,
    cuts: UrlSample,
    suggested_starts: UrlSample,
    failures: UrlSample,
}

/// A count of URLs, with a line for each of the first few.
#[derive(Default)]
struct UrlSample {
    lines: Vec<String>,
    count: usize,
}

impl Summary {
    pub(super) fn new() -> Self {
        Self {
            began: Instant::now(),
            counts: Default::default(),
            saved_bytes: 0,
            cuts: UrlSample::default(),
            suggested_starts: UrlSample::default(),
            failures: UrlSample::default(),
        }
    }

    pub(super) fn count(&mut self, report: &Report) {
        for (outcome, count) in OUTCOMES.iter().zip(&mut self.counts) {
            *count += usize::from(*outcome == report.outcome());
        }
        match report.outcome() {
            Outcome::Saved => self.saved_bytes += report.size().unwrap_or(0),
            Outcome::Failed => self.failures.add(report),
            _ if report.is_cut() => self.cuts.add(report),
            _ if report.is_suggested_start() => self.suggested_starts.add(report),
            _ => {}
        }
    }

    pub(super) fn failed(&self) -> usize {
        self.failures.count
    }

    /// As in `3 saved, 1 failed`.
    pub(super) fn counts(&self) -> String {
        let counts = OUTCOMES.iter().zip(self.counts);
        let shown = counts.filter(|&(outcome, count)| count > 0 || *outcome == Outcome::Saved);
        Vec::from_iter(shown.map(|(outcome, count)| format!("{count} {outcome}"))).join(", ")
    }

    pub(super) fn tell_counts(&self, console: Console, is_dry_run: bool) {
        let (counts, seconds) = (self.counts(), self.began.elapsed().as_secs_f64());
        let bytes = HumanBytes(self.saved_bytes);
        match is_dry_run {
            true => console.note(format_args!("a dry run, which changed nothing: {counts}")),
            false => console.note(format_args!("{counts}; {bytes} in {seconds:.1} s")),
        }
    }

    pub(super) fn tell_problems(&self, console: Console) {
        let cut =
            "these were cut, so that the mirror would end (--depth sets a limit of your own):";
        self.cuts.tell(console, cut);
        self.suggested_starts.tell(
            console,
            "a menu's items were not copied; start from the URL below if it is the same server, \
             or give its host to --span-hosts:",
        );
        self.failures.tell(
            console,
            "these failed, and the same command tries them again:",
        );
    }
}

impl UrlSample {
    fn add(&mut self, report: &Report) {
        self.count += 1;
        if self.lines.len() < MAX_LISTED_URLS {
            let (url, reason) = (report.url().readable(), report.reason().unwrap_or_default());
            self.lines.push(format!("  {url}: {reason}"));
        }
    }

    fn tell(&self, console: Console, heading: &str) {
        if self.count > 0 {
            console.note(heading);
        }
        self.lines.iter().for_each(|line| console.note(line));
        match self.count - self.lines.len() {
            0 => {}
            more => console.note(format_args!("  and {more} more, which --json names")),
        }
    }
}
