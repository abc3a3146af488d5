//! HTTP/2, against a server of h2's, since the kit has none.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use anyget_core::{Bytes, ErrorKind, Trust};
use h2::Reason;
use h2::server::SendResponse;
use rustls::ServerConfig;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use super::*;
use crate::HttpOptions;

/// What the server does with a request, given how many came before it on its connection.
type Behaviour = fn(usize, SendResponse<Bytes>);

struct Server {
    context: Context,
    connections: Arc<AtomicUsize>,
}

impl Server {
    /// It lives as long as the test's runtime. Over HTTP/1 it answers with the request's head.
    async fn start(protocols: &[&str], behaviour: Behaviour) -> Self {
        let identity = rcgen::generate_simple_self_signed(["www.example".to_owned()]).unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let key = identity.signing_key.serialize_der().try_into().unwrap();
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key)
            .unwrap();
        config.alpn_protocols = protocols.iter().map(|it| it.as_bytes().to_vec()).collect();
        let acceptor = TlsAcceptor::from(Arc::new(config));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let rule = format!("::{}", listener.local_addr().unwrap());
        let connections = Arc::<AtomicUsize>::default();
        let count = Arc::clone(&connections);
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                count.fetch_add(1, SeqCst);
                tokio::spawn(serve(acceptor.clone(), socket, behaviour));
            }
        });
        let context = Context::new()
            .with_connect_to(rule.parse().unwrap())
            .with_trust(Trust::from_pem(identity.cert.pem()).unwrap());
        Self {
            context,
            connections,
        }
    }

    async fn fetch(&self, handler: &HttpHandler) -> Result<String> {
        let request = "https://www.example/".parse().unwrap();
        let (_, content) = whole(handler.open(request, &self.context).await).await?;
        Ok(String::from_utf8(content).unwrap())
    }
}

async fn serve(acceptor: TlsAcceptor, socket: TcpStream, behaviour: Behaviour) -> Option<()> {
    socket.set_nodelay(true).ok()?;
    let mut stream = acceptor.accept(socket).await.ok()?;
    if stream.get_ref().1.alpn_protocol() != Some(b"h2") {
        let mut head = Vec::new();
        while !head.ends_with(END_OF_HEAD.as_bytes()) {
            head.push(stream.read_u8().await.ok()?);
        }
        stream.write_all(&reply("200 OK", "", head)).await.ok()?;
        return stream.shutdown().await.ok();
    }
    let mut connection = h2::server::handshake(stream).await.ok()?;
    for earlier in 0.. {
        behaviour(earlier, connection.accept().await?.ok()?.1);
    }
    None
}

fn answer(_: usize, mut respond: SendResponse<Bytes>) {
    let mut body = respond
        .send_response(hyper::Response::new(()), false)
        .unwrap();
    body.send_data("over HTTP/2".into(), true).unwrap();
}

const BOTH: [&str; 2] = ["h2", "http/1.1"];

/// Fetches once, and then many times at once.
async fn crowd(server: Server) -> usize {
    let (server, handler) = (Arc::new(server), HttpHandler::new());
    server.fetch(&handler).await.unwrap();
    let fetches = (0..20).map(|_| {
        let (server, handler) = (Arc::clone(&server), handler.clone());
        async move { server.fetch(&handler).await }
    });
    for outcome in fetches.collect::<JoinSet<_>>().join_all().await {
        assert_eq!(outcome.unwrap(), "over HTTP/2");
    }
    server.connections.load(SeqCst)
}

#[tokio::test]
async fn requests_share_one_connection() {
    assert_eq!(crowd(Server::start(&BOTH, answer).await).await, 1);
}

#[tokio::test]
async fn a_request_that_was_not_processed_is_repeated() {
    let takes_two: Behaviour = |earlier, mut respond| match earlier {
        0 | 1 => answer(earlier, respond),
        _ => respond.send_reset(Reason::REFUSED_STREAM),
    };
    assert!(crowd(Server::start(&BOTH, takes_two).await).await >= 11);
}

#[tokio::test]
async fn a_server_that_takes_no_request_is_given_up() {
    let server = Server::start(&BOTH, |_, mut it| it.send_reset(Reason::REFUSED_STREAM)).await;
    let error = server.fetch(&HttpHandler::new()).await.unwrap_err();
    assert_eq!(
        error.message(),
        "the server did not take the request (REFUSED_STREAM)"
    );
    assert_eq!(server.connections.load(SeqCst), 4);
}

#[tokio::test]
async fn a_demand_for_http1_is_met() {
    let server = Server::start(&BOTH, |_, mut it| it.send_reset(Reason::HTTP_1_1_REQUIRED)).await;
    let head = server.fetch(&HttpHandler::new()).await.unwrap();
    assert!(head.starts_with("GET / HTTP/1.1\r\n"), "{head}");
}

#[tokio::test]
async fn content_that_is_reset_is_cut_short_whatever_the_reason() {
    fn reset(mut respond: SendResponse<Bytes>, reason: Reason) {
        let mut body = respond
            .send_response(hyper::Response::new(()), false)
            .unwrap();
        body.send_data("half".into(), false).unwrap();
        tokio::spawn(async move {
            // A reset discards what is still queued.
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            body.send_reset(reason);
        });
    }
    let behaviours: [Behaviour; 3] = [
        |_, it| reset(it, Reason::NO_ERROR),
        |_, it| reset(it, Reason::CANCEL),
        |_, it| reset(it, Reason::INTERNAL_ERROR),
    ];
    for behaviour in behaviours {
        let server = Server::start(&BOTH, behaviour).await;
        let error = server.fetch(&HttpHandler::new()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::CutShort, "{error}");
    }
}

#[tokio::test]
async fn a_name_keeps_its_case_where_the_version_has_case() {
    let options = HttpOptions::new().with_header("x-KEEP", "1").unwrap();
    let handler = HttpHandler::new().with_options(options);
    let modern = Server::start(&BOTH, answer).await;
    assert_eq!(modern.fetch(&handler).await.unwrap(), "over HTTP/2");
    let old = Server::start(&["http/1.1"], answer).await;
    let head = old.fetch(&handler).await.unwrap();
    assert!(head.contains("\r\nx-KEEP: 1\r\n"), "{head}");
}
