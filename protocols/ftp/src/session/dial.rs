//! Dialling data connections for suppaftp, which would trust any address and knows no proxy.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyget_core::{
    Context, Endpoint, Error, ErrorKind, Host, Remedy, Result, Route, wait_for_server,
};
use suppaftp::{FtpError, FtpResult, Mode};
use sync_wrapper::SyncFuture;
use tokio::net::TcpStream;

use crate::FtpOptions;

/// How long a port may take to answer when we can do without it.
const SHORT_TIMEOUT: Duration = Duration::from_secs(2);

/// What to do with the next address that suppaftp has read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Transfer,
    /// A transfer by EPSV, with PASV to fall back on.
    Trial,
    /// Connect and close at once, which stops suppaftp before the transfer's command.
    HangUp,
}

/// Dials ports of the machine that the control connection reached, and by the same way, unless the
/// options trust the address that `PASV` names.
pub(super) struct DataDialler {
    context: Context,
    route: Route,
    peer: SocketAddr,
    trusts_pasv_address: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    purpose: Purpose,
    /// Only `PASV` names a machine. After `EPSV`, suppaftp gives the socket's peer.
    is_pasv: bool,
    /// Kept here, since inside suppaftp's error it would look like the control connection's.
    failure: Option<Error>,
}

impl DataDialler {
    pub(super) fn new(
        route: Route,
        peer: SocketAddr,
        options: &FtpOptions,
        context: &Context,
    ) -> Self {
        Self {
            context: context.clone(),
            route,
            peer,
            trusts_pasv_address: options.trusts_pasv_address,
            state: Mutex::default(),
        }
    }

    pub(super) fn is_ipv6(&self) -> bool {
        match self.route.proxy() {
            Some(_) => matches!(self.route.target().host(), Host::Ipv6(_)),
            None => self.peer.is_ipv6(),
        }
    }

    pub(super) fn prepare(&self, purpose: Purpose, mode: Mode) {
        let mut state = self.state();
        (state.purpose, state.is_pasv) = (purpose, mode == Mode::Passive);
    }

    /// Why the last dial gave no connection, if it did not.
    pub(super) fn take_failure(&self) -> Option<Error> {
        self.state().failure.take()
    }

    /// The future that suppaftp's builder of passive streams gives.
    pub(super) fn dial(
        self: Arc<Self>,
        address: SocketAddr,
    ) -> impl Future<Output = FtpResult<TcpStream>> + Sync {
        SyncFuture::new(async move {
            self.connect(address).await.map_err(|error| {
                self.state().failure = Some(error);
                FtpError::BadResponse
            })
        })
    }

    async fn connect(&self, address: SocketAddr) -> Result<TcpStream> {
        let (purpose, port) = (self.state().purpose, address.port());
        if port == 0 {
            return Err(no_port_named());
        }
        let other_machine = self.other_machine(address);
        let route = match &other_machine {
            Some(endpoint) if self.trusts_pasv_address => self.context.route(endpoint).await?,
            _ => self.context.route_beside(&self.route, self.peer, port)?,
        };
        let is_ignored = other_machine.is_some() && !self.trusts_pasv_address;
        let limit = match purpose {
            Purpose::Transfer => Duration::MAX,
            Purpose::Trial | Purpose::HangUp => SHORT_TIMEOUT,
        };
        let socket = wait_for_server(limit, self.context.dial(&route)).await;
        let silent = || Error::new(ErrorKind::Connect, format!("port {port} does not answer"));
        socket
            .filter(|_| purpose != Purpose::HangUp)
            .unwrap_or_else(|| Err(silent()))
            .map_err(|error| match error.remedy() {
                Some(_) => error,
                None if is_ignored => error.with_remedy(Remedy::TrustPasvAddress),
                None => error.with_hint("a firewall may be blocking the ports for FTP's data"),
            })
    }

    /// Where `PASV` points, if that is not the server itself.
    fn other_machine(&self, address: SocketAddr) -> Option<Endpoint> {
        let SocketAddr::V4(named) = address else {
            return None;
        };
        let (server, host) = (self.route.target(), Host::Ipv4(*named.ip()));
        let is_server = named.ip().is_unspecified()
            || host == *server.host()
            || (self.route.proxy().is_none() && address.ip() == self.peer.ip());
        let is_other = self.state().is_pasv && !is_server;
        is_other.then(|| Endpoint::new(server.scheme(), host, named.port()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn no_port_named() -> Error {
    Error::new(ErrorKind::Protocol, "the server named no port for the data")
}
