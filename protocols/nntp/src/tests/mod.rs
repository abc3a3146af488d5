//! The handler against scripted servers.

mod articles;
mod groups;
mod logins;
mod mock;
mod torture;
mod urls;

use anyget_core::{Body, Connection, Context, Endpoint, Pool, PoolKey, Request, Response, Result};
use proptest::test_runner::{Config, RngSeed};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::NntpOptions;
use crate::fetch::Fetch;
use crate::session::Session;
use crate::session::lease::Lease;

pub(crate) fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(3977),
        failure_persistence: None,
        ..Config::default()
    }
}

/// What we must send and what the server answers, in turn. `|` stands for a line end, and each
/// text gets one at its end.
type Dialogue<'a> = &'a [(&'a str, &'a str)];

const OPENING: Dialogue<'static> = &[("", "200 hello"), ("MODE READER", "200 reading")];

fn wire(text: &str) -> Vec<u8> {
    format!("{text}|").replace('|', "\r\n").into_bytes()
}

fn request(path: &str) -> Request {
    format!("news://h.example/{path}").parse().unwrap()
}

fn mbox(path: &str) -> Request {
    request(path).with_options(NntpOptions::new().with_mbox(true))
}

/// A server that holds us to the dialogue, and panics if a part of it is left over.
fn script(dialogue: Dialogue<'_>) -> tokio_test::io::Mock {
    let mut script = tokio_test::io::Builder::new();
    for &(command, reply) in dialogue {
        if !command.is_empty() {
            script.write(&wire(command));
        }
        if !reply.is_empty() {
            script.read(&wire(reply));
        }
    }
    script.build()
}

async fn open_on(
    server: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    request: &Request,
    context: &Context,
    pool: &Pool<Session>,
) -> Result<Response> {
    let mbox = request
        .options::<NntpOptions>()
        .is_some_and(|options| options.mbox);
    let fetch = Fetch::new(request, mbox)?;
    let session = Session::open(Connection::new(server, context), None, request.login()).await?;
    fetch
        .run(Lease::new(pool.lend(&key(request, context), session)))
        .await
}

fn key(request: &Request, context: &Context) -> PoolKey {
    PoolKey::new(
        &Endpoint::from_url(request.url()).unwrap(),
        request,
        context,
    )
}

/// Opens a request on a server that goes through the whole of this dialogue.
async fn open_from_greeting(request: Request, dialogue: Dialogue<'_>) -> Result<Response> {
    open_on(script(dialogue), &request, &Context::new(), &Pool::new()).await
}

/// The same, after the usual opening.
async fn open(request: Request, dialogue: Dialogue<'_>) -> Result<Response> {
    open_from_greeting(request, &[OPENING, dialogue].concat()).await
}

/// A stream's text with `|` for CR LF, or the names in a listing with `,` between them.
async fn read(response: Result<Response>) -> Result<String> {
    Ok(match response?.into_body() {
        Body::Stream(stream) => {
            String::from_utf8_lossy(&stream.into_bytes(usize::MAX).await?).replace("\r\n", "|")
        }
        Body::Listing(listing) => {
            let entries = listing.into_entries().await?;
            entries
                .iter()
                .map(|entry| entry.name())
                .collect::<Vec<_>>()
                .join(",")
        }
        other => panic!("{other:?}"),
    })
}
