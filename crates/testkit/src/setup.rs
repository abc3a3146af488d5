//! What has to be chosen before a mock listens.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

const DEFAULT_NAMES: [&str; 7] = [
    "localhost",
    "127.0.0.1",
    "::1",
    "www.example",
    "ftp.example",
    "gopher.example",
    "news.example",
];

/// When a mock speaks TLS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tls {
    /// Never.
    #[default]
    Off,
    /// From the first byte, as `https:` and `ftps:` do.
    Implicit,
    /// After FTP's `AUTH TLS` or NNTP's `STARTTLS`, if the client asks.
    Offered,
    /// The same, and nothing is served until the client has asked.
    Required,
}

/// The port, address and TLS of a mock, for [`Mock::start_with`](crate::Mock::start_with).
#[derive(Clone, Debug)]
pub struct Setup {
    pub(crate) address: SocketAddr,
    pub(crate) tls: Tls,
    pub(crate) names: Vec<String>,
    pub(crate) expired: bool,
}

impl Setup {
    /// A free port of 127.0.0.1, without TLS.
    pub fn new() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            tls: Tls::Off,
            names: DEFAULT_NAMES.map(String::from).into(),
            expired: false,
        }
    }

    /// Listens on this port. 0 picks a free one.
    #[must_use]
    pub fn port(mut self, port: u16) -> Self {
        self.address.set_port(port);
        self
    }

    /// Listens on `::1`.
    #[must_use]
    pub fn ipv6(mut self) -> Self {
        self.address.set_ip(IpAddr::V6(Ipv6Addr::LOCALHOST));
        self
    }

    /// Speaks TLS, with a certificate of the throwaway CA.
    #[must_use]
    pub fn tls(mut self, tls: Tls) -> Self {
        self.tls = tls;
        self
    }

    /// Makes the certificate good for these names and addresses alone.
    ///
    /// By default they are `localhost`, `127.0.0.1`, `::1`, `www.example`, `ftp.example`,
    /// `gopher.example` and `news.example`.
    #[must_use]
    pub fn certificate_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Shows a certificate that expired on 1 January 2001.
    #[must_use]
    pub fn expired_certificate(mut self) -> Self {
        self.expired = true;
        self
    }

    pub(crate) fn without_tls(self) -> io::Result<Self> {
        match self.tls {
            Tls::Off => Ok(self),
            _ => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "a recording has no TLS",
            )),
        }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new()
    }
}
