//! A SOCKS5 proxy (RFC 1928 and 1929).

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Mutex;

use tokio::net::TcpStream;

use super::forward::{Hosts, relay};
use crate::server::{Client, Serve};
use crate::text::{escaped, lossy};
use crate::{Mock, lock};

const VERSION: u8 = 5;
const NO_LOGIN: u8 = 0;
const PASSWORD: u8 = 2;
const NO_METHOD_FITS: u8 = 0xff;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const IPV6: u8 = 4;

const SUCCEEDED: u8 = 0;
const NOT_ALLOWED: u8 = 2;
const REFUSED: u8 = 5;
const UNKNOWN_COMMAND: u8 = 7;

/// A SOCKS5 proxy. Its URL has the scheme `socks5h`, which leaves names to the proxy.
///
/// It reaches loopback addresses, `localhost` and the [hosts](Self::host) that it is given. Any
/// other is "not allowed". The transcript reads `hello`, `login USER` and `connect HOST:PORT`.
pub type Socks5Mock = Mock<Socks5>;

/// The protocol of a [`Socks5Mock`].
#[derive(Default)]
pub struct Socks5(Hosts);

impl Mock<Socks5> {
    /// Sends clients that ask for this host, on any port, to `address`.
    ///
    /// # Panics
    /// If the address is not on loopback.
    #[track_caller]
    pub fn host(&self, name: &str, address: SocketAddr) -> &Self {
        self.edit(|site| site.0.add(name, address))
    }
}

impl Serve for Socks5 {
    const SCHEME: &str = "socks5h";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        if !greet(client).await? {
            return Ok(());
        }
        let request = read(client, request_length).await?;
        let (host, port) = destination(&request).ok_or(io::ErrorKind::InvalidData)?;
        if !client
            .begin_request(format!("connect {}:{port}", escaped(&host)), &request)
            .await?
        {
            return Ok(());
        }
        let address = lock(site).0.find(&host, port);
        let target = match address {
            _ if request[1] != CONNECT => Err(UNKNOWN_COMMAND),
            Some(address) => TcpStream::connect(address).await.or(Err(REFUSED)),
            None => Err(NOT_ALLOWED),
        };
        let status = *target.as_ref().err().unwrap_or(&SUCCEEDED);
        client
            .send([VERSION, status, 0, IPV4, 0, 0, 0, 0, 0, 0])
            .await?;
        match target {
            Ok(target) => relay(client, target).await,
            Err(_) => Ok(()),
        }
    }
}

async fn read(client: &mut Client, measure: fn(&[u8]) -> Option<usize>) -> io::Result<Vec<u8>> {
    client
        .read_message(measure)
        .await?
        .ok_or(io::ErrorKind::UnexpectedEof.into())
}

/// Where the field ends whose length is the byte at `at`.
fn end_of_field(input: &[u8], at: usize) -> Option<usize> {
    Some(at + 1 + usize::from(*input.get(at)?))
}

/// Settles the login. False if the client is turned away.
async fn greet(client: &mut Client) -> io::Result<bool> {
    let hello = read(client, |input| end_of_field(input, 1)).await?;
    if !client.begin_request("hello".to_owned(), &hello).await? {
        return Ok(true);
    }
    let is_usable = |method: &u8| {
        hello[0] == VERSION
            && hello[2..].contains(method)
            && (*method == PASSWORD || !client.shared.wants_login())
    };
    let method = [NO_LOGIN, PASSWORD].into_iter().find(is_usable);
    client
        .send([VERSION, method.unwrap_or(NO_METHOD_FITS)])
        .await?;
    if method != Some(PASSWORD) {
        return Ok(method.is_some());
    }

    let login = read(client, |input| end_of_field(input, end_of_field(input, 1)?)).await?;
    let (user, rest) = login[2..].split_at(login[1].into());
    let [shown_user, shown_password] = [user, &rest[1..]].map(|it| escaped(&lossy(it)));
    let is_authorized = client.shared.accepts_login(user, &rest[1..]);
    if client
        .begin_request(
            format!("login {shown_user}\npassword {shown_password}"),
            &login,
        )
        .await?
    {
        client.send([1, u8::from(!is_authorized)]).await?;
    }
    Ok(is_authorized)
}

fn request_length(input: &[u8]) -> Option<usize> {
    Some(match *input.get(3)? {
        IPV4 => 4 + 4 + 2,
        IPV6 => 4 + 16 + 2,
        NAME => end_of_field(input, 4)? + 2,
        _ => 4,
    })
}

fn destination(request: &[u8]) -> Option<(String, u16)> {
    let (address, port) = request[4..].split_last_chunk()?;
    let host = match request[3] {
        IPV4 => Ipv4Addr::from(*address.first_chunk::<4>()?).to_string(),
        IPV6 => format!("[{}]", Ipv6Addr::from(*address.first_chunk::<16>()?)),
        _ => lossy(address.get(1..)?),
    };
    Some((host, u16::from_be_bytes(*port)))
}
