//! The thread behind a mock: it accepts connections and hands each to the protocol.

pub(crate) mod authority;
mod client;
mod data;
mod injector;
mod listener;
pub(crate) mod protocol;
mod shared;
mod socket;

use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::runtime::{self, Handle};
use tokio::sync::oneshot;
use tokio::task::{self, LocalSet};

pub(crate) use self::client::{Client, MAX_REQUEST};
use self::listener::Listener;
pub(crate) use self::protocol::Serve;
use self::shared::OpenConnection;
pub(crate) use self::shared::Shared;
pub(crate) use self::socket::Socket;
use crate::fault::Effect;
use crate::{Fault, Setup, Tls};

/// How long to wait when accepting fails, as when descriptors run out.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(20);

pub(crate) struct Server {
    pub(crate) shared: Arc<Shared>,
    #[cfg_attr(not(feature = "conformance"), expect(dead_code))]
    pub(crate) marks_reply_ends: bool,
    listener: Arc<Listener>,
    runtime: Handle,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub(crate) fn start<P: Serve>(
        site: Arc<Mutex<P>>,
        setup: &Setup,
        prepare: impl FnOnce(&Shared),
    ) -> io::Result<Self> {
        let socket = listener::listen(setup.address)?;
        let shared = Arc::new(Shared::new(socket.local_addr()?, setup)?);
        prepare(&shared);
        let listener = Arc::new(Listener::new(shared.address));
        let (stop, stopped) = oneshot::channel();
        let (report, started) = std::sync::mpsc::channel();

        // The runtime is made and dropped on its own thread: tokio forbids that inside another.
        let run = {
            let (shared, listener) = (Arc::clone(&shared), Arc::clone(&listener));
            move || {
                let built = runtime::Builder::new_current_thread().enable_all().build();
                let opened = built.and_then(|runtime| {
                    listener.start(socket, runtime.handle())?;
                    Ok(runtime)
                });
                let runtime = match opened {
                    Ok(runtime) => runtime,
                    Err(error) => return drop(report.send(Err(error))),
                };
                let _ = report.send(Ok(runtime.handle().clone()));
                let tasks = LocalSet::new();
                tasks.spawn_local(accept_all(listener, shared, site));
                let _ = tasks.block_on(&runtime, stopped);
            }
        };
        let thread = thread::Builder::new()
            .name(format!("{} mock", P::SCHEME))
            .spawn(run)?;
        Ok(Self {
            shared,
            marks_reply_ends: P::MARKS_REPLY_ENDS,
            listener,
            runtime: started.recv().map_err(io::Error::other)??,
            running: Some((stop, thread)),
        })
    }

    pub(crate) fn add_fault(&self, fault: Fault) {
        if fault.effect == Effect::Refuse {
            self.listener.refuse();
        }
        self.shared.add_fault(fault);
    }

    /// Takes away all faults but the first so many, and listens again.
    pub(crate) fn keep_faults(&self, count: usize) -> io::Result<()> {
        self.shared.state().faults.truncate(count);
        self.listener.resume(&self.runtime)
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

async fn accept_all<P: Serve>(listener: Arc<Listener>, shared: Arc<Shared>, site: Arc<Mutex<P>>) {
    loop {
        let Ok(stream) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_BACKOFF).await;
            continue;
        };
        let mut connection = OpenConnection::begin(&shared);
        let mut client = Client::new(Socket::new(stream), &shared, connection.number, P::can_send);
        let site = Arc::clone(&site);
        task::spawn_local(async move {
            let serving = AssertUnwindSafe(serve_client(&site, &mut client, connection.others))
                .catch_unwind();
            let outcome = tokio::select! {
                outcome = serving => outcome,
                () = connection.hung_up() => return drop(client),
            };
            let outcome = outcome.unwrap_or_else(|_| {
                // The test harness would never hear of a panic on this thread.
                client.complain("panicked while it served a client".to_owned());
                Err(io::ErrorKind::Other.into())
            });
            client.record_rest();
            drop(connection);
            match outcome {
                Ok(()) => drop(client.socket.close().await),
                Err(error) => client.socket.break_off(&error).await,
            }
        });
    }
}

async fn serve_client<P: Serve>(
    site: &Mutex<P>,
    client: &mut Client,
    others: usize,
) -> io::Result<()> {
    let shared = Arc::clone(&client.shared);
    if shared.triggers(|effect| *effect == Effect::FailAtOnce) {
        return Err(client.socket.reset());
    }
    if shared.tls == Tls::Implicit {
        client.start_tls().await?;
    }
    if shared.triggers(|effect| matches!(effect, Effect::BusyAbove(most) if others >= *most)) {
        return P::send_busy(client).await;
    }
    P::serve(site, client).await
}
