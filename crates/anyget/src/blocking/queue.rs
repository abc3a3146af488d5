//! A queue of downloads that runs in the background.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::sync::mpsc;
use std::task::Poll;

use futures_util::StreamExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use super::cancel::cancelled;
use super::driver::Driver;
use crate::save::{self, Destination, Finished};
use crate::{Request, Url};

/// A [`save::Queue`] that runs on the client's thread, so downloads go on between calls.
///
/// As an `Iterator` it waits for the next download to end, and ends whenever it is empty. Dropping
/// it stops the downloads, and keeps their parts as a failure would. So does a
/// [cancel](super::CancelHandle), after which each download that had not ended gives that error.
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
    /// `None` once it is known to have ended.
    task: Option<JoinHandle<()>>,
    driver: Driver,
    pushed: usize,
    /// The URLs of the downloads whose results have not been taken.
    unfinished: BTreeMap<usize, Url>,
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
            task: Some(driver.spawn(background.run())),
            driver: driver.clone(),
            pushed: 0,
            unfinished: BTreeMap::new(),
        }
    }

    /// See [`save::Queue::push`].
    pub fn push(&mut self, request: impl Into<Request>, destination: Destination) -> usize {
        let request = request.into();
        self.unfinished.insert(self.pushed, request.url().clone());
        // This fails only after a cancel or a panic in the background, which `next` passes on.
        let _ = self.downloads.send((request, destination));
        self.pushed += 1;
        self.pushed - 1
    }

    /// How many downloads were pushed whose results have not been taken.
    pub fn len(&self) -> usize {
        self.unfinished.len()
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
        if let Ok(finished) = self.results.recv() {
            self.unfinished.remove(&finished.index);
            return Some(finished);
        }
        if let Some(task) = self.task.take() {
            // It has ended by a panic, which this passes on, or else by a cancel.
            let _ = self.driver.join(task);
        }
        let (index, url) = self.unfinished.pop_first()?;
        let result = Err(cancelled().with_url(&url));
        Some(Finished { index, url, result })
    }
}

/// Waits until the parts are unlocked, so that the next save can continue them.
impl Drop for Queue {
    fn drop(&mut self) {
        self.task.iter().for_each(JoinHandle::abort);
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
