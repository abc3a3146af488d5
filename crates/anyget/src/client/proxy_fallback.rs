//! Letting an HTTP proxy fetch a URL of another protocol, when it will not tunnel to the server.

use crate::{
    Capability, Context, Error, ErrorKind, Handler, Registry, Request, Response, Result, TraceKind,
};

/// The schemes that proxies have fetched since CERN's.
const SCHEMES: [&str; 2] = ["ftp", "gopher"];

/// Whether the request may go to the proxy after this failure. The proxy reads it, so no TLS.
pub(super) fn applies(request: &Request, failure: &Error) -> bool {
    failure.is_tunnel_refused()
        && SCHEMES.contains(&request.url().scheme())
        && !request.requires_tls()
}

/// Asks the proxy for the URL. If it will not do that either, the error is `refusal`.
pub(super) async fn open(
    registry: &Registry,
    context: &Context,
    own_handler: &dyn Handler,
    request: Request,
    refusal: Error,
) -> Result<Response> {
    let Ok(http) = registry.handler("http") else {
        return Err(refusal);
    };
    let request = match own_handler.supports(request.url(), Capability::Login) {
        true => request,
        false => request.with_login(None).with_host_login(None),
    };
    let note = "the proxy refuses to tunnel, so it is asked for the URL";
    context.trace(TraceKind::Note, note);
    http.open(request, context).await.map_err(|error| {
        // The exit code is the one that the URL's own protocol would give.
        let kind = match (error.kind(), error.server_code()) {
            (ErrorKind::UnknownScheme, _) => return refusal,
            (ErrorKind::Status, Some(400 | 403 | 405 | 501)) => {
                return refusal.with_hint("it would not fetch the URL itself either");
            }
            (ErrorKind::Status, Some(404 | 410)) => ErrorKind::NotFound,
            (ErrorKind::Status, Some(401 | 407)) => ErrorKind::Login,
            _ => return error,
        };
        let words = error.server_words().unwrap_or_default();
        let ours = Error::new(kind, error.message()).with_reply(error.server_code(), words);
        match error.remedy() {
            Some(remedy) => ours.with_remedy(remedy),
            None => ours,
        }
    })
}
