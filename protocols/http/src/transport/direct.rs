//! A connection that reqwest makes, straight to the server.
//!
//! Each has a reqwest client to itself, which may dial once. So our pool knows of every socket,
//! and closes it on time by dropping the client.

use std::future::{poll_fn, ready};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use anyget_core::{Context, Error, ErrorKind, Result, Route, TransferLog};
use hyper::Response;
use hyper::header::{ACCEPT, CONNECTION, HOST, HeaderName, PROXY_AUTHORIZATION, TE, UPGRADE};
use hyper::http::Extensions;
use hyper_util::client::legacy::connect::{Connection, HttpInfo};
use reqwest::Body;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tower::BoxError;
use tower::util::MapFutureLayer;

use super::{failure, settings, trace};
use crate::HttpVersion;
use crate::message::Message;

type Dialling<C> = Pin<Box<dyn Future<Output = Result<C, BoxError>> + Send>>;

#[derive(Clone)]
pub(crate) struct Direct {
    client: reqwest::Client,
    state: Arc<State>,
}

struct State {
    route: Route,
    /// Whether the first message needs the case of names, which reqwest would lose over HTTP/1.
    needs_http2: bool,
    has_dialled: AtomicBool,
    peer: OnceLock<Peer>,
    /// Tells the other handles of an HTTP/2 connection that it takes no more requests.
    has_failed: AtomicBool,
}

struct Peer {
    address: Option<SocketAddr>,
    is_http2: bool,
}

impl Direct {
    /// Whether reqwest sends the message as it is.
    pub(super) fn can_send(message: &Message) -> bool {
        // reqwest always adds `Accept`, and over HTTP/2 it ignores a `Host` of ours.
        let names_other_host = || {
            message
                .header(HOST)
                .is_some_and(|it| it != message.url.authority())
        };
        message.foreign_url.is_none()
            && message.header(ACCEPT).is_some()
            && message.max_version > HttpVersion::V1_0
            && match message.is_secure() {
                true => {
                    message.max_version == HttpVersion::V2
                        && !names_other_host()
                        && message.header_map(is_http1_only).is_empty()
                }
                false => !message.needs_exact_case(),
            }
    }

    /// Whether reqwest dials just what the route says. It prefers a URL's own address and port.
    pub(super) fn can_follow(route: &Route, message: &Message) -> bool {
        let url = &message.url;
        let literal = || {
            let address = url.host_str()?.trim_matches(['[', ']']).parse().ok()?;
            Some(SocketAddr::new(address, url.port_or_known_default()?))
        };
        route.proxy().is_none()
            && match url.domain() {
                Some(_) => url.port().is_none_or(|port| port == route.target().port()),
                None => literal().is_some_and(|address| route.addresses() == [address]),
            }
    }

    /// It dials when it is given its first message.
    pub(super) fn new(route: Route, message: &Message, context: &Context) -> Result<Self> {
        let state = Arc::new(State {
            route,
            needs_http2: message.needs_exact_case(),
            has_dialled: AtomicBool::new(false),
            peer: OnceLock::new(),
            has_failed: AtomicBool::new(false),
        });
        let watcher = Arc::clone(&state);
        let watch = move |dialling: Dialling<_>| Arc::clone(&watcher).watch(dialling);
        let mut builder = settings::reqwest()
            .dns_resolver(Arc::clone(&state))
            .connector_layer(MapFutureLayer::new(watch));
        // reqwest tries the addresses of one family in turn, and needs a limit to share among them.
        if let Some(limit) = context.connect_timeout()
            && has_alternatives(state.route.addresses())
        {
            builder = builder.connect_timeout(limit);
        }
        // Even for plain HTTP, since reqwest would load the system's roots for settings of its own.
        #[cfg(feature = "tls")]
        {
            let mut tls = context.shared_tls_config()?;
            tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
            builder = builder.tls_backend_preconfigured(tls);
        }
        let client = builder.build().map_err(|error| {
            Error::new(ErrorKind::Usage, format!("can't set HTTP up: {error}")).with_source(error)
        })?;
        Ok(Self { client, state })
    }

    pub(super) fn is_http2(&self) -> bool {
        self.state.peer.get().is_some_and(|peer| peer.is_http2)
    }

    pub(super) fn peer(&self) -> Option<SocketAddr> {
        self.state.peer.get()?.address
    }

    /// Whether this kept connection will do for a message that reqwest can send.
    pub(super) fn can_take(&self, message: &Message) -> bool {
        !self.state.has_failed.load(Relaxed) && (self.is_http2() || !message.needs_exact_case())
    }

    pub(super) async fn send(
        &self,
        message: &Message,
        context: &Context,
    ) -> Result<Response<Body>> {
        let State { route, peer, .. } = &*self.state;
        // Over TLS reqwest adds `Host` or `:authority` itself, and nginx refuses a second one.
        let is_sent = |name: &HeaderName| {
            name != PROXY_AUTHORIZATION && !(message.is_secure() && name == HOST)
        };
        let mut request = reqwest::Request::new(message.method.clone(), message.url.clone());
        *request.headers_mut() = message.header_map(is_sent);
        let mut sending = pin!(self.client.execute(request));

        let mut outcome = None;
        if peer.get().is_none() {
            let connecting = poll_fn(|cx| match sending.as_mut().poll(cx) {
                Poll::Pending if peer.get().is_some() => Poll::Ready(None),
                progress => progress.map(Some),
            });
            outcome = context.while_connecting(route, connecting).await?;
            if let Some(address) = peer.get().and_then(|peer| peer.address) {
                context.trace_connected(route, address);
                if message.is_secure() {
                    TransferLog::record_current(|report, now| report.tls_time = now);
                }
            }
        }
        if context.is_tracing() && peer.get().is_some() {
            let mut headers = message.header_map(is_sent);
            headers.extend(message.header_map(|name| name == HOST));
            trace::sent(message, &message.origin_form(), &headers, context);
        }
        let outcome = match outcome {
            Some(outcome) => Ok(outcome),
            None => context.unless_idle(sending).await,
        };
        let response = outcome.and_then(|outcome| {
            outcome.map_err(|error| match error.without_url() {
                error if error.is_connect() => failure::in_connecting(error, route, message),
                error => failure::in_exchange(error),
            })
        });
        self.state.has_failed.fetch_or(response.is_err(), Relaxed);
        response.map(Response::from)
    }
}

impl State {
    /// Lets reqwest dial once, and notes whom it reached.
    async fn watch<C: Connection>(self: Arc<Self>, dialling: Dialling<C>) -> Result<C, BoxError> {
        if self.has_dialled.swap(true, Relaxed) {
            // reqwest may still be returning the connection to its own pool. If so, yielding lets
            // it take that connection and drop this dial.
            tokio::task::yield_now().await;
            return Err(failure::closed_while_idle().into());
        }
        let connection = dialling.await?;
        let connected = connection.connected();
        let is_http2 = connected.is_negotiated_h2();
        if self.needs_http2 && !is_http2 {
            return Err(failure::header_case_needs_socket().into());
        }
        let mut extras = Extensions::new();
        connected.get_extras(&mut extras);
        let address = extras.get().map(HttpInfo::remote_addr);
        self.peer.get_or_init(|| Peer { address, is_http2 });
        Ok(connection)
    }
}

/// Whatever name reqwest asks for, it gets the route's addresses.
impl Resolve for State {
    fn resolve(&self, _: Name) -> Resolving {
        let addresses = self.route.addresses().to_vec();
        Box::pin(ready(Ok(Box::new(addresses.into_iter()) as Addrs)))
    }
}

/// HTTP/2 forbids these headers (RFC 9113, section 8.2.2), and hyper would drop them in silence.
fn is_http1_only(name: &HeaderName) -> bool {
    [CONNECTION, TE, UPGRADE].contains(name) || name == "keep-alive" || name == "proxy-connection"
}

fn has_alternatives(addresses: &[SocketAddr]) -> bool {
    let ipv4 = addresses.iter().filter(|address| address.is_ipv4()).count();
    ipv4 > 1 || addresses.len() - ipv4 > 1
}
