//! What stands between suppaftp and its sockets.
//!
//! suppaftp takes only a `TcpStream`, but lets a "TLS connector" wrap it. Ours wraps every
//! connection, encrypted or not, and so adds what suppaftp lacks: timeouts, a trace without
//! secrets, patience with odd replies, and commands sent ahead.

mod channel;
mod encoding;
mod ledger;
mod line;
mod socket;
mod wire;

pub(crate) use channel::{Channel, Connector};
pub(crate) use encoding::{ACCOUNT, Bytewise, PASSWORD, spell};
#[cfg(test)]
pub(crate) use line::Line;
pub(crate) use socket::Tls;
pub(crate) use wire::SharedWire;
