//! FTP's data connections.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use tokio::net::TcpListener;

use super::data_port::DataPort;
use super::session::Session;
use crate::content::{Chunks, Content};
use crate::server::Socket;
use crate::text::lossy;
use crate::{Tls, lock};

/// How long a client has to make or take the data connection.
const DATA_TIMEOUT: Duration = Duration::from_secs(30);

/// How long the 226 waits for the client to close the data connection. lynx loses a 226 that
/// arrives together with the 150, and then hangs. Python's urllib closes only after the 226, and
/// so waits this long for each file.
const CLOSING_TIME: Duration = Duration::from_millis(100);

impl Session<'_> {
    pub(super) async fn listen_for_data(&mut self, is_extended: bool) -> String {
        let own = self.client.shared.address.ip();
        let listener = TcpListener::bind((own, 0)).await;
        let Ok((port, listener)) = listener.and_then(|it| Ok((it.local_addr()?.port(), it))) else {
            return "425 No port is free".into();
        };
        self.data_port = Some(DataPort::Passive(listener));
        match own {
            _ if is_extended => format!("229 Entering Extended Passive Mode (|||{port}|)"),
            IpAddr::V4(own) => {
                let [a, b, c, d] = lock(self.site).passive_address.unwrap_or(own).octets();
                let [high, low] = port.to_be_bytes();
                format!("227 Entering Passive Mode ({a},{b},{c},{d},{high},{low})")
            }
            IpAddr::V6(_) => "425 Use EPSV over IPv6".into(),
        }
    }

    pub(super) fn note_active_port(&mut self, argument: &[u8]) -> io::Result<&'static str> {
        let peer = self.client.socket.peer()?.ip();
        Ok(match active_address(&lossy(argument)) {
            // RFC 2577: never be the means of reaching a third party.
            Some(address) if address.ip() == peer && address.port() >= 1024 => {
                self.data_port = Some(DataPort::Active(address));
                "200 Port noted"
            }
            Some(_) => "504 Data goes only to your own address, on a port from 1024",
            None => "501 That is no address",
        })
    }

    pub(super) async fn transfer(
        &mut self,
        content: &Content,
        start: u64,
        is_file: bool,
    ) -> io::Result<()> {
        let Some(port) = self.data_port.take() else {
            return self.client.send_line("425 Send PASV or PORT first").await;
        };
        if self.client.shared.tls == Tls::Required && !self.protects_data {
            return self
                .client
                .send_line("522 Data connections must be encrypted")
                .await;
        }
        let Ok(chunks) = content.open(start, u64::MAX) else {
            return self.client.send_line("550 Permission denied").await;
        };
        let opening = match is_file && !self.is_ascii {
            true => format!(
                "150 Opening BINARY mode data connection ({} bytes)",
                content.size
            ),
            false => "150 Opening ASCII mode data connection".to_owned(),
        };
        self.client.send_line(opening).await?;

        let connecting = tokio::time::timeout(DATA_TIMEOUT, self.connect(port));
        let Ok(Ok(mut data)) = connecting.await else {
            return self.client.send_line("425 No data connection").await;
        };
        let reply = if self
            .send_content(chunks, &mut data, is_file && self.is_ascii)
            .await?
        {
            let _ = tokio::time::timeout(CLOSING_TIME, data.close().await).await;
            "226 Transfer complete\r\n"
        } else {
            data.cut().await;
            "426 Connection closed; transfer aborted\r\n"
        };
        let given = lock(self.site).closing_reply.clone();
        self.client.send(given.unwrap_or(reply.into())).await
    }

    async fn connect(&self, port: DataPort) -> io::Result<Socket> {
        let mut data = Socket::new(port.connect().await?);
        if self.protects_data {
            data.start_tls(&self.client.shared).await?;
        }
        Ok(data)
    }

    /// Sends all the content. False if the data connection broke.
    async fn send_content(
        &mut self,
        mut chunks: Chunks,
        data: &mut Socket,
        converts: bool,
    ) -> io::Result<bool> {
        let mut previous = 0;
        while let Some(mut chunk) = chunks.next()? {
            if converts {
                chunk = with_crlf(&chunk, &mut previous);
            }
            if !self.client.send_data(data, &chunk).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn with_crlf(text: &[u8], previous: &mut u8) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for &byte in text {
        if byte == b'\n' && *previous != b'\r' {
            converted.push(b'\r');
        }
        converted.push(byte);
        *previous = byte;
    }
    converted
}

/// The address of a `PORT` or `EPRT` command.
fn active_address(argument: &str) -> Option<SocketAddr> {
    if let ["", _family, address, port, ""] = argument.split('|').collect::<Vec<_>>()[..] {
        return Some(SocketAddr::new(address.parse().ok()?, port.parse().ok()?));
    }
    let numbers: Option<Vec<u8>> = argument.split(',').map(|n| n.trim().parse().ok()).collect();
    let [a, b, c, d, high, low] = numbers?.try_into().ok()?;
    Some(([a, b, c, d], u16::from_be_bytes([high, low])).into())
}
