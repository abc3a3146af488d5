//! The client, and its settings.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use super::limits::Limits;
use crate::meter::MinSpeed;
use crate::{Context, Handler, Netrc, Registry, SchemeFilter, default_registry};

pub(super) const MAX_REDIRECTS: u32 = 20;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    registry: Registry,
    context: Context,
    pub(super) netrc: Netrc,
    pub(super) schemes: SchemeFilter,
    /// `None` is the default: the web's schemes, and a URL's own.
    pub(super) redirect_schemes: Option<SchemeFilter>,
    pub(super) max_redirects: u32,
    pub(super) total_timeout: Option<Duration>,
    pub(super) limits: Limits,
    pub(super) tries_tls: bool,
}

/// Opens URLs of every scheme in its registry. It runs on tokio.
///
/// Clones are cheap and share their connections. A new client reads no proxy variable and no netrc
/// file, and remembers no login by itself.
#[derive(Clone, Debug)]
pub struct Client(pub(super) Arc<Settings>);

impl Client {
    /// A client for every protocol of this build.
    pub fn new() -> Self {
        Self::from_registry(default_registry())
    }

    /// A client for these handlers alone.
    pub fn from_registry(registry: Registry) -> Self {
        Self(Arc::new(Settings {
            registry,
            context: Context::new(),
            netrc: Netrc::new(),
            schemes: SchemeFilter::all(),
            redirect_schemes: None,
            max_redirects: MAX_REDIRECTS,
            total_timeout: None,
            limits: Limits::default(),
            tries_tls: false,
        }))
    }

    /// Adds a handler, in place of any other for its schemes.
    #[must_use]
    pub fn with_handler(self, handler: impl Handler) -> Self {
        self.changed(|settings| _ = settings.registry.register(handler))
    }

    /// Sets the timeouts, trace, proxies, trust and address rule.
    #[must_use]
    pub fn with_context(self, context: Context) -> Self {
        self.changed(|settings| settings.context = context)
    }

    /// Sets the logins of hosts, for requests that have no password of their own.
    #[must_use]
    pub fn with_netrc(self, netrc: Netrc) -> Self {
        self.changed(|settings| settings.netrc = netrc)
    }

    /// Opens these schemes alone, first or after a redirect.
    #[must_use]
    pub fn with_schemes(self, schemes: SchemeFilter) -> Self {
        self.changed(|settings| settings.schemes = schemes)
    }

    /// Sets where a server may redirect to. It never may to a local file or a session.
    ///
    /// By default it may [to the web and FTP](SchemeFilter::for_redirects), and within its own scheme.
    #[must_use]
    pub fn with_redirect_schemes(self, schemes: SchemeFilter) -> Self {
        self.changed(|settings| settings.redirect_schemes = Some(schemes))
    }

    /// Follows this many redirects at most. The default is 20.
    #[must_use]
    pub fn with_max_redirects(self, redirects: u32) -> Self {
        self.changed(|settings| settings.max_redirects = redirects)
    }

    /// Limits the time from opening a URL to the end of its body. By default there is no limit.
    #[must_use]
    pub fn with_total_timeout(self, limit: impl Into<Option<Duration>>) -> Self {
        self.changed(|settings| settings.total_timeout = limit.into())
    }

    /// Fails a body of more bytes than this. A stream is counted after any decompression, and a
    /// listing or a session by what its server sends.
    #[must_use]
    pub fn with_max_size(self, bytes: impl Into<Option<u64>>) -> Self {
        self.changed(|settings| settings.limits.max_size = bytes.into())
    }

    /// Reads each body no faster than this. 0 is no limit.
    #[must_use]
    pub fn with_rate_limit(self, bytes_per_second: impl Into<Option<u64>>) -> Self {
        let rate = bytes_per_second.into().and_then(NonZeroU64::new);
        self.changed(|settings| settings.limits.rate = rate)
    }

    /// Fails with a timeout when a `period` brings less than this many bytes a second, or passes
    /// with no reply. If either is 0 there is no limit.
    #[must_use]
    pub fn with_min_speed(self, bytes_per_second: u64, period: Duration) -> Self {
        let speed = MinSpeed {
            rate: bytes_per_second,
            period,
        };
        let is_limit = speed.rate > 0 && !period.is_zero();
        self.changed(|settings| settings.limits.min_speed = is_limit.then_some(speed))
    }

    /// Upgrades to TLS where the scheme can, as `ftp:` does, and goes on without if the server
    /// offers none. Anyone on the way can make it seem so: [`Request::with_required_tls`] is safe.
    ///
    /// [`Request::with_required_tls`]: crate::Request::with_required_tls
    #[must_use]
    pub fn with_optional_tls(self, tries: bool) -> Self {
        self.changed(|settings| settings.tries_tls = tries)
    }

    /// The handlers.
    pub fn registry(&self) -> &Registry {
        &self.0.registry
    }

    /// What the handlers are lent.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// The most redirects that [`open`](Self::open) follows.
    pub fn max_redirects(&self) -> u32 {
        self.0.max_redirects
    }

    fn changed(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }
}

impl Default for Client {
    fn default() -> Self {
        Self::new()
    }
}
