//! Following a link from a page.

use super::scripted_handler::{client, request};
use crate::*;

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

/// Redirects `/away` to another server, and answers all else with the login that it got.
fn echo() -> Client {
    client(|request| {
        let metadata = Metadata::new(request.url());
        if request.url().path() == "/away" {
            return Ok(Response::new(metadata, Redirect::to(url("http://b.test/"))));
        }
        let password = request
            .login()
            .and_then(|login| login.password().map(Vec::from));
        Ok(Response::new(
            metadata,
            ByteStream::from_bytes(password.unwrap_or_default()),
        ))
    })
}

/// The password that arrives at the last link, when each is followed from the one before.
async fn password_after(client: &Client, first: Request, links: &[&str]) -> String {
    let mut response = client.open(first).await.unwrap();
    for link in links {
        let next = client.follow_link(response.request().unwrap(), &url(link));
        response = client.open(next.unwrap()).await.unwrap();
    }
    String::from_utf8(
        response
            .into_stream()
            .unwrap()
            .into_bytes(99)
            .await
            .unwrap(),
    )
    .unwrap()
}

#[tokio::test]
async fn a_login_goes_along_within_its_origin_and_no_further() {
    let given = request("http://a.test/").with_login(Login::new("ann", "one"));
    for first in [given, request("http://ann:one@a.test/")] {
        for (links, password) in [
            (&["http://a.test:80/x", "http://ann@A.test/y"][..], "one"),
            (&["http://a.test:81/"], ""),
            (&["ftp://a.test:80/"], ""),
            (&["http://b.test/", "http://a.test/"], ""),
            (&["http://bob@a.test/"], ""),
            (&["http://ann:two@a.test/"], "two"),
            (&["http://bob:two@b.test/", "http://b.test/x"], "two"),
            (&["http://a.test/away"], ""),
            (&["http://a.test/away", "http://b.test/x"], ""),
        ] {
            let arrived = password_after(&echo(), first.clone(), links).await;
            assert_eq!(arrived, password, "{links:?}");
        }
    }
}

#[tokio::test]
async fn a_server_that_a_link_chose_gets_only_a_login_that_is_meant_for_it() {
    let netrc = "machine c.test login cy password own default login ann password any";
    let client = echo().with_netrc(Netrc::from_bytes(netrc).unwrap());
    for (links, password) in [
        (&["http://a.test/x"][..], "any"),
        (&["http://b.test/", "http://b.test/x"], ""),
        (&["http://a.test/away", "http://b.test/x"], ""),
        (&["http://c.test/"], "own"),
    ] {
        let arrived = password_after(&client, request("http://a.test/"), links).await;
        assert_eq!(arrived, password, "{links:?}");
    }
    let linked = client.follow_link(&request("http://a.test/"), &url("http://b.test/"));
    let typed = linked.unwrap().with_login(Login::new("bob", "typed"));
    assert!(!typed.is_at_first_origin());
    assert_eq!(
        password_after(&client, typed, &["http://b.test/x"]).await,
        "typed"
    );
}

#[cfg(feature = "nntp")]
#[test]
fn a_newsgroup_and_its_articles_are_on_one_server() {
    let group = request("news://ann:one@n.test/a.b");
    let login = |link| {
        Client::new()
            .follow_link(&group, &url(link))
            .unwrap()
            .login()
    };
    assert_eq!(login("nntp://n.test/a.b/1"), group.login());
    assert_eq!(login("nntp://n.test:563/a.b/1"), None);
}

#[test]
fn a_link_opens_only_what_its_page_may() {
    let client = echo().with_schemes(SchemeFilter::all().without("gopher"));
    for (page, link, refusal) in [
        (
            "http://a.test/",
            "file:///etc/motd",
            Some(ErrorKind::SchemeNotAllowed),
        ),
        (
            "http://a.test/",
            "gopher://a.test/",
            Some(ErrorKind::SchemeNotAllowed),
        ),
        (
            "http://a.test/",
            "javascript:go()",
            Some(ErrorKind::UnknownScheme),
        ),
        ("http://a.test/", "telnet://a.test", None),
        ("file:///index.html", "file:///etc/motd", None),
    ] {
        let followed = client.follow_link(&request(page), &url(link));
        assert_eq!(followed.err().map(|error| error.kind()), refusal, "{link}");
    }
}

#[test]
fn a_link_keeps_the_callers_limits_but_not_what_was_asked_of_the_page() {
    let page = request("http://a.test/#top")
        .with_range(ByteRange::tail(1))
        .with_metadata_only(true)
        .with_limit(5)
        .with_required_tls(true)
        .with_charset(Charset::EUC_KR);
    for (link, charset) in [
        ("http://a.test/x", page.charset()),
        ("http://b.test/", None),
    ] {
        let next = echo().follow_link(&page, &url(link)).unwrap();
        assert_eq!((next.url().as_str(), next.charset()), (link, charset));
        assert!(next.range().is_none() && !next.is_metadata_only());
        assert!(next.limit() == Some(5) && next.requires_tls());
    }
}
