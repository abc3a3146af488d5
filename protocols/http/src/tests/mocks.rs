//! The handler against the test kit.

use anyget_core::{Proxies, Proxy};
use anyget_testkit::{Conformance, HttpMock, Socks5Mock};

use super::*;

fn content() -> Vec<u8> {
    (0..100_000).map(|at| (at % 251) as u8).collect()
}

async fn conforms(mock: &HttpMock, context: Context) {
    mock.file("/small.txt", "Hello, world")
        .file("/large.bin", content());
    Conformance::new(HttpHandler::new())
        .context(context)
        .server(mock)
        .wire_checks()
        .stream(&mock.url("/small.txt"), "Hello, world")
        .stream(&mock.url("/large.bin"), content())
        .missing(&mock.url("/absent"))
        .run()
        .await;
}

fn through(proxy: &Socks5Mock) -> Context {
    let proxy: Proxy = format!("socks5://{}", proxy.address()).parse().unwrap();
    Context::new().with_proxies(Proxies::new().with_all(proxy))
}

#[tokio::test]
async fn http_conforms() {
    conforms(&HttpMock::start(), Context::new()).await;
}

#[tokio::test]
async fn http_conforms_in_a_tunnel() {
    let proxy = Socks5Mock::start();
    conforms(&HttpMock::start(), through(&proxy)).await;
}

#[cfg(feature = "tls")]
#[tokio::test]
async fn https_conforms() {
    let mock = HttpMock::start_tls();
    let trust = anyget_core::Trust::from_pem(mock.ca_pem()).unwrap();
    conforms(&mock, Context::new().with_trust(trust)).await;
}

#[tokio::test]
async fn fetches_in_a_row_share_their_connections() {
    let proxy = Socks5Mock::start();
    for context in [Context::new(), through(&proxy)] {
        let (mock, handler) = (HttpMock::start(), HttpHandler::new());
        mock.file("/a", "abc");
        for _ in 0..50 {
            let response = handler
                .open(mock.url("/a").parse().unwrap(), &context)
                .await;
            assert_eq!(whole(response).await.unwrap().1, b"abc");
        }
        // A request may start a moment before the last one's connection is back.
        assert!(
            mock.connections() <= 2,
            "{} connections",
            mock.connections()
        );
    }
}
