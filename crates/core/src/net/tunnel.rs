//! Asking a proxy for a way through.

use std::error::Error as StdError;
use std::fmt;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::socks::{self, Failure};
use crate::{Endpoint, Error, ErrorKind, Proxy, ProxyKind, Result};

/// The most bytes of headers that a proxy may answer CONNECT with.
const MAX_REPLY_LENGTH: usize = 64 * 1024;

/// The source of the error for a proxy that has a rule against the tunnel.
#[derive(Debug)]
struct TunnelRefused;

impl fmt::Display for TunnelRefused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the proxy does not allow CONNECT here")
    }
}

impl StdError for TunnelRefused {}

impl Error {
    /// Whether an HTTP proxy refused to tunnel. It may still fetch the URL itself.
    #[doc(hidden)]
    pub fn is_tunnel_refused(&self) -> bool {
        self.source()
            .is_some_and(<dyn StdError>::is::<TunnelRefused>)
    }
}

/// Turns a socket to the proxy into one to the target.
pub(super) async fn open(socket: &mut TcpStream, proxy: &Proxy, target: &Endpoint) -> Result<()> {
    match proxy.kind() {
        ProxyKind::Http => connect(socket, proxy, target).await,
        ProxyKind::Socks5 | ProxyKind::Socks5WithNames => socks(socket, proxy, target).await,
    }
}

async fn socks(socket: &mut TcpStream, proxy: &Proxy, target: &Endpoint) -> Result<()> {
    let opened = socks::connect(socket, target, proxy.login()).await;
    opened.map_err(|failure| match failure {
        Failure::Login => wants_login(proxy),
        Failure::Other(reason) => no_way(proxy, target).with_reply(None, reason),
    })
}

async fn connect(socket: &mut TcpStream, proxy: &Proxy, target: &Endpoint) -> Result<()> {
    let login = proxy.login().map_or_else(String::new, |login| {
        format!("Proxy-Authorization: {}\r\n", login.basic_authorization())
    });
    let request = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{login}\r\n");
    socket.write_all(request.as_bytes()).await?;

    let reply = read_headers(socket, proxy).await?;
    let reply = String::from_utf8_lossy(&reply);
    let status_line = reply.lines().next().unwrap_or_default();
    let (_version, status) = status_line.split_once(' ').unwrap_or_default();
    let (code, words) = status.split_once(' ').unwrap_or((status, ""));
    match code.parse::<u32>() {
        Ok(200..=299) => Ok(()),
        // tinyproxy answers a wrong password with 401.
        Ok(code @ (401 | 407)) => Err(wants_login(proxy).with_reply(code, words)),
        Ok(code @ (400 | 403 | 405 | 501)) => Err(no_way(proxy, target)
            .with_reply(code, words)
            .with_retryable(false)
            .with_source(TunnelRefused)),
        Ok(code) => Err(no_way(proxy, target)
            .with_reply(code, words)
            .with_retryable(code >= 500)),
        Err(_) => Err(not_http(proxy).with_reply(None, status_line)),
    }
}

/// Reads a byte at a time, since what follows the headers is the server's greeting.
async fn read_headers(socket: &mut TcpStream, proxy: &Proxy) -> Result<Vec<u8>> {
    let mut reply = Vec::new();
    while !reply.ends_with(b"\n\r\n") && !reply.ends_with(b"\n\n") {
        if reply.len() == MAX_REPLY_LENGTH {
            let message = "the proxy's reply is longer than 64 KiB";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let byte = socket.read_u8().await;
        reply.push(byte.map_err(|error| not_http(proxy).with_source(error))?);
    }
    Ok(reply)
}

fn wants_login(proxy: &Proxy) -> Error {
    let complaint = proxy
        .login()
        .map_or("wants a login", |_| "refused the login");
    let message = format!("the proxy {} {complaint}", proxy.endpoint());
    Error::new(ErrorKind::Login, message).with_hint("give it as USER:PASSWORD@ in the proxy's URL")
}

fn no_way(proxy: &Proxy, target: &Endpoint) -> Error {
    let message = format!("the proxy {} did not connect to {target}", proxy.endpoint());
    Error::new(ErrorKind::Connect, message)
}

fn not_http(proxy: &Proxy) -> Error {
    let message = format!("the proxy {} did not answer in HTTP", proxy.endpoint());
    Error::new(ErrorKind::Protocol, message).with_hint("if it is a SOCKS proxy, write socks5h://")
}
