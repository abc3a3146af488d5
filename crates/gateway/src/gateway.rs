//! The settings of a gateway.

use std::net::IpAddr;

use anyget::{AddressRule, Client, Host, Netrc, Network, Proxies, Remedy};

use crate::charset::BrowserCharset;
use crate::pages::SettingNames;

/// The settings of a gateway, which [`bind`](Self::bind) turns into a [`Server`](crate::Server).
#[derive(Clone, Debug)]
pub struct Gateway {
    pub(crate) client: Client,
    address_rule: AddressRule,
    visitors: Vec<Network>,
    pub(crate) host_names: Vec<Host>,
    pub(crate) charset: Option<BrowserCharset>,
    pub(crate) setting_names: SettingNames,
}

impl Gateway {
    /// A gateway for this machine's browsers, to the public Internet.
    pub fn new() -> Self {
        Self {
            client: Client::new(),
            address_rule: AddressRule::public_only(),
            visitors: Vec::new(),
            host_names: Vec::new(),
            charset: None,
            setting_names: |_| None,
        }
    }

    /// Opens URLs with this client's handlers, timeouts and trust.
    ///
    /// Its netrc, proxies, HTTP options and address rule are not used: they are not for visitors.
    #[must_use]
    pub fn with_client(self, client: Client) -> Self {
        Self { client, ..self }
    }

    /// Sets what visitors may reach. The default is [`AddressRule::public_only`].
    #[must_use]
    pub fn with_address_rule(self, address_rule: AddressRule) -> Self {
        Self {
            address_rule,
            ..self
        }
    }

    /// Serves the browsers of a network. Once any is named, loopback too must be named to be served.
    #[must_use]
    pub fn with_visitors(mut self, network: Network) -> Self {
        self.visitors.push(network);
        self
    }

    /// Shows the gateway's own pages under this name, as well as under its address.
    #[must_use]
    pub fn with_host_name(mut self, name: Host) -> Self {
        self.host_names.push(name);
        self
    }

    /// Sends pages and plain text in this charset. With none, pages are in UTF-8 and plain text
    /// is unchanged.
    #[must_use]
    pub fn with_charset(self, charset: impl Into<Option<BrowserCharset>>) -> Self {
        let charset = charset.into();
        Self { charset, ..self }
    }

    /// Lets error pages name the setting that would permit a visitor, a host name or a target.
    ///
    /// A command gives its flags here. Without this the pages speak in general words.
    #[must_use]
    pub fn with_setting_names(self, setting_names: fn(Remedy) -> Option<&'static str>) -> Self {
        Self {
            setting_names,
            ..self
        }
    }

    /// Whether it would serve machines that nobody has named, if it listened on `address`.
    pub(crate) fn is_exposed_on(&self, address: IpAddr) -> bool {
        self.visitors.is_empty() && !is_loopback(address)
    }

    pub(crate) fn admits(&self, visitor: IpAddr) -> bool {
        match &self.visitors[..] {
            [] => is_loopback(visitor),
            networks => networks.iter().any(|network| network.contains(visitor)),
        }
    }

    /// The settings with a client that has none of the operator's logins and proxies.
    pub(crate) fn confined(self) -> Self {
        let context = self.client.context().clone();
        let context = context
            .with_proxies(Proxies::new())
            .with_address_rule(self.address_rule.clone());
        let client = self.client.with_context(context).with_netrc(Netrc::new());
        Self { client, ..self }
    }
}

impl Default for Gateway {
    fn default() -> Self {
        Self::new()
    }
}

fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}
