//! anyget against real servers, one module a protocol. `tests/real-servers/run` runs these.

mod downloads;
mod ftp;
#[allow(dead_code, reason = "each protocol's module uses a part of it")]
mod lab;

mod http;
mod proxies;
mod telnet;
