//! The server that a URL names.

use std::fmt;
use std::net::IpAddr;

use anyget_url::{Host, Url};

use crate::{Error, ErrorKind, Result};

/// A host and port, with the scheme that chooses the proxy. It displays as `host:port`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint {
    scheme: String,
    host: Host,
    port: u16,
}

impl Endpoint {
    /// An endpoint from its parts.
    pub fn new(scheme: &str, host: Host, port: u16) -> Self {
        Self {
            scheme: scheme.to_ascii_lowercase(),
            host,
            port,
        }
    }

    /// The endpoint of a URL that names its port, or whose scheme has a well-known one.
    pub fn from_url(url: &Url) -> Result<Self> {
        let port = url.port_or_default();
        Self::with_default_port(url, port.ok_or_else(|| missing(url, "port"))?)
    }

    /// The endpoint of a URL, with this port unless the URL names one.
    pub fn with_default_port(url: &Url, default_port: u16) -> Result<Self> {
        let host = url.host().ok_or_else(|| missing(url, "host"))?;
        let port = url.port().unwrap_or(default_port);
        Ok(Self::new(url.scheme(), host.clone(), port))
    }

    /// The scheme, in lower case.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// The host.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The port.
    pub fn port(&self) -> u16 {
        self.port
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

fn missing(url: &Url, part: &str) -> Error {
    Error::new(ErrorKind::BadUrl, format!("the URL names no {part}"))
        .with_hint(format!("write {}://HOST:PORT/", url.scheme()))
}

/// The host's address, if it is written as one.
pub(crate) fn literal_address(host: &Host) -> Option<IpAddr> {
    match *host {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        _ => None,
    }
}

pub(crate) fn host_at(address: IpAddr) -> Host {
    match address {
        IpAddr::V4(address) => Host::Ipv4(address),
        IpAddr::V6(address) => Host::Ipv6(address),
    }
}
