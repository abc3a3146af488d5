//! When to try again, and how long to wait.

use std::time::Duration;

use anyget_core::Error;

const DEFAULT_FIRST_WAIT: Duration = Duration::from_secs(1);
/// Where the doubling stops.
const MAX_BACK_OFF: Duration = Duration::from_secs(10 * 60);
/// A server that asks for a longer wait is not tried again.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60 * 60);

/// How often to try again after a failure that [may pass](Error::is_retryable).
///
/// The wait starts at a second and doubles, up to ten minutes. If the server says how long to wait,
/// as with `Retry-After`, that counts instead; if it says more than an hour, the failure stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retry {
    left: u32,
    back_off: Duration,
}

impl Retry {
    /// This many more tries after the first.
    pub fn new(retries: u32) -> Self {
        Self {
            left: retries,
            back_off: DEFAULT_FIRST_WAIT,
        }
    }

    /// Starts the waits at this, in place of a second.
    #[must_use]
    pub fn with_first_wait(mut self, wait: Duration) -> Self {
        self.back_off = wait.min(MAX_BACK_OFF);
        self
    }

    pub(super) fn is_spent(self) -> bool {
        self.left == 0
    }

    /// Spends a retry on this error and says how long to wait, or `None` if the error stands.
    pub(super) fn spend(&mut self, error: &Error) -> Option<Duration> {
        let wait = error.retry_after().unwrap_or(self.back_off);
        if self.is_spent() || !error.is_retryable() || wait > MAX_RETRY_AFTER {
            return None;
        }
        self.left -= 1;
        self.back_off = (self.back_off * 2).min(MAX_BACK_OFF);
        Some(wait)
    }
}
