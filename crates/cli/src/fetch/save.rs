//! Saving URLs as files, while more of them arrive.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyget::newsrc::Delivery;
use anyget::save::{self, Finished, Queue};
use anyget::{Error, Result};

use super::applicability::Kind;
use super::outcome::Outcome;
use super::progress::Progress;
use super::read_marks;
use super::report::Reports;
use super::run::Run;
use super::save_notes::SaveNotes;
use super::save_options;
use super::targets::{Destination, Target, Targets};
use crate::output::is_closed_pipe;

/// How far into a list the queue looks, for other hosts to keep busy and for names that clash.
const MAX_QUEUED: usize = 10_000;

/// Saves all that goes to files, and gives back the targets among them that are to be shown.
pub(super) async fn save_all<'a>(
    run: Run<'a>,
    targets: &mut Targets<'_>,
    reports: &mut Reports<'a>,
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
        deliveries: HashMap::new(),
        to_show: Vec::new(),
        notes: SaveNotes::new(run),
        progress: &progress,
        reports,
        outcome,
    };
    progress.kept_moving(saving.run(targets)).await?;
    progress.end();
    saving.notes.end();
    progress.summarize();
    Ok(saving.to_show)
}

struct Saving<'a, 'run> {
    run: Run<'a>,
    queue: Queue,
    /// The places among the URLs given, by the queue's indexes.
    positions: HashMap<usize, usize>,
    /// By the queue's indexes too.
    deliveries: HashMap<usize, Delivery>,
    to_show: Vec<Target>,
    notes: SaveNotes<'a>,
    progress: &'a Progress,
    reports: &'a mut Reports<'run>,
    outcome: &'a mut Outcome,
}

impl Saving<'_, '_> {
    async fn run(&mut self, targets: &mut Targets<'_>) -> Result<()> {
        let mut has_ended = false;
        let goes_in_order = self.run.args.goes_in_order();
        while !(self.run.args.script.fail_early && self.outcome.has_failed()) {
            // In order, a URL waits until all before it are over.
            let is_held_up = goes_in_order && !(self.queue.is_empty() && self.to_show.is_empty());
            let has_room = !has_ended
                && !is_held_up
                && targets.may_save_more()
                && self.queue.len() < MAX_QUEUED;
            tokio::select! {
                // What has arrived together is queued together, and so gets its names in order.
                biased;
                target = targets.next(), if has_room => match target? {
                    Some(target) => self.add(target)?,
                    None => has_ended = true,
                },
                Some(finished) = self.queue.next_finished() => self.finish(finished)?,
                else => break,
            }
        }
        Ok(())
    }

    fn add(&mut self, target: Target) -> Result<()> {
        let target = self.reports.watch(target);
        match (target.request, target.destination) {
            (Ok(request), Destination::Saved(destination)) => {
                let (request, delivery) = read_marks::select_unread(self.run, request);
                let index = self.queue.push(request, destination);
                self.deliveries
                    .extend(delivery.map(|delivery| (index, delivery)));
                self.positions.insert(index, target.position);
                self.progress.expect_one_more();
            }
            (Err(error), _) => {
                let fail = |_| self.outcome.fail(target.position, error.clone());
                self.progress.say(fail);
                self.report(target.position, None, Some(&error))?;
            }
            (request, destination) => self.to_show.push(Target {
                request,
                destination,
                ..target
            }),
        }
        Ok(())
    }

    /// Files are still saved when nobody reads the reports any more.
    fn report(
        &mut self,
        position: usize,
        file: Option<&Path>,
        error: Option<&Error>,
    ) -> Result<()> {
        match self.reports.finish(position, file, error) {
            Err(error) if is_closed_pipe(&error) => Ok(()),
            reported => reported,
        }
    }

    fn finish(&mut self, finished: Finished) -> Result<()> {
        let position = self.positions.remove(&finished.index).unwrap_or_default();
        let delivery = self.deliveries.remove(&finished.index);
        self.progress.count(&finished);
        match finished.result {
            Ok(saved) => {
                let kind = match saved.is_listing() {
                    true => Kind::Listing,
                    false => Kind::Document,
                };
                if saved.outcome() != save::Outcome::Skipped {
                    (self.run).warn_of_idle_flags(kind, saved.metadata(), true);
                }
                let unmarked = delivery.and_then(|it| read_marks::after_saving(it, &saved).err());
                let refusal = saved
                    .error()
                    .filter(|_| self.run.args.script.fail_with_body)
                    .or(unmarked.as_ref());
                if let Some(error) = refusal {
                    self.progress
                        .say(|_| self.outcome.fail(position, error.clone()));
                }
                self.report(position, Some(saved.path()), refusal)?;
                self.notes.add(position, finished.url, &saved);
            }
            Err(error) if is_closed_pipe(&error) => {}
            Err(error) => {
                self.outcome.count(position, &error);
                self.report(position, None, Some(&error))?;
            }
        }
        if self.queue.is_empty() || self.notes.is_full() {
            self.progress.say(|_| self.notes.tell_of_files());
        }
        Ok(())
    }
}
