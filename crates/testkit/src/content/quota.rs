//! How much a mock's clients may make it hold.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAX_MEMORY: u64 = 64 << 20;
const MAX_DISK: u64 = 2 << 30;

#[derive(Clone)]
pub(crate) struct Quota {
    pub(crate) memory: Budget,
    pub(crate) disk: Budget,
}

impl Default for Quota {
    fn default() -> Self {
        Self {
            memory: Budget::new(MAX_MEMORY),
            disk: Budget::new(MAX_DISK),
        }
    }
}

/// The bytes that are left.
#[derive(Clone)]
pub(crate) struct Budget(Arc<AtomicU64>);

impl Budget {
    pub(crate) fn new(bytes: u64) -> Self {
        Self(Arc::new(AtomicU64::new(bytes)))
    }

    pub(crate) fn has(&self, bytes: u64) -> bool {
        self.0.load(Relaxed) >= bytes
    }

    /// A reservation of nothing, which can grow.
    pub(crate) fn reservation(&self) -> Reservation {
        Reservation {
            budget: self.clone(),
            bytes: 0,
        }
    }
}

/// Bytes of a budget, which go back when this is dropped.
pub(crate) struct Reservation {
    budget: Budget,
    bytes: u64,
}

impl Reservation {
    pub(crate) fn grow(&mut self, bytes: usize) -> io::Result<()> {
        let bytes = bytes as u64;
        (self.budget.0)
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes))
            .map_err(|_| io::ErrorKind::QuotaExceeded)?;
        self.bytes += bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.0.fetch_add(self.bytes, Relaxed);
    }
}
