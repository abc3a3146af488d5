//! Putting something between a client and each of its handlers.

use anyget::{
    Capability, Client, Context, Handler, Registry, Request, Response, Result, Url, async_trait,
};

/// Opens URLs in place of the handlers.
#[async_trait]
pub(crate) trait Layer: Clone + Send + Sync + 'static {
    /// `handler` would have opened the request, and is one of those in `registry`.
    async fn open(
        &self,
        handler: &dyn Handler,
        registry: &Registry,
        request: Request,
        context: &Context,
    ) -> Result<Response>;
}

pub(crate) fn wrap(client: Client, layer: &impl Layer) -> Client {
    let registry = client.registry().clone();
    registry.schemes().fold(client, |client, scheme| {
        client.with_handler(Wrapped {
            layer: layer.clone(),
            registry: registry.clone(),
            scheme: scheme.to_owned(),
        })
    })
}

/// It brings no formats, since the client keeps those of the handlers that it had.
struct Wrapped<L> {
    layer: L,
    registry: Registry,
    scheme: String,
}

impl<L: Layer> Wrapped<L> {
    /// The scheme's handler, except that HTTP's is also asked for the URLs that a proxy fetches.
    fn inner(&self, scheme: &str) -> Result<&dyn Handler> {
        let is_own = (self.schemes().iter()).any(|own| own.eq_ignore_ascii_case(scheme));
        (self.registry).handler(if is_own { scheme } else { &self.scheme })
    }
}

#[async_trait]
impl<L: Layer> Handler for Wrapped<L> {
    fn schemes(&self) -> &[&str] {
        (self.registry.handler(&self.scheme)).map_or(&[], Handler::schemes)
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let handler = self.inner(request.url().scheme())?;
        (self.layer.open(handler, &self.registry, request, context)).await
    }

    fn default_port(&self, scheme: &str) -> Option<u16> {
        self.inner(scheme).ok()?.default_port(scheme)
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        (self.inner(url.scheme())).is_ok_and(|handler| handler.supports(url, capability))
    }

    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        self.inner(url.scheme()).ok()?.search_url(url, words)
    }

    async fn replay(&self, request: Request, stored: Response) -> Result<Response> {
        let handler = self.inner(request.url().scheme())?;
        handler.replay(request, stored).await
    }

    fn variant(&self, request: &Request) -> Option<String> {
        self.inner(request.url().scheme()).ok()?.variant(request)
    }
}
