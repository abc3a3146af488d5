//! The runtime behind the blocking client.

use std::convert::Infallible;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::cancel::{CancelHandle, cancelled};
use crate::{Error, ErrorKind, Result};

/// How long the last drop waits for work that can't be stopped, such as a name lookup.
const SHUTDOWN_WAIT: Duration = Duration::from_millis(50);

/// A runtime on a thread of its own, so that connections close and stay alive between calls.
/// The thread ends with the last clone.
#[derive(Clone, Debug)]
pub(super) struct Driver {
    handle: Handle,
    cancel: Option<CancelHandle>,
    /// Whether an iterator has given the cancel as its last item.
    has_ended: bool,
    /// The mutex keeps a client unwind safe, which a thread's handle is not.
    _thread: Arc<Mutex<RuntimeThread>>,
}

impl Driver {
    pub(super) fn start() -> Result<Self> {
        let (in_use, unused) = oneshot::channel();
        let started = Arc::new(OnceLock::new());
        let tell = Arc::clone(&started);
        // The runtime is built over there too. Building it here, or waiting on a channel, would give
        // a C program's main thread a Rust handle that is never freed.
        let thread = thread::Builder::new().name("anyget".into()).spawn(move || {
            match Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => {
                    tell.get_or_init(|| Ok(runtime.handle().clone()));
                    let _ = runtime.block_on(unused);
                    runtime.shutdown_timeout(SHUTDOWN_WAIT);
                }
                Err(error) => _ = tell.set(Err(cannot_start(error))),
            }
        });
        let thread = thread.map_err(cannot_start)?;
        let handle = started.wait().clone()?;
        Ok(Self {
            handle,
            cancel: None,
            has_ended: false,
            _thread: Arc::new(Mutex::new(RuntimeThread(Some((in_use, thread))))),
        })
    }

    pub(super) fn with_cancel_handle(mut self, handle: &CancelHandle) -> Self {
        self.cancel = Some(handle.clone());
        self
    }

    /// Takes on the other's cancel handle, if that has one.
    pub(super) fn cancelled_with(mut self, other: &Self) -> Self {
        self.cancel = other.cancel.clone().or(self.cancel);
        self
    }

    /// Does the work on the calling thread, until it ends or is cancelled.
    pub(super) fn run<T, E: From<Error>>(
        &self,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let ended = match &self.cancel {
            Some(cancel) => self.handle.block_on(cancel.unless_cancelled(work)),
            None => Some(self.handle.block_on(work)),
        };
        ended.unwrap_or_else(|| Err(cancelled().into()))
    }

    /// The next item of an iterator, which ends after a cancel. Else a loop that passes over errors
    /// would never end.
    pub(super) fn next_item<T>(
        &mut self,
        work: impl Future<Output = Result<Option<T>>>,
    ) -> Option<Result<T>> {
        if self.has_ended {
            return None;
        }
        let next = self.run(work);
        self.has_ended = (next.as_ref()).is_err_and(|error| error.kind() == ErrorKind::Cancelled);
        next.transpose()
    }

    /// Like [`run`](Self::run), for work that computes for long without a pause, as laying out a
    /// page does. It gets a thread of its own, so that a cancel need not wait for it.
    pub(super) fn run_computation<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let Some(cancel) = self.cancel.clone() else {
            return self.run(work);
        };
        let compute = move || Handle::current().block_on(cancel.unless_cancelled(work));
        let ended = self.join(self.handle.spawn_blocking(compute))?;
        ended.unwrap_or_else(|| Err(cancelled()))
    }

    /// Waits for a task until it ends or a cancel comes, and passes its panic on.
    pub(super) fn join<T>(&self, task: JoinHandle<T>) -> Result<T> {
        self.run(async {
            task.await
                .map_err(|failure| match failure.try_into_panic() {
                    Ok(panic) => resume_unwind(panic),
                    Err(_) => cancelled(),
                })
        })
    }

    /// Starts work in the background, which a cancel ends.
    pub(super) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let cancel = self.cancel.clone().unwrap_or_default();
        (self.handle).spawn(async move { _ = cancel.unless_cancelled(work).await })
    }
}

fn cannot_start(error: io::Error) -> Error {
    Error::from_io(ErrorKind::Limit, "can't start the client", error)
}

/// Dropping it ends the thread and waits for that, so a program that ends next leaves nothing open.
#[derive(Debug)]
struct RuntimeThread(Option<(oneshot::Sender<Infallible>, thread::JoinHandle<()>)>);

impl Drop for RuntimeThread {
    fn drop(&mut self) {
        let Some((in_use, thread)) = self.0.take() else {
            return;
        };
        drop(in_use);
        // A task must not block, and on this very runtime it would wait for itself.
        if Handle::try_current().is_err() {
            let _ = thread.join();
        }
    }
}
