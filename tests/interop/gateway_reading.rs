//! Reading through the gateway as a web site, in Chromium and in lynx.

use anyget::url::percent;
use anyget_testkit::{Fault, FtpMock, HttpMock, Reply};

use crate::chromium::Chromium;
use crate::gateway::Gateway;
use crate::lab;

fn long_documents() -> HttpMock {
    let web = HttpMock::start();
    let parts = (1..=200)
        .map(|n| format!("Part {n} tells of the tides, and of the ferry that waits for them."));
    let html: String = parts
        .clone()
        .zip(1..)
        .map(|(part, n)| format!("<p id='p {n}'>{part}"))
        .collect();
    web.file("/a.html", html)
        .file("/a.txt", parts.collect::<Vec<_>>().join("\n"));
    web
}

fn odd_documents() -> HttpMock {
    let web = HttpMock::start();
    let late = "tide\n".repeat(50_000) + "café 한글\n";
    web.reply(
        "/late",
        Reply::new(200)
            .header("Content-Type", "text/plain")
            .body(late),
    );
    web.file("/cut.txt", "tide\n".repeat(1000))
        .fault(Fault::cut_after(3000).on("GET /cut"));
    web.file(
        "/moved.html",
        "<meta http-equiv=refresh content='0; url=pictures.html'>",
    );
    web.file(
        "/pictures.html",
        "<img src=map.gif alt=Map><form action=late><input name=q></form>",
    );
    web
}

fn members_folder() -> String {
    lab::url("PROFTPD", "/").replace("//", &format!("//{}@", lab::login()))
}

/// One browser does it all, as it is slow to start.
#[test]
fn chromium_reads_through_the_gateway() {
    let (gateway, mut browser) = (Gateway::start(&[]), Chromium::start());
    browser.open(&gateway.url);
    lands_on_a_typed_anchor(&mut browser);
    goes_up_and_along(&mut browser);
    pages_through_hits(&mut browser);
    keeps_what_was_typed_and_a_login(&mut browser);
    shows_odd_documents(&mut browser);
    fits_small_screens(&mut browser);
}

fn lands_on_a_typed_anchor(browser: &mut Chromium) {
    let web = long_documents();
    browser
        .submit("url", &web.url("/a.html#p 70"))
        .is_scrolled_to("Part 70 ");
    browser
        .submit("url", &web.url("/a.txt#line=49"))
        .is_scrolled_to("Part 50 ");
    for path in ["/a.html", "/a.txt"] {
        browser
            .submit("url", &web.url(&format!("{path}#:~:text=120 tells")))
            .is_scrolled_to("120 tells");
        let marked = "[...document.querySelectorAll('strong')].map(it => [it.innerText, getComputedStyle(it).backgroundColor])";
        assert_eq!(
            browser.evaluate(marked),
            serde_json::json!([["120 tells", "rgb(255, 255, 0)"]])
        );
        browser
            .submit("url", &web.url(&format!("{path}#:~:text=moon")))
            .shows("was not found");
        assert_eq!(browser.evaluate("scrollY"), 0);
    }
}

fn goes_up_and_along(browser: &mut Chromium) {
    browser
        .submit("url", &lab::url("INN", "/rec.gardening/2"))
        .follow("Next")
        .shows("And cut above a bud.");
    browser
        .follow("Parent")
        .follow("Previous")
        .shows("Subject: Pruning roses");
    browser.follow("Group").shows("Légumes");
    browser
        .submit("url", "news:3.rec.gardening@lab.test")
        .follow("Previous")
        .follow("Group")
        .shows("Légumes");
    browser
        .submit("url", &lab::url("VSFTPD", "/pub/geret/presentation.txt"))
        .shows("It has two lines.");
    browser
        .follow("../")
        .shows("presentation.txt")
        .follow("../")
        .shows("files/");
    browser
        .submit("url", &lab::url("GOPHERNICUS", "/1/menu"))
        .follow("Up")
        .shows("hello.txt");
}

fn pages_through_hits(browser: &mut Chromium) {
    browser
        .submit("url", &lab::url("YAZ", "/Default"))
        .submit("anyget-words", "120");
    browser
        .shows("the first 100 of 120")
        .follow("Next hits")
        .shows("hits 101 to 120 of 120");
    assert_eq!(browser.field("anyget-words"), "120");
    browser
        .follow("Previous hits")
        .follow("How to program a computer");
    let record = browser.evaluate("document.querySelector('pre').innerText");
    let first = "Title:  How to program a computer\nAuthor: Jack Collins\nYear:   1991\n";
    assert!(record.as_str().unwrap().starts_with(first), "{record}");
}

fn keeps_what_was_typed_and_a_login(browser: &mut Chromium) {
    browser
        .submit("url", "gopher://[oops/1")
        .shows("400 Bad Request");
    assert_eq!(browser.field("url"), "gopher://[oops/1");
    let has_password = format!(
        "document.documentElement.outerHTML.includes('{}')",
        lab::password()
    );
    assert_eq!(
        browser
            .submit("url", &members_folder())
            .evaluate(&has_password),
        false
    );
    assert_eq!(
        browser
            .follow("minutes.txt")
            .shows("For members only.")
            .evaluate(&has_password),
        false
    );
}

fn shows_odd_documents(browser: &mut Chromium) {
    let (web, ftp) = (odd_documents(), FtpMock::start());
    browser
        .submit("url", &web.url("/cut.txt"))
        .shows("This text is incomplete");
    browser
        .submit("url", &web.url("/moved.html"))
        .follow("[go on to pictures.html]");
    assert_eq!(
        browser.evaluate("[...document.links].some(it => it.innerText == '[Map]')"),
        true
    );
    browser
        .submit("anyget-words", "neap tide")
        .shows("café 한글");
    web.assert_received("GET /late?q=neap+tide ");
    ftp.file("/café 한글.bin", [0, 1, 2]);
    assert_eq!(
        browser
            .submit("url", &ftp.url("/"))
            .download("café 한글.bin", "café 한글.bin"),
        [0, 1, 2]
    );
}

fn fits_small_screens(browser: &mut Chromium) {
    let web = long_documents();
    for (width, height, is_phone) in [(360, 640, true), (640, 480, false)] {
        browser.set_screen(width, height, is_phone);
        for url in [
            web.url("/a.html"),
            web.url("/a.txt"),
            lab::url("VSFTPD", "/"),
            lab::url("INN", "/rec.gardening"),
            "no:such".into(),
        ] {
            let facts = "[innerWidth, document.documentElement.scrollWidth <= innerWidth, document.scripts.length]";
            assert_eq!(
                browser.submit("url", &url).evaluate(facts),
                serde_json::json!([width, true, 0]),
                "{url}"
            );
        }
    }
}

fn fetch(gateway: &Gateway, url: &str) -> String {
    format!(
        "{}fetch?url={}",
        gateway.url,
        percent::encode_component(url.as_bytes())
    )
}

#[test]
fn lynx_lands_on_a_typed_anchor() {
    let (gateway, web) = (Gateway::start(&[]), long_documents());
    for path in [
        "/a.html#p%2070",
        "/a.txt#line=69",
        "/a.txt#:~:text=Part%2070",
    ] {
        let screen = gateway.lynx_typing(&gateway.url, &web.url(path));
        assert!(
            screen.contains("Part 71 ") && !screen.contains("Part 60 "),
            "{path}: {screen}"
        );
    }
}

#[test]
fn lynx_goes_up_along_and_through_hits() {
    let gateway = Gateway::start(&[]);
    for url in [
        fetch(&gateway, &lab::url("INN", "/rec.gardening/2")),
        "news:2.rec.gardening@lab.test".into(),
    ] {
        let article = gateway.lynx(&[&url]);
        for (label, text) in [
            ("Next", "above a bud"),
            ("Previous", "Subject: Pruning"),
            ("Parent", "Subject: Pruning"),
            ("Group", "Légumes"),
        ] {
            gateway.lynx(&[article.link(label)]).has(text);
        }
    }
    let hits = gateway.lynx(&[&fetch(
        &gateway,
        &lab::url("YAZ", "/Default/search?query=120"),
    )]);
    let more = gateway.lynx(&[hits.link("Next hits")]);
    gateway
        .lynx(&[more.has("hits 101 to 120").link("Up")])
        .has("Default");
    gateway
        .lynx(&[hits.link("How to program")])
        .has("Author: Jack Collins");
}

#[test]
fn lynx_keeps_a_login_and_shows_odd_documents() {
    let (gateway, web) = (Gateway::start(&[]), odd_documents());
    let folder = fetch(&gateway, &members_folder());
    let listing = gateway.lynx(&[&folder]);
    assert!(!listing.0.contains(&lab::password()));
    // The cookie lasts for one run of lynx, which dumps each of its arguments.
    let minutes = listing.link("minutes.txt");
    gateway
        .lynx(&["-accept_all_cookies", &folder, minutes])
        .has("For members only.");
    gateway
        .lynx(&[&fetch(&gateway, &web.url("/late"))])
        .has("café 한글");
    gateway
        .lynx(&[&fetch(&gateway, &web.url("/cut.txt"))])
        .has("This text is incomplete");
    let moved = gateway.lynx(&[&fetch(&gateway, &web.url("/moved.html"))]);
    gateway.lynx(&[moved.link("[go on to")]).has("][Map]");
}
