//! Mock servers of the classic Internet, for testing any client.
//!
//! Each mock starts on a free loopback port in one call, runs on a thread of its own, and stops
//! when it is dropped. So it suits a plain `#[test]` as well as any async runtime.
//!
//! ```
//! use std::io::{Read, Write};
//! use anyget_testkit::{Fault, GopherMock};
//!
//! let gopher = GopherMock::start();
//! gopher.file("/hello.txt", "Hello, world").fault(Fault::cut_after(5));
//!
//! let mut client = std::net::TcpStream::connect(gopher.address())?;
//! client.write_all(b"/hello.txt\r\n")?;
//! let mut reply = String::new();
//! client.read_to_string(&mut reply)?;
//!
//! assert_eq!(reply, "Hello");
//! gopher.assert_received("/hello.txt");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! [`Mock`] has the verbs that all share, and each alias, such as [`FtpMock`], adds its own.

#[cfg(feature = "conformance")]
mod conformance;
mod content;
mod expectation;
mod fault;
mod folder;
mod lock;
mod mock;
pub mod protocol;
mod recording;
mod rule;
mod script;
mod server;
mod setup;
#[cfg(test)]
mod tests;
mod text;
mod torture;
mod transcript;

#[cfg(feature = "conformance")]
pub use conformance::Conformance;
pub use content::{document::Document, menu::Menu, reply::Reply};
pub use fault::Fault;
pub use folder::{FolderMocks, FolderSetup};
use lock::lock;
pub use mock::Mock;
pub use protocol::ftp::{FtpMock, dialect::Dialect};
pub use protocol::gopher::GopherMock;
pub use protocol::http::HttpMock;
pub use protocol::nntp::{NntpMock, article::Article};
pub use protocol::proxy::{http::HttpProxyMock, socks::Socks5Mock};
pub use protocol::scripted::ScriptedMock;
pub use protocol::telnet::TelnetMock;
pub use protocol::wais::WaisMock;
pub use protocol::z3950::Z3950Mock;
pub use recording::{Recording, recorder::RecordingMock, replay::ReplayMock};
pub use rule::{Rule, answer::Answer};
pub use script::Script;
pub use setup::{Setup, Tls};
pub use torture::{Torture, Trial};
pub use transcript::Received;
