//! Requests that reqwest carries: straight to the server, or to a proxy in absolute form.

use std::future::ready;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::{Error, ErrorKind, Result, TraceKind};
use hyper::Version;
use hyper::header::{CONNECTION, HOST};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::failure::{self, Failure};
use super::{Link, MAX_HEADERS};
use crate::message::Message;
use crate::reply::text;
use crate::trace;

/// How much an HTTP/2 server may send ahead of the reader, on one stream and on all.
const STREAM_WINDOW: u32 = 4 * 1024 * 1024;
const CONNECTION_WINDOW: u32 = 32 * STREAM_WINDOW;
const LARGEST_FRAME: u32 = 256 * 1024;

/// The most bytes of headers that an HTTP/2 reply may have.
const MAX_HEADER_LIST_SIZE: u32 = 400 * 1024;

/// A reqwest client for one server. Clones share its connections.
#[derive(Clone)]
pub(super) struct Agent {
    client: reqwest::Client,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The addresses of the latest route.
    addresses: Mutex<Vec<SocketAddr>>,
    /// Whether the server leaves connections open, so that a request may meet a stale one.
    keeps_alive: AtomicBool,
}

impl Shared {
    fn addresses(&self) -> MutexGuard<'_, Vec<SocketAddr>> {
        self.addresses
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whatever name reqwest asks for, it gets the route's addresses.
impl Resolve for Shared {
    fn resolve(&self, _: Name) -> Resolving {
        let addresses: Addrs = Box::new(self.addresses().clone().into_iter());
        Box::pin(ready(Ok(addresses)))
    }
}

pub(super) async fn send(link: &Link<'_>, message: &Message) -> Result<reqwest::Response, Failure> {
    let agents = &link.pools.agents;
    let agent = agents
        .take(&link.key)
        .map_or_else(|| Agent::new(link), Ok)?;
    agents.put(link.key.clone(), agent.clone());
    *agent.shared.addresses() = link.route.addresses().to_vec();

    let mut request = reqwest::Request::new(message.method.clone(), message.url.clone());
    *request.headers_mut() = message.headers.clone();
    if link.secure {
        // reqwest names the host as the version demands, and nginx refuses to hear it twice.
        request.headers_mut().remove(HOST);
    }
    let may_be_stale = agent.shared.keeps_alive.load(Ordering::Relaxed);
    trace_route(link);
    trace::sent(message, link.context);
    let answer = link
        .context
        .unless_idle(agent.client.execute(request))
        .await?;
    let answer = answer.map_err(|error| match error.without_url() {
        error if error.is_connect() => failure::in_connecting(error, link).into(),
        error => Failure::in_exchange(error, may_be_stale),
    })?;
    agent
        .shared
        .keeps_alive
        .store(keeps_alive(&answer), Ordering::Relaxed);
    Ok(answer)
}

/// reqwest doesn't tell whether it dials or takes a kept connection, so this is said each time.
fn trace_route(link: &Link<'_>) {
    if link.context.is_tracing() {
        let way = link.route.proxy().map_or("at", |_| "through the proxy at");
        let addresses: Vec<_> = link
            .route
            .addresses()
            .iter()
            .map(ToString::to_string)
            .collect();
        let note = format!(
            "asking {} {way} {}",
            link.route.target(),
            addresses.join(" or ")
        );
        link.context.trace(TraceKind::Note, note);
    }
}

fn keeps_alive(answer: &reqwest::Response) -> bool {
    let wish = text(answer.headers(), CONNECTION)
        .unwrap_or_default()
        .to_ascii_lowercase();
    wish.contains("keep-alive") || (answer.version() >= Version::HTTP_11 && !wish.contains("close"))
}

impl Agent {
    fn new(link: &Link<'_>) -> Result<Self> {
        let shared = Arc::<Shared>::default();
        let mut builder = reqwest::Client::builder()
            .dns_resolver(Arc::clone(&shared))
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            // Another crate of the program may have turned reqwest's decoders on.
            .no_gzip()
            .no_deflate()
            .no_brotli()
            .no_zstd()
            .http1_title_case_headers()
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_HEADERS)
            .http2_initial_stream_window_size(STREAM_WINDOW)
            .http2_initial_connection_window_size(CONNECTION_WINDOW)
            .http2_max_frame_size(LARGEST_FRAME)
            .http2_max_header_list_size(MAX_HEADER_LIST_SIZE);
        if link.http09 {
            builder = builder.http09_responses();
        }
        if let Some(limit) = link.context.connect_timeout() {
            builder = builder.connect_timeout(limit);
        }
        if let Some(proxy) = link.route.proxy() {
            // A name, so that the resolver is asked for the address.
            let stand_in = format!("http://proxy.invalid:{}", proxy.endpoint().port());
            builder = builder.proxy(reqwest::Proxy::all(stand_in).map_err(cannot_start)?);
        }
        // Even for plain HTTP, since reqwest would load the system's roots for settings of its own.
        #[cfg(feature = "tls")]
        {
            let mut tls = link.context.tls_config(None)?;
            tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
            builder = builder.tls_backend_preconfigured(tls);
        }
        let client = builder.build().map_err(cannot_start)?;
        Ok(Self { client, shared })
    }
}

fn cannot_start(error: reqwest::Error) -> Error {
    Error::new(ErrorKind::Usage, format!("can't set HTTP up: {error}")).with_source(error)
}
