use std::time::Duration;

use anyget::{AddressRule, ByteStream, Client, Context, ErrorKind, Netrc, Url};
use anyget_testkit::{Fault, FtpMock, GopherMock, HttpMock, Setup, TelnetMock};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};

use super::{Browser, fetch_link, gateway};
use crate::Gateway;
use crate::answer::Visitor;
use crate::budget::Budget;
use crate::http::{REPLY_TIMEOUT, REQUEST_TIMEOUT, serve_connection};
use crate::request_line::MAX_HEAD_LENGTH;
use crate::server::MAX_CONNECTIONS;
use crate::time_limit::TimeLimit;

#[tokio::test]
async fn loopback_is_refused_however_it_is_written() {
    let web = HttpMock::start();
    let rule = format!("alias.test::127.0.0.1:{}", web.port());
    let context = Context::new().with_connect_to(rule.parse().unwrap());
    let browser =
        Browser::at(Gateway::new().with_client(Client::new().with_context(context))).await;
    for host in [
        "127.0.0.1",
        "localhost",
        "0x7f.1",
        "2130706433",
        "[::ffff:127.0.0.1]",
        "alias.test",
    ] {
        for scheme in ["http", "https", "ftp", "gopher", "nntp", "wais", "z39.50s"] {
            let url = format!("{scheme}://{host}:{}/1", web.port());
            browser
                .get(&url)
                .await
                .is(403)
                .has("not on the public Internet");
            browser.fetch(&url).await.is(403);
        }
    }
    browser
        .get(&format!("/save?url={}", web.url("/")))
        .await
        .is(403);
    assert_eq!(web.connections(), 0);
}

#[tokio::test]
async fn each_redirect_is_judged() {
    let Ok(hidden) = HttpMock::start_with(Setup::new().ipv6()) else {
        return eprintln!("skipped: there is no IPv6 loopback");
    };
    let web = HttpMock::start();
    web.redirect("/", hidden.url("/a"));
    hidden.file("/a", "Reached");
    Browser::new().await.get(&web.url("/")).await.is(403);
    assert_eq!(hidden.connections(), 0);

    let networks = ["127.0.0.1", "::1"].map(|network| network.parse().unwrap());
    let rule = networks
        .into_iter()
        .fold(AddressRule::public_only(), AddressRule::with_allowed);
    let browser = Browser::at(Gateway::new().with_address_rule(rule)).await;
    browser.get(&web.url("/")).await.is(200).has("Reached");
}

#[tokio::test]
async fn another_services_port_is_refused() {
    let mut ports = [2525, 6379, 11211, 6665, 6666].into_iter();
    let on_port = |port| GopherMock::start_with(Setup::new().port(port)).ok();
    let mock = ports.find_map(on_port).expect("one of these ports is free");
    Browser::new()
        .await
        .get(&mock.url("/0HELO"))
        .await
        .is(403)
        .has("another service");
    assert_eq!(mock.connections(), 0);
}

#[tokio::test]
async fn no_local_file_or_session_is_opened() {
    let (web, telnet) = (HttpMock::start(), TelnetMock::start());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let file = Url::from_file_path(path).unwrap();
    web.redirect("/file", file.as_str())
        .redirect("/session", telnet.url(""));
    let browser = Browser::new().await;
    for target in [
        file.to_string(),
        fetch_link(path),
        format!("/save?url={file}"),
        format!("http://localhost/.anyget/file{}", file.path()),
        web.url("/file"),
        web.url("/session"),
        telnet.url(""),
        fetch_link(&telnet.url("")),
    ] {
        browser.get(&target).await.is(403).lacks("[package]");
    }
    assert_eq!(telnet.connections(), 0);
}

#[tokio::test]
async fn only_get_and_head_are_taken() {
    let (web, browser) = (HttpMock::start(), Browser::new().await);
    let body = "a".repeat(100_000);
    for request in [
        format!("CONNECT {} HTTP/1.1\r\n\r\n", web.address()),
        format!(
            "POST {} HTTP/1.0\r\nContent-Length: 100000\r\n\r\n{body}",
            web.url("/")
        ),
    ] {
        assert_eq!(
            browser.send(&request).await.is(405).header("Allow"),
            Some("GET, HEAD")
        );
    }
    assert_eq!(web.connections(), 0);
    browser.send("hello\r\n").await.is(400);
}

#[tokio::test]
async fn own_pages_refuse_a_foreign_host() {
    let browser = Browser::new().await;
    browser
        .get_with("/", "Host: localhost\r\n")
        .await
        .is(200)
        .has("<FORM ACTION=\"/fetch\">");
    browser
        .get_with("/", "Host: <other>.test\r\n")
        .await
        .is(403)
        .lacks("<other>");
}

#[tokio::test]
async fn a_login_is_used_for_its_own_request_alone() {
    let ftp = FtpMock::start();
    ftp.require_login("ann", "hunter2")
        .file("/a.txt", "Minutes");
    let netrc = Netrc::from_bytes("default login ann password hunter2").unwrap();
    let browser = Browser::at(gateway().with_client(Client::new().with_netrc(netrc))).await;
    let (url, login) = (
        ftp.url("/a.txt"),
        "Authorization: Basic YW5uOmh1bnRlcjI=\r\n",
    );

    browser.get_with(&url, login).await.is(200).has("Minutes");
    let folder = ftp.url("/").replace("://", "://ann:hunter2@");
    browser
        .fetch(&folder)
        .await
        .is(200)
        .has("a.txt")
        .lacks("hunter2");

    for url in [url.replace("://", "://ann@"), url] {
        let challenge = browser.get(&url).await;
        assert!(
            challenge
                .is(401)
                .header("Www-Authenticate")
                .unwrap()
                .starts_with("Basic ")
        );
        browser
            .get_with(&fetch_link(&url), login)
            .await
            .is(403)
            .has("write the login");
    }
}

#[tokio::test]
async fn no_header_of_the_browsers_goes_on() {
    let web = HttpMock::start();
    web.file("/a.txt", "a");
    let headers = "Cookie: a=b\r\nProxy-Authorization: Basic YTpi\r\n";
    Browser::new()
        .await
        .get_with(&web.url("/a.txt"), headers)
        .await
        .is(200);
    let request = &web.transcript()[0];
    for name in ["Cookie", "Proxy-Authorization", "Authorization"] {
        assert_eq!(request.header(name), None);
    }
}

#[test]
fn visitors_are_loopback_or_those_named() {
    let admits = |gateway: &Gateway, address: &str| gateway.admits(address.parse().unwrap());
    assert!(admits(&Gateway::new(), "::ffff:127.0.0.1"));
    assert!(!admits(&Gateway::new(), "192.0.2.7"));
    let open = Gateway::new().with_visitors("192.0.2.0/24".parse().unwrap());
    assert!(admits(&open, "192.0.2.7") && admits(&open, "::ffff:192.0.2.7"));
    assert!(!admits(&open, "198.51.100.7") && !admits(&open, "127.0.0.1"));
}

#[tokio::test]
async fn the_first_line_and_the_headers_are_bounded() {
    let (browser, filler) = (Browser::new().await, "a".repeat(MAX_HEAD_LENGTH));
    browser.get(&format!("/{filler}")).await.is(414);
    let request = format!("GET / HTTP/1.0\r\nX: {filler}\r\n\r\n");
    let reply = browser.exchange(&request).await.unwrap();
    assert_eq!(reply[8..13], *b" 431 ");
    browser
        .get_with("/", &"Accept: a/b\r\n".repeat(200))
        .await
        .is(200);
}

#[tokio::test]
async fn further_connections_wait_their_turn() {
    let browser = Browser::new().await;
    let mut idle = Vec::new();
    for _ in 0..MAX_CONNECTIONS {
        idle.push(TcpStream::connect(browser.0).await.unwrap());
    }
    let mut waiting = std::pin::pin!(browser.get("/"));
    assert!(
        timeout(Duration::from_millis(200), &mut waiting)
            .await
            .is_err()
    );
    idle.pop();
    waiting.await.is(200);
}

#[tokio::test(start_paused = true)]
async fn an_idle_browser_is_dropped() {
    let visitor = Visitor {
        logins: &Default::default(),
        gateway: &Gateway::new(),
        budget: &Budget::default(),
        address: [127, 0, 0, 1].into(),
        reached: ([127, 0, 0, 1], 8070).into(),
    };
    for (sent, limit) in [
        ("GET / HT", REQUEST_TIMEOUT),
        ("GET / HTTP/1.0\r\nA: b\r\n", REQUEST_TIMEOUT),
        ("GET / HTTP/1.0\r\n\r\n", REPLY_TIMEOUT),
        ("GET /\r\n", REPLY_TIMEOUT),
    ] {
        let (mut browser, socket) = tokio::io::duplex(64);
        browser.write_all(sent.as_bytes()).await.unwrap();
        let start = Instant::now();
        assert!(serve_connection(socket, &visitor).await.is_err(), "{sent}");
        assert_eq!(start.elapsed().as_secs(), limit.as_secs(), "{sent}");
        assert!(browser.read_to_end(&mut Vec::new()).await.unwrap() <= 64);
    }
}

#[tokio::test]
async fn a_page_that_trickles_is_given_up() {
    let gopher = GopherMock::start();
    gopher.file("/a.html", vec![b'a'; 100_000]);
    gopher.fault(Fault::trickle(1, Duration::from_millis(10)));
    let context = Context::new().with_idle_timeout(Duration::from_millis(250));
    let browser = Browser::at(gateway().with_client(Client::new().with_context(context))).await;
    browser.get(&gopher.url("/h/a.html")).await.is(504);
}

#[tokio::test(start_paused = true)]
async fn a_body_that_gives_nothing_is_given_up() {
    let silent = ByteStream::from_stream(futures_util::stream::pending());
    let mut body = TimeLimit::new(&Context::new()).for_each_piece(silent);
    let error = body.next_chunk().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
    assert!(error.message().ends_with("120 s"), "{error}");
}

#[tokio::test]
async fn a_refusal_names_a_setting_only_in_the_front_ends_words() {
    let web = HttpMock::start();
    let named = Gateway::new().with_setting_names(|remedy| match remedy {
        anyget::Remedy::AllowTarget => Some("<targets>"),
        _ => Some("other"),
    });
    for (gateway, target, name) in [
        (Gateway::new(), "it.", "name."),
        (named, "it (&lt;targets&gt;).", "name (other)."),
    ] {
        let browser = Browser::at(gateway).await;
        browser
            .get(&web.url("/"))
            .await
            .has(&format!("can permit {target}"));
        browser
            .get_with("/", "Host: other.test\r\n")
            .await
            .has(&format!("give it that {name}"));
    }
}
