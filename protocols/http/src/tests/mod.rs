//! The handler against servers that say exactly what a test tells them to.

mod codings;
#[cfg(feature = "tls")]
mod http2;
mod logins;
mod mocks;
mod parsers;
mod ranges;
mod replies;
mod requests;
mod routes;
mod torture;

use std::sync::{Arc, Mutex};

use anyget_core::{Context, Handler, Metadata, Request, Response, Result};
use anyget_testkit::{Script, ScriptedMock};

use crate::HttpHandler;

const OK: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

/// The two ways that a message travels. Whatever is read or sent must be alike on both.
#[derive(Clone, Copy, Debug)]
enum Way {
    Reqwest,
    Socket,
}

const WAYS: [Way; 2] = [Way::Reqwest, Way::Socket];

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
            Self::Socket => "www.example:81",
        }
    }
}

const END_OF_HEAD: &str = "\r\n\r\n";

/// A script that reads a request, and sends this.
fn answering(reply: impl AsRef<[u8]>) -> Script {
    Script::new().read_until(END_OF_HEAD).send(reply)
}

/// A server that plays one script on each connection, and the last on any more.
fn playing(scripts: impl IntoIterator<Item = Script>) -> ScriptedMock {
    let server = ScriptedMock::start().named("http");
    for script in scripts {
        server.script(script);
    }
    server
}

/// A server that gives each reply on a connection of its own.
fn replying(replies: &[&[u8]]) -> ScriptedMock {
    playing(replies.iter().map(answering))
}

/// A context in which every host is this server.
fn reaching(server: &ScriptedMock) -> Context {
    Context::new().with_connect_to(format!("::{}", server.address()).parse().unwrap())
}

/// The exact requests so far.
fn heard(server: &ScriptedMock) -> Vec<String> {
    let requests = server.transcript().into_iter();
    requests
        .map(|it| String::from_utf8_lossy(it.bytes()).into())
        .collect()
}

/// The context with a trace, and the lines of that trace.
fn traced(context: Context) -> (Context, Arc<Mutex<String>>) {
    let trace = Arc::<Mutex<String>>::default();
    let lines = Arc::clone(&trace);
    let listener = move |kind, line: &str| *lines.lock().unwrap() += &format!("{kind} {line}\n");
    (context.with_trace(listener), trace)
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
    let server = replying(&[reply.as_ref()]);
    whole(open(request, &reaching(&server)).await).await
}

fn reply(status: &str, headers: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let content = content.as_ref();
    let length = content.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nConnection: close\r\n{headers}Content-Length: {length}\r\n\r\n"
    );
    [head.as_bytes(), content].concat()
}
