//! From the errors of reqwest and hyper to ours.

use std::error::Error as StdError;
use std::io;

use anyget_core::{Error, ErrorKind, Remedy};

use super::{Link, MAX_HEADERS};

type Cause = dyn StdError + 'static;

/// Why no answer came.
pub(super) enum Failure {
    /// The server may just have closed a kept connection, so the request deserves another try.
    Stale(Error),
    /// The server spoke before the request went out, and hyper threw its words away.
    Early(Error),
    Final(Error),
}

impl Failure {
    /// For an error between sending the request and the end of the reply's headers.
    pub(super) fn in_exchange(
        error: impl StdError + Send + Sync + 'static,
        may_be_stale: bool,
    ) -> Self {
        // hyper has no method for this.
        if root_reason(&error).contains("unexpected message") {
            let ours = Error::new(
                ErrorKind::Protocol,
                "the server replied before it was asked",
            )
            .with_hint("check the scheme and port");
            return Self::Early(ours.with_source(error));
        }
        let ours = exchange_error(&error).with_source(error);
        match ours.kind() {
            ErrorKind::EmptyReply | ErrorKind::Broken if may_be_stale => Self::Stale(ours),
            _ => Self::Final(ours),
        }
    }

    pub(super) fn into_error(self) -> Error {
        match self {
            Self::Stale(error) | Self::Early(error) | Self::Final(error) => error,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

fn exchange_error(error: &Cause) -> Error {
    if let Some(tls) = tls_error(error) {
        return tls;
    }
    let reason = root_reason(error);
    let closed =
        find::<io::Error>(error).is_some_and(|io| io.kind() == io::ErrorKind::UnexpectedEof);
    match find::<hyper::Error>(error) {
        // hyper has a method for this only in its servers.
        Some(hyper) if hyper.is_parse() && reason.contains("too large") => {
            let message =
                format!("the reply has more than {MAX_HEADERS} headers, or 400 KiB of them");
            Error::new(ErrorKind::Limit, message)
        }
        Some(hyper) if hyper.is_parse() && reason.contains("version") => Error::new(
            ErrorKind::Protocol,
            "the reply does not start with an HTTP status line",
        )
        .with_remedy(Remedy::AllowHttp09),
        Some(hyper) if hyper.is_parse() => {
            let message = format!(
                "the reply is not valid HTTP: {}",
                reason.trim_end_matches(" parsed")
            );
            Error::new(ErrorKind::Protocol, message)
        }
        Some(hyper)
            if closed
                || hyper.is_incomplete_message()
                || hyper.is_canceled()
                || hyper.is_closed() =>
        {
            Error::new(
                ErrorKind::EmptyReply,
                "the server closed without a whole reply",
            )
        }
        _ if find::<reqwest::Error>(error).is_some_and(reqwest::Error::is_builder) => Error::new(
            ErrorKind::BadUrl,
            format!("HTTP can't ask for this URL: {reason}"),
        ),
        _ => Error::new(ErrorKind::Broken, format!("the connection broke: {reason}")),
    }
}

/// For an error of reqwest's while it dialled or shook hands.
pub(super) fn in_connecting(error: reqwest::Error, link: &Link<'_>) -> Error {
    let whom = match link.route.proxy() {
        Some(proxy) => format!("the proxy {}", proxy.endpoint()),
        None => link.route.target().to_string(),
    };
    let reason = root_reason(&error);
    let was_connected = find::<io::Error>(&error).is_some_and(|io| {
        use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
        matches!(io.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
    });
    let ours = match (tls_error(&error), link.context.connect_timeout()) {
        (Some(tls), _) => return tls,
        (None, Some(limit)) if error.is_timeout() => {
            let message = format!(
                "timed out: no connection to {whom} in {} s",
                limit.as_secs_f64()
            );
            Error::new(ErrorKind::Timeout, message)
        }
        _ if link.secure && was_connected => Error::new(
            ErrorKind::Tls,
            format!("the TLS handshake broke off: {reason}"),
        )
        .with_retryable(true),
        _ => Error::new(
            ErrorKind::Connect,
            format!("can't connect to {whom}: {reason}"),
        )
        .with_hint("check the host and port, and that the server is running"),
    };
    ours.with_source(error)
}

/// For an error in a reply's content, unless it only says that the content ended early.
pub(crate) fn in_content(error: &Cause) -> Option<Error> {
    let reason = root_reason(error);
    tls_error(error).or_else(|| match find::<io::Error>(error)?.kind() {
        io::ErrorKind::UnexpectedEof => None,
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
            let message = format!("the reply's chunks are not valid HTTP: {reason}");
            Some(Error::new(ErrorKind::Protocol, message))
        }
        _ => Some(Error::new(
            ErrorKind::Broken,
            format!("the connection broke: {reason}"),
        )),
    })
}

#[cfg(feature = "tls")]
fn tls_error(error: &Cause) -> Option<Error> {
    find::<rustls::Error>(error).map(Error::from_tls)
}

#[cfg(not(feature = "tls"))]
fn tls_error(_: &Cause) -> Option<Error> {
    None
}

/// The error and its causes. An `io::Error`'s own `source` would skip the error that it wraps.
fn causes(error: &Cause) -> impl Iterator<Item = &Cause> {
    std::iter::successors(Some(error), |&error| {
        match error.downcast_ref::<io::Error>() {
            Some(io) => io.get_ref().map(|inner| inner as &Cause),
            None => error.source(),
        }
    })
}

/// The innermost cause of a type.
fn find<T: StdError + 'static>(error: &Cause) -> Option<&T> {
    causes(error)
        .filter_map(|cause| cause.downcast_ref())
        .last()
}

fn root_reason(error: &Cause) -> String {
    let reason = causes(error).last().unwrap_or(error).to_string();
    reason
        .split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned()
}
