//! Every scheme through tinyproxy and microsocks.

use anyget_testkit::{Document, WaisMock};

use crate::lab::{self, Run};
use crate::telnet::typed;

/// Each kind of proxy, in the form that wants a login.
fn proxies(login: &str) -> [String; 3] {
    let (http, socks) = (
        lab::address("TINYPROXY_LOGIN"),
        lab::address("MICROSOCKS_LOGIN"),
    );
    [
        format!("http://{login}@{http}"),
        format!("socks5://{login}@{socks}"),
        format!("socks5h://{login}@{socks}"),
    ]
}

fn through(proxy: &str, args: &[&str]) -> Run {
    let mut command = lab::command();
    command
        .args(["-m", "60", "--cacert", &lab::ca(), "-x", proxy])
        .args(args);
    lab::run(command.stdin(typed("quit\n")))
}

/// The fetch gives `wanted` through each proxy, and makes no connection that goes round it.
#[track_caller]
fn assert_proxied(args: &[&str], wanted: &str) {
    for proxy in proxies(&lab::login()) {
        let run = through(&proxy, &[&["-v"], args].concat());
        assert!(
            run.text().contains(wanted),
            "{args:?} through {proxy}: {}",
            run.text()
        );
        let trace = run.exited(0);
        let mut calls = trace
            .lines()
            .filter(|line| line.starts_with("* connected to "))
            .peekable();
        assert!(
            calls.peek().is_some() && calls.all(|line| line.contains("through the proxy")),
            "{trace}"
        );
        assert!(!trace.contains(&lab::password()), "{trace}");
    }
}

const HELLO: &str = "Hello from the lab.";

#[test]
fn http_and_https() {
    for server in ["NGINX", "NGINX_TLS"] {
        assert_proxied(&[&lab::url(server, "/hello.txt")], HELLO);
    }
}

#[test]
fn ftp_and_ftps_with_their_data_connections() {
    assert_proxied(&[&lab::url("VSFTPD", "/hello.txt")], HELLO);
    assert_proxied(&[&lab::url("VSFTPD", "/pub/")], "geret");
    assert_proxied(
        &["--ssl-reqd", &lab::url("VSFTPD_EXPLICIT", "/hello.txt")],
        HELLO,
    );
    assert_proxied(&[&lab::url("VSFTPD_IMPLICIT", "/hello.txt")], HELLO);
    assert_proxied(
        &[&format!("file://{}/hello.txt", lab::address("VSFTPD"))],
        HELLO,
    );
}

#[test]
fn gopher_and_gophers() {
    for server in ["GOPHERNICUS", "GOPHERNICUS_TLS"] {
        assert_proxied(&[&lab::url(server, "/0/hello.txt")], HELLO);
    }
}

#[test]
fn news_plain_upgraded_and_encrypted() {
    let article = String::from_utf8(lab::article("rec.gardening", 1)).unwrap();
    let id = article
        .lines()
        .find(|line| line.starts_with("Message-ID"))
        .unwrap();
    assert_proxied(&[&lab::url("INN", "/rec.gardening/1")], id);
    assert_proxied(&["--ssl-reqd", &lab::url("INN", "/rec.gardening/1")], id);
    assert_proxied(&[&lab::url("INN_TLS", "/rec.gardening/1")], id);
}

#[test]
fn telnet() {
    assert_proxied(&[&lab::url("TELNETD", "")], "Goodbye.");
}

#[test]
fn wais() {
    let mock = WaisMock::start();
    mock.document("lab", Document::new("Roses", "On pruning roses."));
    assert_proxied(&[&mock.url("/lab?roses")], "hit\tRoses");
}

#[test]
fn z3950_and_the_hand_over_from_wais() {
    let yaz = lab::address("YAZ");
    assert_proxied(
        &[&format!("z39.50s://{yaz}/Default/search?query=3")],
        "hit\t",
    );
    assert_proxied(&[&format!("wais://{yaz}/Default?3")], "hit\t");
}

#[test]
fn the_server_sees_the_proxy_and_the_name_that_was_asked_for() {
    for (proxy, caller) in [("MICROSOCKS", "127.0.0.2"), ("TINYPROXY", "127.0.0.3")] {
        for (scheme, server) in [("http", "NGINX"), ("https", "NGINX_TLS")] {
            let rule = format!("::{}", lab::address(server));
            let url = format!("{scheme}://www.example/echo");
            let echo = through(&lab::url(proxy, ""), &["--connect-to", &rule, &url]).text();
            assert!(
                echo.contains(&format!("host: www.example\nclient: {caller}\n")),
                "{echo}"
            );
        }
    }
}

#[test]
fn a_wrong_login_for_the_proxy_is_named_and_not_shown() {
    for proxy in proxies("nobody:hush") {
        for url in [lab::url("NGINX_TLS", "/"), lab::url("GOPHERNICUS", "/")] {
            let message = through(&proxy, &[&url]).exited(67);
            assert!(
                message.contains("refused the login") && !message.contains("hush"),
                "{message}"
            );
        }
    }
    let [tinyproxy, ..] = proxies("nobody:hush");
    assert!(
        through(&tinyproxy, &[&lab::url("NGINX", "/")])
            .exited(22)
            .contains("and the proxy's")
    );
    let unknown = lab::url("TINYPROXY_LOGIN", "");
    assert!(
        through(&unknown, &[&lab::url("NGINX", "/")])
            .exited(22)
            .contains("the proxy wants a login")
    );
}

#[test]
fn variables_choose_the_proxy_and_its_exceptions() {
    let (socks, http) = (lab::url("MICROSOCKS", ""), lab::url("TINYPROXY", ""));
    for (variables, caller) in [
        (&[("all_proxy", &*socks)][..], "127.0.0.2"),
        (&[("ALL_PROXY", &socks), ("http_proxy", &http)], "127.0.0.3"),
        (&[("ftp_proxy", &socks), ("HTTP_PROXY", &http)], "127.0.0.1"),
        (
            &[("http_proxy", &http), ("no_proxy", "a.example,127.0.0.0/8")],
            "127.0.0.1",
        ),
    ] {
        let mut command = lab::command();
        command
            .envs(variables.iter().copied())
            .arg(lab::url("NGINX", "/echo"));
        let echo = lab::run(&mut command).text();
        assert!(
            echo.contains(&format!("client: {caller}\n")),
            "{variables:?}: {echo}"
        );
    }
}

#[test]
fn a_proxy_that_will_not_tunnel_fetches_ftp_itself() {
    let squid = |args: &[&str]| through(&lab::url("SQUID", ""), args);
    let binary = lab::fixture("binary.bin");
    for server in ["NGINX", "VSFTPD", "PROFTPD"] {
        for file in ["binary.bin", "hello.txt"] {
            let run = squid(&[&lab::url(server, &format!("/{file}"))]);
            assert!(run.bytes() == lab::fixture(file), "{server} {file}");
        }
    }
    let file = lab::url("VSFTPD", "/binary.bin");
    assert_eq!(squid(&["-r", "10-19", &file]).bytes(), binary[10..20]);
    assert!(
        squid(&[&lab::url("VSFTPD", "/pub/")])
            .text()
            .contains("geret")
    );
    let minutes = lab::url("PROFTPD", "/minutes.txt");
    assert_eq!(
        squid(&["-u", &lab::login(), &minutes]).bytes(),
        lab::fixture("members/minutes.txt")
    );
    squid(&[&lab::url("VSFTPD", "/absent")]).exited(78);

    // The proxy would read what must be encrypted, and Debian's speaks no gopher or NNTP.
    squid(&[&lab::url("GOPHERNICUS", "/0/hello.txt")]).exited(7);
    squid(&["--ssl-reqd", &lab::url("VSFTPD_EXPLICIT", "/hello.txt")]).exited(7);
    squid(&[&lab::url("INN", "/rec.gardening/1")]).exited(7);
}
