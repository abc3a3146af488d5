//! The idle connections of every pool together, since descriptors belong to the whole process.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::time::Instant;

use crate::descriptors;

/// A pool, whatever the type of its connections.
pub(super) trait IdleConnections: Send + Sync {
    fn count(&self) -> usize;
    /// Since when the oldest has been idle.
    fn oldest(&self) -> Option<Instant>;
    fn close_oldest(&self);
}

/// Some connections are held by a chain of tasks, each of which needs a turn to close them.
const TURNS_TO_CLOSE: usize = 4;

static POOLS: Mutex<Vec<Weak<dyn IdleConnections>>> = Mutex::new(Vec::new());

pub(super) fn register(pool: Weak<dyn IdleConnections>) {
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    pools.retain(|pool| pool.strong_count() > 0);
    pools.push(pool);
}

/// Closes the connections that have been idle longest, until they are within their share.
pub(super) fn keep_within_share() {
    // This runs after each request, so the limit is asked for again only when it seems passed.
    static SHARE: AtomicUsize = AtomicUsize::new(0);
    if pools().iter().map(|pool| pool.count()).sum::<usize>() > SHARE.load(Relaxed) {
        let share = descriptors::max_idle_connections();
        SHARE.store(share, Relaxed);
        close_all_but(share);
    }
}

/// Closes every idle connection, for something that needs a descriptor. False if there was none.
pub async fn close_idle_connections() -> bool {
    let closed = close_all_but(0);
    for _ in 0..TURNS_TO_CLOSE {
        tokio::task::yield_now().await;
    }
    closed > 0
}

/// Tries something that needs a descriptor, and once more if closing idle connections freed any.
pub(super) async fn retry_if_out_of_descriptors<T, F>(attempt: impl Fn() -> F) -> io::Result<T>
where
    F: Future<Output = io::Result<T>>,
{
    match attempt().await {
        Err(error) if descriptors::is_shortage(&error) && close_idle_connections().await => {
            attempt().await
        }
        result => result,
    }
}

fn pools() -> Vec<Arc<dyn IdleConnections>> {
    let registered = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    registered.iter().filter_map(Weak::upgrade).collect()
}

fn close_all_but(kept: usize) -> usize {
    let pools = pools();
    let idle: usize = pools.iter().map(|pool| pool.count()).sum();
    let surplus = idle.saturating_sub(kept);
    for _ in 0..surplus {
        let ages = pools.iter().filter_map(|pool| Some((pool.oldest()?, pool)));
        if let Some((_, pool)) = ages.min_by_key(|&(since, _)| since) {
            pool.close_oldest();
        }
    }
    surplus
}
