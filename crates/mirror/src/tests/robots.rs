//! robots.txt.

use anyget::Url;
use anyget_testkit::{GopherMock, HttpMock, Menu, Reply};

use super::lab::{Lab, stripped};
use crate::Outcome::*;
use crate::robots::Robots;

#[test]
fn the_longest_rule_of_our_own_group_decides() {
    let all = "User-agent: *\nDisallow: /a # why\nAllow: /a/open\nDisallow: /*.gif$\nDisallow: /caf%C3%A9\nDisallow: /*?s=";
    let ours = "user-agent: *\ndisallow: /\n\nuser-agent: other\nUSER-AGENT: AnyGet/1\r\ndisallow: /b\ruser-agent: x\ndisallow: /c";
    for (text, allowed, forbidden) in [
        (
            all,
            "/ /b /a/open/x /x.gif?y /A",
            "/a /ab /a/x /d/x.gif /café/x /find?s=1",
        ),
        (ours, "/ /c", "/b"),
        (
            "User-agent: *\nDisallow: */b\nDisallow: c",
            "/ /ab /a/c",
            "/b /a/b /c",
        ),
        (
            "\u{feff}User-agent: *\nDisallow: /\nUser-agent: anyget\nDisallow:",
            "/ /a",
            "",
        ),
        (
            "Disallow: /\nUser-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /b$",
            "/ /a /bb",
            "/b",
        ),
    ] {
        let robots = Robots::parse(text.as_bytes());
        let allows = |path| robots.allows(&Url::parse(&format!("http://h.test{path}")).unwrap());
        assert!(allowed.split_whitespace().all(allows), "{text}");
        assert!(!forbidden.split_whitespace().any(allows), "{text}");
    }
}

#[tokio::test]
async fn a_web_servers_rules_are_obeyed_unless_that_is_turned_off() {
    let web = HttpMock::start();
    web.file(
        "/index.html",
        "<a href=open.txt></a><a href=private/x.txt></a>",
    )
    .file("/open.txt", "O")
    .file("/private/x.txt", "X");
    let url = web.url("/index.html");
    assert_eq!(
        Lab::new()
            .run(&url, &stripped())
            .await
            .assert_whole()
            .with(Saved)
            .len(),
        3
    );

    web.file("/robots.txt", "User-agent: *\nDisallow: /private/");
    assert_eq!(
        Lab::new().run(&url, &stripped()).await.with(Skipped),
        ["/private/x.txt"]
    );
    assert_eq!(web.count("/private/x.txt"), 1);

    for reply in [
        Reply::new(200).body("User-agent: *\nDisallow: /"),
        Reply::new(503),
    ] {
        web.reply("/robots.txt", reply);
        assert_eq!(
            Lab::new().run(&url, &stripped()).await.with(Failed),
            ["/index.html"]
        );
        assert_eq!(
            Lab::new()
                .run(&url, &stripped().with_robots(false))
                .await
                .with(Saved)
                .len(),
            3
        );
    }
}

#[tokio::test]
async fn so_are_a_gopher_servers() {
    for selector in ["robots.txt", "/robots.txt"] {
        let (gopher, lab) = (GopherMock::start(), Lab::new());
        gopher.menu("", Menu::new().item('0', "A", "/a").item('0', "B", "/b"));
        gopher
            .text("/a", "A")
            .text("/b", "B")
            .text(selector, "User-agent: *\nDisallow: /b\n");
        lab.run(&gopher.url("/"), &stripped()).await.assert_whole();
        assert_eq!(lab.names(), ["a", "gophermap"]);
    }
}
