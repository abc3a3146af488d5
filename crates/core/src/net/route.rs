//! Deciding where to dial: connect-to, the proxy, DNS and the address rule.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use anyget_url::Host;

use super::endpoint::{host_at, literal_address};
use super::idle::retry_if_out_of_descriptors;
use crate::time_limit::within;
use crate::{
    Context, Endpoint, Error, ErrorKind, IpVersion, Proxy, ProxyKind, Resolve, Result, TransferLog,
    descriptors,
};

/// The way to an [`Endpoint`], for handlers that can't simply call [`Context::connect`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    target: Endpoint,
    proxy: Option<Proxy>,
    addresses: Vec<SocketAddr>,
    /// Whether dialling goes on through the proxy to the target.
    tunnels: bool,
}

impl Route {
    /// The server, after any connect-to rule. Behind a proxy, it is what the proxy is asked for.
    pub fn target(&self) -> &Endpoint {
        &self.target
    }

    /// The proxy in between.
    pub fn proxy(&self) -> Option<&Proxy> {
        self.proxy.as_ref()
    }

    /// The addresses to dial, at least one: the proxy's if there is one, else the server's.
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// The route that ends at the proxy, for a request that the proxy itself reads.
    #[doc(hidden)]
    #[must_use]
    pub fn without_tunnel(mut self) -> Self {
        self.tunnels = false;
        self
    }

    pub(super) fn tunnelling_proxy(&self) -> Option<&Proxy> {
        self.proxy().filter(|_| self.tunnels)
    }

    /// The error for a failure to dial its addresses.
    #[doc(hidden)]
    pub fn unreachable_error(&self, error: std::io::Error) -> Error {
        let doing = match self.proxy() {
            Some(proxy) => format!("can't connect to the proxy {}", proxy.endpoint()),
            None => format!("can't connect to {}", self.target),
        };
        let error = Error::from_io(ErrorKind::Connect, doing, error);
        match error.remedy() {
            Some(_) => error,
            None => error.with_hint("check the host and port, and that the server is running"),
        }
    }
}

impl Context {
    /// Finds the way to an endpoint, or says why there is none.
    pub async fn route(&self, endpoint: &Endpoint) -> Result<Route> {
        let settings = self.settings();
        let rerouted = settings.connect_to.iter().find_map(|to| to.apply(endpoint));
        let mut target = rerouted.unwrap_or_else(|| endpoint.clone());
        self.check_port(&target)?;
        let Some(proxy) = settings.proxies.choose(endpoint)? else {
            return Ok(Route {
                addresses: self.permitted_addresses(&target).await?,
                target,
                proxy: None,
                tunnels: false,
            });
        };
        // Under an address rule, the proxy must not get a name that it could resolve otherwise.
        if proxy.kind() == ProxyKind::Socks5 || settings.address_rule.is_some() {
            let addresses = self.permitted_addresses(&target).await?;
            // A proxy gets one try, and more servers listen on IPv4.
            if let Some(address) = addresses.iter().min_by_key(|address| address.is_ipv6()) {
                target = Endpoint::new(target.scheme(), host_at(address.ip()), target.port());
            }
        }
        Ok(Route {
            addresses: self
                .resolve(proxy.endpoint(), ErrorKind::ProxyNotFound)
                .await?,
            target,
            proxy: Some(proxy),
            tunnels: true,
        })
    }

    /// The way to another port of the very machine that `route` reached, as for FTP's data.
    ///
    /// `peer` is the address of the socket that [`dial`](Self::dial) gave for `route`.
    pub fn route_beside(&self, route: &Route, peer: SocketAddr, port: u16) -> Result<Route> {
        let target = Endpoint::new(route.target.scheme(), route.target.host().clone(), port);
        self.check_port(&target)?;
        let mut address = peer;
        if route.proxy.is_none() {
            address.set_port(port);
        }
        Ok(Route {
            target,
            proxy: route.proxy.clone(),
            addresses: vec![address],
            tunnels: route.tunnels,
        })
    }

    fn check_port(&self, target: &Endpoint) -> Result<()> {
        match &self.settings().address_rule {
            Some(rule) if !rule.permits_port(target.scheme(), target.port()) => {
                let message = format!("port {} belongs to another service", target.port());
                Err(Error::new(ErrorKind::AddressRefused, message))
            }
            _ => Ok(()),
        }
    }

    async fn permitted_addresses(&self, target: &Endpoint) -> Result<Vec<SocketAddr>> {
        let mut addresses = self.resolve(target, ErrorKind::HostNotFound).await?;
        if let Some(rule) = &self.settings().address_rule {
            addresses.retain(|address| rule.permits_address(address.ip()));
        }
        if addresses.is_empty() {
            let message = format!("{} is not on the public Internet", target.host());
            return Err(Error::new(ErrorKind::AddressRefused, message));
        }
        Ok(addresses)
    }

    async fn resolve(&self, endpoint: &Endpoint, failure: ErrorKind) -> Result<Vec<SocketAddr>> {
        let (host, port) = (endpoint.host(), endpoint.port());
        let given = Resolve::find(&self.settings().resolve, endpoint);
        let mut addresses: Vec<_> = match given.or_else(|| known_addresses(host)) {
            Some(known) => known.into_iter().map(|ip| (ip, port).into()).collect(),
            None => {
                let lookup = retry_if_out_of_descriptors(|| {
                    tokio::net::lookup_host((host.to_string(), port))
                });
                let complaint = format!("{host} was not looked up in");
                within(self.connect_timeout(), lookup, complaint)
                    .await?
                    .map_err(|error| not_found(host, failure, error))?
                    .collect()
            }
        };
        TransferLog::record_current(|report, now| report.lookup_time = now);
        let wanted = self.settings().ip_version;
        addresses
            .retain(|address| wanted.is_none_or(|v| address.is_ipv4() == (v == IpVersion::V4)));
        if addresses.is_empty() {
            let version = match wanted {
                Some(IpVersion::V4) => "IPv4",
                Some(IpVersion::V6) => "IPv6",
                None => "IP",
            };
            return Err(Error::new(
                failure,
                format!("{host} has no {version} address"),
            ));
        }
        Ok(addresses)
    }
}

/// The addresses that need no lookup: a literal's, and loopback for `localhost` (RFC 6761).
fn known_addresses(host: &Host) -> Option<Vec<IpAddr>> {
    match host {
        Host::Name(name) => (name.trim_end_matches('.').rsplit('.').next() == Some("localhost"))
            .then(|| vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]),
        literal => literal_address(literal).map(|address| vec![address]),
    }
}

fn not_found(host: &Host, kind: ErrorKind, error: std::io::Error) -> Error {
    let what = match kind {
        ErrorKind::ProxyNotFound => "proxy",
        _ => "host",
    };
    if descriptors::is_shortage(&error) {
        return Error::from_io(kind, format_args!("can't look up the {what}"), error);
    }
    // The system's resolver tells a passing failure from an unknown name only in words.
    let passing = error.to_string().to_lowercase().contains("temporary");
    Error::new(kind, format!("can't find the {what} {}", host.readable()))
        .with_hint("check the name and the network")
        .with_retryable(passing)
        .with_source(error)
}
