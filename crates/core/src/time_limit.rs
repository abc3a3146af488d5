//! Waiting for a server, but not for ever.

use std::fmt;
use std::pin::pin;
use std::time::Duration;

use tokio::time::timeout;

use crate::{Error, ErrorKind, Result};

/// The end of each limit, which is timed on its own.
const LAST_STRETCH: Duration = Duration::from_millis(20);

/// Waits for something that a server does, or gives `None` after the limit.
///
/// A process that was stopped, as by Ctrl-Z, wakes to find its timers due before it has looked at
/// its sockets. So the last stretch starts only when the rest has passed, and what has arrived in
/// the meantime is read in it.
pub async fn wait_for_server<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    match timeout(limit.saturating_sub(LAST_STRETCH), &mut work).await {
        Ok(done) => Some(done),
        Err(_) => timeout(limit.min(LAST_STRETCH), work).await.ok(),
    }
}

/// Runs `work` under a limit. The error reads as `complaint` followed by the time.
pub(crate) async fn within<T>(
    limit: Option<Duration>,
    work: impl Future<Output = T>,
    complaint: impl fmt::Display,
) -> Result<T> {
    let Some(limit) = limit else {
        return Ok(work.await);
    };
    wait_for_server(limit, work).await.ok_or_else(|| {
        let message = format!("timed out: {complaint} {} s", limit.as_secs_f64());
        Error::new(ErrorKind::Timeout, message)
    })
}
