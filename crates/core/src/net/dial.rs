//! Making the TCP connection.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use socket2::{SockRef, TcpKeepalive};
use tokio::net::TcpStream;

use super::idle::retry_if_out_of_descriptors;
use super::tunnel;
use crate::time_limit::within;
use crate::{Connection, Context, Endpoint, Result, Route, TraceKind, TransferLog};

/// How long one address has to itself before the next is tried beside it (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);

/// Keeps a quiet connection, such as FTP's during a long transfer, alive in routers.
pub const TCP_KEEPALIVE: Duration = Duration::from_secs(60);

impl Context {
    /// Connects to an endpoint, by whatever route the settings choose.
    pub async fn connect(&self, endpoint: &Endpoint) -> Result<Connection> {
        let socket = self.dial(&self.route(endpoint).await?).await?;
        Ok(Connection::new(socket, self))
    }

    /// Connects, with TLS from the first byte if `secure`.
    ///
    /// Unlike `connect_tls` it is in every build, so a handler's crate needs no feature for it. In
    /// a build without TLS, a secure connection is an error.
    pub async fn connect_with_tls_if(
        &self,
        secure: bool,
        endpoint: &Endpoint,
    ) -> Result<Connection> {
        match secure {
            false => self.connect(endpoint).await,
            #[cfg(feature = "tls")]
            true => self.connect_tls(endpoint).await,
            #[cfg(not(feature = "tls"))]
            true => Err(crate::Error::new(
                crate::ErrorKind::UnknownScheme,
                "this build has no TLS",
            )),
        }
    }

    /// A socket that leads to the route's target, through its proxy if it has one.
    pub async fn dial(&self, route: &Route) -> Result<TcpStream> {
        self.while_connecting(route, self.reach(route)).await?
    }

    /// Waits for a connection by this route, for the connect timeout at most.
    #[doc(hidden)]
    pub async fn while_connecting<T>(
        &self,
        route: &Route,
        wait: impl Future<Output = T>,
    ) -> Result<T> {
        let complaint = format!("no connection to {} in", route.target());
        within(self.connect_timeout(), wait, complaint).await
    }

    /// Notes in the trace and the log that the route was dialled, and which of its addresses answered.
    #[doc(hidden)]
    pub fn trace_connected(&self, route: &Route, peer: SocketAddr) {
        TransferLog::record_current(|report, now| {
            report.connections += 1;
            report.connect_time = now;
            report.peer.get_or_insert(peer);
        });
        let way = route.proxy().map_or("at", |_| "through the proxy at");
        let note = format_args!("connected to {} {way} {peer}", route.target());
        self.trace(TraceKind::Note, note);
    }

    async fn reach(&self, route: &Route) -> Result<TcpStream> {
        let mut socket = retry_if_out_of_descriptors(|| race(route.addresses()))
            .await
            .map_err(|error| route.unreachable_error(error))?;
        // Both only tune the connection, which works without them.
        let _ = socket.set_nodelay(true);
        let _ =
            SockRef::from(&socket).set_tcp_keepalive(&TcpKeepalive::new().with_time(TCP_KEEPALIVE));
        if let Some(proxy) = route.tunnelling_proxy() {
            tunnel::open(&mut socket, proxy, route.target()).await?;
        }
        if (self.is_tracing() || TransferLog::is_watching())
            && let Ok(peer) = socket.peer_addr()
        {
            self.trace_connected(route, peer);
        }
        Ok(socket)
    }
}

/// Dials the addresses in turn, without waiting long for any, and takes the first to answer.
async fn race(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let mut waiting = alternate_families(addresses).into_iter();
    let mut attempts = FuturesUnordered::new();
    let mut first_failure = None;
    loop {
        attempts.extend(waiting.next().map(connect));
        tokio::select! {
            attempt = attempts.next() => match attempt {
                Some(Ok(socket)) => return Ok(socket),
                Some(Err(error)) => first_failure = first_failure.or(Some(error)),
                None => return Err(first_failure.unwrap_or(io::ErrorKind::AddrNotAvailable.into())),
            },
            () = tokio::time::sleep(HEAD_START), if waiting.len() > 0 => {}
        }
    }
}

/// A server may accept, write and reset before we look. tokio would report only the reset, so the
/// socket is first asked whether data has arrived.
#[cfg(unix)]
async fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    use rustix::io::Errno;
    use socket2::{Domain, Socket, Type};

    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_nonblocking(true)?;
    if let Err(error) = socket.connect(&address.into())
        && Errno::from_io_error(&error) != Some(Errno::INPROGRESS)
    {
        return Err(error);
    }
    let stream = TcpStream::from_std(socket.into())?;
    stream.writable().await?;
    match SockRef::from(&stream).peek(&mut [std::mem::MaybeUninit::uninit()]) {
        Ok(1..) => Ok(stream),
        Err(error) if error.kind() != io::ErrorKind::WouldBlock => {
            Err(stream.take_error()?.unwrap_or(error))
        }
        _ => stream.take_error()?.map_or(Ok(stream), Err),
    }
}

#[cfg(not(unix))]
async fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    TcpStream::connect(address).await
}

/// Takes IPv6 and IPv4 in turn, so that a broken family costs one head start.
fn alternate_families(addresses: &[SocketAddr]) -> Vec<SocketAddr> {
    let mut seen = [0, 0];
    let mut ranked: Vec<_> = addresses
        .iter()
        .map(|&address| {
            let count = &mut seen[usize::from(address.is_ipv6())];
            *count += 1;
            (*count, address)
        })
        .collect();
    ranked.sort_by_key(|&(turn, _)| turn);
    ranked.into_iter().map(|(_, address)| address).collect()
}
