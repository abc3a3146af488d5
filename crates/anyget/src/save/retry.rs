//! When to try again, and how long to wait.

use std::time::Duration;

use anyget_core::{Error, ErrorKind};
use tokio::time::Instant;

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
    doubles: bool,
    retries_all: bool,
    max_time: Option<Duration>,
    /// Set at the first try, if there is a `max_time`.
    deadline: Option<Instant>,
}

impl Retry {
    /// This many more tries after the first.
    pub fn new(retries: u32) -> Self {
        Self {
            left: retries,
            back_off: DEFAULT_FIRST_WAIT,
            doubles: true,
            retries_all: false,
            max_time: None,
            deadline: None,
        }
    }

    /// Starts the waits at this, in place of a second.
    #[must_use]
    pub fn with_first_wait(mut self, wait: Duration) -> Self {
        self.back_off = wait.min(MAX_BACK_OFF);
        self
    }

    /// Waits this long each time, up to an hour, in place of a time that doubles.
    #[must_use]
    pub fn with_fixed_wait(mut self, wait: Duration) -> Self {
        (self.back_off, self.doubles) = (wait.min(MAX_RETRY_AFTER), false);
        self
    }

    /// Takes no retry for a failure that comes later than this after the first try began.
    #[must_use]
    pub fn with_max_time(mut self, limit: impl Into<Option<Duration>>) -> Self {
        self.max_time = limit.into();
        self
    }

    /// Also tries again after failures that seldom pass, such as "not found".
    #[must_use]
    pub fn with_all_errors(mut self, all: bool) -> Self {
        self.retries_all = all;
        self
    }

    /// Notes that a try begins.
    pub(super) fn start(&mut self) {
        if let Some(limit) = self.max_time.take() {
            self.deadline = Instant::now().checked_add(limit);
        }
    }

    pub(super) fn is_spent(self) -> bool {
        self.left == 0
    }

    /// Spends a retry on this error and says how long to wait, or `None` if the error stands.
    pub(super) fn spend(&mut self, error: &Error) -> Option<Duration> {
        let wait = error.retry_after().unwrap_or(self.back_off);
        let may_pass = error.is_retryable() || self.retries_all && error.kind() != ErrorKind::Usage;
        // A wait that the server asks for must end in time too.
        let is_late = |deadline: Instant| {
            deadline.saturating_duration_since(Instant::now())
                <= error.retry_after().unwrap_or_default()
        };
        if self.is_spent()
            || !may_pass
            || wait > MAX_RETRY_AFTER
            || self.deadline.is_some_and(is_late)
        {
            return None;
        }
        self.left -= 1;
        if self.doubles {
            self.back_off = (self.back_off * 2).min(MAX_BACK_OFF);
        }
        Some(wait)
    }
}
