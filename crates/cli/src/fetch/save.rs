//! Saving URLs as files, while more of them arrive.

use std::collections::HashMap;
use std::sync::Arc;

use anyget::Result;
use anyget::save::{Finished, Queue};

use super::applicability::Kind;
use super::outcome::Outcome;
use super::progress::Progress;
use super::run::Run;
use super::save_notes::SaveNotes;
use super::save_options;
use super::targets::{Destination, Target, Targets};
use crate::output::is_closed_pipe;

/// How far into a list the queue looks, for other hosts to keep busy and for names that clash.
const MAX_QUEUED: usize = 10_000;

/// Saves all that goes to files, and gives back the targets among them that are to be shown.
pub(super) async fn save_all(
    run: Run<'_>,
    targets: &mut Targets<'_>,
    outcome: &mut Outcome,
) -> Result<Vec<Target>> {
    if let Some(folder) = &run.args.saving.output_dir {
        // If this fails, each download says why it can't write there.
        let _ = std::fs::create_dir_all(folder);
    }
    let progress = Arc::new(Progress::new(run));
    let listener = Arc::clone(&progress);
    let options = save_options::from_flags(run);
    let options = options.with_progress(move |index, event| listener.show(index, event));
    let mut saving = Saving {
        run,
        queue: Queue::new(run.client, &options),
        positions: HashMap::new(),
        to_show: Vec::new(),
        notes: SaveNotes::new(run),
        progress: &progress,
        outcome,
    };
    progress.kept_moving(saving.run(targets)).await?;
    progress.end();
    saving.notes.end();
    progress.summarize();
    Ok(saving.to_show)
}

struct Saving<'a> {
    run: Run<'a>,
    queue: Queue,
    /// The places among the URLs given, by the queue's indexes.
    positions: HashMap<usize, usize>,
    to_show: Vec<Target>,
    notes: SaveNotes<'a>,
    progress: &'a Progress,
    outcome: &'a mut Outcome,
}

impl Saving<'_> {
    async fn run(&mut self, targets: &mut Targets<'_>) -> Result<()> {
        let mut has_ended = false;
        loop {
            let has_room = !has_ended && targets.may_save_more() && self.queue.len() < MAX_QUEUED;
            tokio::select! {
                // What has arrived together is queued together, and so gets its names in order.
                biased;
                target = targets.next(), if has_room => match target? {
                    Some(target) => self.add(target),
                    None => has_ended = true,
                },
                Some(finished) = self.queue.next_finished() => self.finish(finished),
                else => return Ok(()),
            }
        }
    }

    fn add(&mut self, target: Target) {
        match (target.request, target.destination) {
            (Ok(request), Destination::Saved(destination)) => {
                let index = self.queue.push(request, destination);
                self.positions.insert(index, target.position);
                self.progress.expect_one_more();
            }
            (Err(error), _) => {
                let fail = |_| self.outcome.fail(target.position, error);
                self.progress.say(fail);
            }
            (request, destination) => self.to_show.push(Target {
                request,
                destination,
                ..target
            }),
        }
    }

    fn finish(&mut self, finished: Finished) {
        let position = self.positions.remove(&finished.index).unwrap_or_default();
        self.progress.count(&finished);
        match finished.result {
            Ok(saved) => {
                let kind = match saved.is_listing() {
                    true => Kind::Listing,
                    false => Kind::Document,
                };
                (self.run).warn_of_idle_flags(kind, saved.metadata(), true);
                self.notes.add(position, finished.url, &saved);
            }
            Err(error) if is_closed_pipe(&error) => {}
            Err(error) => self.outcome.count(position, &error),
        }
        if self.queue.is_empty() || self.notes.is_full() {
            self.progress.say(|_| self.notes.tell_of_files());
        }
    }
}
