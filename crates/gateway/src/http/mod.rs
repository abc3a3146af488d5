//! One connection: a request in HTTP/0.9, 1.0 or 1.1, and its reply in HTTP/1.0.

mod patient;
pub(crate) mod request_line;

use std::convert::Infallible;
use std::io;
use std::time::Duration;

use futures_util::TryStreamExt;
use http_body_util::StreamBody;
use hyper::body::{Frame, Incoming};
use hyper::header::HeaderMap;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use crate::answer::Visitor;
use patient::Patient;
use request_line::{Method, RequestLine};

/// The most bytes in a request's first line, and in its headers.
pub(crate) const MAX_HEAD_LENGTH: usize = 64 * 1024;

/// How long a browser may take to send its first line, and then its headers.
pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// How long a browser may take none of its reply.
pub(crate) const REPLY_TIMEOUT: Duration = Duration::from_secs(120);

/// What a connection began with.
pub(crate) enum Opening {
    Request(RequestLine),
    TooLong,
    NotHttp,
}

/// Serves the one request of a connection. An error means that the reply may be incomplete.
pub(crate) async fn converse(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    visitor: &Visitor<'_>,
) -> io::Result<()> {
    let (reader, writer) = tokio::io::split(socket);
    let (mut reader, mut writer) = (BufReader::new(reader), Patient::new(writer, REPLY_TIMEOUT));
    let mut line = Vec::new();
    let mut first = (&mut reader).take(MAX_HEAD_LENGTH as u64);
    let reading = async {
        // RFC 9112 asks a server to skip empty lines before a request.
        while first.read_until(b'\n', &mut line).await? > 0 && line.trim_ascii().is_empty() {
            line.clear();
        }
        io::Result::Ok(())
    };
    timeout(REQUEST_TIMEOUT, reading).await??;
    if line.is_empty() {
        return Ok(());
    }
    let opening = match RequestLine::parse(&line) {
        _ if first.limit() == 0 && !line.ends_with(b"\n") => Opening::TooLong,
        Some(request) => Opening::Request(request),
        None => Opening::NotHttp,
    };
    // hyper gets a line that it is sure to take, and whose version rules out chunks and keep-alive.
    let stand_in = match &opening {
        Opening::Request(request) if !request.has_headers => {
            let mut reply = visitor.answer(&opening, HeaderMap::new()).await;
            tokio::io::copy(&mut reply.body, &mut writer).await?;
            return writer.shutdown().await;
        }
        Opening::Request(request) if request.method == Method::Head => "HEAD / HTTP/1.0\r\n",
        Opening::Request(_) => "GET / HTTP/1.0\r\n",
        Opening::TooLong | Opening::NotHttp => "GET / HTTP/1.0\r\n\r\n",
    };
    let service = service_fn(|request: hyper::Request<Incoming>| {
        let reply = visitor.answer(&opening, request.into_parts().0.headers);
        async {
            let reply = reply.await;
            let mut response =
                hyper::Response::new(StreamBody::new(reply.body.map_ok(Frame::data)));
            *response.version_mut() = hyper::Version::HTTP_10;
            *response.status_mut() = reply.status;
            *response.headers_mut() = reply.headers;
            Ok::<_, Infallible>(response)
        }
    });
    let socket = tokio::io::join(stand_in.as_bytes().chain(reader), writer);
    http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .title_case_headers(true)
        .ignore_invalid_headers(true)
        .max_header_size(MAX_HEAD_LENGTH)
        // Mosaic sends an Accept header for each type that it knows.
        .max_headers(500)
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .serve_connection(TokioIo::new(socket), service)
        .await
        // hyper has answered a request that it could not read.
        .or_else(|error| if error.is_parse() { Ok(()) } else { Err(error) })
        .map_err(io::Error::other)
}
