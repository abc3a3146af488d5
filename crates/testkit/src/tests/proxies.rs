use super::{Client, assert_holds, exchange};
use crate::{HttpMock, HttpProxyMock, Socks5Mock};

fn site() -> HttpMock {
    let web = HttpMock::start();
    web.file("/a", "content");
    web
}

#[test]
fn the_http_proxy_forwards_and_tunnels() {
    let (web, proxy) = (site(), HttpProxyMock::start());
    proxy
        .host("www.example", web.address())
        .require_login("x", "y");
    let ask = |line: &str, after: &str| {
        exchange(
            proxy.address(),
            format!("{line} HTTP/1.1\r\nProxy-Authorization: Basic eDp5\r\n\r\n{after}"),
        )
    };
    assert!(ask("GET http://WWW.example/a", "").ends_with("content"));
    let tunnelled = ask(&format!("CONNECT {}", web.address()), "GET /a\r\n");
    assert_eq!(
        tunnelled,
        "HTTP/1.1 200 Connection established\r\n\r\ncontent"
    );
    assert_holds(&ask("CONNECT other.example:80", ""), "403");
    assert_holds(
        &exchange(proxy.address(), "GET http://www.example/a HTTP/1.1\r\n\r\n"),
        "407",
    );
    web.assert_received("GET /a HTTP/1.1")
        .assert_not_received("Proxy");
}

#[test]
fn the_socks_proxy_wants_its_login_and_knows_only_its_hosts() {
    let (web, proxy) = (site(), Socks5Mock::start());
    proxy
        .host("www.example", web.address())
        .require_login("x", "y");
    assert_eq!(
        Client::to(proxy.address()).send([5, 1, 0]).bytes(2),
        [5, 0xff]
    );
    assert_eq!(
        Client::to(proxy.address())
            .send(b"\x05\x01\x02\x01\x01x\x01z")
            .bytes(4),
        [5, 2, 1, 1]
    );
    for (host, status, content) in [("www.example", 0, "content"), ("ftp.example", 2, "")] {
        let mut client = Client::to(proxy.address());
        assert_eq!(
            client.send(b"\x05\x02\x00\x02\x01\x01x\x01y").bytes(4),
            [5, 2, 1, 0]
        );
        assert_eq!(
            client
                .send(format!("\x05\x01\x00\x03\x0b{host}\x00\x50"))
                .bytes(10)[1],
            status
        );
        assert_eq!(client.send("GET /a\r\n").rest(), content);
    }
    proxy.expect_in_order(["hello", "login x", "connect www.example:80"]);
}
