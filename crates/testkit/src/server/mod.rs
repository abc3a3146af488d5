//! The thread behind a mock: it accepts connections and hands each to the protocol.

pub(crate) mod authority;
mod door;
mod saboteur;
mod shared;
mod socket;
mod wire;

use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::runtime::{self, Handle};
use tokio::sync::oneshot;
use tokio::task::{self, LocalSet};

use self::door::Door;
pub(crate) use self::shared::Shared;
use self::shared::Visit;
pub(crate) use self::socket::Socket;
pub(crate) use self::wire::{MAX_REQUEST, Wire};
use crate::fault::Effect;
use crate::protocol::Serve;
use crate::{Fault, Setup, Tls};

/// How long to wait when accepting fails, as when descriptors run out.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(20);

pub(crate) struct Server {
    pub(crate) shared: Arc<Shared>,
    door: Arc<Door>,
    runtime: Handle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub(crate) fn start<P: Serve>(site: Arc<Mutex<P>>, setup: &Setup) -> io::Result<Self> {
        let listener = door::listen(setup.address)?;
        let shared = Arc::new(Shared::new(listener.local_addr()?, setup)?);
        let door = Arc::new(Door::new(shared.address));
        let (stop, stopped) = oneshot::channel();
        let (report, started) = std::sync::mpsc::channel();

        // The runtime is made and dropped on its own thread: tokio forbids that inside another.
        let run = {
            let (shared, door) = (Arc::clone(&shared), Arc::clone(&door));
            move || {
                let built = runtime::Builder::new_current_thread().enable_all().build();
                let opened = built.and_then(|runtime| {
                    door.open(listener, runtime.handle())?;
                    Ok(runtime)
                });
                let runtime = match opened {
                    Ok(runtime) => runtime,
                    Err(error) => return drop(report.send(Err(error))),
                };
                let _ = report.send(Ok(runtime.handle().clone()));
                let tasks = LocalSet::new();
                tasks.spawn_local(accept_all(door, shared, site));
                let _ = tasks.block_on(&runtime, stopped);
            }
        };
        let thread = thread::Builder::new()
            .name(format!("{} mock", P::SCHEME))
            .spawn(run)?;
        Ok(Self {
            shared,
            door,
            runtime: started.recv().map_err(io::Error::other)??,
            running: Some((stop, thread)),
        })
    }

    pub(crate) fn add_fault(&self, fault: Fault) {
        if fault.effect == Effect::Refuse {
            self.door.shut();
        }
        self.shared.add_fault(fault);
    }

    /// Takes away all faults but the first so many, and listens again.
    pub(crate) fn keep_faults(&self, count: usize) -> io::Result<()> {
        self.shared.state().faults.truncate(count);
        self.door.reopen(&self.runtime)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            // Joining takes microseconds, and means that every socket is closed on return.
            if thread.thread().id() != thread::current().id() {
                let _ = thread.join();
            }
        }
    }
}

async fn accept_all<P: Serve>(door: Arc<Door>, shared: Arc<Shared>, site: Arc<Mutex<P>>) {
    loop {
        let Ok(stream) = door.accept().await else {
            tokio::time::sleep(ACCEPT_BACKOFF).await;
            continue;
        };
        let mut visit = Visit::begin(&shared);
        let mut wire = Wire::new(Socket::new(stream), &shared, visit.number);
        let site = Arc::clone(&site);
        task::spawn_local(async move {
            let talk = AssertUnwindSafe(converse(&site, &mut wire, visit.others)).catch_unwind();
            let outcome = tokio::select! {
                outcome = talk => outcome,
                () = visit.hung_up() => return drop(wire),
            };
            let outcome = outcome.unwrap_or_else(|_| {
                // The test harness would never hear of a panic on this thread.
                wire.complain("panicked while it served a client".to_owned());
                Err(io::ErrorKind::Other.into())
            });
            wire.record_rest();
            drop(visit);
            match outcome {
                Ok(()) => wire.socket.close().await,
                Err(_) => wire.socket.cut().await,
            };
        });
    }
}

async fn converse<P: Serve>(site: &Mutex<P>, wire: &mut Wire, others: usize) -> io::Result<()> {
    let shared = Arc::clone(&wire.shared);
    if shared.strikes(|effect| *effect == Effect::FailAtOnce) {
        return Err(wire.socket.reset());
    }
    if shared.tls == Tls::Implicit {
        wire.start_tls().await?;
    }
    if shared.strikes(|effect| matches!(effect, Effect::BusyAbove(most) if others >= *most)) {
        return P::turn_away(wire).await;
    }
    P::serve(site, wire).await
}
