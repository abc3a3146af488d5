//! A bar for each running transfer, above the count of files.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyget::save::Event;
use anyget::text::printable;
use indicatif::{
    HumanDuration, MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState,
    ProgressStyle,
};
use unicode_width::UnicodeWidthChar;

const WITH_SIZE: &str =
    "{msg} [{wide_bar}] {percent:>3}% {bytes:>11} {bytes_per_sec:>13} {left:>8}";
const WITHOUT_SIZE: &str = "{msg} {bytes:>11} {bytes_per_sec:>13}";
const COUNT: &str = "{pos} of {len} files";
/// How many columns a name gets.
const NAME_WIDTH: usize = 22;

pub(super) struct Bars {
    screen: MultiProgress,
    running: Mutex<HashMap<usize, ProgressBar>>,
    /// It comes onto the screen with the second file.
    count: ProgressBar,
}

impl Bars {
    pub(super) fn new() -> Self {
        Self {
            screen: MultiProgress::new(),
            running: Mutex::default(),
            count: bar(COUNT, Some(0)),
        }
    }

    pub(super) fn expect_one_more(&self) {
        self.count.inc_length(1);
        if self.count.length() == Some(2) {
            self.screen.add(self.count.clone());
        }
    }

    pub(super) fn end(&self) {
        self.count.finish_and_clear();
    }

    pub(super) fn update(&self, index: usize, event: Event<'_>) {
        match event {
            Event::Started {
                path,
                position,
                size,
                ..
            } => {
                let bar = bar(size.map_or(WITHOUT_SIZE, |_| WITH_SIZE), size);
                bar.set_message(label(path));
                bar.set_position(position);
                // What an earlier try fetched must not count towards the rate.
                bar.reset_eta();
                let above = usize::from(self.count.length() > Some(1));
                let bar = self.screen.insert_from_back(above, bar);
                bar.tick();
                self.running().insert(index, bar);
            }
            Event::Advanced { position, .. } => {
                if let Some(bar) = self.running().get(&index) {
                    bar.set_position(position);
                }
            }
            Event::Retrying { .. } | Event::Throttled { .. } => self.remove(index),
            Event::Finished { .. } => {
                self.remove(index);
                self.count.inc(1);
            }
            _ => {}
        }
    }

    pub(super) fn tick(&self) {
        let running = self.running();
        running
            .values()
            .chain([&self.count])
            .for_each(ProgressBar::tick);
    }

    pub(super) fn hidden_during(&self, write: impl FnOnce()) {
        self.screen.suspend(write);
    }

    fn remove(&self, index: usize) {
        if let Some(bar) = self.running().remove(&index) {
            bar.finish_and_clear();
            self.screen.remove(&bar);
        }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<usize, ProgressBar>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A bar that draws nothing until it is put on the screen.
fn bar(template: &str, length: Option<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("our own template");
    ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
        .with_style(style.progress_chars("=> ").with_key("left", time_left))
        .with_finish(ProgressFinish::AndClear)
}

/// Blank until there is a rate to go by.
fn time_left(state: &ProgressState, out: &mut dyn fmt::Write) {
    if state.per_sec() > 0.0 {
        let _ = write!(out, "{:#} left", HumanDuration(state.eta()));
    }
}

/// The file's name, cut or padded to its columns.
fn label(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (mut label, mut left) = (String::new(), NAME_WIDTH);
    for c in printable(&name).chars() {
        match left.checked_sub(c.width().unwrap_or(0)) {
            Some(rest) => left = rest,
            None => break,
        }
        label.push(c);
    }
    label + &" ".repeat(left)
}
