//! Where requests go, and which connections they use.

use std::time::Duration;

use anyget_core::{AddressRule, ErrorKind, IpVersion, Proxies, Proxy};

use super::*;
use crate::HttpOptions;

fn through(proxy: &str) -> Context {
    Context::new().with_proxies(Proxies::new().with_all(proxy.parse::<Proxy>().unwrap()))
}

#[tokio::test]
async fn the_address_rule_judges_every_spelling_of_an_address() {
    let server = replying(&[OK]);
    let context = Context::new().with_address_rule(AddressRule::public_only());
    let port = server.address().port();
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
    assert_eq!(heard(&server), [""; 0]);
}

#[tokio::test]
async fn a_kept_connection_does_not_serve_a_stricter_context() {
    let server = playing([answering(OK).read_until(END_OF_HEAD).send(OK)]);
    let (handler, request) = (HttpHandler::new(), Way::Reqwest.request("/"));
    whole(handler.open(request.clone(), &reaching(&server)).await)
        .await
        .unwrap();
    for (context, kind) in [
        (
            reaching(&server).with_address_rule(AddressRule::public_only()),
            ErrorKind::AddressRefused,
        ),
        (
            reaching(&server).with_ip_version(IpVersion::V6),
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
    let (named, real) = (replying(&[OK]), replying(&[OK]));
    open(
        format!("http://{}/", named.address()).parse().unwrap(),
        &reaching(&real),
    )
    .await
    .unwrap();
    assert!(heard(&real)[0].contains(&format!("Host: {}\r\n", named.address())));
    assert_eq!(heard(&named), [""; 0]);
}

#[tokio::test]
async fn a_proxy_gets_the_absolute_form_and_its_own_login() {
    let proxy = replying(&[OK]);
    let context = through(&format!("http://ann:pw@{}", proxy.address()));
    open("http://www.example:81/a?b#c".parse().unwrap(), &context)
        .await
        .unwrap();
    let [request] = heard(&proxy).try_into().unwrap();
    assert!(
        request.starts_with("GET http://www.example:81/a?b HTTP/1.1\r\n"),
        "{request}"
    );
    assert!(request.contains("\r\nProxy-Authorization: Basic YW5uOnB3\r\n"));
    assert!(!request.contains("\r\nAuthorization"));
}

#[tokio::test]
async fn a_changed_target_is_tunnelled_and_the_server_gets_no_secret_of_the_proxy() {
    let proxy = playing([answering("HTTP/1.0 200 OK\r\n\r\n")
        .read_until(END_OF_HEAD)
        .send(OK)]);
    let context = through(&format!("ann:pw@{}", proxy.address()))
        .with_connect_to("::real.example:82".parse().unwrap());
    let options = HttpOptions::new()
        .with_header("Proxy-Authorization", "Bearer t")
        .unwrap();
    open(Way::Reqwest.request("/a").with_options(options), &context)
        .await
        .unwrap();
    let [tunnel, request] = heard(&proxy).try_into().unwrap();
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
        let (context, trace) = traced(context.clone());
        let error = open(way.request("/"), &context).await.unwrap_err();
        assert_eq!(*trace.lock().unwrap(), "", "nothing went out");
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
    for script in [Script::new().send(OK).stall(), Script::new()] {
        for way in WAYS {
            let server = playing([script.clone()]);
            let request = format!("https://{}/", way.authority()).parse().unwrap();
            let error = open(request, &reaching(&server)).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Tls, "{error}");
        }
    }
}

/// Fetches twice with one handler, and gives the second content.
async fn second_fetch(way: Way, scripts: &[Script], reads_first: bool) -> Vec<u8> {
    let server = playing(scripts.to_vec());
    let (handler, context) = (HttpHandler::new(), reaching(&server));
    let first = handler.open(way.request("/"), &context).await;
    match reads_first {
        true => drop(whole(first).await.unwrap()),
        false => drop(first.unwrap()),
    }
    whole(handler.open(way.request("/"), &context).await)
        .await
        .unwrap()
        .1
}

fn page(content: &str) -> Vec<u8> {
    reply("200 OK", "", content)
}

#[tokio::test]
async fn a_connection_is_kept_and_a_stale_one_replaced() {
    let asked_again = || answering(OK).read_until(END_OF_HEAD);
    for way in WAYS {
        for (first, content) in [
            (asked_again().send(page("same")), "same"),
            (answering(OK), "new"),
            (asked_again(), "new"),
            (asked_again().reset(), "new"),
        ] {
            let scripts = [first, answering(page("new"))];
            assert_eq!(second_fetch(way, &scripts, true).await, content.as_bytes());
        }
    }
}

#[tokio::test]
async fn a_response_dropped_halfway_takes_its_connection_with_it() {
    let decoy = page("decoy");
    for way in WAYS {
        for sent in [0, 1, 5] {
            let head = format!(
                "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}",
                sent + decoy.len(),
                "x".repeat(sent)
            );
            let unfinished = answering(head).read_until(END_OF_HEAD).send(&decoy);
            let scripts = [unfinished, answering(page("new"))];
            assert_eq!(second_fetch(way, &scripts, false).await, b"new");
        }
    }
}

#[tokio::test]
async fn a_short_page_that_nobody_reads_costs_no_connection() {
    let moved = "HTTP/1.1 302 Found\r\nLocation: /b\r\nContent-Length: 5\r\n\r\nmoved";
    for way in WAYS {
        let kept = answering(moved).read_until(END_OF_HEAD).send(page("same"));
        let scripts = [kept, answering(page("new"))];
        assert_eq!(second_fetch(way, &scripts, false).await, b"same");
    }
}

#[tokio::test]
async fn an_idle_connection_is_closed_after_a_minute() {
    for way in WAYS {
        let server = playing([answering(OK).stall()]);
        let handler = HttpHandler::new();
        whole(handler.open(way.request("/"), &reaching(&server)).await)
            .await
            .unwrap();
        tokio::time::pause();
        tokio::time::sleep(Duration::from_secs(59)).await;
        assert_eq!(server.open_connections(), 1);
        tokio::time::sleep(Duration::from_secs(2)).await;
        tokio::time::resume();
        server.assert_closed();
    }
}

#[tokio::test]
async fn a_proxy_is_asked_for_the_url_of_another_protocol_as_it_was_written() {
    let proxy = replying(&[OK]);
    let request: Request = "gopher://hole.example/0/a/../b".parse().unwrap();
    let response = open(request.clone(), &through(&proxy.url(""))).await;
    assert_eq!(whole(response).await.unwrap().1, b"ok");
    assert_eq!(
        proxy.transcript()[0].line(),
        "GET gopher://hole.example/0/a/../b HTTP/1.1"
    );

    let error = open(request, &reaching(&proxy)).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownScheme);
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
