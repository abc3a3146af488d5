use std::time::{Duration, SystemTime};

use anyget::{
    Client, Context, Entry, EntryKind, Error, ErrorKind, Handler, Listing, Metadata, Request,
    Response, Result,
};
use anyget_testkit::{Article, Document, FtpMock, GopherMock, Menu, NntpMock, WaisMock};

use super::{Browser, fetch_link, gateway, trusting};

#[tokio::test]
async fn a_menu_keeps_its_art_and_escapes_its_text() {
    let gopher = GopherMock::start();
    let menu = Menu::new()
        .info("\x1b[1m /\\_/\\\x1b[0m")
        .item('0', "( <o> )", "/cat \"1\"")
        .item('h', "Trap", "URL:javascript:go()")
        .item('h', "Local", "URL:file:///etc/motd");
    gopher.menu("", menu).text("/cat \"1\"", "Miaow");
    let browser = Browser::new().await;

    let page = browser.get(&gopher.url("/1")).await;
    let link = gopher.url("/0/cat%20%221%22");
    let art = format!("<PRE>\n          /\\_/\\\n   text  <A HREF=\"{link}\">( &lt;o&gt; )</A>\n");
    page.is(200).has(&art).has(" Trap\n").has(" Local\n");
    assert_eq!(page.header("Content-Type"), Some("text/html"));

    let page = browser.fetch(&gopher.url("/1")).await;
    assert_eq!(page.link("( &lt;o&gt; )"), fetch_link(&link));
    assert_eq!(
        browser.get(&fetch_link(&link)).await.is(200).text(),
        "Miaow\r\n"
    );
}

#[tokio::test]
async fn a_search_box_leads_to_the_results() {
    let gopher = GopherMock::start_tls();
    gopher.menu("", Menu::new().item('7', "Find", "/find"));
    gopher.search("/find", |words| Menu::new().info(format!("Found {words}")));
    let browser = Browser::at(gateway().with_client(trusting(gopher.ca_pem()))).await;

    let action = format!("http://{}/.anyget/gophers/7/find", gopher.address());
    browser
        .get(&gopher.url("/"))
        .await
        .has(&format!("<FORM ACTION=\"{action}\">"));
    let results = browser
        .get(&format!("{action}?anyget-words=caf%E9+noir"))
        .await;
    results.is(200).has("Found café noir");

    let search = gopher.url("/7/find");
    browser
        .fetch(&search)
        .await
        .has(&format!("NAME=\"url\" VALUE=\"{search}\">"));
    let results = browser
        .get(&(fetch_link(&search) + "&anyget-words=tea"))
        .await;
    results.is(200).has("Found tea");
}

#[tokio::test]
async fn a_folder_has_sizes_dates_and_a_way_up() {
    let ftp = FtpMock::start();
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_322_656_496);
    ftp.file("/pub/a&b.bin", [0; 20_480])
        .modified("/pub/a&b.bin", time);
    ftp.directory("/pub/maps");
    let browser = Browser::new().await;

    let page = browser.get(&ftp.url("/pub")).await;
    page.is(200).has("2011-11-30 12:34    20.00 KiB  <A ");
    assert_eq!(page.link("../"), ftp.url("/"));
    browser
        .get(&page.link("maps/"))
        .await
        .is(200)
        .has("There is nothing here");
    assert_eq!(
        browser.get(&page.link("a&amp;b.bin")).await.body,
        [0; 20_480]
    );
}

#[tokio::test]
async fn articles_are_threaded_and_decoded() {
    let news = NntpMock::start();
    let reply = Article::new(
        "=?ISO-8859-1?Q?R=E9ponse?=",
        "<b>caf=E9</b> (ftp://f.test/a).\n",
    )
    .header("References", "<0.lost@mock.test> <1.a.b@mock.test>")
    .header("Content-Type", "text/plain; charset=ISO-8859-1")
    .header("Content-Transfer-Encoding", "quoted-printable");
    news.article("a.b", Article::new("Roses", "?\n"));
    news.article("a.b", Article::new("Beans", "?\n"))
        .article("a.b", reply);
    let browser = Browser::new().await;

    let page = browser.get(&format!("news://{}/a.b", news.address())).await;
    let text = page.is(200).text();
    let outline = text.lines().filter_map(|line| match line {
        "<UL>" | "</UL>" => Some(line),
        _ => line.strip_prefix("<LI>")?.split(['>', '<']).nth(2),
    });
    let expected = [
        "<UL>", "Roses", "<UL>", "Réponse", "</UL>", "Beans", "</UL>",
    ];
    assert_eq!(outline.collect::<Vec<_>>(), expected);

    let article = browser.get(&page.link("Réponse")).await;
    article
        .is(200)
        .has("<TITLE>Réponse</TITLE>")
        .has("&lt;b&gt;café&lt;/b&gt;");
    assert_eq!(article.link("ftp://f.test/a"), "ftp://f.test/a");
}

#[tokio::test]
async fn a_long_group_comes_in_pages() {
    let news = NntpMock::start();
    for number in 1..=502 {
        news.article("a.b", Article::new(format!("No. {number}"), "?\n"));
    }
    let browser = Browser::new().await;
    let page = browser
        .fetch(&format!("news://{}/a.b", news.address()))
        .await;
    page.has(">No. 3<").has(">No. 502<").lacks(">No. 2<");
    let older = browser.get(&page.link("Older articles")).await;
    older
        .has(">No. 1<")
        .has(">No. 2<")
        .lacks(">No. 3<")
        .lacks("Older");
}

#[tokio::test]
async fn hits_are_ranked_under_a_box_to_search_again() {
    let wais = WaisMock::start();
    wais.document("db", Document::new("Once", "tea"));
    wais.document("db", Document::new("Twice", "tea tea"));
    wais.document("db", Document::new("Other", "coffee"));
    let browser = Browser::new().await;
    browser
        .get(&wais.url("/db"))
        .await
        .is(200)
        .has("NAME=\"anyget-words\"");

    let hits = browser.get(&wais.url("/db?tea")).await;
    hits.has("NAME=\"anyget-query\" VALUE=\"tea\"")
        .lacks("Other");
    hits.has(&format!(
        "<OL>\n<LI><A HREF=\"{}\">Twice",
        hits.link("Twice")
    ));
    assert_eq!(browser.get(&hits.link("Once")).await.text(), "tea");
    let again = browser
        .get(&wais.url("/db?anyget-query=tea&anyget-words=coffee"))
        .await;
    again.has("Other").lacks("Twice");
}

/// Gives as many hits as the URL's path has letters, and then fails.
struct Failing;

#[anyget::async_trait]
impl Handler for Failing {
    fn schemes(&self) -> &[&str] {
        &["hits"]
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        let hit = |name| Ok(Entry::new(EntryKind::Hit, name).with_attribute("score", 900));
        let mut hits: Vec<_> = request.url().path().chars().map(hit).collect();
        hits.push(Err(
            Error::new(ErrorKind::Timeout, "timed out").with_reply(None, "<busy>")
        ));
        let listing = Listing::from_stream(futures_util::stream::iter(hits));
        Ok(Response::new(Metadata::new(request.url()), listing))
    }
}

#[tokio::test]
async fn a_listing_that_breaks_off_says_so() {
    let browser = Browser::at(gateway().with_client(Client::new().with_handler(Failing))).await;
    browser
        .get("hits:")
        .await
        .is(504)
        .has("<SAMP>&lt;busy&gt;</SAMP>");
    let hits = "<OL>\n<LI>a <I>score 900</I>\n<LI>b <I>score 900</I>\n</OL>\n";
    let page = browser.get("hits:ab").await;
    page.is(200)
        .has(hits)
        .has("This list is incomplete")
        .has("Timed out.");
}
