//! Proxies, and which one a URL uses.

use std::str::FromStr;

use anyget_url::{Host, Url};

use super::endpoint::literal_address;
use crate::{Endpoint, Error, ErrorKind, Login, Network, Result};

/// curl's port for a proxy of any kind that names none.
const DEFAULT_PORT: u16 = 1080;

/// How a proxy is spoken to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProxyKind {
    /// `http://`: it gets `http:` URLs as they are, and everything else through CONNECT.
    Http,
    /// `socks5://`: we look names up, and it gets addresses.
    Socks5,
    /// `socks5h://`: it looks names up.
    Socks5WithNames,
}

/// A proxy, read from `[SCHEME://][USER:PASSWORD@]HOST[:PORT]`. The defaults are HTTP and 1080.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Proxy {
    kind: ProxyKind,
    endpoint: Endpoint,
    login: Option<Login>,
    always_tunnels: bool,
}

impl Proxy {
    /// How it is spoken to.
    pub fn kind(&self) -> ProxyKind {
        self.kind
    }

    /// Where it is.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The login that it gets.
    pub fn login(&self) -> Option<&Login> {
        self.login.as_ref()
    }

    /// Whether even `http:` URLs go [through a tunnel](Proxies::with_tunnel).
    #[doc(hidden)]
    pub fn always_tunnels(&self) -> bool {
        self.always_tunnels
    }
}

impl FromStr for Proxy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unusable = |reason: &str| {
            Error::new(ErrorKind::Usage, format!("can't use the proxy: {reason}"))
                .with_hint("write http://, socks5:// or socks5h://, then HOST:PORT")
        };
        let text = text.trim();
        let url = match text.contains("://") {
            true => Url::parse(text),
            false => Url::parse(&format!("http://{text}")),
        };
        let url = url.map_err(|error| unusable(&error.to_string()))?;
        let kind = match url.scheme() {
            "http" => ProxyKind::Http,
            "socks5" => ProxyKind::Socks5,
            "socks5h" => ProxyKind::Socks5WithNames,
            other => return Err(unusable(&format!("{other} proxies are not supported"))),
        };
        Ok(Self {
            kind,
            endpoint: Endpoint::with_default_port(&url, DEFAULT_PORT)
                .map_err(|error| unusable(error.message()))?,
            login: Login::from_url(&url),
            always_tunnels: false,
        })
    }
}

/// Which proxy each scheme uses, and which hosts use none.
#[derive(Clone, Debug, Default)]
pub struct Proxies {
    /// A variable that can't be read fails only the URLs that would use it.
    by_scheme: Vec<(String, Result<Proxy>)>,
    for_all: Option<Result<Proxy>>,
    exceptions: Vec<Exception>,
    login: Option<Login>,
    always_tunnels: bool,
}

#[derive(Clone, Debug)]
enum Exception {
    Everything,
    Network(Network),
    Domain(String),
}

impl Proxies {
    /// No proxies.
    pub fn new() -> Self {
        Self::default()
    }

    /// The proxies that the variables `<scheme>_proxy`, `all_proxy` and `no_proxy` name.
    ///
    /// Upper-case names count too, after lower-case ones. `HTTP_PROXY` does not, because a web
    /// server lets its visitors set that for the programs that it runs.
    pub fn from_env() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        Self::from_variables(std::env::vars_os().filter_map(text))
    }

    pub(crate) fn from_variables(variables: impl Iterator<Item = (String, String)>) -> Self {
        let mut variables: Vec<_> = variables
            .filter(|(name, _)| name.ends_with("_proxy") || name.ends_with("_PROXY"))
            .filter(|(name, value)| name != "HTTP_PROXY" && !value.trim().is_empty())
            .collect();
        // Lower case sorts last, and the last setting wins.
        variables.sort();
        let mut proxies = Self::new();
        for (name, value) in variables {
            let proxy = value
                .parse()
                .map_err(|error: Error| error.with_hint(format!("correct or unset {name}")));
            match name.to_ascii_lowercase().trim_end_matches("_proxy") {
                "no" => proxies = proxies.with_exceptions(&value),
                "all" => proxies.for_all = Some(proxy),
                scheme => proxies.by_scheme.push((scheme.to_owned(), proxy)),
            }
        }
        proxies
    }

    /// Sends every scheme through this proxy, or through none, in place of all set so far.
    #[must_use]
    pub fn with_all(mut self, proxy: impl Into<Option<Proxy>>) -> Self {
        self.by_scheme.clear();
        self.for_all = proxy.into().map(Ok);
        self
    }

    /// Sends one scheme through this proxy.
    #[must_use]
    pub fn with_scheme(mut self, scheme: &str, proxy: Proxy) -> Self {
        self.by_scheme
            .push((scheme.to_ascii_lowercase(), Ok(proxy)));
        self
    }

    /// Sets what is reached directly: domains, addresses and networks between commas, or `*`.
    #[must_use]
    pub fn with_exceptions(mut self, list: &str) -> Self {
        let items = list.split([',', ' ']).filter(|item| !item.is_empty());
        self.exceptions = items.filter_map(Exception::parse).collect();
        self
    }

    /// Gives this login to each proxy whose URL has none.
    #[must_use]
    pub fn with_login(mut self, login: impl Into<Option<Login>>) -> Self {
        self.login = login.into();
        self
    }

    /// Never lets an HTTP proxy read a request: every scheme goes through CONNECT.
    #[must_use]
    pub fn with_tunnel(mut self, always: bool) -> Self {
        self.always_tunnels = always;
        self
    }

    pub(crate) fn choose(&self, endpoint: &Endpoint) -> Result<Option<Proxy>> {
        let host = endpoint.host();
        if self.exceptions.iter().any(|exception| exception.fits(host)) {
            return Ok(None);
        }
        // A variable's name can't hold the dot of `z39.50s`.
        let scheme = endpoint.scheme().replace('.', "_");
        let mut by_scheme = self.by_scheme.iter();
        let own = by_scheme.rfind(|(name, _)| name.replace('.', "_") == scheme);
        let proxy = own.map(|pair| &pair.1).or(self.for_all.as_ref());
        Ok(proxy.cloned().transpose()?.map(|proxy| Proxy {
            login: proxy.login.or_else(|| self.login.clone()),
            always_tunnels: self.always_tunnels,
            ..proxy
        }))
    }
}

impl Exception {
    fn parse(item: &str) -> Option<Self> {
        if item == "*" {
            return Some(Self::Everything);
        }
        if let Ok(network) = item.trim_matches(['[', ']']).parse() {
            return Some(Self::Network(network));
        }
        let domain = Host::parse(item.trim_start_matches('*').trim_matches('.')).ok()?;
        Some(Self::Domain(domain.to_string()))
    }

    fn fits(&self, host: &Host) -> bool {
        match (self, host) {
            (Self::Everything, _) => true,
            (Self::Network(network), _) => {
                literal_address(host).is_some_and(|address| network.contains(address))
            }
            (Self::Domain(domain), Host::Name(name)) => name
                .trim_end_matches('.')
                .strip_suffix(domain.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
            (Self::Domain(_), _) => false,
        }
    }
}
