//! The protocols that a [`Mock`](crate::Mock) can speak. Only generic code needs these names.

pub(crate) mod ftp;
pub(crate) mod gopher;
pub(crate) mod http;
pub(crate) mod nntp;
pub(crate) mod proxy;
pub(crate) mod scripted;
pub(crate) mod telnet;
pub(crate) mod wais;
pub(crate) mod z3950;

use std::io;
use std::sync::Mutex;

pub use self::ftp::Ftp;
pub use self::gopher::Gopher;
pub use self::http::Http;
pub use self::nntp::Nntp;
pub use self::proxy::{http::HttpProxy, socks::Socks5};
pub use self::scripted::Scripted;
pub use self::telnet::Telnet;
pub use self::wais::Wais;
pub use self::z3950::Z3950;
use crate::server::Wire;

/// A protocol of this crate. No other crate can add one: a [`Script`](crate::Script) is for that.
#[expect(private_bounds, reason = "the private bound seals the trait")]
pub trait Protocol: Serve {}

/// The server's side of a protocol. The value holds what is served.
pub(crate) trait Serve: Default + Send + 'static {
    const SCHEME: &str;
    const TLS_SCHEME: &str = Self::SCHEME;

    /// Talks to one client. An error cuts the connection.
    async fn serve(site: &Mutex<Self>, wire: &mut Wire) -> io::Result<()>;

    /// Tells a client that there are too many.
    async fn turn_away(_wire: &mut Wire) -> io::Result<()> {
        Ok(())
    }
}

/// Makes each type a [`Protocol`], whose `Debug` leaves out the content.
macro_rules! protocols {
    ($($name:ident),*) => {$(
        impl Protocol for $name {}

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

protocols!(
    Ftp, Gopher, Http, HttpProxy, Nntp, Scripted, Socks5, Telnet, Wais, Z3950
);
