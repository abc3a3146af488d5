//! Holding a body to a size and a speed.

use std::cell::Cell;
use std::future::poll_fn;
use std::num::NonZeroU64;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

use crate::{Error, ErrorKind, Remedy, Result, TransferLog};

/// A body that has fallen behind its rate can catch up by no more than this.
const MAX_CATCH_UP: Duration = Duration::from_millis(100);

thread_local! {
    /// A listing's entries don't show how many bytes they took, and a server may send lines that
    /// make no entry. So connections add to this, and a meter looks before and after each poll.
    static CONTENT_READ: Cell<u64> = const { Cell::new(0) };
}

/// Counts bytes of content that a handler has read from its server.
pub fn count_content(bytes: usize) {
    CONTENT_READ.set(CONTENT_READ.get().wrapping_add(bytes as u64));
}

/// Does some work, and says how many bytes of content it read.
pub(super) fn measure<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = CONTENT_READ.get();
    let result = work();
    (result, CONTENT_READ.get().wrapping_sub(before))
}

/// Awaits some work, and says how many bytes of content it read.
pub async fn measure_content<T>(work: impl Future<Output = T>) -> (T, u64) {
    let (mut work, mut total) = (pin!(work), 0);
    let result = poll_fn(|cx| {
        let (polled, bytes) = measure(|| work.as_mut().poll(cx));
        total += bytes;
        polled
    });
    (result.await, total)
}

/// Counts the bytes of one body against a size and a rate.
#[derive(Debug)]
pub struct Meter {
    max_size: Option<u64>,
    rate: Option<NonZeroU64>,
    counted: u64,
    /// Whether bytes count towards the size for now.
    counts_size: bool,
    /// Ends when the bytes counted so far are within the rate.
    pause: Pin<Box<Sleep>>,
    speed_check: Option<SpeedCheck>,
    log: Option<TransferLog>,
}

/// The least speed that a body must keep up, on average over each period.
#[derive(Clone, Copy, Debug)]
pub struct MinSpeed {
    /// Bytes a second.
    pub rate: u64,
    /// How long it may be slower.
    pub period: Duration,
}

impl MinSpeed {
    /// The error for a body that was slower.
    pub fn error(self) -> Error {
        let (rate, seconds) = (self.rate, self.period.as_secs_f64());
        let message = format!("timed out: less than {rate} bytes a second came for {seconds} s");
        Error::new(ErrorKind::Timeout, message)
    }
}

#[derive(Debug)]
struct SpeedCheck {
    speed: MinSpeed,
    period_end: Pin<Box<Sleep>>,
    /// The bytes that this period still lacks.
    owed: u64,
}

impl SpeedCheck {
    fn new(speed: MinSpeed) -> Self {
        Self {
            speed,
            period_end: Box::pin(tokio::time::sleep(speed.period)),
            owed: (speed.rate as f64 * speed.period.as_secs_f64()).ceil() as u64,
        }
    }
}

impl Meter {
    /// A meter at which `counted` bytes count towards the size already.
    pub fn new(max_size: Option<u64>, rate: Option<NonZeroU64>, counted: u64) -> Self {
        Self {
            max_size,
            rate,
            counted,
            counts_size: true,
            pause: Box::pin(sleep_until(Instant::now())),
            speed_check: None,
            log: None,
        }
    }

    /// Also holds the body to a least speed.
    #[must_use]
    pub fn with_min_speed(mut self, speed: Option<MinSpeed>) -> Self {
        self.speed_check = speed.map(SpeedCheck::new);
        self
    }

    /// Also adds what it counts to a log.
    #[must_use]
    pub fn with_log(mut self, log: Option<TransferLog>) -> Self {
        self.log = log;
        self
    }

    /// Fails if the body has been too slow. Call it when the server keeps us waiting.
    pub fn check_speed(&mut self, cx: &mut Context<'_>) -> Result<()> {
        let Some(speed_check) = &mut self.speed_check else {
            return Ok(());
        };
        match speed_check.period_end.as_mut().poll(cx) {
            Poll::Ready(()) => Err(speed_check.speed.error()),
            Poll::Pending => Ok(()),
        }
    }

    /// Fails if a body that is known to have this size would.
    pub fn check_size(&self, size: u64) -> Result<()> {
        self.check(size, format_args!("{size} bytes, more"))
    }

    /// How many bytes to give out at a time, so that a slowed body comes evenly.
    pub fn piece_size(&self) -> usize {
        let in_time = |rate: NonZeroU64| (rate.get() as f64 * MAX_CATCH_UP.as_secs_f64()).ceil();
        self.rate.map_or(usize::MAX, |rate| in_time(rate) as usize)
    }

    /// Counts bytes, and fails if there are too many.
    pub fn count(&mut self, bytes: u64) -> Result<()> {
        if self.counts_size {
            self.counted = self.counted.saturating_add(bytes);
        }
        if let Some(log) = &self.log {
            log.record(|report, _| report.downloaded += bytes);
        }
        if let Some(speed_check) = &mut self.speed_check {
            speed_check.owed = speed_check.owed.saturating_sub(bytes);
            // A period ends as soon as it has its bytes, so an early burst excuses no later stall.
            if speed_check.owed == 0 {
                *speed_check = SpeedCheck::new(speed_check.speed);
            }
        }
        if let Some(rate) = self.rate.filter(|_| bytes > 0) {
            let due = self.pause.deadline();
            let due = due.max(Instant::now().checked_sub(MAX_CATCH_UP).unwrap_or(due));
            let cost = Duration::from_secs_f64(bytes as f64 / rate.get() as f64);
            self.pause.as_mut().reset(due + cost);
        }
        self.check(self.counted, format_args!("more"))
    }

    /// Waits until the bytes that were counted are within the rate.
    pub fn poll_pause(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        match self.pause.deadline() > Instant::now() {
            true => self.pause.as_mut().poll(cx),
            false => Poll::Ready(()),
        }
    }

    fn check(&self, size: u64, amount: std::fmt::Arguments<'_>) -> Result<()> {
        let Some(max) = self.max_size.filter(|&max| size > max) else {
            return Ok(());
        };
        let message = format!("the content is {amount} than the {max} bytes allowed");
        Err(Error::new(ErrorKind::TooLarge, message).with_remedy(Remedy::RaiseMaxSize))
    }
}

/// A meter on the server's bytes behind a listing or a session.
pub(super) struct SourceMeter<T> {
    meter: Meter,
    /// The least that an item can have taken. It counts where a handler reads no connection of ours.
    least_size: fn(&T) -> usize,
    /// The bytes that were read and have not been given out in items yet.
    read_ahead: u64,
}

impl<T> SourceMeter<T> {
    /// `read` bytes came while the response was opened.
    pub(super) fn new(mut meter: Meter, read: u64, least_size: fn(&T) -> usize) -> Result<Self> {
        meter.count(read)?;
        Ok(Self {
            meter,
            least_size,
            read_ahead: read,
        })
    }

    pub(super) fn set_counts_size(&mut self, counts: bool) {
        self.meter.counts_size = counts;
    }

    pub(super) fn poll_next(
        &mut self,
        cx: &mut Context<'_>,
        poll_source: impl FnOnce(&mut Context<'_>) -> Poll<Result<Option<T>>>,
    ) -> Poll<Result<Option<T>>> {
        std::task::ready!(self.meter.poll_pause(cx));
        let (polled, read) = measure(|| poll_source(cx));
        let given = match &polled {
            Poll::Ready(Ok(Some(item))) => (self.least_size)(item) as u64,
            _ => 0,
        };
        let unseen = given.saturating_sub(self.read_ahead + read);
        self.read_ahead = self.read_ahead + read + unseen - given;
        self.meter.count(read + unseen)?;
        if polled.is_pending() {
            self.meter.check_speed(cx)?;
        }
        polled
    }
}
