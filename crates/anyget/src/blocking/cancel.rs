//! Stopping a blocking call from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Notify;

use crate::{Error, ErrorKind};

/// Stops the calls of a blocking client from another thread, as a Stop button does.
///
/// Make one for each job, and give it to [`Client::with_cancel_handle`](super::Client::with_cancel_handle).
/// Once it is cancelled it stays so. That way a cancel that comes between two calls is not lost.
///
/// ```
/// use anyget::ErrorKind;
/// use anyget::blocking::{CancelHandle, Client};
///
/// // This server never answers.
/// let server = std::net::TcpListener::bind("127.0.0.1:0")?;
/// let url = format!("gopher://{}/", server.local_addr()?);
///
/// let (client, stop) = (Client::new()?, CancelHandle::new());
/// let job = client.clone().with_cancel_handle(&stop);
/// let worker = std::thread::spawn(move || job.open(url)?.into_listing()?.into_entries());
/// stop.cancel();
/// assert_eq!(worker.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), anyget::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: AtomicBool,
    waiters: Notify,
}

impl CancelHandle {
    /// A handle that is not cancelled. Its clones are the same handle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the calls that are waiting, and all later ones, fail with [`ErrorKind::Cancelled`].
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::SeqCst);
        self.0.waiters.notify_waiters();
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::SeqCst)
    }

    /// The result of the work, or `None` if the handle is cancelled first.
    pub(super) async fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        // Made before the flag is read, so that no cancel falls between the two.
        let cancelled = self.0.waiters.notified();
        if self.is_cancelled() {
            return None;
        }
        tokio::select! {
            biased;
            () = cancelled => None,
            result = work => Some(result),
        }
    }
}

pub(super) fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "the call was cancelled")
}
