//! HTTP replies.

use std::fmt;
use std::ops::Range;

use super::file::Content;

/// An HTTP reply, for [`HttpMock`](crate::HttpMock). The mock adds `Content-Length` unless the
/// reply has one.
///
/// ```
/// # use anyget_testkit::Reply;
/// let busy = Reply::new(503).header("Retry-After", "1").body("Come back later");
/// ```
#[derive(Clone)]
pub struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, Vec<u8>)>,
    pub(crate) content: Content,
    pub(crate) part: Range<u64>,
    pub(crate) is_chunked: bool,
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

    pub(crate) fn part_of(self, content: Content, part: Range<u64>) -> Self {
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
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply")
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

pub(crate) fn reason(status: u16) -> &'static str {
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
