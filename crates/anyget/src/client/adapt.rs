//! Adapting a request to its handler, and applying the range, limit and dates that a handler ignores.

use super::range;
use crate::{
    Body, ByteStream, Capability, Error, ErrorKind, Handler, Metadata, Request, Response, Result,
};

/// The request as the handler can take it, or why it can't be honoured.
pub(super) fn request(handler: &dyn Handler, request: Request) -> Result<Request> {
    let url = request.url();
    let scheme = url.scheme();
    if request.requires_tls() && !handler.supports(url, Capability::Tls) {
        let message = format!("TLS is required, but a {scheme}: URL is not encrypted");
        return Err(Error::new(ErrorKind::Tls, message)
            .with_hint("use the scheme's encrypted form, if it has one"));
    }
    if request.range().is_none() || handler.supports(url, Capability::Range) {
        Ok(request)
    } else if request.is_resuming() {
        Ok(request.with_range(None))
    } else {
        Err(no_range(&format!("this {scheme}: URL")))
    }
}

/// The response, cut to the request's range, limit and date.
pub(super) fn response(request: &Request, response: Response) -> Result<Response> {
    let exact_range = request.range().filter(|_| !request.is_resuming());
    Ok(match response.into_parts() {
        (metadata, Body::Stream(_)) if is_unchanged(request, &metadata) => {
            Response::new(metadata.with_unchanged(true), ByteStream::empty())
        }
        (metadata, Body::Stream(stream)) if !request.is_metadata_only() => match exact_range {
            Some(wanted) => range::trim(wanted, metadata, stream)?,
            None => {
                let first = request.range().and_then(|range| range.first());
                range::check_start(first.unwrap_or(0), &metadata)?;
                Response::new(metadata, stream)
            }
        },
        (_, Body::Listing(_)) if exact_range.is_some() => return Err(no_range("a listing")),
        (metadata, Body::Listing(listing)) => {
            Response::new(metadata, listing.with_limit(request.limit()))
        }
        (metadata, body) => Response::new(metadata, body),
    })
}

fn is_unchanged(request: &Request, metadata: &Metadata) -> bool {
    let dates = metadata.modified().zip(request.if_modified_since());
    metadata.is_unchanged()
        || (request.if_none_match()).is_some_and(|etag| metadata.etag() == Some(etag))
        || dates.is_some_and(|(modified, since)| modified.last_second() <= since.to_unix())
        || (metadata.modified().zip(request.if_unmodified_since()))
            .is_some_and(|(modified, since)| modified.to_unix() > since.to_unix())
}

fn no_range(what: &str) -> Error {
    Error::new(ErrorKind::Range, format!("{what} has no ranges")).with_hint("fetch it whole")
}
