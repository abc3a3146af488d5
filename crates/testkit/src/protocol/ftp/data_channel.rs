//! Making FTP's data connections.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};

use super::host_port;
use crate::Tls;
use crate::server::{Client, Socket};
use crate::text::lossy;

/// How long a client has to make or take the data connection.
const DATA_TIMEOUT: Duration = Duration::from_secs(30);

/// How long the 226 waits for the client to close the data connection. lynx loses a 226 that
/// arrives together with the 150, and then hangs. Python's urllib closes only after the 226, and
/// so waits this long for each file.
const CLOSING_TIME: Duration = Duration::from_millis(100);

/// Where and how the next data connection is made.
pub(crate) struct DataChannel {
    port: Option<DataPort>,
    pub(super) is_protected: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Download,
    Upload,
}

enum DataPort {
    Passive(TcpListener),
    Active(SocketAddr),
}

impl DataChannel {
    pub(crate) fn new(client: &Client) -> Self {
        Self {
            port: None,
            is_protected: client.shared.tls == Tls::Implicit,
        }
    }

    pub(super) fn forget_port(&mut self) {
        self.port = None;
    }

    /// Listens for the next connection, and gives the port.
    pub(crate) async fn listen(&mut self, client: &Client) -> io::Result<u16> {
        let listener = TcpListener::bind((client.shared.address.ip(), 0)).await?;
        let port = listener.local_addr()?.port();
        self.port = Some(DataPort::Passive(listener));
        Ok(port)
    }

    /// Carries out `PASV` or `EPSV`. The reply to `PASV` names `address`, or else the mock's own.
    pub(crate) async fn enter_passive(
        &mut self,
        client: &Client,
        is_extended: bool,
        address: Option<Ipv4Addr>,
    ) -> String {
        let Ok(port) = self.listen(client).await else {
            return "425 No port is free".into();
        };
        match client.shared.address.ip() {
            _ if is_extended => format!("229 Entering Extended Passive Mode (|||{port}|)"),
            IpAddr::V4(own) => {
                let numbers = host_port::format(address.unwrap_or(own), port);
                format!("227 Entering Passive Mode ({numbers})")
            }
            IpAddr::V6(_) => "425 Use EPSV over IPv6".into(),
        }
    }

    /// Carries out `PORT` or `EPRT`.
    pub(crate) fn enter_active(
        &mut self,
        client: &mut Client,
        argument: &[u8],
    ) -> io::Result<&'static str> {
        let peer = client.socket.peer()?.ip();
        Ok(match active_address(&lossy(argument)) {
            // RFC 2577: never be the means of reaching a third party.
            Some(address) if address.ip() == peer && address.port() >= 1024 => {
                self.port = Some(DataPort::Active(address));
                "200 Port noted"
            }
            Some(_) => "504 Data goes only to your own address, on a port from 1024",
            None => "501 That is no address",
        })
    }

    /// Sends the `opening` reply and connects. If that fails, it has told the client why.
    pub(crate) async fn open(
        &mut self,
        client: &mut Client,
        opening: &[u8],
        direction: Direction,
    ) -> io::Result<Option<Socket>> {
        let refusal = match self.port.take() {
            None => "425 Send PASV or PORT first",
            Some(_) if client.shared.tls == Tls::Required && !self.is_protected => {
                "522 Data connections must be encrypted"
            }
            Some(port) => {
                client.send(opening).await?;
                let shared = client.shared.clone();
                let connecting = async {
                    let mut data = Socket::new(match port {
                        DataPort::Passive(listener) => listener.accept().await?.0,
                        DataPort::Active(address) => TcpStream::connect(address).await?,
                    });
                    match direction {
                        _ if !self.is_protected => {}
                        Direction::Download => data.start_tls(&shared).await?,
                        Direction::Upload => data.start_tls_without_tickets(&shared).await?,
                    }
                    io::Result::Ok(data)
                };
                tokio::select! {
                    biased;
                    made = tokio::time::timeout(DATA_TIMEOUT, connecting) => match made {
                        Ok(Ok(data)) => return Ok(Some(data)),
                        _ => "425 No data connection",
                    },
                    true = client.receives_abort() => ABORTED.trim_end(),
                }
            }
        };
        client.send_line(refusal).await.map(|()| None)
    }
}

pub(crate) const ABORTED: &str = "426 Connection closed; transfer aborted\r\n";

/// Ends a data connection whose content has all been sent.
pub(crate) async fn close(mut data: Socket) {
    let _ = tokio::time::timeout(CLOSING_TIME, data.close().await).await;
}

/// The address of a `PORT` or `EPRT` command.
fn active_address(argument: &str) -> Option<SocketAddr> {
    if let ["", _family, address, port, ""] = argument.split('|').collect::<Vec<_>>()[..] {
        return Some(SocketAddr::new(address.parse().ok()?, port.parse().ok()?));
    }
    host_port::parse(argument.as_bytes()).map(SocketAddr::V4)
}
