//! What a protocol gives the server.

use std::io;
use std::sync::Mutex;

use super::client::Client;

/// A protocol of this crate. No other crate can add one: a [`Script`](crate::Script) is for that.
#[expect(private_bounds, reason = "the private bound seals the trait")]
pub trait Protocol: Serve {}

/// The server's side of a protocol. The value holds what is served.
pub(crate) trait Serve: Default + Send + 'static {
    const SCHEME: &str;
    const TLS_SCHEME: &str = Self::SCHEME;

    /// Talks to one client. An error cuts the connection.
    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()>;

    /// Tells a client that there are too many.
    async fn send_busy(_client: &mut Client) -> io::Result<()> {
        Ok(())
    }
}
