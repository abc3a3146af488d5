use anyget::{ErrorKind, Host, Result, Url};

use crate::BrowserCharset;
use crate::links::Mode;
use crate::request_line::{Method, RequestLine};
use crate::route::{OwnNames, Route, Target};

#[test]
fn first_lines_are_read_as_old_browsers_write_them() {
    for (line, method, target, has_headers) in [
        (&b"GET / HTTP/1.1\r\n"[..], Method::Get, "/", true),
        (
            b"HEAD  news:a/b@h  HTTP/1.0\n",
            Method::Head,
            "news:a/b@h",
            true,
        ),
        (
            b"GET gopher://h/0/caf\xe9 a\tb HTTP/1.0\r\n",
            Method::Get,
            "gopher://h/0/caf%E9%20a%09b",
            true,
        ),
        (
            b"GET http://h/a b\r\n",
            Method::Get,
            "http://h/a%20b",
            false,
        ),
        (b"CONNECT h:443 HTTP/1.0\r\n", Method::Other, "h:443", true),
    ] {
        let expected = RequestLine {
            method,
            target: target.to_owned(),
            has_headers,
        };
        assert_eq!(RequestLine::parse(line), Some(expected));
    }
    for line in [
        &b"\r\n"[..],
        b"GET\r\n",
        b"GET HTTP/1.0\r\n",
        b"HELO h\r\n",
        b"\x16\x03 \x01",
    ] {
        assert_eq!(RequestLine::parse(line), None);
    }
}

fn visit(target: &str, host: Option<&str>) -> Result<Route> {
    let names = OwnNames {
        address: ([127, 0, 0, 1], 8070).into(),
        others: &[Host::parse("retro.test")?],
    };
    Route::read(target, host, &names, BrowserCharset::UTF_8)
}

fn target(url: &str, words: Option<&str>, mode: Mode) -> Route {
    let (url, words) = (Url::parse(url).unwrap(), words.map(str::to_owned));
    Route::Open(Target { url, words, mode })
}

#[test]
fn own_pages_answer_to_own_names_alone() {
    for own in ["127.0.0.1:8070", "127.0.0.1", "LOCALHOST:80", "retro.test"] {
        assert_eq!(visit("/", Some(own)).unwrap(), Route::Home);
    }
    assert_eq!(visit("/", None).unwrap(), Route::Home);
    for foreign in ["other.test:8070", "127.0.0.1.other.test", "192.0.2.1", ""] {
        let refusal = Route::ForeignHost(foreign.to_owned());
        assert_eq!(visit("/fetch?url=a", Some(foreign)).unwrap(), refusal);
    }
}

#[test]
fn targets_name_a_url_and_perhaps_words() {
    for (target, expected) in [
        (
            "/fetch?url=gopher.h.test",
            target("gopher://gopher.h.test", None, Mode::Site),
        ),
        (
            "/fetch?url=wais%3A%2F%2Fh%2Fdb&anyget-words=caf%E9+noir",
            target("wais://h/db", Some("café noir"), Mode::Site),
        ),
        (
            "http://localhost:8070/fetch?url=h.test",
            target("http://h.test", None, Mode::Site),
        ),
        ("http://localhost:8070/.anyget/gopher/h", Route::NoSuchPage),
        (
            "http://localhost:8071/?a+b",
            target("http://localhost:8071/?a+b", None, Mode::Proxy),
        ),
        (
            "http://h/.anyget/gophers/7/s?anyget-query=db%3D1&anyget-words=a",
            target("gophers://h/7/s?db=1", Some("a"), Mode::Proxy),
        ),
    ] {
        assert_eq!(visit(target, None).unwrap(), expected);
    }
}

#[test]
fn a_typed_path_does_not_reveal_the_gateways_folder() {
    let error = visit("/fetch?url=./a", None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::SchemeNotAllowed);
    assert_eq!(error.url(), None);
}
