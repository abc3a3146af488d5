//! Keeping connections for the next request.

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep_until};

use super::idle::{self, IdleConnections};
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

    pub(super) fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }
}

/// A handler's idle connections: 64 at most, each usable for a minute. Clones share them.
///
/// [`run`](Self::run) takes a connection or dials one, and deals with those that have gone stale.
pub struct Pool<T>(Arc<Mutex<State<T>>>);

struct State<T> {
    /// The oldest first.
    idle: VecDeque<Idle<T>>,
    /// The task that closes connections when their time is up.
    timer: Option<AbortHandle>,
    is_registered: bool,
}

struct Idle<T> {
    key: PoolKey,
    since: Instant,
    connection: T,
}

impl<T> Pool<T> {
    /// An empty pool.
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            idle: VecDeque::new(),
            timer: None,
            is_registered: false,
        })))
    }

    /// The connection with this key that was used last. It may have gone stale: then dial afresh.
    pub fn take(&self, key: &PoolKey) -> Option<T> {
        let idle = &mut unexpired(&self.0).idle;
        let index = idle.iter().rposition(|idle| idle.key == *key)?;
        idle.remove(index).map(|idle| idle.connection)
    }

    /// Keeps a connection after its closing reply, and closes the oldest if the pool is full.
    ///
    /// Prefer [`Pooled::release`]: with this alone, old connections close only at the next use.
    pub fn put(&self, key: PoolKey, connection: T) {
        let idle = &mut unexpired(&self.0).idle;
        if idle.len() == MAX_IDLE_CONNECTIONS {
            idle.pop_front();
        }
        idle.push_back(Idle {
            key,
            since: Instant::now(),
            connection,
        });
    }

    /// A connection that can be released into this pool.
    #[doc(hidden)]
    pub fn lend(&self, key: &PoolKey, connection: T) -> Pooled<T> {
        Pooled {
            connection,
            pool: self.clone(),
            key: key.clone(),
        }
    }
}

/// A connection in use. Dropping it closes it, so a response dropped halfway takes it along.
pub struct Pooled<T> {
    connection: T,
    pool: Pool<T>,
    key: PoolKey,
}

impl<T: Send + 'static> Pooled<T> {
    /// Keeps the connection for the next request. Call this only after its closing reply.
    ///
    /// It is closed after a minute, or sooner if the process runs short of file descriptors.
    pub fn release(self) {
        let Pool(shared) = &self.pool;
        self.pool.put(self.key, self.connection);
        let mut state = lock(shared);
        if state.timer.as_ref().is_none_or(AbortHandle::is_finished)
            && let Ok(runtime) = Handle::try_current()
        {
            let timer = runtime.spawn(close_on_time(Arc::downgrade(shared)));
            state.timer = Some(timer.abort_handle());
        }
        let was_registered = std::mem::replace(&mut state.is_registered, true);
        drop(state);
        if !was_registered {
            idle::register(Arc::downgrade(shared) as Weak<dyn IdleConnections>);
        }
        idle::keep_within_share();
    }
}

async fn close_on_time<T>(pool: Weak<Mutex<State<T>>>) {
    let next_expiry = || {
        let pool = pool.upgrade()?;
        let mut state = unexpired(&pool);
        if state.idle.is_empty() {
            state.timer = None;
        }
        Some(state.idle.front()?.since + MAX_IDLE_TIME)
    };
    while let Some(expiry) = next_expiry() {
        sleep_until(expiry).await;
    }
}

fn lock<T>(pool: &Mutex<State<T>>) -> MutexGuard<'_, State<T>> {
    pool.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks a pool, and closes the connections whose time is up.
fn unexpired<T>(pool: &Mutex<State<T>>) -> MutexGuard<'_, State<T>> {
    let mut state = lock(pool);
    let now = Instant::now();
    let expired = (state.idle).partition_point(|idle| idle.since + MAX_IDLE_TIME <= now);
    state.idle.drain(..expired);
    state
}

impl<T: Send> IdleConnections for Mutex<State<T>> {
    fn count(&self) -> usize {
        lock(self).idle.len()
    }

    fn oldest(&self) -> Option<Instant> {
        lock(self).idle.front().map(|idle| idle.since)
    }

    fn close_oldest(&self) {
        lock(self).idle.pop_front();
    }
}

impl<T> Drop for State<T> {
    fn drop(&mut self) {
        self.timer.iter().for_each(AbortHandle::abort);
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

impl<T> Deref for Pooled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.connection
    }
}

impl<T> DerefMut for Pooled<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.connection
    }
}

impl<T> fmt::Debug for Pooled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pooled").field(&self.key).finish()
    }
}
