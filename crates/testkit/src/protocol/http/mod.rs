//! The HTTP mock (RFC 9110 and 9112).

mod files;
pub(crate) mod reply;
pub(super) mod request;

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;
use std::time::SystemTime;

use self::request::Request;
use crate::content::{Content, Node, Tree};
use crate::server::{Client, Serve};
use crate::text::{percent_decode, split_at_byte};
use crate::{Mock, Reply, lock};

/// An HTTP/1.1 server, which also answers clients of 1.0 and 0.9.
///
/// A request's [text](crate::Received::text) is its whole head. A body is not read.
pub type HttpMock = Mock<Http>;

/// The protocol of an [`HttpMock`].
#[derive(Default)]
pub struct Http {
    pub(crate) tree: Tree,
    replies: HashMap<Vec<u8>, Reply>,
}

impl Mock<Http> {
    /// Serves a file, with ranges and conditional requests. Its path is not percent-encoded, its
    /// name gives its media type, and each directory on the way gets an index page.
    pub fn file(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> &Self {
        let file = Node::File(Content::new(content.as_ref()));
        self.edit(|site| site.tree.insert(path.as_ref(), file))
    }

    /// Dates a [`file`](Self::file), which is from 2001-09-09 01:46:40 UTC until then.
    ///
    /// # Panics
    /// If there is no such file.
    #[track_caller]
    pub fn modified(&self, path: impl AsRef<[u8]>, time: SystemTime) -> &Self {
        self.edit(|site| assert!(site.tree.set_modified(path.as_ref(), time), "no such file"))
    }

    /// Answers every request for the path so. A path with a `?query` fits only that query.
    pub fn reply(&self, path: impl AsRef<[u8]>, reply: Reply) -> &Self {
        self.edit(|site| drop(site.replies.insert(path.as_ref().to_vec(), reply)))
    }

    /// Answers every request for the path with a 302 to `location`.
    pub fn redirect(&self, path: impl AsRef<[u8]>, location: impl AsRef<[u8]>) -> &Self {
        self.reply(path, Reply::plain(302).header("Location", location))
    }
}

impl Http {
    fn answer(&self, request: &Request) -> Reply {
        let target = origin_form(&request.target);
        let path = percent_decode(split_at_byte(target, b'?').0);
        let spellings = [target, &percent_decode(target), &path];
        match spellings
            .iter()
            .find_map(|spelling| self.replies.get(*spelling))
        {
            Some(reply) => reply.clone(),
            None if !path.starts_with(b"/") => Reply::plain(400),
            None if !matches!(request.method.as_str(), "GET" | "HEAD") => {
                Reply::plain(405).header("Allow", "GET, HEAD")
            }
            None => files::reply(&self.tree, &path, request),
        }
    }
}

/// The path and query of a target, which may be a whole URL.
pub(super) fn origin_form(target: &[u8]) -> &[u8] {
    match target.strip_prefix(b"http://") {
        Some(rest) => memchr::memchr(b'/', rest).map_or(b"/", |at| &rest[at..]),
        None => target,
    }
}

impl Serve for Http {
    const SCHEME: &str = "http";
    const TLS_SCHEME: &str = "https";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        while let Some(request) = Request::read(client).await? {
            let reply = match request.is_authorized("authorization", client) {
                true => lock(site).answer(&request),
                false => Reply::plain(401).header("WWW-Authenticate", "Basic realm=\"mock\""),
            };
            if !reply.send(&request, client).await? {
                break;
            }
        }
        Ok(())
    }

    async fn send_busy(client: &mut Client) -> io::Result<()> {
        if let Some(request) = Request::read(client).await? {
            Reply::plain(503)
                .header("Connection", "close")
                .send(&request, client)
                .await?;
        }
        Ok(())
    }
}
