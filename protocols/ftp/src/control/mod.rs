//! The layer between suppaftp and its sockets.
//!
//! suppaftp runs the protocol: the login, `AUTH TLS`, the passive modes, `REST` and transfers. It
//! takes only a `TcpStream`, but lets a "TLS connector" wrap it. Ours wraps every connection,
//! encrypted or not, and adds timeouts, a trace without secrets, pipelining, and the repair of
//! replies that suppaftp would misread.
//!
//! The layer relies on the order in which suppaftp writes and reads, so the dependency is pinned
//! to one minor version:
//!
//! - The connector gets the control connection first, and then each data connection.
//! - A command is one write, and its reply is read before the next command.
//! - A transfer is `EPSV` or `PASV`, the dial, any `REST`, and then its own command. In active mode
//!   it is `PORT` or `EPRT`, any `REST`, its own command, and then the server's call.
//! - `AUTH TLS` is followed at once by `PBSZ` and `PROT`.
//! - The last line of a reply gives its status.

mod active;
mod channel;
mod dialogue;
mod encoding;
mod pipeline;
mod repair;
mod socket;
mod stream;

pub(crate) use active::PortCommand;
pub(crate) use channel::{Channel, Connector};
pub(crate) use dialogue::SharedDialogue;
pub(crate) use encoding::{ACCOUNT, Bytewise, PASSWORD, latin1};
#[cfg(any(fuzzing, test))]
pub(crate) use repair::Framer;
pub(crate) use socket::Tls;
#[cfg(test)]
pub(crate) use stream::ControlStream;

/// suppaftp's client, on our layer.
pub(crate) type Ftp = suppaftp::tokio::ImplAsyncFtpStream<Channel>;
