//! Proxies that reach loopback and nothing else.

mod forward;
pub(crate) mod http;
pub(crate) mod socks;
