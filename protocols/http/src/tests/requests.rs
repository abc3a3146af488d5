//! What is sent.

use anyget_core::{ErrorKind, Login, Redirect, Timestamp, Url};

use super::*;
use crate::HttpOptions;

async fn sent(request: Request) -> String {
    let server = replying(&[OK]);
    open(request, &reaching(&server)).await.unwrap();
    heard(&server).concat()
}

fn with_headers(lines: &[&str]) -> HttpOptions {
    let add = |options: HttpOptions, line: &&str| options.with_header_line(line).unwrap();
    lines.iter().fold(HttpOptions::new(), add)
}

#[tokio::test]
async fn a_plain_request_is_exact() {
    for way in WAYS {
        assert_eq!(
            sent(way.request("/a b/%7e;c?q=café noir&x=%2a+[]|#top")).await,
            format!(
                "GET /a%20b/%7e;c?q=caf%C3%A9%20noir&x=%2a+[]| HTTP/1.1\r\nHost: {}\r\nUser-Agent: anyget/{}\r\nAccept: */*\r\n\r\n",
                way.authority(),
                env!("CARGO_PKG_VERSION")
            )
        );
    }
}

#[tokio::test]
async fn the_callers_headers_replace_remove_repeat_and_empty() {
    let options = with_headers(&[
        "accept: a/b",
        "User-Agent:",
        "X-A: 1",
        "X-A: é",
        "X-Empty;",
        "Host:",
    ]);
    for way in WAYS {
        let request = sent(way.request("").with_options(options.clone())).await;
        let mut lines: Vec<_> = request
            .trim_end_matches("\r\n")
            .lines()
            .map(str::trim_end)
            .collect();
        lines.sort_unstable();
        let host = format!("Host: {}", way.authority());
        assert_eq!(
            lines,
            [
                "GET / HTTP/1.1",
                &host,
                "X-A: 1",
                "X-A: é",
                "X-Empty:",
                "accept: a/b"
            ]
        );
    }
}

#[tokio::test]
async fn the_trace_is_what_went_out() {
    let named = || HttpOptions::new().with_user_agent("x").unwrap();
    for (options, sent) in [
        (with_headers(&["Accept:", "User-Agent:"]), ""),
        (named(), "User-Agent: x\nAccept: */*\n"),
        (
            named().with_header_line("User-Agent: y").unwrap(),
            "Accept: */*\nUser-Agent: y\n",
        ),
        (
            with_headers(&["User-Agent: y"])
                .with_user_agent("x")
                .unwrap(),
            "User-Agent: x\nAccept: */*\n",
        ),
        (
            with_headers(&["User-Agent:", "SOAPAction: a", "x-b: 1", "X-C: 2"]),
            "Accept: */*\nSOAPAction: a\nx-b: 1\nX-C: 2\n",
        ),
        (
            with_headers(&[
                "User-Agent:",
                "Transfer-Encoding: chunked",
                "Proxy-Authorization: a",
            ]),
            "Accept: */*\n",
        ),
    ] {
        for way in WAYS {
            let server = replying(&[OK]);
            let (context, trace) = traced(reaching(&server));
            open(way.request("/").with_options(options.clone()), &context)
                .await
                .unwrap();
            let headers = format!("Host: {}\n{sent}", way.authority());
            let request = format!("GET / HTTP/1.1\n{headers}\n").replace('\n', "\r\n");
            assert_eq!(heard(&server), [request]);
            let trace = trace.lock().unwrap();
            let lines = trace
                .split_inclusive('\n')
                .filter_map(|it| it.strip_prefix("> "));
            assert_eq!(lines.collect::<String>(), format!("GET /\n{headers}"));
        }
    }
}

#[test]
fn a_bad_header_is_refused_without_being_quoted() {
    for line in [
        "secret",
        "Bearer secret: x",
        ": secret",
        "A: secret\r\nB: c",
        "A: secret\0",
    ] {
        let error = HttpOptions::new().with_header_line(line).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(!error.to_string().contains("secret"), "{error}");
    }
}

#[tokio::test]
async fn a_login_is_basic_and_keeps_its_bytes() {
    let request = sent("http://ann:p%40%E4@www.example/".parse().unwrap()).await;
    assert!(
        request.contains("\r\nAuthorization: Basic YW5uOnBA5A==\r\n"),
        "{request}"
    );
    assert!(request.contains("\r\nHost: www.example\r\n"));
}

#[tokio::test]
async fn only_a_later_authorization_header_replaces_the_bearer_token() {
    for (line, expected) in [
        ("X-A: 1", "Authorization: Bearer t"),
        ("Authorization: Own x", "Authorization: Own x"),
    ] {
        let options = HttpOptions::new().with_bearer_token("t").unwrap();
        let options = options.with_header_line(line).unwrap();
        for way in WAYS {
            let request = sent(way.request("/").with_options(options.clone())).await;
            let logins = request.lines().filter(|it| it.starts_with("Authorization"));
            assert_eq!(Vec::from_iter(logins), [expected]);
        }
    }
}

#[tokio::test]
async fn secrets_follow_a_redirect_only_within_the_first_origin() {
    let options = with_headers(&["Cookie: c=1", "Host: inner.example", "X-A: 1"]);
    let by_login = Way::Reqwest
        .request("/")
        .with_login(Login::new("ann", "pw"))
        .with_options(options);
    let by_header = Way::Reqwest
        .request("/")
        .with_options(with_headers(&["Authorization: Bearer t"]));
    for (target, trusted) in [
        ("www.example:80", true),
        ("www.example:81", false),
        ("other.example", false),
    ] {
        let redirect = Redirect::to(Url::parse(&format!("http://{target}/next")).unwrap());
        let request = sent(by_login.clone().redirected(&redirect)).await;
        for secret in ["Authorization", "Cookie", "inner.example"] {
            assert_eq!(request.contains(secret), trusted, "{secret} in {request}");
        }
        assert!(request.contains("X-A: 1"));
        assert_eq!(
            sent(by_header.clone().redirected(&redirect))
                .await
                .contains("Bearer"),
            trusted
        );
    }
}

#[tokio::test]
async fn no_secret_is_in_the_trace_the_metadata_or_debug_output() {
    let headers = "Location: ftp://bob:hush@h.example/\r\nSet-Cookie: id=1\r\n";
    let server = replying(&[&reply("302 Found", headers, "")]);
    let (context, trace) = traced(reaching(&server));
    let options = with_headers(&["Cookie: hush", "X-Api-Key: hush"]);
    let request: Request = "http://ann:hush@www.example/a".parse().unwrap();
    let response = open(request.with_options(options.clone()), &context)
        .await
        .unwrap();

    let trace = trace.lock().unwrap();
    for line in [
        "> GET /a\n",
        "> Authorization: ***\n",
        "< HTTP/1.1 302 Found\n",
        "< Location: ftp://bob@h.example/\n",
        "< Set-Cookie: ***\n",
    ] {
        assert!(trace.contains(line), "no {line} in {trace}");
    }
    assert!(!format!("{trace} {options:?} {response:?}").contains("hush"));
}

#[tokio::test]
async fn a_date_makes_the_request_conditional() {
    let server = replying(&[b"HTTP/1.1 304 Not Modified\r\n\r\n"]);
    let request = Way::Reqwest
        .request("/")
        .with_if_modified_since(Timestamp::from_unix(784_111_777));
    let (metadata, content) = whole(open(request, &reaching(&server)).await)
        .await
        .unwrap();
    assert!(metadata.is_unchanged() && content.is_empty());
    assert!(heard(&server)[0].contains("If-Modified-Since: Sun, 06 Nov 1994 08:49:37 GMT\r\n"));
}

#[tokio::test]
async fn metadata_comes_by_head_or_by_get_if_that_is_refused() {
    for way in WAYS {
        let server = replying(&[&reply("501 No", "", ""), OK]);
        let request = way.request("/").with_metadata_only(true);
        let (metadata, content) = whole(open(request, &reaching(&server)).await)
            .await
            .unwrap();
        assert_eq!((metadata.size(), content.len()), (Some(2), 0));
        let heard = heard(&server);
        assert!(
            heard[0].starts_with("HEAD / ") && heard[1].starts_with("GET / "),
            "{heard:?}"
        );
    }
}

#[tokio::test]
async fn a_url_near_the_limit_is_sent_or_refused_by_name() {
    for way in WAYS {
        assert!(
            sent(way.request(&format!("/{}", "a".repeat(65_000))))
                .await
                .len()
                > 65_000
        );
        let swelling = way.request(&format!("/?{}", "'".repeat(60_000)));
        assert_eq!(
            fetch(swelling, OK).await.unwrap_err().kind(),
            ErrorKind::BadUrl
        );
    }
}

#[test]
fn words_become_an_index_query_or_fill_a_form() {
    for (url, search) in [
        ("http://h.example/i", "http://h.example/i?caf%C3%A9+a%26b"),
        (
            "http://h.example/i?old",
            "http://h.example/i?caf%C3%A9+a%26b",
        ),
        (
            "http://h.example/?l=fr&q=",
            "http://h.example/?l=fr&q=caf%C3%A9+a%26b",
        ),
    ] {
        let found = HttpHandler::new().search_url(&Url::parse(url).unwrap(), " café  a&b");
        assert_eq!(found.unwrap().as_str(), search);
    }
}
