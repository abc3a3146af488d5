use anyget_core::{Body, Capability, Charset, Context, ErrorKind, Handler};

use super::{entries, request, summary};
use crate::GopherHandler;
use crate::target::Target;

fn target(path: &str) -> Target {
    Target::parse(request(path).url())
}

#[test]
fn urls_become_request_lines() {
    for (path, item, line) in [
        ("", '1', ""),
        ("/", '1', ""),
        ("/1", '1', ""),
        ("/0/a", '0', "/a"),
        ("/0a", '0', "a"),
        ("/00/a", '0', "0/a"),
        ("/%3B/film", ';', "/film"),
        ("/0/a%20b%23c%2541#line=1", '0', "/a b#c%41"),
        ("/0/a/../b/./", '0', "/a/../b/./"),
        ("/1/cgi?x=1+2", '1', "/cgi?x=1+2"),
        ("/1/cgi?", '1', "/cgi?"),
        ("/7/find%09two%20words", '7', "/find\ttwo words"),
        ("/7/find%09c++", '7', "/find\tc++"),
        ("/7/find%09why?", '7', "/find\twhy?"),
        ("/7/find?two+words%2B", '7', "/find\ttwo words+"),
        ("/7/find?db=a+b%09words", '7', "/find?db=a+b\twords"),
        ("/7/find%09+must", '7', "/find\t+must"),
        ("/7/find%09words%09+", '7', "/find\twords\t+"),
        ("/0/a%09%09+", '0', "/a\t+"),
        ("/0/a%09!", '0', "/a\t!"),
        ("/0/a%09%09?", '0', "/a\t!+ASK"),
    ] {
        let target = target(path);
        assert_eq!(char::from(target.item.0), item, "{path}");
        assert_eq!(
            target.request_line(None).unwrap(),
            line.as_bytes(),
            "{path}"
        );
    }
}

#[test]
fn words_go_in_the_servers_charset_and_selectors_as_they_are() {
    let latin1 = Some(Charset::WINDOWS_1252);
    assert_eq!(
        target("/7é?café").request_line(latin1).unwrap(),
        b"\xc3\xa9\tcaf\xe9"
    );
    assert_eq!(
        target("/7?caf%E9").request_line(latin1).unwrap(),
        b"\tcaf\xe9"
    );
    assert_eq!(
        target("/7?한글").request_line(latin1).unwrap_err().kind(),
        ErrorKind::Usage
    );
}

#[test]
fn file_names_lose_gophernicus_escapes_alone() {
    for (path, name) in [
        ("/0/a/na%23303%23257ve%23040art", "naïve art"),
        ("/0bug%23123.txt", "bug#123.txt"),
        ("/0track%231%23040", "track#1#040"),
        ("/0caf%23351", "caf#351"),
    ] {
        assert_eq!(target(path).file_name(None).unwrap(), name);
    }
    assert_eq!(target("/1/").file_name(None), None);
}

#[test]
fn only_search_items_take_words() {
    let search = |path, words| GopherHandler::new().search_url(request(path).url(), words);
    for (path, words, expected) in [
        ("/7/find", "a+b\tc?", "/7/find%09a+b%20c%3F"),
        ("/7/find?old", "new", "/7/find%09new"),
        (
            "/7/find%3Fdb=1%09old%09+",
            "new",
            "/7/find%3Fdb=1%09new%09+",
        ),
    ] {
        assert_eq!(search(path, words).as_ref(), Some(request(expected).url()));
    }
    assert_eq!(search("/1/find", "words"), None);
}

/// A context in which dialling fails at once, without asking DNS.
fn offline() -> Context {
    Context::new().with_connect_to("::127.0.0.1:0".parse().unwrap())
}

#[tokio::test]
async fn what_must_not_be_sent_is_refused_before_dialling() {
    let handler = GopherHandler::new();
    for path in [
        "/0a%0D%0AQUIT",
        "/0a%0Ab",
        "/0a%00",
        "/7a?b%0Dc",
        "/0a%09%09+%091%0D%0A",
    ] {
        let error = handler.open(request(path), &offline()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadUrl, "{path}");
    }
    let secret = request("/0a").with_required_tls(true);
    let error = handler.open(secret, &offline()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Tls);
}

#[tokio::test]
async fn a_search_without_words_asks_for_them() {
    for path in ["/7/find", "/7/find?", "/7/find%09"] {
        let response = GopherHandler::new().open(request(path), &offline()).await;
        let listed: Vec<_> = entries(response)
            .await
            .unwrap()
            .iter()
            .map(summary)
            .collect();
        assert_eq!(
            listed,
            [format!("search|Search this index|gopher://h.example{path}")]
        );
    }
}

#[tokio::test]
async fn a_session_item_is_handed_over() {
    let handler = GopherHandler::new();
    for (path, session) in [
        ("/8guest", "telnet://guest@h.example"),
        (":2323/8", "telnet://h.example:2323"),
        ("/2", "telnet://h.example:105"),
    ] {
        assert!(handler.supports(request(path).url(), Capability::Session));
        let response = handler.open(request(path), &offline()).await.unwrap();
        let Body::Redirect(redirect) = response.body() else {
            panic!("{response:?}");
        };
        assert!(redirect.is_hand_over());
        assert_eq!(redirect.url().as_str(), session);
    }
    assert!(!handler.supports(request("/1").url(), Capability::Session));
}
