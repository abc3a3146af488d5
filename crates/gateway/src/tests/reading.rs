//! Anchors, navigation, searches and logins. The interop tests try them in real browsers.

use anyget_testkit::{Article, Document, Fault, FtpMock, HttpMock, NntpMock, Reply, Z3950Mock};

use super::*;

const WANTS_PAGES: &str = "Accept: text/html\r\nHost: localhost\r\n";

#[tokio::test]
async fn a_browser_is_sent_to_the_place_and_a_program_is_not() {
    let (browser, web) = (Browser::new().await, HttpMock::start());
    web.file("/a.txt", "One\nHigh water at noon\n");
    let link = fetch_link(&web.url("/a.txt#:~:text=water"));
    let placed = format!("{link}&anyget-placed=1");
    let sent = browser.get_with(&link, WANTS_PAGES).await;
    assert_eq!(
        sent.is(302).header("Location"),
        Some(&*format!("{placed}#anyget-place"))
    );
    let marked = "High <A NAME=\"anyget-place\"></A><STRONG>water</STRONG> at noon";
    browser
        .get_with(&placed, WANTS_PAGES)
        .await
        .is(200)
        .has(marked);
    browser.get(&link).await.is(200).has(marked);
    browser
        .fetch(&web.url("/a.txt#:~:text=moon"))
        .await
        .has("was not found")
        .has("High water");
}

#[tokio::test]
async fn text_is_a_page_for_a_browser_and_says_if_it_broke_off() {
    let (browser, web) = (Browser::new().await, HttpMock::start());
    web.file("/d/a.txt", "A <line>\n".repeat(1000));
    let link = fetch_link(&web.url("/d/a.txt"));
    assert_eq!(browser.get(&link).await.text(), "A <line>\n".repeat(1000));
    let page = browser.get_with(&link, WANTS_PAGES).await;
    assert_eq!(
        page.lacks("incomplete").link("Up"),
        fetch_link(&web.url("/d/"))
    );
    assert_eq!(page.text().matches("A &lt;line&gt;\n").count(), 1000);
    for length in [500, 5000] {
        web.clear_faults().fault(Fault::cut_after(length));
        browser
            .get_with(&link, WANTS_PAGES)
            .await
            .has("A &lt;line&gt;")
            .has("This text is incomplete");
    }
}

#[tokio::test]
async fn a_late_letter_decides_the_charset() {
    let (browser, web) = (Browser::new().await, HttpMock::start());
    let cases: [(_, &[u8], _); 3] = [
        (9000, "café au lait".as_bytes(), "UTF-8"),
        (9000, b"caf\xe9 au lait", "windows-1252"),
        (900_000, "café au lait".as_bytes(), "UTF-8"),
    ];
    for (length, end, charset) in cases {
        let text = ["tide\n".repeat(length / 5).as_bytes(), end].concat();
        web.reply(
            "/a",
            Reply::new(200)
                .header("Content-Type", "text/plain")
                .body(&text),
        );
        browser
            .get_with(&fetch_link(&web.url("/a")), WANTS_PAGES)
            .await
            .has("café au lait");
        let proxied = browser.get_with(&web.url("/a"), WANTS_PAGES).await;
        assert_eq!(
            proxied.header("Content-Type"),
            Some(&*format!("text/plain; charset={charset}"))
        );
        assert!(proxied.body == text);
    }
}

#[tokio::test]
async fn an_article_leads_on_even_if_it_was_opened_by_its_id() {
    let (browser, news) = (Browser::new().await, NntpMock::start());
    let first = Article::new("Roses?", "Which?\n").header("Message-ID", "<1@h.example>");
    let reply = Article::new("Re: Roses?", "Rugosa.\n").header("References", "<1@h.example>");
    news.article(
        "rec.gardening",
        first.header("Xref", "h.example rec.gardening:1"),
    );
    news.article("rec.gardening", reply.number(7))
        .require_login("ann", "sesame");
    let page = browser
        .fetch(&news.url("/rec.gardening/7").replace("//", "//ann:sesame@"))
        .await;
    let cookie = format!(
        "Cookie: {}\r\n",
        page.header("Set-Cookie")
            .unwrap()
            .split(';')
            .next()
            .unwrap()
    );
    let follow = async |page: &Got, label| browser.get_with(&page.link(label), &cookie).await;
    follow(page.lacks(">Next<"), "Previous").await.has("Which?");
    let parent = follow(&page, "Parent").await;
    follow(parent.has("Which?").lacks(">Previous<"), "Next")
        .await
        .has("Rugosa.");
    follow(&parent, "Group").await.has("Re: Roses?");
}

#[tokio::test]
async fn hits_come_in_pages_and_keep_their_words() {
    let (browser, library) = (Browser::new().await, Z3950Mock::start());
    for n in 1..=101 {
        library.document(
            "books",
            Document::new(format!("Volume {n}"), "tide").author("Ann Lee"),
        );
    }
    let first = browser
        .get(&format!(
            "{}&anyget-words=tide",
            fetch_link(&library.url("/books"))
        ))
        .await;
    let second = browser
        .get(&first.lacks("Volume 101").link("Next hits"))
        .await;
    second
        .has("hits 101 to 101 of 101")
        .has("SIZE=\"30\" VALUE=\"tide\"")
        .lacks("Next hits");
    browser
        .get(&second.link("Previous hits"))
        .await
        .has("Volume 100");
    browser
        .get(&second.link("Volume 101"))
        .await
        .has("<PRE>\nTitle:  Volume 101\nAuthor: Ann Lee\n");
}

#[tokio::test]
async fn a_mistyped_address_stays_in_the_box_without_its_password() {
    let browser = Browser::new().await;
    for (typed, kept) in [
        ("gopher://[oops/\"1", "gopher://[oops/&#34;1"),
        ("ftp://ann:sesame@[oops/", "ftp://ann@[oops/"),
        ("ftq://ann:sesame@h.example/", "ftq://ann@h.example/"),
    ] {
        browser
            .fetch(typed)
            .await
            .has(&format!("VALUE=\"{kept}\""))
            .lacks("sesame");
    }
}

#[tokio::test]
async fn a_login_lasts_for_one_browser_and_one_server() {
    let (browser, ftp, other) = (Browser::new().await, FtpMock::start(), FtpMock::start());
    ftp.file("/a.txt", "For members")
        .require_login("ann", "sesame");
    let with_login = |password| ftp.url("/").replace("//", &format!("//ann:{password}@"));
    assert_eq!(
        browser
            .fetch(&with_login("wrong"))
            .await
            .is(403)
            .header("Set-Cookie"),
        None
    );

    let folder = browser.fetch(&with_login("sesame")).await;
    assert!(!folder.lacks("sesame").head.contains("sesame"));
    let (name, rest) = folder
        .header("Set-Cookie")
        .unwrap()
        .split_once('=')
        .unwrap();
    let cookie = format!(
        "Cookie: a=b; {name}={}\r\n",
        rest.split(';').next().unwrap()
    );
    let link = folder.link("a.txt");
    browser.get_with(&link, &cookie).await.has("For members");
    browser
        .get_with(&link.replace("/fetch", "/save"), &cookie)
        .await
        .has("For members");
    browser.get(&link).await.is(403);
    browser
        .get_with(&link, &format!("Cookie: {name}=guess\r\n"))
        .await
        .is(403);
    browser
        .get_with(&fetch_link(&other.url("/")), &cookie)
        .await
        .is(200);
    other.assert_not_received("ann");
}

#[tokio::test]
async fn a_phone_gets_short_lines() {
    let (browser, ftp) = (Browser::new().await, FtpMock::start());
    ftp.file("/a.html", "high tide ".repeat(20));
    let phone = "User-Agent: Mozilla/5.0 (Android 14; Mobile)\r\n";
    let page = browser
        .get_with(&fetch_link(&ftp.url("/a.html")), phone)
        .await;
    page.has("\nhigh tide high tide high tide high tide\n");
    let folder = browser.get_with(&fetch_link(&ftp.url("/")), phone).await;
    folder.has("<PRE>\n<A HREF=").has(">a.html</A>  200 B\n");
}
