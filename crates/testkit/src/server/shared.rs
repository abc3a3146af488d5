//! What a mock's thread and its owner both see.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;

use super::authority;
use crate::content::Quota;
use crate::fault::Effect;
use crate::rule::CountedRule;
use crate::{Fault, Received, Setup, Tls, lock};

/// How long an assertion waits for what may still be on its way.
const ASSERTION_TIMEOUT: Duration = Duration::from_secs(2);

/// About how many bytes of requests a transcript keeps.
const MAX_TRANSCRIPT: usize = 256 << 20;
const REQUEST_OVERHEAD: usize = 200;

const MAX_COMPLAINTS: usize = 100;

pub(crate) type Watcher = Arc<dyn Fn(&Received) + Send + Sync>;

pub(crate) struct Shared {
    pub(crate) address: SocketAddr,
    pub(crate) tls: Tls,
    pub(crate) quota: Quota,
    pub(super) acceptor: Option<TlsAcceptor>,
    /// Bytes that the protocol has sent, over all connections.
    pub(super) sent: AtomicU64,
    state: Mutex<State>,
    changed: Condvar,
    hang_up: watch::Sender<()>,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) transcript: Vec<Received>,
    transcript_size: usize,
    pub(crate) watcher: Option<Watcher>,
    pub(crate) complaints: Vec<String>,
    pub(crate) login: Option<(Vec<u8>, Vec<u8>)>,
    pub(crate) accepted: u64,
    pub(crate) open: usize,
    pub(crate) peak: usize,
    pub(crate) faults: Vec<Arc<CountedFault>>,
    pub(crate) rules: Vec<Arc<CountedRule>>,
    pub(crate) is_strict: bool,
    pub(crate) is_writable: bool,
}

impl State {
    /// Makes the test fail when it next checks the mock.
    pub(crate) fn complain(&mut self, complaint: String) {
        if self.complaints.len() < MAX_COMPLAINTS && !self.complaints.contains(&complaint) {
            self.complaints.push(complaint);
        }
    }

    fn keep(&mut self, received: Received) {
        let size = REQUEST_OVERHEAD + received.text().len() + received.bytes().len();
        self.transcript_size = self.transcript_size.saturating_add(size);
        match self.transcript_size <= MAX_TRANSCRIPT {
            true => self.transcript.push(received),
            false => self.complain("got more requests than it keeps, which `watch` avoids".into()),
        }
    }
}

/// A fault, and how many more times it may happen.
pub(crate) struct CountedFault {
    pub(crate) fault: Fault,
    times_left: AtomicU64,
}

impl CountedFault {
    pub(super) fn is_left(&self) -> bool {
        self.times_left.load(Ordering::Relaxed) > 0
    }

    /// Counts one occurrence. False if the fault has none left.
    pub(super) fn trigger(&self) -> bool {
        let one_fewer = |left: u64| left.checked_sub(1);
        self.times_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_fewer)
            .is_ok()
    }
}

impl Shared {
    pub(super) fn new(address: SocketAddr, setup: &Setup) -> io::Result<Self> {
        let acceptor = (setup.tls != Tls::Off).then(|| authority::acceptor(setup));
        Ok(Self {
            address,
            tls: setup.tls,
            quota: Quota::default(),
            acceptor: acceptor.transpose()?,
            sent: AtomicU64::new(0),
            state: Mutex::default(),
            changed: Condvar::new(),
            hang_up: watch::Sender::new(()),
        })
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(crate) fn wait_while(&self, waits: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self
            .changed
            .wait_timeout_while(self.state(), ASSERTION_TIMEOUT, |state| waits(state));
        waited.unwrap_or_else(|poisoned| poisoned.into_inner()).0
    }

    pub(crate) fn add_fault(&self, fault: Fault) {
        let times_left = AtomicU64::new(fault.times);
        let counted = CountedFault { fault, times_left };
        self.state().faults.push(Arc::new(counted));
    }

    pub(crate) fn bytes_sent(&self) -> u64 {
        self.sent.load(Ordering::Relaxed)
    }

    /// Whether a fault of the wanted kind happens now. If so, it is counted.
    pub(super) fn triggers(&self, wanted: impl Fn(&Effect) -> bool) -> bool {
        let state = self.state();
        state
            .faults
            .iter()
            .any(|counted| wanted(&counted.fault.effect) && counted.trigger())
    }

    pub(crate) fn hang_up(&self) {
        self.hang_up.send_replace(());
        drop(self.wait_while(|state| state.open > 0));
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.state().is_writable
    }

    pub(crate) fn wants_login(&self) -> bool {
        self.state().login.is_some()
    }

    /// Whether this login is right, or none is needed.
    pub(crate) fn accepts_login(&self, user: &[u8], password: &[u8]) -> bool {
        let state = self.state();
        let login = state.login.as_ref();
        login.is_none_or(|login| login.0 == user && login.1 == password)
    }

    pub(crate) fn record(&self, received: Received) {
        let mut state = self.state();
        match state.watcher.clone() {
            Some(watcher) => {
                drop(state);
                watcher(&received);
            }
            None => state.keep(received),
        }
        self.changed.notify_all();
    }
}

/// One open connection, counted for as long as this lives.
pub(super) struct OpenConnection {
    shared: Arc<Shared>,
    hang_up: watch::Receiver<()>,
    pub(super) number: u64,
    /// How many connections were open before this one.
    pub(super) others: usize,
}

impl OpenConnection {
    pub(super) fn begin(shared: &Arc<Shared>) -> Self {
        let mut state = shared.state();
        let others = state.open;
        state.accepted += 1;
        state.open += 1;
        state.peak = state.peak.max(state.open);
        Self {
            shared: Arc::clone(shared),
            hang_up: shared.hang_up.subscribe(),
            number: state.accepted,
            others,
        }
    }

    pub(super) async fn hung_up(&mut self) {
        let _ = self.hang_up.changed().await;
    }
}

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.shared.state().open -= 1;
        self.shared.changed.notify_all();
    }
}
