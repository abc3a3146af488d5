//! The HTTP mock (RFC 9110 and 9112).

mod body;
mod files;
pub(crate) mod request;
mod sending;

use std::collections::HashMap;
use std::io;
use std::sync::Mutex;
use std::time::SystemTime;

use self::request::Request;
use crate::content::{Content, Node, Tree};
use crate::rule::answer::Kind;
use crate::server::{Client, Serve};
use crate::text::{origin_form, percent_decode, split_at_byte};
use crate::{Mock, Reply, lock};

/// An HTTP/1.1 server, which also answers clients of 1.0 and 0.9.
///
/// A request's [text](crate::Received::text) is its whole head, and its
/// [body](crate::Received::body) is kept apart.
pub type HttpMock = Mock<Http>;

/// The protocol of an [`HttpMock`].
#[derive(Default)]
pub struct Http {
    pub(crate) tree: Tree,
    replies: HashMap<Vec<u8>, Reply>,
}

impl Mock<Http> {
    /// Serves a file, with ranges and conditional requests. Its path is not percent-encoded, its
    /// name gives its media type, and each directory on the way gets an index page, unless it
    /// has an `index.html`.
    pub fn file(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> &Self {
        let file = Node::File(Content::new(content.as_ref()));
        self.edit(|site| site.tree.lock().insert(path.as_ref(), file))
    }

    /// Dates a [`file`](Self::file), which is from 2001-09-09 01:46:40 UTC until then.
    ///
    /// # Panics
    /// If there is no such file.
    #[track_caller]
    pub fn modified(&self, path: impl AsRef<[u8]>, time: SystemTime) -> &Self {
        let tree = self.site().tree.clone();
        tree.date_file(path.as_ref(), time);
        self
    }

    /// Takes `PUT`, which also makes the directories on the way, and `DELETE`.
    pub fn writable(&self) -> &Self {
        self.allow_writing()
    }

    /// What a file holds now, or `None` if there is no such file.
    pub fn read_file(&self, path: impl AsRef<[u8]>) -> Option<Vec<u8>> {
        self.site().tree.read_file(path.as_ref())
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
    fn answer(&self, request: &Request, client: &mut Client) -> Reply {
        let target = origin_form(&request.target);
        let path = percent_decode(split_at_byte(target, b'?').0);
        let spellings = [target, &percent_decode(target), &path];
        if let Some(Kind::Http(reply)) = client.take_answer() {
            return reply;
        } else if let Some(reply) = spellings.iter().find_map(|it| self.replies.get(*it)) {
            return reply.clone();
        }
        let is_writable = client.shared.is_writable();
        let reply = match request.method.as_str() {
            _ if !path.starts_with(b"/") => Reply::plain(400),
            "GET" | "HEAD" => match files::get(&self.tree, &path, request) {
                Some(reply) => return reply,
                None => Reply::plain(404),
            },
            "PUT" if is_writable => files::put(&self.tree, &path, request),
            "DELETE" if is_writable => files::delete(&self.tree, &path),
            _ if is_writable => Reply::plain(405).header("Allow", "GET, HEAD, PUT, DELETE"),
            _ => Reply::plain(405).header("Allow", "GET, HEAD"),
        };
        client.note_unexpected();
        reply
    }
}

impl Serve for Http {
    const SCHEME: &str = "http";
    const TLS_SCHEME: &str = "https";
    const MARKS_REPLY_ENDS: bool = true;

    fn can_send(answer: &Kind) -> bool {
        matches!(answer, Kind::Http(_))
    }

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        while let Some(request) = Request::read(client).await? {
            let reply = match request.body {
                Err(status) => Reply::plain(status),
                _ if request.is_authorized("authorization", client) => {
                    lock(site).answer(&request, client)
                }
                _ => Reply::plain(401).header("WWW-Authenticate", "Basic realm=\"mock\""),
            };
            if !reply.send(&request, client).await? {
                break;
            }
        }
        Ok(())
    }

    async fn send_busy(client: &mut Client) -> io::Result<()> {
        if let Some(request) = Request::read_head(client).await? {
            Reply::plain(503)
                .header("Connection", "close")
                .send(&request, client)
                .await?;
        }
        Ok(())
    }
}
