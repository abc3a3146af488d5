//! HTTP replies.

use std::ops::Range;
use std::{fmt, io};

use super::request::Request;
use crate::content::Content;
use crate::server::Client;

/// An HTTP reply, for [`HttpMock`](crate::HttpMock). The mock adds `Content-Length` unless the
/// reply has one.
///
/// ```
/// # use anyget_testkit::Reply;
/// let busy = Reply::new(503).header("Retry-After", "1").body("Come back later");
/// ```
#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(String, Vec<u8>)>,
    content: Content,
    part: Range<u64>,
    is_chunked: bool,
}

impl Reply {
    /// A reply with this status and no body.
    pub fn new(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            content: Content::new(b""),
            part: 0..0,
            is_chunked: false,
        }
    }

    /// Adds a header, whose value is sent as it is.
    #[must_use]
    pub fn header(mut self, name: &str, value: impl AsRef<[u8]>) -> Self {
        self.headers
            .push((name.to_owned(), value.as_ref().to_vec()));
        self
    }

    /// Sets the body.
    #[must_use]
    pub fn body(self, body: impl AsRef<[u8]>) -> Self {
        let content = Content::new(body.as_ref());
        let whole = 0..content.size;
        self.part_of(content, whole)
    }

    /// Sends the body in chunks, with no stated length.
    #[must_use]
    pub fn chunked(mut self) -> Self {
        self.is_chunked = true;
        self
    }

    pub(super) fn part_of(self, content: Content, part: Range<u64>) -> Self {
        Self {
            content,
            part,
            ..self
        }
    }

    /// A reply whose body says what its status means.
    pub(crate) fn plain(status: u16) -> Self {
        let body = format!("{status} {}\n", reason(status));
        Self::new(status)
            .header("Content-Type", "text/plain")
            .body(body)
    }

    /// Sends the reply, and tells whether the connection can take another request.
    pub(crate) async fn send(&self, request: &Request, client: &mut Client) -> io::Result<bool> {
        let length = self.part.end - self.part.start;
        let Ok(mut chunks) = self.content.open(self.part.start, length) else {
            return Box::pin(Self::plain(403).send(request, client)).await;
        };
        let is_chunked = self.is_chunked && request.version == "HTTP/1.1";
        let keeps_alive = request.keeps_alive() && self.value("connection") != Some(b"close");
        if !request.version.is_empty() {
            client.send(self.head(is_chunked, keeps_alive)).await?;
        }
        if request.method == "HEAD" || self.forbids_body() {
            return Ok(keeps_alive);
        }
        let mut sent = 0;
        while let Some(mut chunk) = chunks.next()? {
            sent += chunk.len() as u64;
            if is_chunked {
                chunk = [format!("{:x}\r\n", chunk.len()).as_bytes(), &chunk, b"\r\n"].concat();
            }
            client.send(chunk).await?;
        }
        if is_chunked {
            client.send("0\r\n\r\n").await?;
        }
        // After a wrong length the client can't find the next reply.
        let stated = self
            .value("content-length")
            .map_or(Some(length), crate::text::parse);
        Ok(keeps_alive && stated == Some(sent))
    }

    fn head(&self, is_chunked: bool, keeps_alive: bool) -> Vec<u8> {
        let mut head = format!("HTTP/1.1 {} {}\r\n", self.status, reason(self.status)).into_bytes();
        let mut add = |name: &str, value: &[u8]| {
            head.extend([name.as_bytes(), b": ", value, b"\r\n"].concat())
        };
        for (name, value) in &self.headers {
            add(name, value);
        }
        if is_chunked {
            add("Transfer-Encoding", b"chunked");
        } else if self.value("content-length").is_none() && !self.forbids_body() {
            add(
                "Content-Length",
                (self.part.end - self.part.start).to_string().as_bytes(),
            );
        }
        if !keeps_alive && self.value("connection").is_none() {
            add("Connection", b"close");
        }
        head.extend_from_slice(b"\r\n");
        head
    }

    fn value(&self, name: &str) -> Option<&[u8]> {
        let found = self
            .headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_slice())
    }

    fn forbids_body(&self) -> bool {
        matches!(self.status, 100..=199 | 204 | 304)
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply")
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

fn reason(status: u16) -> &'static str {
    match status {
        200 => "OK",
        201 => "Created",
        204 => "No Content",
        206 => "Partial Content",
        301 => "Moved Permanently",
        302 => "Found",
        303 => "See Other",
        304 => "Not Modified",
        307 => "Temporary Redirect",
        308 => "Permanent Redirect",
        400 => "Bad Request",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "Not Found",
        405 => "Method Not Allowed",
        407 => "Proxy Authentication Required",
        409 => "Conflict",
        410 => "Gone",
        413 => "Content Too Large",
        416 => "Range Not Satisfiable",
        429 => "Too Many Requests",
        500 => "Internal Server Error",
        501 => "Not Implemented",
        502 => "Bad Gateway",
        503 => "Service Unavailable",
        504 => "Gateway Timeout",
        _ => "Status",
    }
}
