//! What both proxies do: find a host, and pass bytes on.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::server::Client;

/// The hosts that a proxy knows. It never asks DNS.
#[derive(Default)]
pub(super) struct Hosts(HashMap<String, SocketAddr>);

impl Hosts {
    #[track_caller]
    pub(super) fn add(&mut self, name: &str, address: SocketAddr) {
        assert!(
            address.ip().is_loopback(),
            "a mock proxy reaches only loopback, not {address}"
        );
        self.0.insert(name.to_ascii_lowercase(), address);
    }

    /// Where the host is, if it is on loopback.
    pub(super) fn find(&self, host: &str, port: u16) -> Option<SocketAddr> {
        let host = host.trim_matches(['[', ']']).to_ascii_lowercase();
        let literal = || match host.as_str() {
            "localhost" => Some(Ipv4Addr::LOCALHOST.into()),
            other => other.parse().ok().filter(IpAddr::is_loopback),
        };
        self.0
            .get(&host)
            .copied()
            .or_else(|| Some((literal()?, port).into()))
    }
}

/// Passes bytes both ways until the target closes.
pub(super) async fn relay(client: &mut Client, mut target: TcpStream) -> io::Result<()> {
    target.set_nodelay(true)?;
    let mut chunk = vec![0; 64 * 1024];
    let mut is_client_sending = true;
    loop {
        target
            .write_all(&client.take(client.buffered().len()))
            .await?;
        tokio::select! {
            more = client.fill(), if is_client_sending => if !more? {
                is_client_sending = false;
                target.shutdown().await?;
            },
            count = target.read(&mut chunk) => match count {
                Ok(0) => return Ok(()),
                Ok(count) => client.send(&chunk[..count]).await?,
                Err(_) => return Err(client.socket.reset()),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_is_found() {
        let find = |host| {
            Hosts::default()
                .find(host, 80)
                .map(|address| address.to_string())
        };
        assert_eq!(find("LocalHost").unwrap(), "127.0.0.1:80");
        assert_eq!(find("[::1]").unwrap(), "[::1]:80");
        for host in ["192.0.2.1", "[2001:db8::1]", "0.0.0.0", "www.example", ""] {
            assert_eq!(find(host), None, "{host}");
        }
    }
}
