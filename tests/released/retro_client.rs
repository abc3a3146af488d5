//! What the author of a browser or a terminal program uses.

use std::task::Poll;
use std::time::Duration;

use anyget::blocking::{Client, Response};
use anyget::save::{Destination, SaveOptions};
use anyget::view::{Line, Position, Style, ViewOptions, find};
use anyget::{
    ByteStream, Charset, Context, Endpoint, Handler, MediaType, Metadata, Redirect, Request,
    Result, SessionEvent, Trust, Url, async_trait,
};
use anyget_testkit::{GopherMock, HttpMock, Script, TelnetMock};

const MINUTE: Duration = Duration::from_secs(60);

fn lines_of(response: Response, options: &ViewOptions) -> Result<Vec<Line>> {
    Client::new()?.view(response, options)?.collect()
}

#[test]
fn a_page_has_styles_pictures_forms_and_words_to_find() -> Result<()> {
    let html = "<b>Tide</b> tables for the Café du Port <img src=map.gif alt=Map> \
        <form action=/find><input name=q></form>";
    let metadata = Metadata::new(&Url::parse("http://h.example/")?);
    let metadata = metadata.with_media_type(MediaType::HTML);
    let page = Response::new(metadata, ByteStream::from_bytes(html))?;
    let lines = lines_of(page, &ViewOptions::new().with_width(24))?;

    assert!(
        lines[0]
            .spans()
            .next()
            .unwrap()
            .style()
            .contains(Style::BOLD)
    );
    let links = lines.iter().flat_map(Line::links);
    let links: Vec<_> =
        (links.map(|it| (it.url().path(), it.is_picture(), it.is_search()))).collect();
    assert_eq!(links, [("/map.gif", true, false), ("/find", false, true)]);

    let found = find(&lines, "CAFE DU", Position::default()).unwrap();
    let at = |line, offset| Position { line, offset };
    assert_eq!(found, at(0, 20)..at(1, 2));
    assert_eq!(find(&lines, "tide", found.end), None);
    Ok(())
}

#[test]
fn a_menu_tells_its_pictures() -> Result<()> {
    let gopher = GopherMock::start();
    let menu =
        "IPhoto\t/p\th.example\t70\r\ngLogo\t/l\th.example\t70\r\n0Text\t/t\th.example\t70\r\n";
    gopher.file("/menu", menu);
    let response = Client::new()?.open(gopher.url("/1/menu"))?;
    let lines = lines_of(response, &ViewOptions::new())?;
    let links = lines.iter().flat_map(Line::links);
    let pictures: Vec<_> = links.map(|link| link.is_picture()).collect();
    assert_eq!(pictures, [true, true, false]);
    Ok(())
}

#[test]
fn a_commodores_text_keeps_its_colours_in_a_view() -> Result<()> {
    let metadata = Metadata::new(&Url::parse("ftp://h.example/news.seq")?);
    let text = Response::new(metadata, ByteStream::from_bytes(&b"\x1c\xceEWS\r"[..]))?;
    let lines = lines_of(text, &ViewOptions::new().with_charset(Charset::PETSCII))?;
    let span = lines[0].spans().next().unwrap();
    assert_eq!((span.text(), span.foreground()), ("News", Some(124)));
    assert_eq!(*Charset::ATASCII.encode("Hi\n"), *b"Hi\x9b");
    Ok(())
}

#[test]
fn an_open_response_is_saved_with_one_request() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempfile::tempdir()?);
    web.file("/a.zip", "PK").expect_times("GET /a.zip", 1);
    let client = Client::new()?;
    let response = client.open(web.url("/a.zip"))?;
    assert_eq!(response.metadata().size(), Some(2));
    let here = Destination::folder(folder.path());
    let saved = client.save_response(response, here, &SaveOptions::new())?;
    assert_eq!(std::fs::read(saved.path())?, b"PK");
    Ok(())
}

#[test]
fn a_session_is_polled_and_loses_nothing() -> Result<()> {
    let board = TelnetMock::start();
    board.dialogue(Script::new().expect("go\r\n").send("Welcome"));
    let mut session = Client::new()?.open(board.url(""))?.into_session()?;
    let no_data = |polled| !matches!(polled, Poll::Ready(Some(SessionEvent::Data(_))));
    assert!(no_data(session.try_next_event()?));
    assert!(no_data(
        session.next_event_within(Duration::from_millis(20))?
    ));
    session.send("go\n")?;
    let mut screen = Vec::new();
    loop {
        match session.try_next_event()? {
            Poll::Ready(Some(SessionEvent::Data(data))) => screen.extend(data),
            Poll::Ready(None) => break,
            _ => std::thread::yield_now(),
        }
    }
    assert_eq!(screen, b"Welcome");
    Ok(())
}

#[test]
fn closing_one_half_ends_the_other() -> Result<()> {
    let board = TelnetMock::start();
    board.dialogue(Script::new().send("> ").stall());
    let mut session = Client::new()?.open(board.url(""))?.into_session()?;
    session.wait_for("> ", MINUTE)?;
    let (mut reader, writer) = session.split();
    let waiting = std::thread::spawn(move || {
        while reader.next_event().unwrap().is_some() {}
        reader
    });
    writer.close();
    let mut reader = waiting.join().unwrap();
    board.assert_closed();
    assert_eq!(reader.try_next_event()?, Poll::Ready(None));
    Ok(())
}

/// Sends a path over TLS. A reply that starts with `>` names the path to ask for instead.
struct Capsule;

#[async_trait]
impl Handler for Capsule {
    fn schemes(&self) -> &[&str] {
        &["capsule"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<anyget::Response> {
        let (url, server) = (request.url(), Endpoint::from_url(request.url())?);
        let mut connection = context.connect_with_tls_if(true, &server).await?;
        connection.send_line(url.path()).await?;
        let (line, metadata) = (connection.read_reply().await?, Metadata::new(url));
        Ok(match String::from_utf8_lossy(&line).strip_prefix('>') {
            Some(path) => anyget::Response::new(metadata, Redirect::to(url.join(path)?)),
            None => anyget::Response::new(metadata, ByteStream::from_bytes(line.clone())),
        })
    }
}

#[test]
fn a_strangers_handler_speaks_tls_and_redirects_within_its_scheme() -> Result<()> {
    let server = GopherMock::start_tls();
    server.file("/old", ">/new\r\n").file("/new", "Here\r\n");
    let context = Context::new().with_trust(Trust::from_pem(server.ca_pem())?);
    let client = anyget::Client::new().with_handler(Capsule);
    let client = Client::from_async(client.with_context(context))?;
    let response = client.open(format!("capsule://{}/old", server.address()))?;
    assert_eq!(response.metadata().url().path(), "/new");
    assert_eq!(response.into_stream()?.into_bytes(100)?, b"Here");
    Ok(())
}
