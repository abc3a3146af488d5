//! Requests over a socket that the context dials: through SOCKS or CONNECT, or to another port.

use anyget_core::{Error, ErrorKind, Result};
use hyper::client::conn::http1::{Builder, SendRequest};
use hyper_util::rt::TokioIo;
use reqwest::Body;

use super::failure::Failure;
use super::turn::WriteFirst;
use super::{Link, MAX_HEADERS};
use crate::message::Message;
use crate::trace;

pub(super) type Sender = SendRequest<Body>;

pub(super) async fn send(
    link: &Link<'_>,
    message: &Message,
    fresh: bool,
) -> Result<reqwest::Response, Failure> {
    let mut request = hyper::Request::new(Body::default());
    *request.method_mut() = message.method.clone();
    *request.headers_mut() = message.headers.clone();
    *request.uri_mut() = message.target().parse().map_err(|error| {
        Error::new(
            ErrorKind::BadUrl,
            format!("HTTP can't ask for this URL: {error}"),
        )
    })?;

    let pool = &link.pools.tunnels;
    let kept = if fresh { None } else { pool.take(&link.key) };
    let may_be_stale = kept.is_some();
    let mut sender = match kept {
        Some(sender) => sender,
        None => connect(link).await?,
    };
    trace::sent(message, link.context);
    let answer = link
        .context
        .unless_idle(sender.send_request(request))
        .await?;
    let answer = answer.map_err(|error| Failure::in_exchange(error, may_be_stale))?;

    // It is ready again once the whole reply has been read, and never if that is dropped halfway.
    let (pool, key) = (pool.clone(), link.key.clone());
    tokio::spawn(async move {
        if sender.ready().await.is_ok() {
            pool.put(key, sender);
        }
    });
    Ok(answer.map(Body::wrap).into())
}

async fn connect(link: &Link<'_>) -> Result<Sender, Failure> {
    let socket = link.context.dial(&link.route).await?;
    let connection = anyget_core::Connection::new(socket, link.context);
    #[cfg(feature = "tls")]
    let connection = match link.secure {
        true => connection.start_tls(link.origin.host()).await?,
        false => connection,
    };
    let (sender, driver) = Builder::new()
        .title_case_headers(true)
        .allow_obsolete_multiline_headers_in_responses(true)
        .allow_spaces_after_header_name_in_responses(true)
        .ignore_invalid_headers_in_responses(true)
        .max_headers(MAX_HEADERS)
        .http09_responses(link.http09)
        .handshake(TokioIo::new(WriteFirst::new(connection)))
        .await
        .map_err(|error| Failure::in_exchange(error, false))?;
    // It ends with the connection, and its errors reach whoever waits for a reply.
    tokio::spawn(driver);
    Ok(sender)
}
