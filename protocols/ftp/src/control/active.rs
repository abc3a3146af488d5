//! Naming our port to the server in active mode.
//!
//! suppaftp listens and checks who connects, but it sends only `PORT` on IPv4, and only its own
//! address. So its command is rewritten on the way out.

use std::net::{IpAddr, SocketAddr};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PortCommand {
    /// The address to name in place of the listener's.
    pub(crate) address: Option<IpAddr>,
    /// Whether IPv4 uses `EPRT` too (RFC 2428).
    pub(crate) is_extended: bool,
}

impl PortCommand {
    /// Ours for suppaftp's `PORT` or `EPRT`, and `None` for any other command.
    pub(super) fn rewrite(self, command: &[u8]) -> Option<Vec<u8>> {
        let listener = listener(str::from_utf8(command).ok()?)?;
        let port = listener.port();
        let command = match self.address.unwrap_or(listener.ip()) {
            IpAddr::V6(address) => format!("EPRT |2|{address}|{port}|"),
            IpAddr::V4(address) if self.is_extended => format!("EPRT |1|{address}|{port}|"),
            IpAddr::V4(address) => {
                let ([a, b, c, d], [high, low]) = (address.octets(), port.to_be_bytes());
                format!("PORT {a},{b},{c},{d},{high},{low}")
            }
        };
        Some(command.into())
    }
}

fn listener(command: &str) -> Option<SocketAddr> {
    if let Some(fields) = command.strip_prefix("EPRT |2|") {
        let (address, port) = fields.trim_end_matches('|').split_once('|')?;
        return Some(SocketAddr::new(address.parse().ok()?, port.parse().ok()?));
    }
    let numbers = command
        .strip_prefix("PORT ")?
        .split(',')
        .map(|it| it.parse().ok());
    let [a, b, c, d, high, low] = numbers.collect::<Option<Vec<u8>>>()?.try_into().ok()?;
    Some(([a, b, c, d], u16::from_be_bytes([high, low])).into())
}
