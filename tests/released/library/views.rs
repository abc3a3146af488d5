//! Pages, menus and newsgroups as lines.

use anyget::blocking::{Client, Response};
use anyget::text::Repertoire;
use anyget::view::{Line, Link, ListingLayout, Span, Style, ViewOptions};
use anyget::{
    ByteStream, Charset, EntryKind, ErrorKind, Form, Listing, MediaType, Metadata, Reading, Result,
    Url,
};
use anyget_testkit::{Article, GopherMock, HttpMock, Menu, NntpMock};

use crate::spawnable;

const _: [Style; 11] = [
    Style::PLAIN,
    Style::BOLD,
    Style::ITALIC,
    Style::UNDERLINE,
    Style::STRUCK,
    Style::CODE,
    Style::PREFORMATTED,
    Style::MARKED,
    Style::HEADING,
    Style::DIM,
    Style::MATCHED,
];

fn response(url: &str, media_type: MediaType, content: &'static str) -> Result<Response> {
    let metadata = Metadata::new(&Url::parse(url)?)
        .with_media_type(media_type)
        .with_charset(Charset::UTF_8);
    Response::new(metadata, ByteStream::from_bytes(content))
}

fn lines_at(url: String, options: &ViewOptions) -> Result<Vec<Line>> {
    let client = Client::new()?;
    client.view(client.open(url)?, options)?.collect()
}

fn newsgroup() -> NntpMock {
    let news = NntpMock::start();
    let reply = Article::new("Re: Roses", "Why?\n").header("References", "<1.alt.test@mock.test>");
    news.article("alt.test", Article::new("Roses", "Prune them.\n"))
        .article("alt.test", Article::new("Beans", "Water them.\n"))
        .article("alt.test", reply);
    news
}

#[tokio::test]
async fn a_menu_has_numbered_links_and_a_way_up() -> Result<()> {
    let (gopher, client) = (GopherMock::start(), anyget::Client::new());
    gopher.menu("/docs/old", Menu::new().item('0', "About", "/about"));
    let menu = client.open(gopher.url("/1/docs/old")).await?;
    let options = ViewOptions::new()
        .with_listing_layout(ListingLayout::Linked)
        .with_link_numbers(true);
    let mut view: anyget::View = spawnable(client.view(menu, &options)).await?;

    let line = spawnable(view.next_line()).await?.unwrap();
    assert!(line.text().ends_with("[1] About"), "{line:?}");
    assert_eq!(line.entry().unwrap().kind(), EntryKind::File);
    let link: &Link = &line.links()[0];
    assert_eq!((link.number(), &line.text()[link.range()]), (1, "About"));
    assert_eq!(line.spans().last().and_then(Span::link), Some(link));
    assert_eq!(
        client.follow_link(view.request(), link.url())?.url().path(),
        "/0/about"
    );

    assert_eq!(view.next_line().await?, None);
    assert_eq!(view.metadata().url().path(), "/1/docs/old");
    assert_eq!(view.up_url().unwrap().path(), "/1/docs");
    assert!(!view.is_cut() && view.missing_anchor().is_none());
    assert_eq!(
        (view.title(), view.first_hit(), view.search_words()),
        (None, 1, None)
    );
    assert_eq!(view.parent_url(), None);
    assert_eq!(spawnable(view.next_url()).await?, None);
    assert_eq!(spawnable(view.previous_url()).await?, None);
    Ok(())
}

#[test]
fn a_printed_menu_shows_its_urls() -> Result<()> {
    let gopher = GopherMock::start();
    gopher.menu("/docs", Menu::new().item('0', "About", "/about"));
    let options = ViewOptions::new().with_listing_layout(ListingLayout::Printed);
    let lines = lines_at(gopher.url("/1/docs"), &options)?;
    assert_eq!(lines[1].text().trim(), lines[0].links()[0].url().as_str());
    Ok(())
}

#[test]
fn a_page_has_a_title_and_anchors_in_the_screens_characters() -> Result<()> {
    let html = "<title>Tides</title><p>High<p id=low>Café";
    let page = response("http://www.example/#low", MediaType::HTML, html)?;
    let options = ViewOptions::new().with_repertoire(Repertoire::ASCII);
    let view = Client::new()?.view(page, &options)?;
    assert_eq!(view.title(), Some("Tides"));
    assert!(view.missing_anchor().is_none());

    let lines = view.collect::<Result<Vec<_>>>()?;
    let line = lines.iter().find(|line| line.text() == "Cafe").unwrap();
    assert_eq!(line.anchors().collect::<Vec<_>>(), [("low", 0)]);
    assert_eq!(line.fragment_start(), Some(0));
    Ok(())
}

#[test]
fn a_text_keeps_its_ansi_colours() -> Result<()> {
    let text = response("ftp://ftp.example/a", MediaType::TEXT, "\x1b[31;44mRed\n")?;
    let mut view = Client::new()?.view(text, &ViewOptions::new())?;
    let line = view.next_line()?.unwrap();
    let span = line.spans().next().unwrap();
    assert_eq!(
        (span.text(), span.foreground(), span.background()),
        ("Red", Some(1), Some(4))
    );
    Ok(())
}

#[test]
fn replies_stand_under_their_articles() -> Result<()> {
    let news = newsgroup();
    let lines = lines_at(
        news.url("/alt.test"),
        &ViewOptions::new().with_threads(1 << 20),
    )?;
    let threads: Vec<_> = (lines.iter())
        .map(|line| (line.entry().unwrap().name(), line.depth()))
        .collect();
    assert_eq!(threads, [("Roses", 0), ("Re: Roses", 1), ("Beans", 0)]);
    Ok(())
}

#[test]
fn an_article_leads_to_its_neighbours() -> Result<()> {
    let (news, client) = (newsgroup(), Client::new()?);
    let view = |path| client.view(client.open(news.url(path))?, &ViewOptions::new());
    let beans = view("/alt.test/2")?;
    assert_eq!(beans.up_url().unwrap().path(), "/alt.test");
    assert_eq!(beans.previous_url()?.unwrap().path(), "/alt.test/1");
    assert_eq!(beans.next_url()?.unwrap().path(), "/alt.test/3");
    let parent = view("/alt.test/3")?.parent_url().unwrap();
    assert!(parent.path().contains("1.alt.test"), "{parent:?}");
    Ok(())
}

#[test]
fn a_page_of_hits_tells_its_search() -> Result<()> {
    let url = Url::parse("wais://wais.example/db?tide+tables&start=11")?;
    let hits = Response::new(Metadata::new(&url), Listing::empty())?;
    let view = Client::new()?.view(hits, &ViewOptions::new())?;
    assert_eq!(view.search_words().as_deref(), Some("tide tables"));
    assert_eq!((view.first_hit(), view.is_cut()), (11, false));
    assert_eq!((view.request().url(), view.metadata().url()), (&url, &url));
    Ok(())
}

#[tokio::test]
async fn a_pages_links_make_a_listing() -> Result<()> {
    let (web, client) = (HttpMock::start(), anyget::Client::new());
    web.file("/a.html", "<a href=b.html>Next</a>");
    let page = client.open(web.url("/a.html")).await?;
    let links = spawnable(client.list_links(page)).await?.into_listing()?;
    let entries = links.into_entries().await?;
    assert_eq!((entries.len(), entries[0].name()), (1, "Next"));
    assert_eq!(entries[0].url().unwrap().path(), "/b.html");
    Ok(())
}

#[test]
fn a_reading_numbers_links_and_knows_searches_and_pictures() -> Result<()> {
    let html = "<a href=a>Next</a> <img src=map.gif alt=Map> <isindex>";
    let page = response("http://www.example/", MediaType::HTML, html)?;
    let reading = Reading::new()
        .with_form(Form::Readable)
        .with_link_numbers(true);
    let document = Client::new()?.read(page, &reading)?;
    let page = document.page().unwrap();
    assert!(page.text().contains("[1]"));
    let kinds: Vec<_> = (page.links().iter())
        .map(|link| (link.is_picture(), link.is_search()))
        .collect();
    assert_eq!(kinds, [(false, false), (true, false), (false, true)]);
    Ok(())
}

#[test]
fn a_servers_link_opens_no_local_file() -> Result<()> {
    let (page, link) = (
        "http://www.example/".parse()?,
        Url::parse("file:///notes.txt")?,
    );
    let error = Client::new()?.follow_link(&page, &link).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::SchemeNotAllowed);
    Ok(())
}
