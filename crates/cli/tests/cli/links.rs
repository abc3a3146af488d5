//! A page's links, as numbers in its text and as a listing.

use anyget_testkit::HttpMock;

use crate::harness::{Folder, anyget};

const PAGE: &str = "<p>See <a href=tides>the tides</a> and <img src=map.gif alt=Map>.\
    <p id=more><a href='mailto:a@h.example'>Write</a> <a href='file:///etc/motd'>Local</a>\
    <form action=/find><input name=q></form>";

fn site() -> (HttpMock, String) {
    let web = HttpMock::start();
    web.file("/a.html", PAGE).file("/a.txt", "Plain\n");
    let url = web.url("/a.html");
    (web, url)
}

#[test]
fn text_gets_numbers_and_a_list_only_with_links() {
    let (web, url) = site();
    let numbered = format!(
        "See the tides[1] and [Map][2].\n\nWrite[3] Local[4]\n\n[search][5]\n\nLinks:\n[1] {}\n[2] {}\n\
         [3] mailto:a@h.example\n[4] file:///etc/motd\n[5] {}  (with --search WORDS)\n",
        web.url("/tides"),
        web.url("/map.gif"),
        web.url("/find?q="),
    );
    assert_eq!(anyget(["--text", "--links", &url]).text(), numbered);
    assert_eq!(
        anyget(["--text", &url]).text(),
        "See the tides and [Map].\n\nWrite Local\n"
    );
    #[cfg(unix)]
    assert_eq!(crate::harness::in_terminal([&url]), numbered);

    let folder = Folder::new();
    folder.save(&["--text", "--links", "-o", "out", &url]);
    assert_eq!(folder.read("out"), numbered);

    let from_anchor = anyget(["--text", "--links", &format!("{url}#more")]);
    assert!(
        from_anchor
            .text()
            .starts_with("Write[3] Local[4]\n\n[search][5]\n\nLinks:\n[3] ")
    );
    let plain = anyget(["--text", "--links", &web.url("/a.txt")]);
    assert_eq!(plain.text(), "Plain\n");
    assert!(plain.stderr.contains("--links has no effect"));
}

#[test]
fn links_alone_is_a_listing_of_what_may_be_followed() {
    let (web, url) = site();
    let urls = format!("{}\n{}\n", web.url("/tides"), web.url("/map.gif"));
    assert_eq!(anyget(["--links", "--urls", &url]).text(), urls);
    let folder = Folder::new();
    folder.save(&["--links", "--urls", "-o", "out", &url]);
    assert_eq!(folder.read("out"), urls);

    let json = anyget(["--links", "--json", &url]);
    let entry = |line| {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        format!(
            "{} {}",
            entry["kind"].as_str().unwrap(),
            entry["name"].as_str().unwrap()
        )
    };
    assert_eq!(
        json.text().lines().map(entry).collect::<Vec<_>>(),
        [
            "link the tides",
            "link [Map]",
            "info Write <mailto:a@h.example>",
            "info Local <file:///etc/motd>",
            "search [search]"
        ]
    );
    assert_eq!(json.stderr, "");
    anyget(["--links", &web.url("/a.txt")]).assert_failed(2, "not an HTML page");
}
