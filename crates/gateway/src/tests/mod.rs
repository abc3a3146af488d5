mod budget;
mod charset;
mod content;
mod guards;
mod listings;
mod properties;
mod reading;
mod request;
mod rewrite;

use std::net::SocketAddr;

use anyget::url::percent;
use anyget::{AddressRule, Client, Context, Trust};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::Gateway;

/// A gateway that may reach the mocks.
fn gateway() -> Gateway {
    let rule = AddressRule::public_only().with_allowed("127.0.0.1".parse().unwrap());
    Gateway::new().with_address_rule(rule)
}

fn trusting(ca_pem: &str) -> Client {
    Client::new().with_context(Context::new().with_trust(Trust::from_pem(ca_pem).unwrap()))
}

/// A browser of 1994, which sends no header unless told to.
struct Browser(SocketAddr);

impl Browser {
    async fn at(gateway: Gateway) -> Self {
        let server = gateway.bind(([127, 0, 0, 1], 0).into()).await.unwrap();
        let address = ([127, 0, 0, 1], server.url().port().unwrap()).into();
        tokio::spawn(server.run());
        Self(address)
    }

    async fn new() -> Self {
        Self::at(gateway()).await
    }

    async fn exchange(&self, request: &str) -> std::io::Result<Vec<u8>> {
        let mut socket = TcpStream::connect(self.0).await?;
        socket.write_all(request.as_bytes()).await?;
        let mut reply = Vec::new();
        socket.read_to_end(&mut reply).await?;
        Ok(reply)
    }

    async fn send(&self, request: &str) -> Got {
        let reply = self.exchange(request).await.unwrap();
        let end = reply.windows(4).position(|w| w == b"\r\n\r\n").unwrap();
        Got {
            head: String::from_utf8(reply[..end].to_vec()).unwrap(),
            body: reply[end + 4..].to_vec(),
        }
    }

    async fn get(&self, target: &str) -> Got {
        self.get_with(target, "").await
    }

    async fn get_with(&self, target: &str, headers: &str) -> Got {
        self.send(&format!("GET {target} HTTP/1.0\r\n{headers}\r\n"))
            .await
    }

    async fn fetch(&self, url: &str) -> Got {
        self.get(&fetch_link(url)).await
    }
}

fn fetch_link(url: &str) -> String {
    format!("/fetch?url={}", percent::encode_component(url.as_bytes()))
}

struct Got {
    head: String,
    body: Vec<u8>,
}

impl Got {
    fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    fn is(&self, status: u16) -> &Self {
        let expected = format!("HTTP/1.0 {status} ");
        assert!(
            self.head.starts_with(&expected),
            "{}\n\n{}",
            self.head,
            self.text()
        );
        self
    }

    #[track_caller]
    fn has(&self, piece: &str) -> &Self {
        assert!(
            self.text().contains(piece),
            "no {piece:?} in {}",
            self.text()
        );
        self
    }

    #[track_caller]
    fn lacks(&self, piece: &str) -> &Self {
        assert!(!self.text().contains(piece), "{piece:?} in {}", self.text());
        self
    }

    /// Where the link with this label leads.
    #[track_caller]
    fn link(&self, label: &str) -> String {
        let ending = format!("\">{label}</A>");
        let text = self.has(&ending).text();
        let before = text.split(&ending).next().unwrap();
        before.rsplit('"').next().unwrap().replace("&amp;", "&")
    }
}
