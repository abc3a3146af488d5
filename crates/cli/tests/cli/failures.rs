//! One clear line and one exit code for each way to fail, in every scheme.

use std::io::Read;
use std::process::Stdio;

use anyget_testkit::*;

use crate::harness::{Ran, anyget, command};

/// A URL of each scheme for a server at this address.
fn urls_at(address: std::net::SocketAddr) -> [String; 6] {
    [
        format!("http://{address}/a"),
        format!("ftp://{address}/a"),
        format!("gopher://{address}/1/a"),
        format!("nntp://{address}/a/1"),
        format!("wais://{address}/a?b"),
        format!("z39.50s://{address}/a/search?query=b"),
    ]
}

#[track_caller]
fn assert_one_line(ran: Ran, code: i32, words: &str) {
    ran.assert_failed(code, words);
    assert!(
        ran.stderr.starts_with("anyget: ") && ran.stderr.lines().count() == 1,
        "{}",
        ran.stderr
    );
}

#[test]
fn a_refused_connection_is_7() {
    let server = ScriptedMock::start();
    server.fault(Fault::refuse());
    for url in urls_at(server.address())
        .into_iter()
        .chain([format!("telnet://{}", server.address())])
    {
        assert_one_line(anyget([url]), 7, "refused");
    }
}

#[test]
fn silence_is_28_by_either_timeout() {
    let server = ScriptedMock::play("silent", Script::new().stall());
    std::thread::scope(|scope| {
        for url in urls_at(server.address()) {
            scope.spawn(move || {
                assert_one_line(anyget(["--idle-timeout", "0.1", &url]), 28, "0.1 s");
                assert_one_line(anyget(["-m", "0.1", &url]), 28, "0.1 s");
            });
        }
    });
    let handshake = format!("gophers://{}/", server.address());
    assert_one_line(
        anyget(["--connect-timeout", "0.1", &handshake]),
        28,
        "0.1 s",
    );
}

#[test]
fn what_is_missing_is_told_in_the_servers_words() {
    let (web, ftp, gopher) = (HttpMock::start(), FtpMock::start(), GopherMock::start());
    let (news, wais, catalog) = (NntpMock::start(), WaisMock::start(), Z3950Mock::start());
    assert_one_line(anyget([web.url("/a")]), 22, "the server said: 404");
    assert_one_line(anyget([ftp.url("/a")]), 78, "the server said: 550");
    assert_one_line(anyget([news.url("/a/1")]), 78, "the server said: 411");
    for url in [
        gopher.url("/0/a"),
        wais.url("/a?b"),
        catalog.url("/a/search?query=b"),
    ] {
        assert_one_line(anyget([url]), 78, "the server said: ");
    }
    assert_one_line(anyget(["./no such file"]), 37, "No such file");
}

#[test]
fn a_transfer_cut_short_is_18_and_the_next_url_is_still_tried() {
    let (web, ftp, news) = (HttpMock::start(), FtpMock::start(), NntpMock::start());
    let long = "line\n".repeat(1000);
    web.file("/a", &long)
        .file("/b", "whole")
        .fault(Fault::cut_after(999).on("GET /a"));
    ftp.file("/a", &long).fault(Fault::cut_after(999).on_data());
    news.article("a", Article::new("a", &long))
        .fault(Fault::cut_after(999).on("ARTICLE"));
    for url in [web.url("/a"), ftp.url("/a"), news.url("/a/1")] {
        let ran = anyget([&url, &web.url("/b")]);
        assert!(ran.stdout.ends_with(b"whole"));
        assert_one_line(ran, 18, &url);
    }
}

#[test]
fn an_encoded_line_end_reaches_no_server() {
    let (ftp, gopher, news) = (FtpMock::start(), GopherMock::start(), NntpMock::start());
    for bad in ["a%0Dsmuggled", "a%0Asmuggled", "a%00smuggled"] {
        for url in [
            ftp.url(&format!("/{bad}")),
            ftp.url("/").replace("://", &format!("://{bad}@")),
            ftp.url("/").replace("://", &format!("://ann:{bad}@")),
            gopher.url(&format!("/0{bad}")),
            gopher.url(&format!("/7find%09{bad}")),
            news.url(&format!("/{bad}/1")),
            news.url(&format!("/{bad}@a.example"))
                .replace("nntp:", "news:"),
        ] {
            assert_one_line(anyget([url]), 3, "");
        }
    }
    assert_eq!(
        ftp.count("smuggled") + gopher.count("smuggled") + news.count("smuggled"),
        0
    );
}

#[test]
fn a_servers_text_stays_text() {
    let evil = "a\x1b]0;x\x07\u{9b}2J\rb";
    let (ftp, gopher, news) = (FtpMock::start(), GopherMock::start(), NntpMock::start());
    let (wais, catalog, web) = (WaisMock::start(), Z3950Mock::start(), HttpMock::start());
    ftp.listing(
        "/",
        format!("-rw-r--r-- 1 a b 5 Mar  5  2011 {evil}\tc\r\n"),
    );
    ftp.fault(Fault::replace("RETR", format!("550 {evil}\r\n")));
    gopher.menu("", Menu::new().item('0', evil, evil));
    let subject = "=?utf-8?q?a=1B[2J=0A=09b?=";
    news.article("a", Article::new(subject, evil).header("From", subject))
        .group("a", evil);
    wais.document("a", Document::new(format!("{evil}\t\nc"), "b"));
    catalog.document("a", Document::new(format!("{evil}\t\nc"), "b"));
    web.reply(
        "/",
        Reply::new(200).header("Content-Disposition", "attachment; filename*=UTF-8''%1B%0A"),
    );

    let assert_harmless = |text: &str| {
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'),
            "{text:?}"
        );
    };
    let listings = [
        ftp.url("/"),
        gopher.url("/"),
        news.url("/a"),
        news.url("/*").replace("nntp:", "news:"),
        wais.url("/a?b"),
        catalog.url("/a/search?query=b"),
    ];
    for url in &listings {
        let ran = anyget(["-v", url]);
        assert_eq!(
            (
                ran.text().matches('\n').count(),
                ran.text().matches('\t').count()
            ),
            (1, 2),
            "{url}"
        );
        assert_harmless(&format!(
            "{}{}{}",
            ran.text(),
            ran.stderr,
            anyget(["--json", url]).text()
        ));
        #[cfg(unix)]
        {
            let shown = crate::harness::in_terminal([url]);
            assert_harmless(
                &shown
                    .replace("\x1b[0m", "")
                    .replace("\x1b[1m", "")
                    .replace("\x1b[2m", ""),
            );
        }
    }
    assert_harmless(&anyget([ftp.url("/a")]).assert_failed(78, "550 a").stderr);
    for url in [web.url("/"), news.url("/a/1")] {
        assert_harmless(anyget(["-I", &url]).text());
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let endless = Script::new()
        .read_line()
        .repeat("iline\t\t\t0\r\n", u64::MAX);
    let gopher = ScriptedMock::play("gopher", endless);
    for url in [gopher.url("/1"), gopher.url("/9")] {
        let mut reading = command([url]);
        let mut child = reading
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 100])
            .unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_23() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let ran = crate::harness::run(command(["./Cargo.toml"]).stdout(full));
    assert_one_line(ran, 23, "No space left");
}

#[test]
fn a_proxy_that_refuses_to_tunnel_is_asked_for_the_url() {
    let refusal = "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n";
    let through = |answer: &str, url: &str| {
        let proxy = ScriptedMock::start().named("http");
        for reply in [refusal, answer] {
            proxy.script(Script::new().read_until("\r\n\r\n").send(reply));
        }
        let ran = anyget(["-x", &proxy.url(""), url]);
        proxy.assert_received(&format!("GET {url} HTTP/1.1"));
        ran
    };
    for url in ["ftp://ftp.example/a", "gopher://hole.example/9/a/../b"] {
        let content = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
        assert_eq!(through(content, url).text(), "ok");
        assert_one_line(through("HTTP/1.1 404 No\r\n\r\n", url), 78, "not found");
        assert_one_line(through("HTTP/1.1 401 No\r\n\r\n", url), 67, "login");
        assert_one_line(through(refusal, url), 7, "would not fetch the URL");
    }
}
