//! Keeping connections for the next request.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Context, Endpoint, Login, Request};

const MAX_IDLE_CONNECTIONS: usize = 64;

/// Servers drop quiet clients, so an older connection is not worth the try.
const MAX_IDLE_TIME: Duration = Duration::from_secs(60);

/// Everything that makes one connection unfit to stand in for another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PoolKey {
    context: u64,
    endpoint: Endpoint,
    login: Option<Login>,
    requires_tls: bool,
}

impl PoolKey {
    /// The key of a connection to `endpoint` with the request's login and demand for TLS.
    pub fn new(endpoint: &Endpoint, request: &Request, context: &Context) -> Self {
        Self {
            context: context.id(),
            endpoint: endpoint.clone(),
            login: request.login(),
            requires_tls: request.requires_tls(),
        }
    }
}

/// A handler's idle connections: 64 at most, each usable for a minute. Clones share them.
///
/// Put a connection back only after its closing reply, so that a response dropped halfway takes
/// its connection with it. One that is taken may have gone stale: then dial afresh.
pub struct Pool<T>(Arc<Mutex<VecDeque<Idle<T>>>>);

struct Idle<T> {
    key: PoolKey,
    since: Instant,
    connection: T,
}

impl<T> Pool<T> {
    /// An empty pool.
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// The connection with this key that was used last.
    pub fn take(&self, key: &PoolKey) -> Option<T> {
        let mut idle = self.fresh();
        let index = idle.iter().rposition(|idle| idle.key == *key)?;
        idle.remove(index).map(|idle| idle.connection)
    }

    /// Keeps a connection, closing the oldest if the pool is full.
    pub fn put(&self, key: PoolKey, connection: T) {
        let mut idle = self.fresh();
        if idle.len() == MAX_IDLE_CONNECTIONS {
            idle.pop_front();
        }
        idle.push_back(Idle {
            key,
            since: Instant::now(),
            connection,
        });
    }

    fn fresh(&self) -> MutexGuard<'_, VecDeque<Idle<T>>> {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let expired = idle.partition_point(|idle| idle.since.elapsed() > MAX_IDLE_TIME);
        idle.drain(..expired);
        idle
    }
}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}
