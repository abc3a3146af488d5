//! The handler against scripted servers.

mod documents;
mod menus;
mod mock;
mod torture;
mod urls;

use anyget_core::{Connection, Context, Entry, Request, Response, Result};
use proptest::test_runner::{Config, RngSeed};
use tokio_test::io::Builder;

use crate::handler::exchange;

pub(crate) fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1436),
        failure_persistence: None,
        ..Config::default()
    }
}

fn request(path: &str) -> Request {
    format!("gopher://h.example{path}").parse().unwrap()
}

/// Opens a request on a server that expects the line `sent`, answers `reply` and closes.
async fn open(request: Request, sent: &str, reply: impl AsRef<[u8]>) -> Result<Response> {
    let mut script = Builder::new();
    script.write(format!("{sent}\r\n").as_bytes());
    if !reply.as_ref().is_empty() {
        script.read(reply.as_ref());
    }
    exchange(Connection::new(script.build(), &Context::new()), &request).await
}

async fn content(response: Result<Response>) -> Result<Vec<u8>> {
    response?.into_stream()?.into_bytes(usize::MAX).await
}

async fn entries(response: Result<Response>) -> Result<Vec<Entry>> {
    response?.into_listing()?.into_entries().await
}

/// An entry as `kind|name|url`.
fn summary(entry: &Entry) -> String {
    let url = entry.url().map_or("", |url| url.as_str());
    format!("{}|{}|{url}", entry.kind(), entry.name())
}
