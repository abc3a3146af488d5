//! One connection: a request in HTTP/0.9, 1.0 or 1.1, and its reply in HTTP/1.0.

mod write_timeout;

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
use crate::request_line::{FirstLine, MAX_HEAD_LENGTH, Method, RequestLine};
use write_timeout::WriteTimeout;

/// How long a browser may take to send its first line, and then its headers.
pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// How long a browser may take none of its reply.
pub(crate) const REPLY_TIMEOUT: Duration = Duration::from_secs(120);

/// Serves the one request of a connection. An error means that the reply may be incomplete.
pub(crate) async fn serve_connection(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    visitor: &Visitor<'_>,
) -> io::Result<()> {
    let (reader, writer) = tokio::io::split(socket);
    let (mut reader, mut writer) = (
        BufReader::new(reader),
        WriteTimeout::new(writer, REPLY_TIMEOUT),
    );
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
    let first_line = match RequestLine::parse(&line) {
        _ if first.limit() == 0 && !line.ends_with(b"\n") => FirstLine::TooLong,
        Some(request) => FirstLine::Request(request),
        None => FirstLine::NotHttp,
    };
    // hyper gets a line that it is sure to take, and whose version rules out chunks and keep-alive.
    let simple_line = match &first_line {
        FirstLine::Request(request) if !request.has_headers => {
            let mut reply = visitor.answer(&first_line, HeaderMap::new()).await;
            tokio::io::copy(&mut reply.body, &mut writer).await?;
            return writer.shutdown().await;
        }
        FirstLine::Request(request) if request.method == Method::Head => "HEAD / HTTP/1.0\r\n",
        FirstLine::Request(_) => "GET / HTTP/1.0\r\n",
        FirstLine::TooLong | FirstLine::NotHttp => "GET / HTTP/1.0\r\n\r\n",
    };
    let service = service_fn(|request: hyper::Request<Incoming>| {
        let reply = visitor.answer(&first_line, request.into_parts().0.headers);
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
    let socket = tokio::io::join(simple_line.as_bytes().chain(reader), writer);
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
