//! Queueing behind our own session, for servers that serve one at a time.
//!
//! Such a server leaves the next connection without a greeting, and would wait for ever for a
//! session that sits in our pool. So a connection that is greeted late gives way to the next of our
//! sessions that becomes idle.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use anyget_core::{Context, Endpoint, Error, ErrorKind, Pool, PoolKey, Result};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

/// A greeting is late after this long, plus twice the time that the fastest one took.
const GREETING_DELAY: Duration = Duration::from_secs(1);

/// The servers that a handler has sessions with, or is dialling. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Servers(Arc<Mutex<HashMap<Endpoint, Weak<Server>>>>);

impl Servers {
    pub(crate) fn get(&self, endpoint: &Endpoint) -> Arc<Server> {
        let mut servers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        servers.retain(|_, server| server.strong_count() > 0);
        let known = servers.get(endpoint).and_then(Weak::upgrade);
        let server = known.unwrap_or_default();
        servers.insert(endpoint.clone(), Arc::downgrade(&server));
        server
    }
}

impl fmt::Debug for Servers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Servers").finish_non_exhaustive()
    }
}

/// What our sessions with one server are doing.
#[derive(Default)]
pub(crate) struct Server {
    state: watch::Sender<State>,
    /// Counts reads of data, so that a long transfer is not taken for a stall.
    reads: AtomicU64,
}

#[derive(Clone, Default)]
struct State {
    sessions: usize,
    fastest_greeting: Option<Duration>,
    /// The key of the session that went into the pool last.
    last_released: Option<PoolKey>,
}

/// How waiting for a greeting ended.
pub(crate) enum Turn<C, T> {
    Greeted(C, Registration),
    /// An idle session with the key that was asked for.
    Idle(T),
    /// The session that was in the way has been closed.
    DialAgain,
}

impl Server {
    /// Waits for `greeting`, or until another of our sessions becomes idle or closes.
    pub(crate) async fn wait_for_turn<C, T>(
        self: &Arc<Self>,
        greeting: impl Future<Output = Result<C>>,
        pool: &Pool<T>,
        key: &PoolKey,
        context: &Context,
    ) -> Result<Turn<C, T>> {
        let start = Instant::now();
        let queued = async {
            self.until_greeting_is_late(start).await;
            self.next_turn(pool, key).await
        };
        let error = tokio::select! {
            biased;
            outcome = greeting => match outcome {
                Ok(greeted) => return Ok(Turn::Greeted(greeted, self.register(key, start))),
                Err(error) => error,
            },
            turn = queued => return Ok(turn),
        };
        if self.state.borrow().sessions == 0 {
            return Err(error);
        }
        if error.kind() != ErrorKind::Timeout {
            return self.after_refusal(error, pool, key);
        }
        loop {
            let reads = self.reads.load(Ordering::Relaxed);
            match context.unless_idle(self.next_turn(pool, key)).await {
                Ok(turn) => return Ok(turn),
                Err(_) if self.reads.load(Ordering::Relaxed) != reads => {}
                Err(_) => {
                    let hint = "it may serve one session at a time: finish the open response first";
                    return Err(error.with_hint(hint));
                }
            }
        }
    }

    /// Never ends while we have no other session, since then none of ours holds the server up.
    async fn until_greeting_is_late(&self, start: Instant) {
        let mut state = self.state.subscribe();
        let greeted = state.wait_for(|state| state.sessions > 0).await;
        let fastest = greeted.ok().and_then(|state| state.fastest_greeting);
        sleep_until(start + GREETING_DELAY + 2 * fastest.unwrap_or_default()).await;
    }

    async fn next_turn<C, T>(&self, pool: &Pool<T>, key: &PoolKey) -> Turn<C, T> {
        let mut changes = self.state.subscribe();
        loop {
            let state = changes.borrow_and_update().clone();
            let released = state.last_released.as_ref();
            match released.and_then(|released| pool.take(released)) {
                Some(idle) if released == Some(key) => return Turn::Idle(idle),
                None if state.sessions > 0 => drop(changes.changed().await),
                _ => return Turn::DialAgain,
            }
        }
    }

    /// Other servers refuse a second connection, or close it at once.
    fn after_refusal<C, T>(
        &self,
        error: Error,
        pool: &Pool<T>,
        key: &PoolKey,
    ) -> Result<Turn<C, T>> {
        use ErrorKind::{Broken, Connect, EmptyReply};
        if !error.is_busy() && !matches!(error.kind(), Broken | Connect | EmptyReply) {
            return Err(error);
        }
        let released = self.state.borrow().last_released.clone();
        let other_login = released.filter(|released| released != key);
        match other_login.and_then(|other| pool.take(&other)) {
            Some(_closed) => Ok(Turn::DialAgain),
            None => Err(error.with_busy(true)),
        }
    }

    fn register(self: &Arc<Self>, key: &PoolKey, dialled: Instant) -> Registration {
        let took = dialled.elapsed();
        self.state.send_modify(|state| {
            state.sessions += 1;
            state.fastest_greeting = Some(state.fastest_greeting.map_or(took, |it| it.min(took)));
        });
        Registration {
            server: Arc::clone(self),
            key: key.clone(),
        }
    }
}

/// Counts a session among its server's until it is dropped.
pub(crate) struct Registration {
    server: Arc<Server>,
    key: PoolKey,
}

impl Registration {
    pub(crate) fn note_progress(&self) {
        self.server.reads.fetch_add(1, Ordering::Relaxed);
    }

    /// What to call once the session is in the pool, to wake those that wait for it.
    pub(crate) fn release_notice(&self) -> impl FnOnce() + use<> {
        let (server, key) = (Arc::clone(&self.server), self.key.clone());
        move || (server.state).send_modify(|state| state.last_released = Some(key))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.server.state.send_modify(|state| state.sessions -= 1);
    }
}
