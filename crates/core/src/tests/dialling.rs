use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::endpoint;
use crate::*;

/// Answers one block of headers, and gives back what it read.
async fn proxy_that_says(reply: impl Into<Vec<u8>>) -> (Context, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxy = format!("ann:pw@{}", listener.local_addr().unwrap());
    let reply = reply.into();
    let heard = tokio::spawn(async move {
        let mut socket = BufReader::new(listener.accept().await.unwrap().0);
        let mut request = String::new();
        while socket.read_line(&mut request).await.unwrap() > 2 {}
        let _ = socket.write_all(&reply).await;
        request
    });
    let proxies = Proxies::new().with_all(proxy.parse::<Proxy>().unwrap());
    (Context::new().with_proxies(proxies), heard)
}

#[tokio::test]
async fn a_greeting_right_behind_the_proxys_reply_is_kept() {
    let (context, heard) = proxy_that_says("HTTP/1.0 200 OK\r\n\r\n220 hello\r\n").await;
    let mut connection = context
        .connect(&endpoint("ftp://ftp.example/"))
        .await
        .unwrap();
    assert_eq!(connection.read_reply().await.unwrap(), "220 hello");
    let heard = heard.await.unwrap();
    assert!(heard.starts_with("CONNECT ftp.example:21 HTTP/1.1\r\n"));
    assert!(heard.contains("Proxy-Authorization: Basic YW5uOnB3\r\n"));
}

#[tokio::test]
async fn each_refusal_of_a_proxy_has_its_kind() {
    for (reply, kind) in [
        ("HTTP/1.1 407 Who?\r\n\r\n".to_owned(), ErrorKind::Login),
        ("HTTP/1.1 403 No\r\n\r\n".to_owned(), ErrorKind::Connect),
        ("\x05\x7f".to_owned(), ErrorKind::Protocol),
        ("x".repeat(70_000), ErrorKind::Limit),
    ] {
        let (context, _) = proxy_that_says(reply).await;
        let error = context
            .connect(&endpoint("gopher://gopher.example/"))
            .await
            .unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
}

#[tokio::test]
async fn connect_to_reaches_another_host_and_port() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let rule = format!("gopher.example:70:localhost:{}", address.port());
    let context = Context::new().with_connect_to(rule.parse().unwrap());
    let route = context
        .route(&endpoint("gopher://gopher.example/"))
        .await
        .unwrap();
    assert_eq!(
        context.dial(&route).await.unwrap().peer_addr().unwrap(),
        address
    );
}

#[tokio::test]
async fn a_refused_connection_names_the_server() {
    // A port that is bound and not listening refuses, and no other test can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let refused = Context::new()
        .connect(&endpoint(&format!("ftp://{address}/")))
        .await
        .unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::Connect);
    assert!(refused.is_retryable() && refused.message().contains(&address.to_string()));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn words_are_kept_that_a_server_wrote_before_it_reset_the_new_connection() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let server = endpoint(&format!("telnet://{}", listener.local_addr().unwrap()));
    let context = Context::new();
    let mut connecting = tokio_test::task::spawn(context.connect(&server));
    assert!(connecting.poll().is_pending());

    let socket = socket2::Socket::from(listener.accept().unwrap().0);
    socket.send(b"All lines are busy\r\n").unwrap();
    socket.set_linger(Some(std::time::Duration::ZERO)).unwrap();
    drop(socket);

    let mut connection = connecting.await.unwrap();
    assert_eq!(connection.read_reply().await.unwrap(), "All lines are busy");
    assert_eq!(
        connection.read_line().await.unwrap_err().kind(),
        ErrorKind::Broken
    );
}
