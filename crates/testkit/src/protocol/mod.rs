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

pub use self::ftp::Ftp;
pub use self::gopher::Gopher;
pub use self::http::Http;
pub use self::nntp::Nntp;
pub use self::proxy::{http::HttpProxy, socks::Socks5};
pub use self::scripted::Scripted;
pub use self::telnet::Telnet;
pub use self::wais::Wais;
pub use self::z3950::Z3950;
pub use crate::server::protocol::Protocol;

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
