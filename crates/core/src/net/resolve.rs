//! Giving a name addresses, with no lookup.

use std::net::IpAddr;
use std::str::FromStr;

use anyget_url::Host;

use crate::{Endpoint, Error, ErrorKind, Result};

/// The addresses of a name for one port, read from `HOST:PORT:ADDRESS[,ADDRESS]...`.
///
/// A `HOST` of `*` fits any name.
///
/// ```
/// let rule: anyget_core::Resolve = "www.example:443:127.0.0.1,[::1]".parse()?;
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolve {
    host: Option<Host>,
    port: u16,
    addresses: Vec<IpAddr>,
}

impl Resolve {
    pub(super) fn find(rules: &[Self], endpoint: &Endpoint) -> Option<Vec<IpAddr>> {
        let last_for = |host: Option<&Host>| {
            (rules.iter()).rfind(|rule| rule.host.as_ref() == host && rule.port == endpoint.port())
        };
        let is_name = matches!(endpoint.host(), Host::Name(_));
        let rule = last_for(Some(endpoint.host())).or_else(|| last_for(None).filter(|_| is_name));
        rule.map(|rule| rule.addresses.clone())
    }

    fn parse(text: &str) -> Option<Self> {
        // curl's `+` lets a rule expire from a cache, and we keep none.
        let (host, rest) = text.trim_start_matches('+').split_once(':')?;
        let (port, addresses) = rest.split_once(':')?;
        let address = |text: &str| text.trim().trim_matches(['[', ']']).parse().ok();
        Some(Self {
            host: match host {
                "*" => None,
                name => Some(name.parse().ok()?),
            },
            port: port.parse().ok()?,
            addresses: addresses.split(',').map(address).collect::<Option<_>>()?,
        })
    }
}

impl FromStr for Resolve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("\"{text}\" is not a rule"))
                .with_hint("write HOST:PORT:ADDRESS, with commas between addresses")
        })
    }
}
