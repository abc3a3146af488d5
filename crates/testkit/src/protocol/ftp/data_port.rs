//! Where the next data connection is made.

use std::io;
use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};

pub(super) enum DataPort {
    Passive(TcpListener),
    Active(SocketAddr),
}

impl DataPort {
    pub(super) async fn connect(self) -> io::Result<TcpStream> {
        match self {
            Self::Passive(listener) => Ok(listener.accept().await?.0),
            Self::Active(address) => TcpStream::connect(address).await,
        }
    }
}
