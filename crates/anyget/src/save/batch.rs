//! Running downloads in parallel, as fast as each server allows.
//!
//! Each host has a queue, and a few lanes that take downloads from it. A lane that finds the server
//! busy puts its download back and closes, so the lanes left are as many as the server takes.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyget_core::{Error, Request, Result};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, sleep_until};

use super::claims::Claims;
use super::transfer::Transfer;
use super::{Destination, Event, Retry, SaveOptions, Saved};
use crate::Client;

/// How often in a row a host's last lane waits for a busy server, beside the caller's retries.
const BUSY_WAITS: u32 = 5;
const FIRST_BUSY_WAIT: Duration = Duration::from_millis(250);
/// A busy server that asks for a longer wait gets it only as one of the caller's retries.
const MAX_BUSY_WAIT: Duration = Duration::from_secs(120);

/// What the downloads of one call share.
pub(super) struct Batch<'a> {
    pub(super) client: &'a Client,
    pub(super) options: &'a SaveOptions,
    /// Held while writing to a device or pipe, where two downloads would be mixed.
    pub(super) direct_output: tokio::sync::Mutex<()>,
    claims: Mutex<Claims>,
    running: Semaphore,
}

struct Host<'a> {
    queue: VecDeque<Transfer<'a>>,
    lanes: usize,
    /// Until when the server has asked to be left alone.
    quiet_until: Option<Instant>,
    /// The waits left for a busy server. A lone download has none: it is not what keeps it busy.
    patience: Option<Retry>,
}

pub(super) async fn save(
    client: &Client,
    downloads: Vec<(Request, Destination)>,
    options: &SaveOptions,
) -> Vec<Result<Saved>> {
    let batch = Batch {
        client,
        options,
        direct_output: tokio::sync::Mutex::new(()),
        claims: Mutex::new(Claims::new()),
        running: Semaphore::new(options.parallel_max.min(downloads.len())),
    };
    let hosts = batch.queue(downloads);
    let mut lanes = FuturesUnordered::new();
    for host in &hosts {
        lanes.extend((0..lock(host).lanes).map(|_| batch.run_lane(host)));
    }
    let mut results = lanes.concat().await;
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

impl<'a> Batch<'a> {
    pub(super) fn claims(&self) -> MutexGuard<'_, Claims> {
        lock(&self.claims)
    }

    /// Hands out names in the order given, so that a second run gives the same ones, and sorts by host.
    fn queue(&'a self, downloads: Vec<(Request, Destination)>) -> Vec<Mutex<Host<'a>>> {
        let mut transfers: Vec<_> = (downloads.into_iter().enumerate())
            .map(|(index, (request, destination))| Transfer::new(self, index, request, destination))
            .collect();
        Transfer::claim_names(&mut transfers);

        let mut places = HashMap::new();
        let mut queues: Vec<VecDeque<_>> = Vec::new();
        for transfer in transfers {
            let url = transfer.url();
            let key = (url.host().cloned(), url.port_or_default());
            let place = *places.entry(key).or_insert_with(|| {
                queues.push(VecDeque::new());
                queues.len() - 1
            });
            queues[place].push_back(transfer);
        }
        let most_lanes = (self.options.parallel_max_host).min(self.options.parallel_max);
        let host = |queue: VecDeque<_>| Host {
            lanes: queue.len().min(most_lanes),
            quiet_until: None,
            patience: (queue.len() > 1).then(full_patience),
            queue,
        };
        queues.into_iter().map(host).map(Mutex::new).collect()
    }

    async fn run_lane(&self, host: &Mutex<Host<'a>>) -> Vec<(usize, Result<Saved>)> {
        let mut results = Vec::new();
        loop {
            let Some(mut transfer) = lock(host).next_or_close() else {
                return results;
            };
            let result = loop {
                let error = match self.attempt(&mut transfer, host).await {
                    Ok(saved) => break Ok(saved),
                    Err(error) => error.with_url(transfer.url()),
                };
                if is_passing_crowd(&error) {
                    let mut host = lock(host);
                    let may_close = host.lanes > 1;
                    if host.make_room(&error) {
                        transfer.report(Event::Throttled {
                            error: &error,
                            parallel_max: host.lanes,
                        });
                        if !may_close {
                            continue;
                        }
                        host.queue.push_front(transfer);
                        return results;
                    }
                }
                match transfer.spend_retry(&error) {
                    Some(wait) => sleep(wait).await,
                    None => break Err(error),
                }
            };
            results.push(transfer.finish(result));
        }
    }

    async fn attempt(&self, transfer: &mut Transfer<'a>, host: &Mutex<Host<'a>>) -> Result<Saved> {
        let quiet_until = lock(host).quiet_until;
        if let Some(time) = quiet_until.filter(|&time| time > Instant::now()) {
            sleep_until(time).await;
        }
        let _running = self.running.acquire().await;
        // Boxed, so that the lanes of a thousand hosts are small while they wait.
        let saved = Box::pin(transfer.attempt()).await?;
        if let Some(patience) = &mut lock(host).patience {
            *patience = full_patience();
        }
        Ok(saved)
    }
}

impl<'a> Host<'a> {
    fn next_or_close(&mut self) -> Option<Transfer<'a>> {
        let next = self.queue.pop_front();
        self.lanes -= usize::from(next.is_none());
        next
    }

    /// Gives a busy server one lane fewer, or else some time. `false` if there is neither to give.
    fn make_room(&mut self, error: &Error) -> bool {
        let wait = if self.lanes > 1 {
            self.lanes -= 1;
            error.retry_after()
        } else {
            match self.patience.as_mut().and_then(|waits| waits.spend(error)) {
                Some(wait) => Some(wait),
                None => return false,
            }
        };
        self.quiet_until = self.quiet_until.max(wait.map(|wait| Instant::now() + wait));
        true
    }
}

fn is_passing_crowd(error: &Error) -> bool {
    error.is_busy() && error.is_retryable() && error.retry_after() <= Some(MAX_BUSY_WAIT)
}

fn full_patience() -> Retry {
    Retry::new(BUSY_WAITS).with_first_wait(FIRST_BUSY_WAIT)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
