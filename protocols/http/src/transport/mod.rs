//! Getting a message to the server by the route that the context chose.
//!
//! reqwest carries whatever it can be held to. It can't take a socket, and dials a URL's own
//! address or port whatever its resolver says, so the other routes use the context's sockets.

mod agent;
pub(crate) mod failure;
mod tunnel;
mod turn;

use std::net::SocketAddr;

use anyget_core::{
    Context, Endpoint, Error, ErrorKind, Pool, PoolKey, ProxyKind, Request, Result, Route,
    TraceKind,
};
use hyper::header::{HOST, PROXY_AUTHORIZATION};

use crate::message::Message;
use crate::{HttpOptions, trace};
use agent::Agent;
use failure::Failure;

/// The most headers that a reply may have.
const MAX_HEADERS: usize = 1000;

/// The connections of a handler. Those that take HTTP/0.9 are kept apart from the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transport {
    modern: Pools,
    ancient: Pools,
}

#[derive(Clone, Debug, Default)]
struct Pools {
    agents: Pool<Agent>,
    tunnels: Pool<tunnel::Sender>,
}

impl Transport {
    /// Finds the route anew, so that the address rule judges every hop.
    pub(crate) async fn link<'a>(
        &'a self,
        request: &Request,
        options: &HttpOptions,
        context: &'a Context,
    ) -> Result<Link<'a>> {
        let origin = Endpoint::from_url(request.url())?;
        let secure = origin.scheme() == "https";
        if secure && !cfg!(feature = "tls") {
            return Err(Error::new(
                ErrorKind::UnknownScheme,
                "this build has no TLS",
            ));
        }
        if request.requires_tls() && !secure {
            return Err(
                Error::new(ErrorKind::Usage, "TLS is required, and http: has none")
                    .with_hint("write https:"),
            );
        }
        Ok(Link {
            pools: if options.http09 {
                &self.ancient
            } else {
                &self.modern
            },
            key: PoolKey::new(&origin, request, context),
            route: context.route(&origin).await?,
            origin,
            secure,
            http09: options.http09,
            context,
        })
    }
}

/// The way to one server.
pub(crate) struct Link<'a> {
    pools: &'a Pools,
    key: PoolKey,
    origin: Endpoint,
    route: Route,
    secure: bool,
    http09: bool,
    context: &'a Context,
}

impl Link<'_> {
    /// Sends the message, and waits for the status and headers of the answer.
    pub(crate) async fn send(&self, message: &Message) -> Result<reqwest::Response> {
        let mut message = message.clone();
        let by_reqwest = self.suits_reqwest(&message);
        match self
            .route
            .proxy()
            .filter(|_| by_reqwest)
            .map(|proxy| proxy.login())
        {
            Some(Some(login)) => {
                message.set(PROXY_AUTHORIZATION, Some(login.basic_authorization()))
            }
            Some(None) => {}
            // No proxy will read the message, and the server must not get a proxy's secret.
            None => message.set(PROXY_AUTHORIZATION, None),
        }
        let attempt = async |fresh| match by_reqwest {
            true => agent::send(self, &message).await,
            false => tunnel::send(self, &message, fresh).await,
        };
        let answer = match attempt(false).await {
            Err(Failure::Stale(_)) => {
                self.context.trace(
                    TraceKind::Note,
                    "the server closed a kept connection; asking again",
                );
                attempt(true).await
            }
            // With a proxy, the message may hold a login that the server must not get.
            Err(Failure::Early(error)) if self.route.proxy().is_none() => {
                self.context.trace(
                    TraceKind::Note,
                    "the server replied before it was asked; asking again",
                );
                match tunnel::send(self, &message, true).await {
                    Err(Failure::Final(again)) if again.kind() == ErrorKind::Connect => {
                        Err(error.into())
                    }
                    outcome => outcome,
                }
            }
            outcome => outcome,
        };
        let answer = answer.map_err(Failure::into_error)?;
        trace::received(&answer, self.context);
        Ok(answer)
    }

    /// Whether the message carries a login for a proxy, whose answer then looks like the server's.
    pub(crate) fn logs_in_to_proxy(&self, message: &Message) -> bool {
        self.suits_reqwest(message)
            && self
                .route
                .proxy()
                .is_some_and(|proxy| proxy.login().is_some())
    }

    /// Whether reqwest, given this message and the route's addresses, does just what the route says.
    fn suits_reqwest(&self, message: &Message) -> bool {
        let (url, target) = (&message.url, self.route.target());
        // HTTP/2 would name the URL's host beside the caller's.
        if self.secure
            && message
                .headers
                .get(HOST)
                .is_some_and(|host| host != url.authority())
        {
            return false;
        }
        if let Some(proxy) = self.route.proxy() {
            return proxy.kind() == ProxyKind::Http && !self.secure && *target == self.origin;
        }
        match url.domain() {
            Some(_) => url.port().is_none_or(|port| port == target.port()),
            None => {
                let literal = url
                    .host_str()
                    .and_then(|host| host.trim_matches(['[', ']']).parse().ok());
                let dialled = literal.zip(url.port_or_known_default());
                dialled
                    .is_some_and(|(ip, port)| self.route.addresses() == [SocketAddr::new(ip, port)])
            }
        }
    }
}
