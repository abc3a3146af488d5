//! The client's side of SOCKS5 (RFC 1928), with its password login (RFC 1929).

use std::io;
use std::net::IpAddr;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::endpoint::literal_address;
use crate::{Endpoint, Login};

const VERSION: u8 = 5;
const NO_LOGIN: u8 = 0;
const PASSWORD_LOGIN: u8 = 2;
const PASSWORD_LOGIN_VERSION: u8 = 1;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const HOST_NAME: u8 = 3;
const IPV6: u8 = 4;
const SUCCESS: u8 = 0;

/// Why a proxy made no connection.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// It wants a login, or refused the one given.
    Login,
    Other(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// Has the proxy connect to `target`. It reads no byte past the proxy's reply.
pub(super) async fn connect(
    socket: &mut (impl AsyncRead + AsyncWrite + Unpin),
    target: &Endpoint,
    login: Option<&Login>,
) -> Result<(), Failure> {
    let request = connect_request(target).ok_or_else(|| other("Host name too long"))?;
    let greeting: &[u8] = match login {
        Some(_) => &[VERSION, 2, NO_LOGIN, PASSWORD_LOGIN],
        None => &[VERSION, 1, NO_LOGIN],
    };
    match (ask(socket, greeting).await?, login) {
        ([VERSION, NO_LOGIN], _) => {}
        ([VERSION, PASSWORD_LOGIN], Some(login)) => {
            let request = login_request(login).ok_or(Failure::Login)?;
            let [_version, SUCCESS] = ask(socket, &request).await? else {
                return Err(Failure::Login);
            };
        }
        ([VERSION, _], _) => return Err(Failure::Login),
        _ => return Err(other("Not a SOCKS5 reply")),
    }
    match ask(socket, &request).await? {
        [VERSION, SUCCESS] => skip_bound_address(socket).await,
        [VERSION, code] => Err(other(reason(code))),
        _ => Err(other("Not a SOCKS5 reply")),
    }
}

/// Sends a message, and reads the version and the code that its reply starts with.
async fn ask(
    socket: &mut (impl AsyncRead + AsyncWrite + Unpin),
    message: &[u8],
) -> io::Result<[u8; 2]> {
    socket.write_all(message).await?;
    Ok(socket.read_u16().await?.to_be_bytes())
}

async fn skip_bound_address(socket: &mut (impl AsyncRead + Unpin)) -> Result<(), Failure> {
    let [_reserved, kind] = socket.read_u16().await?.to_be_bytes();
    let length = match kind {
        IPV4 => 4,
        IPV6 => 16,
        HOST_NAME => socket.read_u8().await?.into(),
        _ => return Err(other("Unknown address type")),
    };
    let mut address_and_port = vec![0; length + 2];
    socket.read_exact(&mut address_and_port).await?;
    Ok(())
}

fn connect_request(target: &Endpoint) -> Option<Vec<u8>> {
    let (kind, address) = match literal_address(target.host()) {
        Some(IpAddr::V4(address)) => (IPV4, address.octets().to_vec()),
        Some(IpAddr::V6(address)) => (IPV6, address.octets().to_vec()),
        None => (HOST_NAME, counted(target.host().to_string().as_bytes())?),
    };
    let port = target.port().to_be_bytes();
    Some([&[VERSION, CONNECT, 0, kind], &address[..], &port].concat())
}

fn login_request(login: &Login) -> Option<Vec<u8>> {
    let user = counted(login.user())?;
    let password = counted(login.password().unwrap_or_default())?;
    Some([vec![PASSWORD_LOGIN_VERSION], user, password].concat())
}

/// The bytes after their length, unless that does not fit in one byte.
fn counted(bytes: &[u8]) -> Option<Vec<u8>> {
    Some([&[u8::try_from(bytes.len()).ok()?], bytes].concat())
}

fn reason(code: u8) -> &'static str {
    match code {
        1 => "General SOCKS server failure",
        2 => "Connection not allowed by ruleset",
        3 => "Network unreachable",
        4 => "Host unreachable",
        5 => "Connection refused",
        6 => "TTL expired",
        7 => "Command not supported",
        8 => "Address type not supported",
        _ => "Unknown error",
    }
}

fn other(reason: &str) -> Failure {
    Failure::Other(reason.to_owned())
}

#[cfg(test)]
mod tests {
    use anyget_url::Host;
    use tokio_test::io::Builder;

    use super::*;

    fn target(host: &str) -> Endpoint {
        Endpoint::new("gopher", Host::parse(host).unwrap(), 70)
    }

    #[tokio::test]
    async fn a_login_goes_as_its_own_bytes_and_the_greeting_is_left_unread() {
        let mut socket = Builder::new()
            .write(b"\x05\x02\x00\x02")
            .read(b"\x05\x02")
            .write(b"\x01\x03ann\x02p\xe9")
            .read(b"\x01\x00")
            .write(b"\x05\x01\x00\x03\x06h.test\x00\x46")
            .read(b"\x05\x00\x00\x03\x01p\x00\x01!")
            .build();
        let login = Login::new("ann", *b"p\xe9");
        let opened = connect(&mut socket, &target("h.test"), Some(&login)).await;
        assert_eq!(opened, Ok(()));
        assert_eq!(socket.read_u8().await.unwrap(), b'!');
    }

    #[tokio::test]
    async fn a_refusal_says_why() {
        let mut socket = Builder::new()
            .write(b"\x05\x01\x00")
            .read(b"\x05\x00")
            .write(b"\x05\x01\x00\x01\x7f\x00\x00\x01\x00\x46")
            .read(b"\x05\x05")
            .build();
        let opened = connect(&mut socket, &target("127.0.0.1"), None).await;
        assert_eq!(opened, Err(other("Connection refused")));

        for (reply, failure) in [
            (b"\x05\xff", Failure::Login),
            (b"\x05\x02", Failure::Login),
            (b"HT", other("Not a SOCKS5 reply")),
        ] {
            let mut socket = Builder::new().write(b"\x05\x01\x00").read(reply).build();
            let opened = connect(&mut socket, &target("[::1]"), None).await;
            assert_eq!(opened, Err(failure));
        }
    }
}
