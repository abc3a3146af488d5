//! A listening port that can refuse connections for a while.

use std::future::poll_fn;
use std::io;
use std::net::SocketAddr;
use std::sync::Mutex;
use std::task::{Poll, Waker};

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;

use crate::lock;

/// Room for a test that connects hundreds of clients at once.
const BACKLOG: i32 = 1024;

pub(super) struct Listener {
    address: SocketAddr,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    socket: Option<TcpListener>,
    /// Bound but not listening, so that the port refuses and is not given to another mock.
    placeholder: Option<Socket>,
    acceptor: Option<Waker>,
}

impl Listener {
    pub(super) fn new(address: SocketAddr) -> Self {
        let state = Mutex::default();
        Self { address, state }
    }

    pub(super) fn start(
        &self,
        listener: std::net::TcpListener,
        runtime: &Handle,
    ) -> io::Result<()> {
        let _inside = runtime.enter();
        let mut state = lock(&self.state);
        state.socket = Some(TcpListener::from_std(listener)?);
        if let Some(acceptor) = state.acceptor.take() {
            acceptor.wake();
        }
        Ok(())
    }

    pub(super) fn refuse(&self) {
        let mut state = lock(&self.state);
        if let Some(listener) = state.socket.take() {
            // A child process between fork and exec would keep a merely closed socket listening.
            let _ = socket2::SockRef::from(&listener).shutdown(std::net::Shutdown::Both);
            drop(listener);
            // Other systems ignore a client of a bound port where Linux refuses it.
            if cfg!(target_os = "linux") {
                state.placeholder = bind(self.address).ok();
            }
        }
    }

    pub(super) fn resume(&self, runtime: &Handle) -> io::Result<()> {
        let mut state = lock(&self.state);
        if state.socket.is_some() {
            return Ok(());
        }
        let placeholder = state.placeholder.take();
        drop(state);
        let socket = placeholder.map_or_else(|| bind(self.address), Ok)?;
        socket.listen(BACKLOG)?;
        self.start(socket.into(), runtime)
    }

    pub(super) async fn accept(&self) -> io::Result<TcpStream> {
        poll_fn(|context| {
            let mut state = lock(&self.state);
            state.acceptor = Some(context.waker().clone());
            match &state.socket {
                Some(listener) => listener.poll_accept(context).map_ok(|(stream, _)| stream),
                None => Poll::Pending,
            }
        })
        .await
    }
}

pub(super) fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = bind(address)?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

fn bind(address: SocketAddr) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this option would let us take a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket)
}
