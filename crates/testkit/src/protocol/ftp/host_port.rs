//! RFC 959's `host-port`: an address and a port as six numbers, in `PORT` and in the reply to `PASV`.

use std::net::{Ipv4Addr, SocketAddrV4};

use crate::text;

pub(crate) fn parse(numbers: &[u8]) -> Option<SocketAddrV4> {
    let numbers = numbers.split(|&byte| byte == b',').map(text::parse);
    let [a, b, c, d, high, low] = numbers.collect::<Option<Vec<u8>>>()?.try_into().ok()?;
    let port = u16::from_be_bytes([high, low]);
    Some(SocketAddrV4::new([a, b, c, d].into(), port))
}

pub(crate) fn format(address: Ipv4Addr, port: u16) -> String {
    let ([a, b, c, d], [high, low]) = (address.octets(), port.to_be_bytes());
    format!("{a},{b},{c},{d},{high},{low}")
}
