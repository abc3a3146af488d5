//! The handler against servers that say exactly what a test tells them to.

mod codings;
mod mocks;
mod parsers;
mod ranges;
mod replies;
mod requests;
mod routes;
mod server;
mod torture;

use anyget_core::{Context, Handler, Metadata, Request, Response, Result};

use crate::HttpHandler;
use server::{Server, Step};

const OK: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

/// The two ways that a message travels. Whatever is read or sent must be alike on both.
#[derive(Clone, Copy, Debug)]
enum Way {
    Reqwest,
    Tunnel,
}

const WAYS: [Way; 2] = [Way::Reqwest, Way::Tunnel];

impl Way {
    /// A request for `www.example`, which reqwest can't send elsewhere if the URL names a port.
    fn request(self, rest: &str) -> Request {
        format!("http://{}{rest}", self.authority())
            .parse()
            .unwrap()
    }

    fn authority(self) -> &'static str {
        match self {
            Self::Reqwest => "www.example",
            Self::Tunnel => "www.example:81",
        }
    }
}

async fn open(request: Request, context: &Context) -> Result<Response> {
    HttpHandler::new().open(request, context).await
}

async fn whole(response: Result<Response>) -> Result<(Metadata, Vec<u8>)> {
    let response = response?;
    let metadata = response.metadata().clone();
    Ok((
        metadata,
        response.into_stream()?.into_bytes(usize::MAX).await?,
    ))
}

/// Fetches from a server that gives this reply and closes.
async fn fetch(request: Request, reply: impl AsRef<[u8]>) -> Result<(Metadata, Vec<u8>)> {
    let server = Server::replying(&[reply.as_ref()]).await;
    whole(open(request, &server.context()).await).await
}

fn reply(status: &str, headers: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let content = content.as_ref();
    let length = content.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\n{headers}Content-Length: {length}\r\n\r\n"
    );
    [head.as_bytes(), content].concat()
}
