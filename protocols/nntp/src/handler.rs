//! The handler.

use anyget_core::{
    Capability, Context, Endpoint, Error, ErrorKind, Exchange, Format, Handler, Metadata, Pool,
    PoolKey, Pooled, Request, Response, Result, Url, async_trait,
};

use crate::NntpOptions;
use crate::article::{MEDIA_TYPE, readable};
use crate::fetch::Fetch;
use crate::server::System;
use crate::session::lease::Lease;
use crate::session::{Session, check_login};
use crate::target::{self, is_secure};
use crate::unread::Unread;

/// Opens `news:` and `nntp:` URLs and, with the `tls` feature, `snews:` and `nntps:` URLs.
///
/// It keeps connections for the next request, and its clones share them.
///
/// | Of | Attributes |
/// | --- | --- |
/// | a group's entry | `description`, `low`, `high`, `status` |
/// | a group's metadata | `low`, `high`, `count` |
/// | an article's entry | `number`, `message_id`, `author`, `references` |
/// | an article's metadata | the same, and `subject` |
#[derive(Clone, Debug, Default)]
pub struct NntpHandler {
    options: NntpOptions,
    pool: Pool<Session>,
}

impl NntpHandler {
    /// A handler with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the options for requests that bring none.
    #[must_use]
    pub fn with_options(mut self, options: NntpOptions) -> Self {
        self.options = options;
        self
    }

    async fn fetch(&self, request: &Request, context: &Context) -> Result<Response> {
        let options = request.options().unwrap_or(&self.options);
        let fetch = Fetch::new(request, options.mbox)?;
        request.login().as_ref().map_or(Ok(()), check_login)?;
        if request.url().host().is_none() {
            return self.hand_over(request.url(), options);
        }
        let server = Endpoint::from_url(request.url())?;
        let key = PoolKey::new(&server, request, context);
        let exchange = NewsExchange {
            fetch,
            request,
            server,
            context,
        };
        self.pool.run(&key, context, &exchange).await
    }

    fn hand_over(&self, url: &Url, options: &NntpOptions) -> Result<Response> {
        let redirect = match options.server.as_ref().or(self.options.server.as_ref()) {
            Some(server) => server.take_over(url)?,
            None => System::read().choose()?.take_over(url)?,
        };
        Ok(Response::new(Metadata::new(url), redirect))
    }
}

#[async_trait]
impl Handler for NntpHandler {
    fn schemes(&self) -> &[&str] {
        &[
            "news",
            "nntp",
            #[cfg(feature = "tls")]
            "nntps",
            #[cfg(feature = "tls")]
            "snews",
        ]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let opened = self.fetch(&request, context).await;
        opened.map_err(|error| error.with_url(request.url()))
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        capability == Capability::Login || (capability == Capability::Tls && cfg!(feature = "tls"))
    }

    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        target::search_url(url, words)
    }

    fn variant(&self, request: &Request) -> Option<String> {
        let options = request.options().unwrap_or(&self.options);
        // A URL with no host is handed over, whatever is asked of it.
        request.url().host()?;
        let is_filtered =
            request.options::<Unread>().is_some() && target::group_of(request.url()).is_some();
        let variant = match (options.mbox, is_filtered) {
            (true, true) => "mbox-unread",
            (true, false) => "mbox",
            (false, true) => "unread",
            (false, false) => return None,
        };
        Some(variant.to_owned())
    }

    fn formats(&self) -> Vec<Format> {
        vec![Format::new(MEDIA_TYPE, |article, metadata| {
            Ok(readable::render(article, metadata.charset()))
        })]
    }
}

struct NewsExchange<'a> {
    fetch: Fetch<'a>,
    request: &'a Request,
    server: Endpoint,
    context: &'a Context,
}

impl Exchange for NewsExchange<'_> {
    type Connection = Session;
    type Output = Response;

    async fn dial(&self) -> Result<Session> {
        let secure = is_secure(self.request.url());
        let connection = self
            .context
            .connect_with_tls_if(secure, &self.server)
            .await?;
        let upgrade = (self.request.requires_tls() && !secure).then(|| self.server.host());
        Session::open(connection, upgrade, self.request.login()).await
    }

    async fn run(&self, session: Pooled<Session>) -> Result<Response> {
        self.fetch.run(Lease::new(session)).await
    }

    /// Servers dismiss an idle client with all sorts of codes, so most failures may mean that.
    fn may_be_stale(&self, error: &Error) -> bool {
        !matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::Limit | ErrorKind::Timeout
        )
    }
}
