//! Where requests go, and which connections they use.

use anyget_core::{AddressRule, ErrorKind, IpVersion, Proxies, Proxy};

use super::*;
use crate::HttpOptions;

fn through(proxy: &str) -> Context {
    Context::new().with_proxies(Proxies::new().with_all(proxy.parse::<Proxy>().unwrap()))
}

#[tokio::test]
async fn the_address_rule_judges_every_spelling_of_an_address() {
    let server = Server::replying(&[OK]).await;
    let context = Context::new().with_address_rule(AddressRule::public_only());
    let port = server.address.port();
    for host in [
        "127.0.0.1",
        "localhost",
        "2130706433",
        "0x7f.1",
        "127.0.0.1.",
        "[::ffff:127.0.0.1]",
    ] {
        let error = open(format!("http://{host}:{port}/").parse().unwrap(), &context)
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::AddressRefused, "{host}");
    }
    assert_eq!(server.heard(), [""; 0]);
}

#[tokio::test]
async fn a_kept_connection_does_not_serve_a_stricter_context() {
    let server = Server::following(vec![vec![
        Step::Hear,
        Step::say(OK),
        Step::Hear,
        Step::say(OK),
    ]])
    .await;
    let (handler, request) = (HttpHandler::new(), Way::Reqwest.request("/"));
    whole(handler.open(request.clone(), &server.context()).await)
        .await
        .unwrap();
    for (context, kind) in [
        (
            server
                .context()
                .with_address_rule(AddressRule::public_only()),
            ErrorKind::AddressRefused,
        ),
        (
            server.context().with_ip_version(IpVersion::V6),
            ErrorKind::HostNotFound,
        ),
    ] {
        assert_eq!(
            handler
                .open(request.clone(), &context)
                .await
                .unwrap_err()
                .kind(),
            kind
        );
    }
}

#[tokio::test]
async fn connect_to_moves_even_a_literal_address_and_keeps_the_host_header() {
    let (named, real) = (Server::replying(&[OK]).await, Server::replying(&[OK]).await);
    open(
        format!("http://{}/", named.address).parse().unwrap(),
        &real.context(),
    )
    .await
    .unwrap();
    assert!(real.heard()[0].contains(&format!("Host: {}\r\n", named.address)));
    assert_eq!(named.heard(), [""; 0]);
}

#[tokio::test]
async fn a_proxy_gets_the_absolute_form_and_its_own_login() {
    let proxy = Server::replying(&[OK]).await;
    let context = through(&format!("http://ann:pw@{}", proxy.address));
    open("http://www.example:81/a?b#c".parse().unwrap(), &context)
        .await
        .unwrap();
    let [request] = proxy.heard().try_into().unwrap();
    assert!(
        request.starts_with("GET http://www.example:81/a?b HTTP/1.1\r\n"),
        "{request}"
    );
    assert!(request.contains("\r\nProxy-Authorization: Basic YW5uOnB3\r\n"));
    assert!(!request.contains("\r\nAuthorization"));
}

#[tokio::test]
async fn a_changed_target_is_tunnelled_and_the_server_gets_no_secret_of_the_proxy() {
    let script = vec![
        Step::Hear,
        Step::say("HTTP/1.0 200 OK\r\n\r\n"),
        Step::Hear,
        Step::say(OK),
    ];
    let proxy = Server::following(vec![script]).await;
    let context = through(&format!("ann:pw@{}", proxy.address))
        .with_connect_to("::real.example:82".parse().unwrap());
    let options = HttpOptions::new()
        .with_header("Proxy-Authorization", "Bearer t")
        .unwrap();
    open(Way::Reqwest.request("/a").with_options(options), &context)
        .await
        .unwrap();
    let [tunnel, request] = proxy.heard().try_into().unwrap();
    assert!(tunnel.starts_with("CONNECT real.example:82 "), "{tunnel}");
    assert!(
        request.starts_with("GET /a HTTP/1.1\r\nHost: www.example\r\n"),
        "{request}"
    );
    assert!(!request.contains("Proxy-"));
}

#[tokio::test]
async fn a_refused_connection_is_named() {
    // Bound but not listening, so that nothing else can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let context = Context::new().with_connect_to(format!("::{address}").parse().unwrap());
    for way in WAYS {
        let error = open(way.request("/"), &context).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Connect);
        assert!(
            error
                .message()
                .starts_with(&format!("can't connect to {address}: ")),
            "{error}"
        );
    }
}

#[cfg(feature = "tls")]
#[tokio::test]
async fn a_port_without_tls_is_a_failure_of_tls() {
    for script in [vec![Step::say(OK), Step::Stall], vec![]] {
        for way in WAYS {
            let server = Server::following(vec![script.clone()]).await;
            let request = format!("https://{}/", way.authority()).parse().unwrap();
            let error = open(request, &server.context()).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Tls, "{error}");
        }
    }
}

/// Fetches twice with one handler, and gives the second content.
async fn second_fetch(way: Way, scripts: Vec<Vec<Step>>, reads_first: bool) -> Vec<u8> {
    let server = Server::following(scripts).await;
    let (handler, context) = (HttpHandler::new(), server.context());
    let first = handler.open(way.request("/"), &context).await;
    match reads_first {
        true => drop(whole(first).await.unwrap()),
        false => drop(first.unwrap()),
    }
    // The connection's own task puts it back.
    for _ in 0..10 {
        tokio::task::yield_now().await;
    }
    whole(handler.open(way.request("/"), &context).await)
        .await
        .unwrap()
        .1
}

fn answering(content: &str) -> Vec<Step> {
    vec![Step::Hear, Step::Say(reply("200 OK", "", content))]
}

#[tokio::test]
async fn a_connection_is_kept_and_a_stale_one_replaced() {
    let first = || vec![Step::Hear, Step::say(OK)];
    for way in WAYS {
        let kept = vec![[first(), answering("same")].concat()];
        assert_eq!(second_fetch(way, kept, true).await, b"same");
        let closed = vec![first(), answering("new")];
        assert_eq!(second_fetch(way, closed, true).await, b"new");
        let closed_under_the_request = vec![[first(), vec![Step::Hear]].concat(), answering("new")];
        assert_eq!(
            second_fetch(way, closed_under_the_request, true).await,
            b"new"
        );
    }
}

#[tokio::test]
async fn a_response_dropped_halfway_takes_its_connection_with_it() {
    let decoy = reply("200 OK", "", "decoy");
    for way in WAYS {
        for sent in [0, 1, 5] {
            let head = format!(
                "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}",
                sent + decoy.len(),
                "x".repeat(sent)
            );
            let unfinished = vec![Step::Hear, Step::say(head), Step::Hear, Step::say(&decoy)];
            assert_eq!(
                second_fetch(way, vec![unfinished, answering("new")], false).await,
                b"new"
            );
        }
    }
}

#[tokio::test]
async fn a_server_may_reply_before_it_is_asked() {
    use std::io::Write;

    for way in WAYS {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let context = Context::new().with_connect_to(format!("::{address}").parse().unwrap());
        // It takes its turn after each of the client's, so that its reply is always there first.
        let mut callers = Vec::new();
        let mut fetch =
            std::pin::pin!(async { whole(open(way.request("/"), &context).await).await });
        let outcome = std::future::poll_fn(|cx| {
            let step = fetch.as_mut().poll(cx);
            if let Ok((mut caller, _)) = listener.accept() {
                caller.write_all(OK).unwrap();
                callers.push(caller);
            }
            cx.waker().wake_by_ref();
            step
        });
        assert_eq!(outcome.await.unwrap().1, b"ok", "{way:?}");
    }
}
