//! Taking connections.

use std::convert::Infallible;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyget::{Error, ErrorKind, Remedy, Result, Url};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::answer::Visitor;
use crate::budget::Budget;
use crate::gateway::Gateway;
use crate::http::serve_connection;
use crate::logins::Logins;

/// The most connections served at once. Further ones wait their turn.
pub(crate) const MAX_CONNECTIONS: usize = 128;

/// The most strangers being told at once that they are not served. Others are just dropped.
const MAX_REFUSALS: usize = 8;

/// How long, and for how many bytes, to wait for the rest of a request that needed no reading.
const LINGER: (Duration, u64) = (Duration::from_secs(2), 1 << 20);

/// The pause after a failure to accept, as when the system is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// A gateway that is listening.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    url: Url,
    gateway: Arc<Gateway>,
    pub(crate) budget: Arc<Budget>,
    logins: Arc<Logins>,
}

impl Gateway {
    /// Starts to listen. Any address but loopback needs [`with_visitors`](Self::with_visitors).
    pub async fn bind(self, address: SocketAddr) -> Result<Server> {
        if self.is_exposed_on(address.ip()) {
            let message = format!("on {address}, other machines could use the gateway");
            return Err(Error::new(ErrorKind::Usage, message).with_remedy(Remedy::AllowVisitors));
        }
        let failure = |error| {
            Error::from_io(
                ErrorKind::Connect,
                format!("can't listen on {address}"),
                error,
            )
            .with_remedy(Remedy::ListenElsewhere)
        };
        let listener = TcpListener::bind(address).await.map_err(failure)?;
        let address = listener.local_addr().map_err(failure)?;
        Server::new(listener, address, self.confined())
    }
}

impl Server {
    fn new(listener: TcpListener, bound: SocketAddr, gateway: Gateway) -> Result<Self> {
        let ip = match bound.ip() {
            ip if !ip.is_unspecified() => ip,
            ip if ip.is_ipv4() => Ipv4Addr::LOCALHOST.into(),
            _ => Ipv6Addr::LOCALHOST.into(),
        };
        Ok(Self {
            listener,
            url: Url::parse(&format!("http://{}/", SocketAddr::new(ip, bound.port())))?,
            gateway: Arc::new(gateway),
            budget: Arc::default(),
            logins: Arc::default(),
        })
    }

    /// The URL of the address form, and of the proxy. It names loopback if every address is served.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Serves browsers for ever. Dropping the future closes the gateway and all its connections.
    pub async fn run(self) -> Infallible {
        let (mut served, mut refused) = (JoinSet::new(), JoinSet::new());
        loop {
            let accepted = tokio::select! {
                biased;
                Some(_) = served.join_next() => continue,
                Some(_) = refused.join_next() => continue,
                accepted = self.listener.accept(), if served.len() < MAX_CONNECTIONS => accepted,
            };
            let Ok((socket, peer)) = accepted else {
                sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let serving = serve(
                Arc::clone(&self.gateway),
                Arc::clone(&self.budget),
                Arc::clone(&self.logins),
                socket,
                peer,
            );
            if self.gateway.admits(peer.ip()) {
                served.spawn(serving);
            } else if refused.len() < MAX_REFUSALS {
                refused.spawn(serving);
            }
        }
    }
}

async fn serve(
    gateway: Arc<Gateway>,
    budget: Arc<Budget>,
    logins: Arc<Logins>,
    mut socket: TcpStream,
    peer: SocketAddr,
) {
    let Ok(reached) = socket.local_addr() else {
        return;
    };
    // The socket's options only tune it, and nobody is left to tell of a failure to close.
    let _ = socket.set_nodelay(true);
    let visitor = Visitor {
        gateway: &gateway,
        budget: &budget,
        logins: &logins,
        address: peer.ip(),
        reached,
    };
    if serve_connection(&mut socket, &visitor).await.is_err() {
        // In HTTP/1.0 a plain close would pass half a reply off as a whole one. This resets.
        let _ = socket.set_zero_linger();
        return;
    }
    // Closing with bytes unread also resets, which could cost the browser its reply.
    let (mut unread, mut nowhere) = (socket.take(LINGER.1), tokio::io::sink());
    let _ = timeout(LINGER.0, tokio::io::copy(&mut unread, &mut nowhere)).await;
}
