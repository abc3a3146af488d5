//! A queue of downloads that runs in the background.

use std::future::poll_fn;
use std::panic::resume_unwind;
use std::sync::mpsc;
use std::task::Poll;

use futures_util::StreamExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use super::driver::Driver;
use crate::Request;
use crate::save::{self, Destination, Finished};

/// A [`save::Queue`] that runs on the client's thread, so downloads go on between calls.
///
/// As an `Iterator` it waits for the next download to end, and ends whenever it is empty. Dropping
/// it stops the downloads, and keeps their parts as a failure would.
///
/// ```
/// use anyget::save::{Destination, SaveOptions};
/// use anyget::{Url, blocking::Client};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let folder = folder.path();
/// let mut queue = Client::new()?.queue(&SaveOptions::new());
/// queue.push(Url::guess("./Cargo.toml")?, Destination::folder(folder));
/// for download in queue {
///     assert_eq!(download.result?.path(), folder.join("Cargo.toml"));
/// }
/// # Ok::<(), anyget::Error>(())
/// ```
#[derive(Debug)]
pub struct Queue {
    downloads: UnboundedSender<(Request, Destination)>,
    results: mpsc::Receiver<Finished>,
    task: JoinHandle<()>,
    driver: Driver,
    pushed: usize,
    finished: usize,
}

impl Queue {
    pub(super) fn start(queue: save::Queue, driver: &Driver) -> Self {
        let (downloads, download_receiver) = unbounded_channel();
        let (result_sender, results) = mpsc::channel();
        let background = Background {
            queue,
            downloads: download_receiver,
            results: result_sender,
        };
        Self {
            downloads,
            results,
            task: driver.spawn(background.run()),
            driver: driver.clone(),
            pushed: 0,
            finished: 0,
        }
    }

    /// See [`save::Queue::push`].
    pub fn push(&mut self, request: impl Into<Request>, destination: Destination) -> usize {
        // This fails only after a panic in the background, which `next` passes on.
        let _ = self.downloads.send((request.into(), destination));
        self.pushed += 1;
        self.pushed - 1
    }

    /// How many downloads were pushed whose results have not been taken.
    pub fn len(&self) -> usize {
        self.pushed - self.finished
    }

    /// Whether every result has been taken.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Iterator for Queue {
    type Item = Finished;

    fn next(&mut self) -> Option<Finished> {
        if self.is_empty() {
            return None;
        }
        let Ok(finished) = self.results.recv() else {
            let failure = self.driver.run(&mut self.task).err()?;
            resume_unwind(failure.try_into_panic().ok()?);
        };
        self.finished += 1;
        Some(finished)
    }
}

/// Waits until the parts are unlocked, so that the next save can continue them.
impl Drop for Queue {
    fn drop(&mut self) {
        self.task.abort();
        self.results.iter().for_each(drop);
    }
}

/// The fields are dropped in this order, so the results end only once the queue has gone.
struct Background {
    queue: save::Queue,
    downloads: UnboundedReceiver<(Request, Destination)>,
    results: mpsc::Sender<Finished>,
}

impl Background {
    /// Runs until it is aborted.
    fn run(mut self) -> impl Future<Output = ()> {
        poll_fn(move |cx| {
            let this = &mut self;
            while let Poll::Ready(Some((request, destination))) = this.downloads.poll_recv(cx) {
                this.queue.push(request, destination);
            }
            if let Poll::Ready(Some(finished)) = this.queue.poll_next_unpin(cx) {
                let _ = this.results.send(finished);
                cx.waker().wake_by_ref();
            }
            Poll::Pending
        })
    }
}
