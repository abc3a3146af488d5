//! HTTP, gopher, NNTP and telnet.

use super::{Client, assert_holds, exchange};
use crate::*;

#[test]
fn http_serves_ranges_and_conditions() {
    let web = HttpMock::start();
    web.file("/a b.txt", "0123456789");
    let get = |headers: &str| {
        exchange(
            web.address(),
            format!("GET /a%20b.txt?x HTTP/1.1\r\n{headers}\r\n\r\n"),
        )
    };
    for (headers, status, end) in [
        (
            "Range: bytes=2-4",
            "206",
            "bytes 2-4/10\r\nContent-Length: 3\r\n\r\n234",
        ),
        ("If-None-Match: *", "304", "bytes\r\n\r\n"),
        ("Connection: TE, close", "200", "close\r\n\r\n0123456789"),
        ("Range: bytes=-2", "206", "\r\n89"),
        ("Range: bytes=7-99", "206", "\r\n789"),
        ("Range: bytes=10-", "416", "Satisfiable\n"),
        ("Range: bytes=4-2", "200", "\r\n0123456789"),
        (
            "Range: bytes=2-\r\nIf-Range: \"other\"",
            "200",
            "\r\n0123456789",
        ),
        (
            "If-Modified-Since: Sun, 09 Sep 2001 01:46:40 GMT",
            "304",
            "bytes\r\n\r\n",
        ),
        (
            "If-Modified-Since: Sun, 09 Sep 2001 01:46:39 GMT",
            "200",
            "\r\n0123456789",
        ),
    ] {
        let reply = get(headers);
        assert!(
            &reply[9..12] == status && reply.ends_with(end),
            "{headers}: {reply}"
        );
    }
}

#[test]
fn http_keeps_alive_chunks_and_answers_old_clients() {
    let web = HttpMock::start();
    web.reply("/c", Reply::new(200).body("abc").chunked())
        .file("/d/<e>", "e")
        .redirect("/r", "/c");
    let replies = exchange(
        web.address(),
        "GET /c HTTP/1.1\r\n\r\nHEAD /r HTTP/1.1\r\n\r\nGET /c HTTP/1.0\n\n",
    );
    assert_holds(&replies, "\r\n\r\n3\r\nabc\r\n0\r\n\r\nHTTP/1.1 302");
    assert!(
        replies.ends_with(
            "\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 3\r\nConnection: close\r\n\r\nabc"
        )
    );
    assert_holds(
        &exchange(web.address(), "GET /d HTTP/1.0\r\n\r\n"),
        "Location: /d/\r\n",
    );
    let reply = exchange(web.address(), "\r\nGET /d/%3Ce%3E/ HTTP/1.0\r\n\r\n");
    assert!(reply.starts_with("HTTP/1.1 404"), "{reply}");
    let index = exchange(web.address(), "GET /d/\r\n");
    assert!(index.starts_with("<!DOCTYPE") && index.contains("<a href=\"%3Ce%3E\">&lt;e&gt;</a>"));
}

#[test]
fn http_demands_its_login() {
    let web = HttpMock::start();
    web.file("/a", "a").require_login("x", "y");
    for (login, status) in [("", "401"), ("Basic eDp6", "401"), ("basic eDp5", "200")] {
        let reply = exchange(
            web.address(),
            format!("GET /a HTTP/1.0\r\nAuthorization: {login}\r\n\r\n"),
        );
        assert_eq!(&reply[9..12], status);
    }
}

#[test]
fn gopher_frames_text_and_makes_menus() {
    let gopher = GopherMock::start();
    gopher
        .text("t", ".a\nb")
        .file("/d/x.gif", "GIF89a")
        .file("/d/y", [0])
        .file("/d/z", "z");
    gopher.search("/s", |words| Menu::new().raw(format!("i{words}")));
    let ask = |request| {
        exchange(gopher.address(), request).replace(&format!("\t127.0.0.1\t{}", gopher.port()), "")
    };
    assert_eq!(ask("t\r\n"), "..a\r\nb\r\n.\r\n");
    assert_eq!(ask("\r\n"), "1d\t/d\r\n.\r\n");
    assert_eq!(
        ask("/d/\n"),
        "gx.gif\t/d/x.gif\r\n9y\t/d/y\r\n0z\t/d/z\r\n.\r\n"
    );
    assert_eq!(ask("/s\ttwo words\t+\r\n"), "itwo words\r\n.\r\n");
    assert!(ask("/none\r\n").starts_with("3Not found: /none\t"));
}

#[test]
fn nntp_serves_groups_with_gaps() {
    let news = NntpMock::start();
    news.group("a.empty", "Nothing")
        .article("b.full", Article::new("One", ".dot\n").number(3));
    news.article(
        "b.full",
        Article::raw("Subject: Two\n\tlines\nMessage-ID: <x@y>\n\nbody\n").number(7),
    );
    let mut client = Client::greeted(news.address());
    for (command, reply) in [
        ("ARTICLE 3", "412"),
        ("GROUP none", "411"),
        ("GROUP a.empty", "211 0 1 0 a.empty"),
        ("STAT", "420"),
        ("group b.full", "211 2 3 7 b.full"),
        ("LAST", "422"),
        ("NEXT", "223 7 <x@y>"),
        ("NEXT", "421"),
        ("STAT 4", "423"),
        ("OVER 9-2", "423"),
        ("STAT <none@y>", "430"),
        ("STAT x", "501"),
        ("BODY <3.b.full@mock.test>", "222 0"),
    ] {
        assert!(client.ask(command).starts_with(reply), "{command}");
    }
    assert_eq!(client.block(), ["..dot"]);
    for (command, lines) in [
        ("XOVER 4-", &["7\tTwo lines\t\t\t<x@y>\t\t49\t1"][..]),
        ("HDR subject 1-5", &["3 One"]),
        ("HDR :bytes  7", &["7 49"]),
        ("XHDR :LINES 7", &["7 1"]),
        ("LISTGROUP", &["3", "7"]),
        ("LIST", &["a.empty 0 1 n", "b.full 7 3 n"]),
        ("LIST ACTIVE ?.*,!*pty", &["b.full 7 3 n"]),
        ("LIST NEWSGROUPS", &["a.empty\tNothing"]),
        (
            "ARTICLE 7",
            &["Subject: Two", "\tlines", "Message-ID: <x@y>", "", "body"],
        ),
    ] {
        assert!(client.ask(command).starts_with('2'), "{command}");
        assert_eq!(client.block(), lines);
    }
}

#[test]
fn nntp_demands_its_login_and_can_lack_a_command() {
    let news = NntpMock::start();
    news.group("g", "")
        .require_login("ann", "pw")
        .without("OVER");
    let mut client = Client::greeted(news.address());
    let commands = [
        "GROUP g",
        "AUTHINFO PASS pw",
        "AUTHINFO USER ann",
        "AUTHINFO PASS no",
        "AUTHINFO USER ann",
        "authinfo  pass pw",
        "GROUP g",
        "OVER",
        "CAPABILITIES",
    ];
    let codes = commands.map(|command| client.ask(command)[..3].to_owned());
    assert_eq!(
        codes,
        [
            "480", "482", "381", "481", "381", "281", "211", "500", "101"
        ]
    );
    assert!(!client.block().concat().contains("OVER MSGID"));
}

#[test]
fn telnet_settles_options_and_echoes() {
    let telnet = TelnetMock::start();
    telnet.greeting("hi");
    let mut client = Client::to(telnet.address());
    assert_eq!(
        client.bytes(17),
        b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x18\xff\xfd\x1f\xff\xfd\x27hi"
    );
    // An answer gets no answer, an unknown option is refused, and a 255 stays doubled.
    client.send(
        b"\xff\xfd\x01\xff\xfb\x1f\xff\xfa\x1f\x00\xff\xff\x00\x18\xff\xf0\xff\xfd\x63\xff\xfb\x27",
    );
    client.send(b"\xff\xfa\x27\x00\x00USER\x01ann\xff\xf0a\xff\xffb\r\0quit\nlate");
    let reply = client.finish().try_rest().unwrap();
    assert_eq!(
        reply,
        b"\xff\xfc\x63\xff\xfa\x27\x01\xff\xf0a\xff\xffb\r\nquit\r\n"
    );
    let heard = [
        "DO ECHO",
        "WILL NAWS",
        "SB NAWS 255 24",
        "DO 99",
        "WILL NEW-ENVIRON",
        "SB NEW-ENVIRON USER=ann",
        "a\u{fffd}b",
        "quit",
    ];
    assert_eq!(telnet.requests(), heard);
}

#[test]
fn telnet_plays_a_dialogue_after_its_login() {
    let telnet = TelnetMock::start();
    telnet
        .require_login("ann", "hush")
        .dialogue(Script::new().send("$ ").expect("ls\r\n").send("notes"));
    assert!(
        exchange(telnet.address(), "ann\nhush\nls\n")
            .ends_with("login: ann\r\nPassword: \r\n$ notes")
    );
    assert!(exchange(telnet.address(), "ann\nhash\n").ends_with("Login incorrect\r\n"));
    assert!(!format!("{:?}", telnet.transcript()).contains("hush"));
}
