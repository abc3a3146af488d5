use anyget_testkit::{Fault, FtpMock, GopherMock, HttpMock, Reply, Script, ScriptedMock};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Browser, fetch_link, gateway, trusting};
use crate::BrowserCharset;
use crate::budget::MAX_DOCUMENT_LENGTH;

/// `abc`, compressed.
const GZIP: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x4c\x4a\x06\0\xc2\x41\x24\x35\x03\0\0\0";

fn typed(content_type: &str, body: impl AsRef<[u8]>) -> Reply {
    Reply::new(200)
        .header("Content-Type", content_type)
        .body(body)
}

#[tokio::test]
async fn other_content_streams_through_in_plain_http_1_0() {
    let (web, image) = (
        HttpMock::start(),
        Vec::from_iter((0..=255).cycle().take(300_000)),
    );
    web.reply("/é.gif", typed("image/gif", &image).chunked());
    let browser = Browser::new().await;
    let url = web.url("/%C3%A9.gif");

    let got = browser
        .send(&format!(
            "GET {url} HTTP/1.1\r\nConnection: keep-alive\r\n\r\n"
        ))
        .await;
    assert_eq!(got.is(200).body, image);
    assert_eq!(got.header("Content-Type"), Some("image/gif"));
    assert_eq!(
        got.header("Content-Disposition"),
        Some("inline; filename=\"e.gif\"; filename*=UTF-8''%C3%A9.gif")
    );
    assert_eq!(got.header("Transfer-Encoding"), None);

    assert_eq!(
        browser.exchange(&format!("GET {url}\r\n")).await.unwrap(),
        image
    );
    let head = browser.send(&format!("HEAD {url} HTTP/1.0\r\n\r\n")).await;
    assert_eq!(
        (head.header("Content-Type"), &head.body[..]),
        (Some("image/gif"), &[][..])
    );
}

#[tokio::test]
async fn the_start_arrives_before_the_end_exists() {
    let script = Script::new().read_line().repeat("\0", 2000).stall();
    let gopher = ScriptedMock::play("gopher", script);
    let mut socket = tokio::net::TcpStream::connect(Browser::new().await.0)
        .await
        .unwrap();
    let request = format!("GET {}\r\n", gopher.url("/9/live"));
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut start = [1; 2000];
    socket.read_exact(&mut start).await.unwrap();
    assert_eq!(start, [0; 2000]);
}

#[tokio::test]
async fn content_cut_short_does_not_end_like_whole_content() {
    let web = HttpMock::start();
    web.reply("/a", typed("image/gif", vec![0; 90_000]).chunked());
    web.fault(Fault::cut_after(50_000));
    let request = format!("GET {} HTTP/1.0\r\n\r\n", web.url("/a"));
    let error = Browser::new().await.exchange(&request).await.unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
}

#[tokio::test]
async fn unasked_compression_is_undone() {
    let web = HttpMock::start();
    web.reply(
        "/a",
        typed("text/plain", GZIP).header("Content-Encoding", "gzip"),
    );
    let got = Browser::new().await.get(&web.url("/a")).await;
    assert_eq!(
        (got.text().as_str(), got.header("Content-Encoding")),
        ("abc", None)
    );
}

#[tokio::test]
async fn a_compressed_file_keeps_its_bytes() {
    let (web, browser) = (HttpMock::start(), Browser::new().await);
    let coded = |media_type, coding| typed(media_type, GZIP).header("Content-Encoding", coding);
    let named = coded("text/plain", "gzip").header("Content-Disposition", "inline; filename=a.tgz");
    web.reply("/a.tar.gz", coded("application/x-tar", "x-gzip"))
        .reply("/a.ps.Z", coded("application/postscript", "x-compress"))
        .reply("/named", named)
        .redirect("/latest", "/a.ps.Z")
        .reply("/a.html.gz", coded("text/html", "gzip"));
    for path in ["/a.tar.gz", "/a.ps.Z", "/named", "/latest"] {
        assert_eq!(
            browser.get(&web.url(path)).await.is(200).body,
            GZIP,
            "{path}"
        );
    }
    assert_eq!(browser.get(&web.url("/a.html.gz")).await.text(), "abc");
}

#[tokio::test]
async fn a_missing_end_does_not_lose_the_rest_of_a_page() {
    let (web, browser) = (HttpMock::start(), Browser::new().await);
    for (media_type, page) in [
        ("text/html", "<!-- a > hidden --><!-- hidden ><P>Shown"),
        (
            "application/xhtml+xml",
            "<title/><script src='hidden'/><p>Shown</p>",
        ),
    ] {
        web.reply("/a", typed(media_type, page));
        let url = web.url("/a");
        for got in [browser.get(&url).await, browser.fetch(&url).await] {
            got.has("Shown").lacks("hidden");
        }
    }
}

#[tokio::test]
async fn a_proxy_passes_on_a_slow_first_line() {
    let reply = "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nWait";
    let web = ScriptedMock::play(
        "http",
        Script::new().read_until("\r\n\r\n").send(reply).stall(),
    );
    let browser = Browser::new().await;
    let mut socket = tokio::net::TcpStream::connect(browser.0).await.unwrap();
    let request = format!("GET {}\r\n", web.url("/"));
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut start = [0; 4];
    socket.read_exact(&mut start).await.unwrap();
    assert_eq!(&start, b"Wait");
}

#[tokio::test]
async fn no_content_leaves_the_browser_on_its_page() {
    let web = HttpMock::start();
    web.reply("/map", Reply::new(204));
    Browser::new().await.get(&web.url("/map")).await.is(204);
}

#[tokio::test]
async fn empty_lines_before_a_request_are_skipped() {
    let browser = Browser::new().await;
    browser.send("\r\n\nGET / HTTP/1.0\r\n\r\n").await.is(200);
}

#[tokio::test]
async fn a_proxy_goes_on_to_https_and_links_stay_right() {
    let (plain, secure) = (HttpMock::start(), HttpMock::start_tls());
    plain.redirect("/", secure.url("/docs/a.html"));
    secure.file("/docs/a.html", "<script>x()</script><A HREF=b.txt>Next</A>");
    secure.file("/docs/b.txt", "Arrived");
    let browser = Browser::at(gateway().with_client(trusting(secure.ca_pem()))).await;

    let page = browser.get(&plain.url("/")).await;
    let link = page.is(200).lacks("x()").link("Next");
    assert!(link.starts_with("http://"), "{link}");
    assert_eq!(browser.get(&link).await.text(), "Arrived");
}

#[tokio::test]
async fn a_site_shows_a_foreign_page_as_text_with_its_links() {
    let web = HttpMock::start();
    let html = b"<meta charset=latin1><title>&lt;Caf\xe9</title><script>x()</script>\
        <p onclick=x()>&lt;i&gt; <a href=javascript:x()>Trap</a><p id=b><a href=b.txt>Next</a>";
    web.reply("/a", typed("text/html", html));
    let page = Browser::new().await.fetch(&web.url("/a#b")).await;
    page.is(200).lacks("x()").has("<TITLE>&lt;Café</TITLE>");
    page.has("<PRE>\n&lt;i&gt; Trap\n\n<A NAME=\"b\"></A><A HREF=");
    assert_eq!(page.link("Next"), fetch_link(&web.url("/b.txt")));
}

#[tokio::test]
async fn nothing_foreign_can_run_on_our_origin() {
    let (web, script) = (HttpMock::start(), "<script>x()</script>");
    let browser = Browser::at(gateway().with_charset(BrowserCharset::ASCII)).await;
    for (media_type, body) in [
        ("image/svg+xml", "<svg onload='x()'/>"),
        ("application/xhtml+xml", script),
        ("text/xml", script),
        ("text/plain", script),
        ("text/plain", "＜script＞x()＜/script＞"),
        ("image/gif", script),
        ("multipart/x-mixed-replace", "--a"),
    ] {
        web.reply("/a", typed(media_type, body));
        let own_url = format!("http://{}{}", browser.0, fetch_link(&web.url("/a")));
        for got in [
            browser.fetch(&web.url("/a")).await,
            browser.get(&own_url).await,
        ] {
            match got.is(200).header("Content-Type").unwrap() {
                "text/html" => drop(got.lacks("<script").lacks("<svg")),
                other => assert_eq!(other, "application/octet-stream", "{media_type}"),
            }
            assert!(
                got.header("Content-Security-Policy")
                    .unwrap()
                    .contains("default-src 'none'")
            );
            assert_eq!(got.header("X-Content-Type-Options"), Some("nosniff"));
        }
    }
}

#[tokio::test]
async fn the_original_can_be_saved() {
    let web = HttpMock::start();
    web.file("/a.html", b"<p>caf\xe9");
    let browser = Browser::new().await;
    let link = browser
        .fetch(&web.url("/a.html"))
        .await
        .link("Save the original");
    let got = browser.get(&link).await;
    assert_eq!(got.body, b"<p>caf\xe9");
    assert_eq!(
        got.header("Content-Disposition"),
        Some("attachment; filename=\"a.html\"")
    );
}

#[tokio::test]
async fn text_is_converted_only_when_a_charset_is_set() {
    let ftp = FtpMock::start();
    // The accents come late, where a look at the start alone would miss them.
    let padding = "Plain words.\n".repeat(20_000);
    let french = [
        padding.as_bytes(),
        b"Le caf\xe9 est tr\xe8s appr\xe9ci\xe9 ici.",
    ]
    .concat();
    ftp.file("/README", &french)
        .file("/a.html", "<p>caf&eacute; &mdash; 한");

    let got = Browser::new().await.get(&ftp.url("/README")).await;
    assert!(got.body == french);
    assert_eq!(got.header("Content-Type"), Some("text/plain"));

    let mac = Browser::at(gateway().with_charset(Some("macroman".parse().unwrap()))).await;
    let got = mac.get_with(&ftp.url("/README"), "Host: h\r\n").await;
    assert_eq!(
        got.body[padding.len()..],
        *b"Le caf\x8e est tr\x8fs appr\x8eci\x8e ici."
    );
    assert_eq!(
        got.header("Content-Type"),
        Some("text/plain; charset=macintosh")
    );
    assert_eq!(
        mac.get(&ftp.url("/a.html")).await.body,
        b"<p>caf\x8e \xd1 &#54620;"
    );
}

#[tokio::test]
async fn a_page_too_large_to_hold_is_an_error() {
    let gopher = GopherMock::start();
    gopher.file("/a.html", vec![b'a'; MAX_DOCUMENT_LENGTH + 1]);
    let got = Browser::new().await.get(&gopher.url("/h/a.html")).await;
    got.is(502).has("over 16 MiB");
}

#[tokio::test]
async fn errors_are_pages_with_the_right_status() {
    let (web, ftp, untrusted) = (HttpMock::start(), FtpMock::start(), HttpMock::start_tls());
    web.reply("/gone", Reply::new(410))
        .reply("/proxy", Reply::new(407));
    let browser = Browser::new().await;
    for (target, status, words) in [
        (ftp.url("/missing"), 404, "550"),
        (web.url("/gone"), 410, "410"),
        (web.url("/proxy"), 502, "407"),
        (untrusted.url("/"), 502, "certificate"),
        ("ftp://ann:hunter2@h.test:x/".into(), 400, "port"),
        ("/fetch".into(), 400, "empty"),
        ("/favicon.ico".into(), 404, "no such page"),
        ("irc://h.test/<b>".into(), 501, "irc:"),
    ] {
        let got = browser.get(&target).await;
        got.is(status)
            .has(words)
            .has("</HTML>")
            .lacks("hunter2")
            .lacks("<b>");
    }
}

#[tokio::test]
async fn a_file_of_another_size_than_the_server_gave_is_whole_or_broken() {
    let browser = Browser::new().await;
    for (size, length) in [
        (0, 5),
        (3, 5),
        (200_000, 200_001),
        (200_000, 400_000),
        (400_000, 200_000),
    ] {
        let ftp = FtpMock::start();
        ftp.file("/a.gif", vec![1; length]);
        ftp.fault(Fault::replace("SIZE", format!("213 {size}\r\n")));
        let url = ftp.url("/a.gif");
        for target in [fetch_link(&url), format!("/save?url={url}"), url] {
            match browser
                .exchange(&format!("GET {target} HTTP/1.0\r\n\r\n"))
                .await
            {
                Ok(reply) => {
                    assert!(
                        reply.ends_with(&[b"\n", &*vec![1; length]].concat()),
                        "{size} {target}"
                    );
                    assert!(!String::from_utf8_lossy(&reply).contains("Content-Length"));
                }
                Err(error) => {
                    assert!(length > 5 && error.kind() == std::io::ErrorKind::ConnectionReset)
                }
            }
        }
    }
}

#[tokio::test]
async fn the_last_bytes_wait_for_the_servers_word_that_all_went_well() {
    use anyget::{ByteStream, Error, ErrorKind};
    let pieces = [
        Ok("ab".into()),
        Ok("c".into()),
        Err(Error::new(ErrorKind::CutShort, "451")),
    ];
    let mut body = crate::length::confirmed(
        ByteStream::from_stream(futures_util::stream::iter(pieces)),
        3,
    );
    assert_eq!(body.next_chunk().await.unwrap().unwrap(), "ab");
    assert_eq!(
        body.next_chunk().await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn a_site_shows_dos_art_as_a_page_and_a_proxy_leaves_it_alone() {
    let (web, browser) = (HttpMock::start(), Browser::new().await);
    let art = b"\x1b[31m\xdb\xb2\xb1\x1b[2C\xb0\x03\r\n";
    web.reply("/a.ans", typed("text/plain", art));
    browser
        .fetch(&web.url("/a.ans"))
        .await
        .has("<PRE>\n█▓▒  ░♥\n</PRE>");
    assert_eq!(browser.get(&web.url("/a.ans")).await.body, art);
}
