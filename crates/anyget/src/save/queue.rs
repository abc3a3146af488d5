//! Downloads that are added while others run.

use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use anyget_core::{
    Error, Remedy, Request, Response, Result, Url, close_idle_connections, descriptors,
};
use futures_core::Stream;
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, Sleep, sleep_until};

use super::destination::Destination;
use super::event::{Event, Saved};
use super::job::{Job, Shared};
use super::options::SaveOptions;
use super::retry::Retry;
use super::schedule::{Schedule, Scheduled};
use super::target::Target;
use super::{to_device, to_file};
use crate::Client;

/// Boxed, since a job is large and is moved often.
type ScheduledJob = Scheduled<Box<Job>>;

/// Takes downloads while it runs, and gives their results as they come.
///
/// It keeps to the [limits](SaveOptions::with_parallel_max) in all and for each host, and to the
/// descriptors that the process has. No two of its downloads get one file. A failure stops no other
/// download, and a server that says it is busy gets fewer at once.
///
/// Downloads make progress while [`next_finished`](Self::next_finished) is awaited. Dropping the
/// queue stops them, and keeps their parts as a failure would.
///
/// ```
/// use anyget::save::{Destination, Queue, SaveOptions};
/// use anyget::{Client, Url};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> anyget::Result<()> {
/// # let folder = tempfile::tempdir().unwrap();
/// # let folder = folder.path();
/// let mut queue = Queue::new(&Client::new(), &SaveOptions::new());
/// queue.push(Url::guess("./Cargo.toml")?, Destination::folder(folder));
/// while let Some(download) = queue.next_finished().await {
///     let saved = download.result?;
///     if saved.path().ends_with("Cargo.toml") {
///         queue.push(Url::guess("./src/lib.rs")?, Destination::folder(folder));
///     }
/// }
/// assert!(folder.join("lib.rs").exists());
/// # Ok(())
/// # }
/// ```
pub struct Queue {
    shared: Arc<Shared>,
    /// Jobs that were pushed together get their names together, at the next poll.
    unnamed: Vec<Job>,
    schedule: Schedule<Box<Job>>,
    running: FuturesUnordered<BoxFuture<'static, (ScheduledJob, Result<Saved>)>>,
    timer: Option<Pin<Box<Sleep>>>,
    pushed: usize,
    finished: usize,
}

/// A download of a [`Queue`] that is over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// What [`Queue::push`] returned for it.
    pub index: usize,
    /// The URL of its request, which may hold a password.
    pub url: Url,
    /// The file, or why there is none.
    pub result: Result<Saved>,
}

impl Queue {
    /// An empty queue, whose downloads all have these options.
    pub fn new(client: &Client, options: &SaveOptions) -> Self {
        let max_running = options.parallel_max.min(descriptors::max_downloads());
        Self {
            shared: Arc::new(Shared::new(client.clone(), options.clone())),
            unnamed: Vec::new(),
            schedule: Schedule::new(max_running, options.parallel_max_host, options.wait),
            running: FuturesUnordered::new(),
            timer: None,
            pushed: 0,
            finished: 0,
        }
    }

    /// Adds a download, and returns the index by which its events and its result name it.
    ///
    /// Indexes count from 0. A download takes about a kilobyte while it waits, so feed a long list
    /// in as [`len`](Self::len) falls.
    pub fn push(&mut self, request: impl Into<Request>, destination: Destination) -> usize {
        let (shared, index) = (Arc::clone(&self.shared), self.pushed);
        (self.unnamed).push(Job::new(shared, index, request.into(), destination));
        self.pushed += 1;
        index
    }

    /// Adds a download whose request is open already.
    pub(super) fn push_opened(&mut self, response: Response, destination: Destination) {
        let of_url = || Request::from(response.metadata().url());
        self.push(
            response.request().cloned().unwrap_or_else(of_url),
            destination,
        );
        if let Some(job) = self.unnamed.last_mut() {
            job.start_with(response);
        }
    }

    /// The next download to end, or `None` if there is none left. More can be pushed after that.
    ///
    /// Nothing is lost if this is cancelled.
    pub async fn next_finished(&mut self) -> Option<Finished> {
        poll_fn(|cx| self.poll_finished(cx)).await
    }

    /// How many downloads were pushed whose results have not been taken.
    pub fn len(&self) -> usize {
        self.pushed - self.finished
    }

    /// Whether every result has been taken.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn poll_finished(&mut self, cx: &mut Context<'_>) -> Poll<Option<Finished>> {
        self.schedule_new_jobs();
        while !self.is_empty() {
            while let Some(scheduled) = self.schedule.start(Instant::now()) {
                self.running.push(Box::pin(try_once(scheduled)));
            }
            if let Poll::Ready(Some((scheduled, result))) = self.running.poll_next_unpin(cx) {
                if let Some(finished) = self.after_try(scheduled, result) {
                    return Poll::Ready(Some(finished));
                }
            } else if self.poll_timer(cx).is_pending() {
                return Poll::Pending;
            }
        }
        Poll::Ready(None)
    }

    fn schedule_new_jobs(&mut self) {
        let mut jobs = std::mem::take(&mut self.unnamed);
        let files = jobs.iter_mut().filter(|job| !job.is_device);
        let mut targets: Vec<_> = files.map(|job| &mut job.target).collect();
        let resume = self.shared.options.resume;
        Target::take_names(&mut targets, &mut self.shared.names(), resume);
        for job in jobs {
            let origin = self.shared.client.registry().origin(job.request.url());
            let order = job.index;
            self.schedule.add(Box::new(job), order, origin);
        }
    }

    fn poll_timer(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let Some(due) = self.schedule.next_due() else {
            return Poll::Pending;
        };
        self.timer.take_if(|timer| timer.deadline() != due);
        let timer = self.timer.get_or_insert_with(|| Box::pin(sleep_until(due)));
        timer.as_mut().poll(cx)
    }

    /// Finishes the job, unless it gets another try.
    fn after_try(&mut self, scheduled: ScheduledJob, result: Result<Saved>) -> Option<Finished> {
        let scheduled = match &result {
            Ok(_) => scheduled,
            Err(error) => self.reschedule(scheduled, error).err()?,
        };
        let job = self
            .schedule
            .finish(scheduled, result.is_ok(), Instant::now());
        job.report(Event::Finished { result: &result });
        self.finished += 1;
        Some(Finished {
            index: job.index,
            url: job.request.url().clone(),
            result,
        })
    }

    /// Gives the job back if the error stands.
    fn reschedule(
        &mut self,
        mut scheduled: ScheduledJob,
        error: &Error,
    ) -> Result<(), ScheduledJob> {
        let (index, options) = (scheduled.job.index, &self.shared.options);
        let Some(mut retry) = scheduled.job.retry else {
            return Err(scheduled);
        };
        if is_descriptor_shortage(error) {
            return self.schedule.give_way_to_system(scheduled);
        }
        let now = Instant::now();
        if error.is_busy() {
            scheduled = match self.schedule.give_way_to_server(scheduled, error, now) {
                Err(scheduled) => scheduled,
                Ok(parallel_max) => {
                    let throttled = Event::Throttled {
                        error,
                        parallel_max,
                    };
                    options.report(index, throttled);
                    return Ok(());
                }
            };
        }
        let Some(wait) = retry.spend(error) else {
            return Err(scheduled);
        };
        scheduled.job.retry = Some(retry);
        options.report(index, Event::Retrying { error, wait });
        self.schedule.retry(scheduled, now, wait);
        Ok(())
    }
}

async fn try_once(mut scheduled: ScheduledJob) -> (ScheduledJob, Result<Saved>) {
    let job = &mut *scheduled.job;
    job.retry.iter_mut().for_each(Retry::start);
    let result = match job.check().and_then(|()| job.apply_resume_point()) {
        Err(error) => Err(error),
        Ok(()) if let Some(skipped) = job.skipped() => Ok(skipped),
        // Boxed, so that the usual download does not carry this one's state.
        Ok(()) if job.is_device => Box::pin(to_device::save(job)).await,
        Ok(()) => to_file::save(job).await,
    };
    #[cfg(feature = "checksum")]
    let result = match result {
        Ok(saved) if job.shared.options.checksum.is_some() => {
            Box::pin(super::verify::unwritten(job, saved)).await
        }
        result => result,
    };
    if result.as_ref().is_err_and(is_descriptor_shortage) {
        close_idle_connections().await;
    }
    let result = result.map_err(|error| error.with_url(job.request.url()));
    (scheduled, result)
}

fn is_descriptor_shortage(error: &Error) -> bool {
    error.remedy() == Some(Remedy::RaiseOpenFileLimit)
}

/// It ends whenever the queue is empty.
impl Stream for Queue {
    type Item = Finished;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Finished>> {
        self.poll_finished(cx)
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Queue").field("len", &self.len())).finish_non_exhaustive()
    }
}
