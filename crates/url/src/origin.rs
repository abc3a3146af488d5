//! The scheme, host and port of a URL.

use std::fmt;

use crate::{Host, Url, default_port};

/// The server that a URL leads to. A login is meant for one origin, and goes to no other.
///
/// It displays as `scheme://host:port`, without the port if that is the well-known one.
///
/// ```
/// use anyget_url::Url;
///
/// let origin = Url::parse("ftp://ann@FTP.example:21/pub/")?.origin();
/// assert_eq!(origin, Url::parse("ftp://ftp.example/README")?.origin());
/// assert_ne!(origin, Url::parse("ftps://ftp.example:21/")?.origin());
/// assert_eq!(origin.to_string(), "ftp://ftp.example");
/// # Ok::<(), anyget_url::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    scheme: String,
    host: Option<Host>,
    port: Option<u16>,
}

impl Url {
    /// The scheme, host and port. All URLs of one scheme that have no host share an origin.
    pub fn origin(&self) -> Origin {
        Origin {
            scheme: self.scheme().to_owned(),
            host: self.host().cloned(),
            port: self.port_or_default(),
        }
    }
}

impl Origin {
    /// The scheme, in lower case.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// The host, if the URL has one.
    pub fn host(&self) -> Option<&Host> {
        self.host.as_ref()
    }

    /// The port that the URL states, or else the default one of its scheme.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// Fills in the port of a scheme that has no well-known one.
    #[doc(hidden)]
    #[must_use]
    pub fn or_port(mut self, port: Option<u16>) -> Self {
        self.port = self.port.or(port);
        self
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.scheme)?;
        let Some(host) = &self.host else {
            return Ok(());
        };
        write!(f, "//{host}")?;
        match self.port {
            Some(port) if self.port != default_port(&self.scheme) => write!(f, ":{port}"),
            _ => Ok(()),
        }
    }
}
