//! The settings for reading news.

use anyget_core::Result;

use crate::server::Server;

/// How to read news. Set them on the [handler](crate::NntpHandler::with_options), or on one
/// [request](anyget_core::Request::with_options).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NntpOptions {
    pub(crate) mbox: bool,
    pub(crate) server: Option<Server>,
}

impl NntpOptions {
    /// Groups open as listings, and the machine's settings name the default server.
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens a group, a range or an article as one stream of its articles, in the mboxrd format.
    ///
    /// The request's [limit](anyget_core::Request::with_limit) keeps the newest so many.
    #[must_use]
    pub fn with_mbox(mut self, mbox: bool) -> Self {
        self.mbox = mbox;
        self
    }

    /// Names the server for URLs that have none: `HOST`, `HOST:PORT`, or a URL such as
    /// `nntps://HOST`.
    ///
    /// Without one here or on the handler, it is `NNTPSERVER`, else the system's news server file,
    /// else `news` in this machine's domain.
    pub fn with_server(mut self, server: &str) -> Result<Self> {
        self.server = Some(Server::parse(server, "the options")?);
        Ok(self)
    }
}
