//! What a client lends to its handlers.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyget_text::printable;

use crate::time_limit::within;
use crate::trace::Tracer;
use crate::{AddressRule, ConnectTo, IpVersion, Proxies, Resolve, Result, TraceKind};

const DEFAULT_CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// Timeouts, the trace, and the way to any host: proxies, DNS, TLS and the address rule.
///
/// A new context dials directly and reads no setting of the machine but its trusted certificates.
/// Clones are cheap.
#[derive(Clone, Debug)]
pub struct Context(Arc<Settings>);

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    id: u64,
    connect_timeout: Option<Duration>,
    idle_timeout: Option<Duration>,
    session_idle_timeout: Option<Duration>,
    tracer: Option<Tracer>,
    pub(crate) proxies: Proxies,
    pub(crate) connect_to: Vec<ConnectTo>,
    pub(crate) resolve: Vec<Resolve>,
    pub(crate) ip_version: Option<IpVersion>,
    pub(crate) address_rule: Option<AddressRule>,
    #[cfg(feature = "tls")]
    pub(crate) tls: crate::net::tls_settings::TlsSettings,
}

impl Context {
    /// A context that waits 30 s to connect and 60 s for a silent server.
    pub fn new() -> Self {
        Self(Arc::new(Settings {
            id: fresh_id(),
            connect_timeout: Some(DEFAULT_CONNECT_TIMEOUT),
            idle_timeout: Some(DEFAULT_IDLE_TIMEOUT),
            session_idle_timeout: None,
            tracer: None,
            proxies: Proxies::new(),
            connect_to: Vec::new(),
            resolve: Vec::new(),
            ip_version: None,
            address_rule: None,
            #[cfg(feature = "tls")]
            tls: Default::default(),
        }))
    }

    /// Limits each of looking up a name, dialling and the TLS handshake. `None` is no limit.
    #[must_use]
    pub fn with_connect_timeout(self, limit: impl Into<Option<Duration>>) -> Self {
        self.changed(|settings| settings.connect_timeout = limit.into())
    }

    /// Limits how long a server may be silent, outside sessions. `None` is no limit.
    #[must_use]
    pub fn with_idle_timeout(self, limit: impl Into<Option<Duration>>) -> Self {
        self.changed(|settings| settings.idle_timeout = limit.into())
    }

    /// Limits how long a session may be silent. By default there is no limit.
    #[must_use]
    pub fn with_session_idle_timeout(self, limit: impl Into<Option<Duration>>) -> Self {
        self.changed(|settings| settings.session_idle_timeout = limit.into())
    }

    /// Reports each step, command and reply, as printable lines with secrets hidden.
    #[must_use]
    pub fn with_trace(self, listener: impl Fn(TraceKind, &str) + Send + Sync + 'static) -> Self {
        self.changed(|settings| settings.tracer = Some(Tracer(Arc::new(listener))))
    }

    /// Reaches hosts through these proxies.
    #[must_use]
    pub fn with_proxies(self, proxies: Proxies) -> Self {
        self.changed(|settings| settings.proxies = proxies)
    }

    /// Dials another host or port in place of a URL's. The first rule that fits is used.
    #[must_use]
    pub fn with_connect_to(self, rule: ConnectTo) -> Self {
        self.changed(|settings| settings.connect_to.push(rule))
    }

    /// Takes a name's addresses from this rule, with no lookup. The last rule that fits is used,
    /// and one for the name comes before one for `*`.
    #[must_use]
    pub fn with_resolve(self, rule: Resolve) -> Self {
        self.changed(|settings| settings.resolve.push(rule))
    }

    /// Dials addresses of this version alone.
    #[must_use]
    pub fn with_ip_version(self, version: impl Into<Option<IpVersion>>) -> Self {
        self.changed(|settings| settings.ip_version = version.into())
    }

    /// Dials only what the rule permits.
    #[must_use]
    pub fn with_address_rule(self, rule: AddressRule) -> Self {
        self.changed(|settings| settings.address_rule = Some(rule))
    }

    /// Sets whose certificates are trusted.
    #[cfg(feature = "tls")]
    #[must_use]
    pub fn with_trust(self, trust: crate::Trust) -> Self {
        self.changed(|settings| settings.tls.edit().trust = trust)
    }

    /// Shows this certificate to every TLS server that asks for one.
    #[cfg(feature = "tls")]
    #[must_use]
    pub fn with_client_certificate(self, certificate: crate::ClientCertificate) -> Self {
        self.changed(|settings| settings.tls.edit().certificate = Some(certificate))
    }

    /// Refuses any older version of TLS. The default is 1.2.
    #[cfg(feature = "tls")]
    #[must_use]
    pub fn with_min_tls_version(self, version: crate::TlsVersion) -> Self {
        self.changed(|settings| settings.tls.edit().min_version = version)
    }

    /// The limit on each step of connecting.
    pub fn connect_timeout(&self) -> Option<Duration> {
        self.0.connect_timeout
    }

    /// How long a server may be silent, outside sessions.
    pub fn idle_timeout(&self) -> Option<Duration> {
        self.0.idle_timeout
    }

    /// How long a session may be silent.
    pub fn session_idle_timeout(&self) -> Option<Duration> {
        self.0.session_idle_timeout
    }

    /// Whether anyone reads the trace.
    pub fn is_tracing(&self) -> bool {
        self.0.tracer.is_some()
    }

    /// Adds a line to the trace. The handler hides secrets; control characters are hidden here.
    pub fn trace(&self, kind: TraceKind, line: impl fmt::Display) {
        if let Some(Tracer(listener)) = &self.0.tracer {
            listener(kind, &printable(&line.to_string()));
        }
    }

    /// Waits for something that the server should do, for the idle timeout at most.
    pub async fn unless_idle<T>(&self, wait: impl Future<Output = T>) -> Result<T> {
        within(self.0.idle_timeout, wait, "the server was silent for").await
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0
    }

    /// Tells contexts apart, so that none gets a connection made under another's settings.
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    fn changed(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        let settings = Arc::make_mut(&mut self.0);
        change(settings);
        settings.id = fresh_id();
        self
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
