//! An HTTP proxy (RFC 9110, sections 7.6 and 9.3.6).

use std::io;
use std::net::SocketAddr;
use std::sync::Mutex;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::forward::{Hosts, relay};
use crate::protocol::http::request::Request;
use crate::server::{Client, Serve};
use crate::text::{lossy, origin_form, split_at_byte};
use crate::{Mock, Reply, lock};

const OWN_HEADERS: [&str; 3] = ["connection", "proxy-connection", "proxy-authorization"];

/// An HTTP proxy that takes `CONNECT` and whole `http:` URLs, one for each connection.
///
/// It reaches loopback addresses, `localhost` and the [hosts](Self::host) that it is given. Any
/// other gets 403.
pub type HttpProxyMock = Mock<HttpProxy>;

/// The protocol of an [`HttpProxyMock`].
#[derive(Default)]
pub struct HttpProxy(Hosts);

impl Mock<HttpProxy> {
    /// Sends clients that ask for this host, on any port, to `address`.
    ///
    /// # Panics
    /// If the address is not on loopback.
    #[track_caller]
    pub fn host(&self, name: &str, address: SocketAddr) -> &Self {
        self.edit(|site| site.0.add(name, address))
    }
}

impl Serve for HttpProxy {
    const SCHEME: &str = "http";
    const TLS_SCHEME: &str = "https";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let Some(request) = Request::read_head(client).await? else {
            return Ok(());
        };
        let mut target = match reach(site, &request, client).await {
            Ok(target) => target,
            Err(refusal) => {
                return refusal
                    .header("Connection", "close")
                    .send(&request, client)
                    .await
                    .map(drop);
            }
        };
        if request.method == "CONNECT" {
            client
                .send("HTTP/1.1 200 Connection established\r\n\r\n")
                .await?;
        } else {
            target.write_all(&forwarded(&request)).await?;
        }
        client.is_in_body = false;
        relay(client, target).await
    }
}

async fn reach(
    site: &Mutex<HttpProxy>,
    request: &Request,
    client: &Client,
) -> Result<TcpStream, Reply> {
    if !request.is_authorized("proxy-authorization", client) {
        return Err(Reply::plain(407).header("Proxy-Authenticate", "Basic realm=\"mock\""));
    }
    let authority = match request.target.strip_prefix(b"http://") {
        Some(rest) => lossy(split_at_byte(rest, b'/').0),
        None if request.method == "CONNECT" => lossy(&request.target),
        None => return Err(Reply::plain(400)),
    };
    let with_port = authority
        .rsplit_once(':')
        .and_then(|(host, port)| Some((host, port.parse().ok()?)));
    let (host, port) = with_port.unwrap_or((&authority, 80));
    let address = lock(site)
        .0
        .find(host, port)
        .ok_or_else(|| Reply::plain(403))?;
    TcpStream::connect(address)
        .await
        .map_err(|_| Reply::plain(502))
}

fn forwarded(request: &Request) -> Vec<u8> {
    let mut rest = format!(" {}\r\n", request.version);
    for (name, value) in &request.headers {
        if !OWN_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
            rest += &format!("{name}: {value}\r\n");
        }
    }
    rest += "Connection: close\r\n\r\n";
    [
        request.method.as_bytes(),
        b" ",
        origin_form(&request.target),
        rest.as_bytes(),
    ]
    .concat()
}
