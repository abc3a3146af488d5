//! From a host's name to a connection.

pub(crate) mod address_rule;
pub(crate) mod connect_to;
pub(crate) mod connection;
pub(crate) mod dial;
pub(crate) mod endpoint;
pub(crate) mod exchange;
pub(crate) mod idle;
pub(crate) mod pool;
pub(crate) mod proxy;
pub(crate) mod route;
mod socks;
#[cfg(feature = "tls")]
pub(crate) mod tls;
mod tunnel;
#[cfg(feature = "tls")]
mod verifier;
