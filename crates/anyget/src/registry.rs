//! The handlers that come with anyget.

use crate::Registry;

/// A registry of every protocol that this build has a feature for.
pub fn default_registry() -> Registry {
    #[allow(unused_mut, reason = "a build may have no protocol")]
    let mut registry = Registry::new();
    #[cfg(feature = "file")]
    registry.register(crate::file::FileHandler::new());
    #[cfg(feature = "ftp")]
    registry.register(crate::ftp::FtpHandler::new());
    #[cfg(feature = "gopher")]
    registry.register(anyget_gopher::GopherHandler::new());
    #[cfg(feature = "http")]
    registry.register(crate::http::HttpHandler::new());
    #[cfg(feature = "nntp")]
    registry.register(anyget_nntp::NntpHandler::new());
    #[cfg(feature = "telnet")]
    registry.register(crate::telnet::TelnetHandler::new());
    #[cfg(feature = "wais")]
    registry.register(anyget_wais::WaisHandler::new());
    #[cfg(feature = "z3950")]
    registry.register(anyget_z3950::Z3950Handler::new());
    registry
}
