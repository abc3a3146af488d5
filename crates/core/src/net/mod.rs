//! From a host's name to a connection.

pub(crate) mod address_rule;
#[cfg(feature = "tls")]
pub(crate) mod client_certificate;
pub(crate) mod connect_to;
pub(crate) mod connection;
pub(crate) mod dial;
pub(crate) mod endpoint;
pub(crate) mod exchange;
pub(crate) mod idle;
pub(crate) mod ip_version;
#[cfg(feature = "tls")]
mod pem;
pub(crate) mod pool;
pub(crate) mod proxy;
pub(crate) mod resolve;
pub(crate) mod route;
mod socks;
#[cfg(feature = "tls")]
mod tls;
#[cfg(feature = "tls")]
pub(crate) mod tls_settings;
#[cfg(feature = "tls")]
pub(crate) mod trust;
mod tunnel;
#[cfg(feature = "tls")]
mod verifier;
