//! Web sites.

use anyget::Host;
use anyget_testkit::{HttpMock, Reply};

use super::lab::{Lab, Site, stripped};
use crate::MirrorOptions;
use crate::Outcome::*;

fn html(body: impl AsRef<[u8]>) -> Reply {
    Reply::new(200)
        .header("Content-Type", "text/html")
        .body(body)
}

fn book() -> HttpMock {
    let web = HttpMock::start();
    let index = "<link rel=stylesheet href=/s.css><a href='one.html#top'>1</a><a href=/blog.html>out</a>\
                 <a href=http://far.example/>far</a><a href=mailto:a@b.example>m</a><a href=old>old</a>";
    web.file("/book/index.html", index)
        .file(
            "/book/one.html",
            "<img src=../pic.png><a href=sub/two.html>2</a>",
        )
        .file("/book/sub/two.html", "<a href=../index.html>up</a>")
        .redirect("/book/old", "/book/one.html")
        .file("/s.css", "@font-face { src: url(f.woff) }")
        .file("/f.woff", "font")
        .file("/pic.png", "picture")
        .file("/blog.html", "outside");
    web
}

fn names_under_host(lab: &Lab) -> String {
    let names = lab.names();
    Vec::from_iter(names.iter().map(|name| name.split_once('/').unwrap().1)).join(" ")
}

#[tokio::test]
async fn pages_below_the_folder_come_with_what_they_need() {
    let all = "book/index.html book/one.html book/sub/two.html f.woff pic.png s.css";
    for (options, expected) in [
        (MirrorOptions::new(), all),
        (
            MirrorOptions::new().with_depth(0),
            "book/index.html f.woff s.css",
        ),
        (
            MirrorOptions::new().with_depth(1),
            "book/index.html book/one.html f.woff pic.png s.css",
        ),
        (
            MirrorOptions::new().with_accept("*.png").unwrap(),
            "pic.png",
        ),
        (
            MirrorOptions::new().with_reject("sub").unwrap(),
            "book/index.html book/one.html f.woff pic.png s.css",
        ),
    ] {
        let (web, lab) = (book(), Lab::new());
        lab.run(&web.url("/book/index.html"), &options)
            .await
            .assert_whole();
        assert_eq!(names_under_host(&lab), expected);
        web.assert_not_received("/blog.html");
    }
}

#[tokio::test]
async fn links_are_converted_and_an_update_still_finds_what_has_changed() {
    let (web, lab) = (book(), Lab::new());
    let (url, options) = (
        web.url("/book/index.html"),
        stripped().with_convert_links(true),
    );
    lab.run(&url, &options).await.assert_whole();
    let host = format!("127.0.0.1%2B{}", web.port());
    let expected = format!(
        "<link rel=stylesheet href={host}/s.css><a href='one.html#top'>1</a><a href={}>out</a>\
         <a href=http://far.example/>far</a><a href=mailto:a@b.example>m</a><a href=one.html>old</a>",
        web.url("/blog.html")
    );
    assert_eq!(lab.read("index.html"), expected);

    web.file("/pic.png", "a new picture");
    let reports = lab.run(&url, &options).await;
    assert_eq!(reports.assert_whole().with(Saved), ["/pic.png"]);
    assert_eq!(lab.read("index.html"), expected);
    let is_conditional = |it: &&anyget_testkit::Received| it.header("If-None-Match").is_some();
    assert_eq!(web.transcript().iter().filter(is_conditional).count(), 6);
}

#[tokio::test]
async fn conversion_changes_no_byte_but_a_links() {
    let (web, lab) = (HttpMock::start(), Lab::new());
    let page = |links: [&[u8]; 6]| {
        let between: [&[u8]; 7] = [
            b"<meta charset=latin1><BASE HREF=",
            b">\r\n<!-- <a href=no> -->caf\xe9 &amp <A\tHREF = ' ",
            b"#x\xe9 '><img srcset=\"",
            b" 2x\" style='background:url(&quot;",
            b"&quot;)'><form action=",
            b"><style>a{b:URL( '",
            b"' )}</style><script>'<a href=no>'</script>",
        ];
        let pieces = between.into_iter().zip(links.into_iter().chain([&b""[..]]));
        pieces
            .flat_map(|(text, link)| [text, link].concat())
            .collect::<Vec<_>>()
    };
    let source = page([
        b"/d/",
        b"q?a=1&amp;b=50%25",
        b"caf\xe9.png",
        b"it%27s.png",
        b"go?a&b",
        b"/d/caf%C3%A9.png",
    ]);
    web.reply("/", html(source))
        .reply("/d/q?a=1&b=50%25", html("<p>"))
        .file("/d/café.png", "1")
        .file("/d/it's.png", "2");
    lab.run(&web.url("/"), &stripped().with_convert_links(true))
        .await
        .assert_whole();
    let action = web.url("/d/go?a&amp;b");
    let links: [&[u8]; 6] = [
        b"index.html",
        b"d/q%3Fa%3D1%26b%3D50%2525.html",
        b"d/caf%C3%A9.png",
        b"d/it%27s.png",
        action.as_bytes(),
        b"d/caf%C3%A9.png",
    ];
    let converted = std::fs::read(lab.path("index.html")).unwrap();
    assert_eq!(
        converted.escape_ascii().to_string(),
        page(links).escape_ascii().to_string()
    );
    assert!(lab.path("d/q?a=1&b=50%25.html").exists());
}

#[tokio::test]
async fn a_servers_own_index_is_walked_without_its_sort_links_and_is_no_file() {
    let (web, lab) = (HttpMock::start(), Lab::new());
    let index = |links: &str| {
        html(format!(
            "<title>Index of /pub</title><a href='?C=N;O=D'></a><a href=../></a>{links}"
        ))
    };
    web.reply("/pub/", index("<a href=a.txt></a><a href=empty/></a>"))
        .reply("/pub/empty/", index(""))
        .redirect("/pub", "/pub/")
        .file("/pub/a.txt", "A");
    lab.run(&web.url("/pub"), &stripped()).await.assert_whole();
    assert_eq!(lab.names(), ["a.txt", "empty/"]);
    web.assert_not_received("C=N");
}

#[tokio::test]
async fn another_host_is_reached_only_if_it_is_named_and_gets_no_login() {
    let (web, other) = (HttpMock::start(), HttpMock::start());
    other.file("/x.txt", "X").file("/y.txt", "Y");
    let links = format!("<a href={}></a><a href=away></a>", other.url("/x.txt"));
    web.require_login("ann", "secret")
        .reply("/", html(links))
        .redirect("/away", other.url("/y.txt"));
    let (lab, url) = (Lab::new(), web.url("/").replace("//", "//ann:secret@"));
    assert_eq!(
        lab.run(&url, &stripped())
            .await
            .assert_whole()
            .with(Skipped),
        ["/away"]
    );
    assert_eq!(other.connections(), 0);

    let options = stripped().with_span_host(Host::parse("127.0.0.1").unwrap());
    assert_eq!(
        lab.run(&url, &options).await.with(Saved),
        ["/x.txt", "/y.txt"]
    );
    assert!(
        other
            .transcript()
            .iter()
            .all(|it| it.header("Authorization").is_none())
    );
    let stored = super::lab::tree(&lab.path(".anyget"))
        .into_values()
        .flatten()
        .collect::<Vec<_>>();
    assert!(
        stored.windows(5).any(|it| it == b"x.txt") && !stored.windows(6).any(|it| it == b"secret")
    );
}

#[tokio::test]
async fn a_page_that_is_called_unchanged_unasked_fails() {
    let lab = Lab::answering("http", |url| {
        let metadata = anyget::Metadata::new(url).with_unchanged(true);
        Ok(anyget::Response::new(metadata, anyget::ByteStream::empty()))
    });
    assert_eq!(
        lab.run("http://h.test/", &stripped()).await.with(Failed),
        ["/"]
    );
}

#[tokio::test]
async fn redirects_that_go_round_fail() {
    let (web, lab) = (HttpMock::start(), Lab::new());
    web.redirect("/a", "/b").redirect("/b", "/a");
    assert_eq!(
        lab.run(&web.url("/a"), &stripped()).await.with(Failed),
        ["/b"]
    );
}

#[tokio::test]
async fn a_folder_and_its_index_share_a_file_only_while_they_are_alike() {
    let (site, url, page) = (Site::default(), "http://h.test/", "<a href=index.html>");
    let lab = site.lab("http");
    for text in [page, "<a href=index.html>new"] {
        site.set(&[("/", text), ("/index.html", text)]);
        lab.run(url, &stripped()).await.assert_whole();
        assert_eq!((lab.names().len(), &*lab.read("index.html")), (1, text));
    }
    site.set(&[("/", page), ("/index.html", "<p>other")]);
    lab.run(url, &stripped()).await.assert_whole();
    assert_eq!(
        Vec::from_iter(lab.names().iter().map(|name| lab.read(name))),
        [page, "<p>other"]
    );
}
