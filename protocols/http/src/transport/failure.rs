//! From the errors of reqwest, hyper and h2 to ours. They are told apart by type, never by words.

use std::error::Error as StdError;
use std::{fmt, io};

use anyget_core::{Error, ErrorKind, Remedy, Route};
use h2::Reason;

use super::settings::{MAX_HEAD_SIZE, MAX_HEADERS};
use crate::message::{Message, unusable_url};

type Cause = dyn StdError + 'static;

/// How a message that failed may yet get through.
#[derive(Clone, Copy, Debug)]
pub(super) enum Retry {
    /// The server did not process it.
    Again,
    /// It needs HTTP/1 on a socket of ours.
    OnSocket,
    /// It needs a file descriptor, which closing idle connections may free.
    AfterClosingIdle,
}

impl Retry {
    pub(super) fn after(error: &Error) -> Option<Self> {
        match (error.remedy(), find::<h2::Error>(error)) {
            (Some(Remedy::RaiseOpenFileLimit), _) => Some(Self::AfterClosingIdle),
            (_, Some(h2)) if h2.reason() == Some(Reason::HTTP_1_1_REQUIRED) => Some(Self::OnSocket),
            (_, Some(h2)) => is_unprocessed(h2).then_some(Self::Again),
            _ if find::<NeedsSocket>(error).is_some() => Some(Self::OnSocket),
            _ => find(error)
                .is_some_and(is_unasked_reply)
                .then_some(Self::OnSocket),
        }
    }
}

/// Marks an error that comes from a limitation of reqwest, and is no fault of the server's.
#[derive(Debug)]
struct NeedsSocket;

impl fmt::Display for NeedsSocket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("reqwest can't carry this exchange")
    }
}

impl StdError for NeedsSocket {}

pub(super) fn length_needs_socket() -> Error {
    let message = "the length of a reply with Transfer-Encoding: identity could not be read";
    Error::new(ErrorKind::Protocol, message).with_source(NeedsSocket)
}

pub(super) fn header_case_needs_socket() -> Error {
    let message = "the server speaks HTTP/1, in which the case of a header's name may matter";
    Error::new(ErrorKind::Protocol, message).with_source(NeedsSocket)
}

pub(super) fn closed_while_idle() -> Error {
    Error::new(ErrorKind::Broken, "the server closed the connection")
}

/// For an error of reqwest's while it dialled or shook hands.
pub(super) fn in_connecting(error: reqwest::Error, route: &Route, message: &Message) -> Error {
    if let Some(ours) = find(&error).cloned().or_else(|| tls_error(&error)) {
        return ours;
    }
    let cause = match find::<io::Error>(&error) {
        _ if error.is_timeout() => {
            let complaint = format!("timed out: no connection to {}", route.target());
            return Error::new(ErrorKind::Timeout, complaint).with_source(error);
        }
        Some(cause) => copy(cause),
        None => io::Error::other(root_reason(&error)),
    };
    match message.is_secure() && was_connected(&cause) {
        #[cfg(feature = "tls")]
        true => Error::from_broken_handshake(cause),
        _ => route.unreachable_error(cause),
    }
}

fn was_connected(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
}

/// For an error between sending the request and the end of the reply's headers.
pub(super) fn in_exchange(error: impl StdError + Send + Sync + 'static) -> Error {
    let ours = tls_error(&error)
        .or_else(|| find(&error).and_then(http2_error))
        .unwrap_or_else(|| http1_error(&error));
    ours.with_source(error)
}

fn http2_error(error: &h2::Error) -> Option<Error> {
    let reason = error.reason()?;
    let (kind, complaint) = match reason {
        Reason::HTTP_1_1_REQUIRED => (ErrorKind::Protocol, "the server wants HTTP/1.1"),
        _ if is_unprocessed(error) => (ErrorKind::Broken, "the server did not take the request"),
        _ if error.is_remote() => (ErrorKind::Broken, "the server gave the request up"),
        _ => (ErrorKind::Broken, "the reply is not valid HTTP/2"),
    };
    Some(Error::new(kind, format!("{complaint} ({reason:?})")))
}

/// RFC 9113, section 8.7. h2 gives a server's `GOAWAY` only to the streams after its last one.
fn is_unprocessed(error: &h2::Error) -> bool {
    error.is_remote() && (error.is_go_away() || error.reason() == Some(Reason::REFUSED_STREAM))
}

fn http1_error(error: &Cause) -> Error {
    let reason = root_reason(error);
    let hit_end =
        find::<io::Error>(error).is_some_and(|io| io.kind() == io::ErrorKind::UnexpectedEof);
    match find::<hyper::Error>(error) {
        Some(hyper) if hyper.is_parse_too_large() => {
            let size = MAX_HEAD_SIZE / 1024;
            let message =
                format!("the reply has more than {MAX_HEADERS} headers, or {size} KiB of them");
            Error::new(ErrorKind::Limit, message)
        }
        Some(hyper) if hyper.is_parse() => {
            let message = format!("the reply is not valid HTTP: {reason}");
            Error::new(ErrorKind::Protocol, message)
        }
        Some(hyper) if hit_end || is_closing(hyper) => {
            let message = "the server closed without a whole reply";
            Error::new(ErrorKind::EmptyReply, message)
        }
        Some(hyper) if is_unasked_reply(hyper) => Error::new(
            ErrorKind::Protocol,
            "the server replied before it was asked",
        )
        .with_hint("check the scheme and port"),
        _ if find(error).is_some_and(reqwest::Error::is_builder) => unusable_url(reason),
        _ => broken(error),
    }
}

fn is_closing(error: &hyper::Error) -> bool {
    error.is_incomplete_message() || error.is_canceled() || error.is_closed()
}

/// hyper has no method for this error. It is the only one left that has no cause.
fn is_unasked_reply(error: &hyper::Error) -> bool {
    error.source().is_none()
        && !(error.is_parse() || error.is_user() || error.is_timeout() || is_closing(error))
}

/// For an error in a reply's content, unless it only says that the content ended early.
pub(super) fn in_content(error: &Cause) -> Option<Error> {
    tls_error(error).or_else(|| match find::<io::Error>(error)?.kind() {
        io::ErrorKind::UnexpectedEof => None,
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
            let reason = root_reason(error);
            let message = format!("the reply's chunks are not valid HTTP: {reason}");
            Some(Error::new(ErrorKind::Protocol, message))
        }
        _ => Some(broken(error)),
    })
}

fn broken(error: &Cause) -> Error {
    let cause = find(error).map_or_else(|| io::Error::other(root_reason(error)), copy);
    Error::from_io(ErrorKind::Broken, "the connection broke", cause)
}

#[cfg(feature = "tls")]
fn tls_error(error: &Cause) -> Option<Error> {
    find(error).map(Error::from_tls)
}

#[cfg(not(feature = "tls"))]
fn tls_error(_: &Cause) -> Option<Error> {
    None
}

fn copy(error: &io::Error) -> io::Error {
    match error.raw_os_error() {
        Some(code) => io::Error::from_raw_os_error(code),
        None => io::Error::new(error.kind(), error.to_string()),
    }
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
    let found = causes(error).filter_map(|cause| cause.downcast_ref());
    found.last()
}

fn root_reason(error: &Cause) -> String {
    causes(error).last().unwrap_or(error).to_string()
}
