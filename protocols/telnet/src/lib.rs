//! The `telnet:` handler of anyget.
//!
//! A URL opens a [`Session`](anyget_core::Session) that is tied to no terminal. Options are
//! negotiated while the session is read, and its data comes without telnet's framing.
//!
//! ```
//! use std::io::Write;
//! use std::time::Duration;
//!
//! use anyget_core::{Context, Handler};
//! use anyget_telnet::TelnetHandler;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let server = std::net::TcpListener::bind("127.0.0.1:0")?;
//! let request = format!("telnet://{}", server.local_addr()?).parse()?;
//! let response = TelnetHandler::new().open(request, &Context::new()).await?;
//! let (mut caller, _) = server.accept()?;
//! caller.write_all(b"Welcome\r\nName? ")?;
//!
//! let mut session = response.into_session()?;
//! let screen = session.wait_for("Name? ", Duration::from_secs(30)).await?;
//! assert!(screen.starts_with(b"Welcome"));
//! session.send("guest\n").await?;
//! # Ok(())
//! # }
//! ```

mod codes;
mod driver;
mod environ;
mod handler;
mod machine;
mod negotiation;
mod options;
mod socket;
#[cfg(test)]
mod tests;
mod wire;

pub use handler::TelnetHandler;
pub use options::TelnetOptions;
