//! Which job runs next: the limits in all and for each host, and the waits for busy servers.
//!
//! Nothing here reads the clock or touches the network.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use anyget_core::{Error, Origin};
use tokio::time::Instant;

use super::retry::Retry;

/// How often in a row a host that is down to one download is waited for, beside any retries.
const BUSY_WAITS: u32 = 5;
const FIRST_BUSY_WAIT: Duration = Duration::from_millis(250);
/// A busy server that asks for a longer wait gets it only as one of the caller's retries.
const MAX_BUSY_WAIT: Duration = Duration::from_secs(120);

/// A job with its place in the schedule.
pub(super) struct Scheduled<J> {
    pub(super) job: J,
    /// Of the jobs that can start, the lowest does.
    order: usize,
    origin: Arc<Origin>,
    /// Whether it has run alone and still found no descriptor.
    has_failed_alone: bool,
}

pub(super) struct Schedule<J> {
    hosts: HashMap<Arc<Origin>, Host<J>>,
    /// The hosts that can start a job now, by the order of that job.
    startable: BTreeMap<usize, Arc<Origin>>,
    /// By the end of the wait, and the order of the job that began it.
    delays: BTreeMap<(Instant, usize), Delay<J>>,
    /// The time between a host's jobs.
    wait: Duration,
    running: usize,
    max_running: usize,
    max_per_host: usize,
}

enum Delay<J> {
    Retry(Scheduled<J>),
    Pause(Arc<Origin>),
}

struct Host<J> {
    waiting: BTreeMap<usize, Scheduled<J>>,
    /// The jobs that run, or wait to retry. A failing server must not get all its jobs at once.
    active: usize,
    limit: usize,
    /// How many of its pauses are not over.
    pauses: usize,
    /// Its key in `startable`.
    startable_as: Option<usize>,
    busy_waits: Retry,
    /// A lone download is not what keeps its server busy, so it does not wait.
    has_had_several: bool,
}

impl<J> Schedule<J> {
    pub(super) fn new(max_running: usize, max_per_host: usize, wait: Duration) -> Self {
        let max_per_host = if wait.is_zero() { max_per_host } else { 1 };
        Self {
            hosts: HashMap::new(),
            startable: BTreeMap::new(),
            delays: BTreeMap::new(),
            wait,
            running: 0,
            max_running,
            max_per_host: max_per_host.min(max_running),
        }
    }

    pub(super) fn add(&mut self, job: J, order: usize, origin: Origin) {
        let known = self.hosts.get_key_value(&origin);
        let origin = known.map_or_else(|| Arc::new(origin.clone()), |known| Arc::clone(known.0));
        let scheduled = Scheduled {
            job,
            order,
            origin: Arc::clone(&origin),
            has_failed_alone: false,
        };
        self.change(&origin, |host| {
            host.has_had_several |= host.has_jobs();
            host.waiting.insert(order, scheduled);
        });
    }

    /// The next job that may start. It comes back by `finish`, `retry` or a `give_way`.
    pub(super) fn start(&mut self, now: Instant) -> Option<Scheduled<J>> {
        while let Some(due) = (self.delays.first_entry()).filter(|first| first.key().0 <= now) {
            match due.remove() {
                Delay::Retry(scheduled) => self.requeue(scheduled),
                Delay::Pause(origin) => self.change(&origin, |host| host.pauses -= 1),
            }
        }
        if self.running >= self.max_running {
            return None;
        }
        let origin = Arc::clone(self.startable.first_key_value()?.1);
        self.running += 1;
        self.change(&origin, |host| {
            host.active += 1;
            host.waiting.pop_first().map(|(_, scheduled)| scheduled)
        })
    }

    /// When the next wait ends.
    pub(super) fn next_due(&self) -> Option<Instant> {
        self.delays.first_key_value().map(|(key, _)| key.0)
    }

    pub(super) fn finish(&mut self, scheduled: Scheduled<J>, is_saved: bool, now: Instant) -> J {
        self.running -= 1;
        self.pause_host(&scheduled, now, None);
        self.change(&scheduled.origin, |host| {
            host.active -= 1;
            if is_saved {
                host.busy_waits = all_busy_waits();
            }
        });
        scheduled.job
    }

    pub(super) fn retry(&mut self, scheduled: Scheduled<J>, now: Instant, wait: Duration) {
        self.running -= 1;
        let key = (now + wait.max(self.wait), scheduled.order);
        self.delays.insert(key, Delay::Retry(scheduled));
    }

    /// Puts back a job that a busy server turned away. The server gets one job fewer at once, or
    /// else some time. Says its new limit, or gives the job back if there is neither to give.
    pub(super) fn give_way_to_server(
        &mut self,
        scheduled: Scheduled<J>,
        error: &Error,
        now: Instant,
    ) -> Result<usize, Scheduled<J>> {
        let will_pass = error.is_retryable() && error.retry_after() <= Some(MAX_BUSY_WAIT);
        let host = self.hosts.get_mut(&scheduled.origin);
        let Some(host) = host.filter(|host| will_pass && host.has_had_several) else {
            return Err(scheduled);
        };
        let at_once = host.limit.min(host.active + host.waiting.len());
        let wait = match at_once {
            2.. => error.retry_after(),
            _ => match host.busy_waits.spend(error) {
                Some(wait) => Some(wait),
                None => return Err(scheduled),
            },
        };
        host.limit = at_once.max(2) - 1;
        let limit = host.limit;
        self.running -= 1;
        self.pause_host(&scheduled, now, wait);
        self.requeue(scheduled);
        Ok(limit)
    }

    /// Puts back a job that found no descriptor, and runs fewer at once from now on. Gives the job
    /// back if that has happened before with nothing else running.
    pub(super) fn give_way_to_system(
        &mut self,
        mut scheduled: Scheduled<J>,
    ) -> Result<(), Scheduled<J>> {
        if self.running == 1 && std::mem::replace(&mut scheduled.has_failed_alone, true) {
            return Err(scheduled);
        }
        self.running -= 1;
        self.max_running = self.running.max(1);
        self.requeue(scheduled);
        Ok(())
    }

    fn requeue(&mut self, scheduled: Scheduled<J>) {
        self.change(&Arc::clone(&scheduled.origin), |host| {
            host.active -= 1;
            host.waiting.insert(scheduled.order, scheduled);
        });
    }

    /// Starts none of the host's jobs for the usual time, or for as long as it has `asked`.
    fn pause_host(&mut self, after: &Scheduled<J>, now: Instant, asked: Option<Duration>) {
        let length = asked.unwrap_or_default().max(self.wait);
        let pause = || Delay::Pause(Arc::clone(&after.origin));
        if !length.is_zero() {
            self.delays.insert((now + length, after.order), pause());
            self.change(&after.origin, |host| host.pauses += 1);
        }
    }

    /// Changes a host and keeps `startable` true. An idle host is forgotten, unless it was busy.
    fn change<T>(&mut self, origin: &Arc<Origin>, change: impl FnOnce(&mut Host<J>) -> T) -> T {
        let new_host = || Host::new(self.max_per_host);
        let host = (self.hosts.entry(Arc::clone(origin))).or_insert_with(new_host);
        let result = change(host);
        let has_room = host.pauses == 0 && host.active < host.limit;
        let next = host.waiting.keys().next().copied().filter(|_| has_room);
        if let Some(last) = std::mem::replace(&mut host.startable_as, next) {
            self.startable.remove(&last);
        }
        self.startable
            .extend(next.map(|next| (next, Arc::clone(origin))));
        let was_busy = host.limit < self.max_per_host || host.busy_waits != all_busy_waits();
        if !host.has_jobs() && !was_busy {
            self.hosts.remove(origin);
        }
        result
    }
}

impl<J> Host<J> {
    fn new(limit: usize) -> Self {
        Self {
            waiting: BTreeMap::new(),
            active: 0,
            limit,
            pauses: 0,
            startable_as: None,
            busy_waits: all_busy_waits(),
            has_had_several: false,
        }
    }

    fn has_jobs(&self) -> bool {
        self.active + self.pauses + self.waiting.len() > 0
    }
}

fn all_busy_waits() -> Retry {
    Retry::new(BUSY_WAITS).with_first_wait(FIRST_BUSY_WAIT)
}
