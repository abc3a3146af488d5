//! Statuses that are failures.

use std::time::{Duration, SystemTime};

use anyget_core::{Error, ErrorKind, Remedy, Timestamp};
use hyper::HeaderMap;
use hyper::header::{AUTHORIZATION, DATE, RETRY_AFTER};

use crate::challenge::Challenge;
use crate::header::text;
use crate::message::Message;
use crate::transport::Reply;
use crate::{AuthScheme, date};

/// The error for a reply that holds neither the resource nor the way to it.
pub(crate) fn failure(reply: &Reply, message: &Message) -> Error {
    let challenges = Challenge::all(&reply.headers);
    let offers = |scheme| challenges.iter().any(|it| it.is(scheme));
    // A server that names no way to log in probably means Basic.
    let offers_basic = challenges.is_empty() || offers("basic");
    let code = reply.status.as_u16();
    let status = |complaint| Error::new(ErrorKind::Status, complaint);
    let error = match code {
        ..=199 => Error::new(
            ErrorKind::Protocol,
            "the server left HTTP for another protocol",
        ),
        304 => Error::new(
            ErrorKind::Protocol,
            "the server sent no content, though no date or ETag was given",
        ),
        300..=399 => Error::new(
            ErrorKind::Protocol,
            "the server redirects, but names no URL",
        ),
        401 if !offers_basic && offers("digest") && message.auth_scheme == AuthScheme::Basic => {
            status("the server wants a Digest login").with_remedy(Remedy::UseDigest)
        }
        401 if offers_basic && !offers("digest") && message.auth_scheme == AuthScheme::Digest => {
            status("the server offers no Digest login").with_hint("allow Basic")
        }
        401 if !offers_basic && !offers("digest") => {
            status("the server wants a login other than Basic").with_remedy(Remedy::GiveToken)
        }
        401 if message.header(AUTHORIZATION).is_some() => {
            status("the server refused the login").with_hint("check the user and password")
        }
        401 => status("the server wants a login").with_remedy(Remedy::GiveLogin),
        403 => status("access is denied"),
        404 | 410 => status("not found"),
        407 => status("the proxy wants a login, or refused the one given")
            .with_hint("give it as USER:PASSWORD@ in the proxy's URL"),
        429 | 503 => status("the server is busy").with_hint("try again later"),
        500.. => status("the server failed"),
        _ => status("the server refused the request"),
    };
    let error = match code {
        401 if reply.logged_in_to_proxy => error.with_hint(
            "check the server's login and the proxy's, which some proxies refuse with 401",
        ),
        _ => error,
    };
    error
        .with_reply(u32::from(code), reply.reason())
        .with_retryable(matches!(code, 408 | 500 | 502 | 504 | 522 | 524))
        .with_busy(matches!(code, 429 | 503))
        .with_retry_after(retry_after(&reply.headers))
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let wait = text(headers, RETRY_AFTER)?;
    if let Ok(seconds) = wait.parse() {
        return Some(Duration::from_secs(seconds));
    }
    // A date is on the server's clock, which need not agree with ours.
    let now = text(headers, DATE).and_then(|now| date::parse(&now));
    let now = now.map_or_else(SystemTime::now, Timestamp::to_system_time);
    let wait = date::parse(&wait)?.to_system_time().duration_since(now);
    Some(wait.unwrap_or_default())
}
