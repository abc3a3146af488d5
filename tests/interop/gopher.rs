//! Gophernicus and PyGopherd.

use crate::lab::{self, anyget, fixture, url};

const SERVERS: [&str; 2] = ["GOPHERNICUS", "PYGOPHERD"];

/// The URL of the entry whose name starts with `name`. Gophernicus adds a date and a size to it.
fn url_of(menu: &[serde_json::Value], name: &str) -> String {
    entry(menu, name)["url"].as_str().unwrap().to_owned()
}

fn entry<'a>(menu: &'a [serde_json::Value], name: &str) -> &'a serde_json::Value {
    let named = |entry: &&serde_json::Value| entry["name"].as_str().unwrap().starts_with(name);
    menu.iter()
        .find(named)
        .unwrap_or_else(|| panic!("no {name} in {menu:#?}"))
}

/// Gophernicus sends text with CRLF.
fn with_crlf(text: Vec<u8>) -> Vec<u8> {
    String::from_utf8(text)
        .unwrap()
        .replace('\n', "\r\n")
        .into_bytes()
}

#[test]
fn the_home_menu_leads_to_folders_and_files() {
    for server in SERVERS {
        let home = anyget(["--json", &url(server, "")]).json();
        assert_eq!(entry(&home, "pub")["kind"], "directory");
        assert_eq!(
            anyget([url_of(&home, "binary")]).bytes(),
            fixture("binary.bin")
        );
    }
}

#[test]
fn each_sort_of_item_has_its_kind_and_url() {
    for server in SERVERS {
        let menu = anyget(["--json", &url(server, "/1/menu")]).json();
        assert_eq!(entry(&menu, "Welcome to the lab.")["kind"], "info");
        for (name, kind, link) in [
            ("A greeting", "file", url(server, "/0/hello.txt")),
            ("Public files", "directory", url(server, "/1/pub")),
            ("Every byte", "file", url(server, "/9/binary.bin")),
            ("Search the lab", "search", url(server, "/7/cgi-bin/search")),
            ("A web page", "link", "http://www.example/".into()),
            (
                "A bulletin board",
                "session",
                "telnet://guest@bbs.example".into(),
            ),
            (
                "Another server",
                "directory",
                "gopher://gopher.example/1/".into(),
            ),
        ] {
            assert_eq!(entry(&menu, name)["kind"], kind, "{name} on {server}");
            assert_eq!(url_of(&menu, name), link);
        }
    }
}

#[test]
fn text_keeps_its_dots() {
    let dots = fixture("dots.txt");
    assert_eq!(anyget([url("PYGOPHERD", "/0/dots.txt")]).bytes(), dots);
    assert_eq!(
        anyget([url("GOPHERNICUS", "/0/dots.txt")]).bytes(),
        with_crlf(dots)
    );
    for server in SERVERS {
        assert_eq!(anyget([url(server, "/0/odd/empty.txt")]).bytes(), b"");
    }
}

#[test]
fn odd_names_are_fetched_by_their_listed_urls() {
    for server in SERVERS {
        let urls = anyget(["--urls", &url(server, "/1/names")]).text();
        let files: Vec<_> = urls.lines().filter(|url| url.contains("/0/")).collect();
        assert_eq!(files.len(), 5, "{urls}");
        // Gophernicus lists a name with a `?`, but then takes the rest for a query.
        let is_served = |file: &&str| server != "GOPHERNICUS" || !file.contains("%3F");
        for file in files.into_iter().filter(is_served) {
            assert!(anyget([file]).bytes().starts_with(b"A name "), "{file}");
        }
    }
}

#[test]
fn what_is_missing_is_not_found_whatever_its_type() {
    for server in SERVERS {
        for path in [
            "/0/no.txt",
            "/1/no",
            "/9/no.bin",
            "/h/no.html",
            "/g/no.gif",
            "/I/no.png",
            "/7/no?x",
        ] {
            let message = anyget([url(server, path)]).exited(78);
            assert!(message.contains("no such item"), "{message}");
        }
    }
    let message = anyget([url("GOPHERNICUS", "/0/odd/locked.txt")]).exited(9);
    assert!(message.contains("Access denied!"), "{message}");
}

#[test]
fn a_search_takes_its_words_in_three_ways() {
    let index = url("GOPHERNICUS", "/7/cgi-bin/search");
    for args in [
        vec![format!("{index}%09two%20words")],
        vec![format!("{index}?two+words")],
        vec![index.clone(), "--search".into(), "two words".into()],
    ] {
        let names = anyget([vec!["-l".to_owned()], args].concat()).text();
        assert_eq!(names, "You searched for: two words\nA greeting\n");
    }
    assert_eq!(anyget(["--json", &index]).json()[0]["kind"], "search");
}

#[test]
fn an_anchor_works_on_a_gopher_page() {
    let page = anyget([url("PYGOPHERD", "/h/docs/web.1.html#HDR 2 8")]).text();
    assert!(page.starts_with("<A NAME=\"HDR 2 8\">"), "{page}");
}

#[test]
fn raw_is_the_menu_as_it_was_sent() {
    let menu = anyget(["--raw", &url("GOPHERNICUS", "/1/menu")]).text();
    assert!(
        menu.contains("0A greeting\t/hello.txt\t127.0.0.1\t") && menu.ends_with("\r\n.\r\n"),
        "{menu}"
    );
}

#[test]
fn gopher_plus_gives_items_sizes_and_attributes() {
    let binary = url("PYGOPHERD", "/9/binary.bin%09%09+");
    assert_eq!(anyget([&binary]).bytes(), fixture("binary.bin"));
    assert_eq!(
        anyget(["-I", "--json", &binary]).json()[0]["size"],
        fixture("binary.bin").len()
    );
    assert!(
        anyget([url("PYGOPHERD", "/0/hello.txt%09%09!")])
            .text()
            .starts_with("+INFO: 0")
    );
    let menu = anyget(["--json", &url("PYGOPHERD", "/1/pub%09%09+")]).json();
    assert_eq!(entry(&menu, "geret")["kind"], "directory");
    let message = anyget([url("PYGOPHERD", "/0/no%09%09+")]).exited(78);
    assert!(message.contains("does not exist"), "{message}");
}

#[test]
fn tls_is_checked_and_kept_in_links() {
    let ca = lab::ca();
    let menu = url("GOPHERNICUS_TLS", "/1/menu");
    let file = url_of(
        &anyget(["--cacert", &ca, "--json", &menu]).json(),
        "Every byte",
    );
    assert_eq!(file, url("GOPHERNICUS_TLS", "/9/binary.bin"));
    assert_eq!(
        anyget(["--cacert", &ca, "--ssl-reqd", &file]).bytes(),
        fixture("binary.bin")
    );
    anyget([&menu]).exited(60);
    anyget(["--ssl-reqd", &url("GOPHERNICUS", "/")]).exited(35);
}
