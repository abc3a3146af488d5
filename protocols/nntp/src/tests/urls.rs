use anyget_core::{Body, Context, ErrorKind, Handler, Login, Request, Url};
use proptest::prelude::*;

use super::{mbox, request, seeded};
use crate::numbers::Span;
use crate::pattern::Pattern;
use crate::target::{Article, Target, group_url};
use crate::{NntpHandler, NntpOptions};

#[test]
fn urls_name_groups_patterns_and_articles() {
    let id = |id: &str| Target::Article(Article::Id(id.into()));
    let groups = |pattern: &str| Target::Groups(Pattern::new(pattern));
    let group = |name: &str, first, last| Target::Group {
        name: name.into(),
        span: Span::new(first, last).unwrap(),
    };
    let numbered = Target::Article(Article::Numbered {
        group: "g".into(),
        number: 12,
    });
    for (url, target) in [
        ("news:A1@X.example", id("A1@X.example")),
        ("news:<a1@x.example>", id("a1@x.example")),
        ("news://h/%3Ca1%40x%3E", id("a1@x")),
        ("news:a%2Fb/c%3F*?d%25@x#line=1", id("a/b/c?*?d%@x")),
        ("news:<no-at-sign>", id("no-at-sign")),
        ("news:comp.lang.c++", group("comp.lang.c++", 1, u64::MAX)),
        ("news://h/fr.café/", group("fr.café", 1, u64::MAX)),
        ("nntp://h/g/3-9", group("g", 3, 9)),
        ("nntp://h/g/3-", group("g", 3, u64::MAX)),
        ("nntp://h/g/012", numbered),
        ("news:*", groups("*")),
        ("news://h", groups("*")),
        ("news://h/", groups("*")),
        ("news:comp.*", groups("comp.*")),
        ("news:comp.lang.%3F", groups("comp.lang.?")),
        ("news:comp.lang.?", groups("comp.lang.?")),
    ] {
        assert_eq!(
            Target::parse(&url.parse().unwrap()).unwrap(),
            target,
            "{url}"
        );
    }
}

/// Opens a request where dialling fails at once, without asking DNS.
async fn refusal(request: Request) -> ErrorKind {
    let offline = Context::new().with_connect_to("::127.0.0.1:0".parse().unwrap());
    NntpHandler::new()
        .open(request, &offline)
        .await
        .unwrap_err()
        .kind()
}

#[tokio::test]
async fn what_must_not_be_sent_is_refused_before_dialling() {
    let long = "g".repeat(498);
    for path in [
        "g%0D%0APOST",
        "a%0A@x",
        "g%00",
        "g/1%0D",
        "a%20b",
        "a%09b@x",
        "a%3Eb@x",
        "%3C%3E",
        "a.*,b.*",
        "!a.*",
        "a[bc]*",
        "a.*/3",
        "g/x",
        "g/9-3",
        "g/-3",
        "g/+3",
        "g/1/2",
        "g/99999999999999999999",
        &long,
    ] {
        assert_eq!(refusal(request(path)).await, ErrorKind::BadUrl, "{path}");
    }
    let with_password = |password: &str| request("g").with_login(Login::new("ann", password));
    assert_eq!(refusal(with_password("a\r\nPOST")).await, ErrorKind::BadUrl);
    assert_eq!(refusal(with_password(&long)).await, ErrorKind::Usage);
    assert_eq!(refusal(mbox("comp.*")).await, ErrorKind::Usage);
}

#[tokio::test]
async fn the_requests_server_comes_before_the_handlers() {
    let on = |server| NntpOptions::new().with_server(server).unwrap();
    let handler = NntpHandler::new().with_options(on("ann:secret@a.example"));
    assert!(!format!("{handler:?}").contains("secret"));
    for (options, expected) in [
        (
            NntpOptions::new().with_mbox(true),
            "news://ann:secret@a.example/g",
        ),
        (on("b.example:1119"), "news://b.example:1119/g"),
    ] {
        let request = "news:g".parse::<Request>().unwrap().with_options(options);
        let response = handler.open(request, &Context::new()).await.unwrap();
        assert!(
            matches!(response.body(), Body::Redirect(to) if to.url().as_str() == expected),
            "{response:?}"
        );
    }
}

#[test]
fn words_are_searched_for_in_the_names_of_groups() {
    let search = |url: &str| {
        NntpHandler::new()
            .search_url(&url.parse().unwrap(), "Lang c")
            .map(String::from)
    };
    assert_eq!(search("news://h").unwrap(), "news://h/*lang*c*");
    assert_eq!(search("news:comp.*").unwrap(), "news:comp.*lang*c*");
    assert_eq!(search("news:comp.misc"), None);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_groups_url_opens_that_group_or_is_left_out(
        name in prop::collection::vec(prop::sample::select(b"ab./%2#[]<>,@*?\xe9".to_vec()), 1..8),
    ) {
        match group_url(request("*").url(), &name) {
            Some(url) => {
                let target = Target::parse(&Url::parse(url.as_str()).unwrap()).unwrap();
                prop_assert_eq!(target, Target::Group { name, span: Span::ALL });
            }
            None => prop_assert!(name.iter().any(|byte| b"<@*?".contains(byte))),
        }
    }
}
