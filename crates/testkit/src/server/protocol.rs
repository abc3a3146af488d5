//! What a protocol gives the server.

use std::io;
use std::sync::Mutex;

use super::client::Client;
use crate::rule::answer::Kind;

/// A protocol of this crate. No other crate can add one: a [`Script`](crate::Script) is for that.
#[expect(private_bounds, reason = "the private bound seals the trait")]
pub trait Protocol: Serve + Default {}

/// The server's side of a protocol. The value holds what is served.
pub(crate) trait Serve: Send + 'static {
    const SCHEME: &str;
    const TLS_SCHEME: &str = Self::SCHEME;
    /// Whether a client can tell a whole reply from one that a close has cut.
    const MARKS_REPLY_ENDS: bool = false;

    /// Whether it can send a rule's reply of this kind. Every protocol can send bytes.
    fn can_send(_answer: &Kind) -> bool {
        false
    }

    /// Talks to one client. An error cuts the connection.
    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()>;

    /// Tells a client that there are too many.
    async fn send_busy(_client: &mut Client) -> io::Result<()> {
        Ok(())
    }
}
