//! Keeping strangers' URLs away from private networks and other services.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use anyget_url::default_port;
use ipnet::{IpNet, Ipv4Net, Ipv6Net};

use crate::{Error, ErrorKind, Result};

/// The IPv4 blocks that IANA lists as not globally reachable, and multicast.
const NOT_PUBLIC_V4: [([u8; 4], u8); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// The blocks inside global unicast (2000::/3) that are not public: Teredo and documentation.
const NOT_PUBLIC_V6: [([u16; 2], u8); 3] =
    [([0x2001, 0], 23), ([0x2001, 0xdb8], 32), ([0x3fff, 0], 20)];

/// Below 1024, only these ports are commonly a second home for web and gopher servers.
const LOW_PORTS_FOR_ANY_SCHEME: [u16; 10] = [70, 71, 72, 80, 81, 82, 88, 105, 210, 443];

/// Ports above 1023 of services that would take a selector or request as a command.
const OTHER_SERVICES: [u16; 29] = [
    1080, 1433, 1719, 1720, 1723, 1883, 2049, 2375, 2376, 2525, 3306, 3389, 3659, 4045, 4190, 5060,
    5061, 5432, 5900, 6000, 6379, 6566, 6665, 6666, 6667, 6668, 6669, 6697, 11211,
];

/// A block of addresses, read from `192.0.2.0/24`, `2001:db8::/32` or one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Network(IpNet);

impl Network {
    /// Whether the address is in the block. An IPv4 address counts in its IPv6 form too.
    pub fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }
}

impl From<IpAddr> for Network {
    fn from(address: IpAddr) -> Self {
        Self(address.to_canonical().into())
    }
}

impl FromStr for Network {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let network = text.parse().map(Self);
        network
            .or_else(|_| text.parse::<IpAddr>().map(Self::from))
            .map_err(|_| {
                Error::new(ErrorKind::Usage, format!("\"{text}\" is not a network"))
                    .with_hint("write an address, or a block such as 192.168.1.0/24")
            })
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which addresses and ports may be dialled, for programs that open strangers' URLs.
///
/// It is judged on the address really dialled, after DNS and on every redirect.
///
/// ```
/// use anyget_core::AddressRule;
///
/// let rule = AddressRule::public_only().with_allowed("192.168.7.0/24".parse()?);
/// assert!(rule.permits_address([192, 168, 7, 1].into()));
/// assert!(!rule.permits_address([192, 168, 8, 1].into()));
/// assert!(!rule.permits_port("gopher", 25));
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AddressRule {
    allowed: Vec<Network>,
    allowed_ports: Vec<u16>,
}

impl AddressRule {
    /// Refuses loopback, private, link-local and reserved addresses, and other services' ports.
    pub fn public_only() -> Self {
        Self {
            allowed: Vec::new(),
            allowed_ports: Vec::new(),
        }
    }

    /// Permits a network as well.
    #[must_use]
    pub fn with_allowed(mut self, network: Network) -> Self {
        self.allowed.push(network);
        self
    }

    /// Permits a port as well.
    #[must_use]
    pub fn with_allowed_port(mut self, port: u16) -> Self {
        self.allowed_ports.push(port);
        self
    }

    /// Whether the address may be dialled.
    pub fn permits_address(&self, address: IpAddr) -> bool {
        let allowed = self.allowed.iter().any(|network| network.contains(address));
        allowed
            || match address.to_canonical() {
                IpAddr::V4(address) => is_public_v4(address),
                IpAddr::V6(address) => is_public_v6(address),
            }
    }

    /// Whether a URL of this scheme may name the port: its own, or one that is no other service's.
    pub fn permits_port(&self, scheme: &str, port: u16) -> bool {
        self.allowed_ports.contains(&port)
            || default_port(scheme) == Some(port)
            || LOW_PORTS_FOR_ANY_SCHEME.contains(&port)
            || (port >= 1024 && !OTHER_SERVICES.contains(&port))
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !NOT_PUBLIC_V4
        .iter()
        .any(|&(start, bits)| Ipv4Net::new_assert(start.into(), bits).contains(&address))
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| Ipv4Addr::from(u32::from(high) << 16 | u32::from(low));
    match address.segments() {
        // NAT64 and 6to4 lead to the IPv4 address inside them.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(embedded(high, low))
        }
        [0x2000..=0x3fff, ..] => !NOT_PUBLIC_V6.iter().any(|&([first, second], bits)| {
            let start = Ipv6Addr::new(first, second, 0, 0, 0, 0, 0, 0);
            Ipv6Net::new_assert(start, bits).contains(&address)
        }),
        _ => false,
    }
}
