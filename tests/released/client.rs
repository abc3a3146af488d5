use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyget::save::{Destination, Event, Outcome, Retry, SaveOptions};
use anyget::{
    AddressRule, AnchorUse, Body, ByteRange, Capability, Charset, Client, Context, EntryKind,
    ErrorKind, Form, IntoRequest, IpVersion, ListingFormat, Login, MediaType, Netrc, Proxies,
    Proxy, Reading, Request, Result, SchemeFilter, SessionEvent, Timestamp, TraceKind, Trust, Url,
    WindowSize,
};
use anyget_testkit::*;
use futures_util::TryStreamExt;
use tokio::io::AsyncReadExt;

use crate::spawnable;

const MINUTE: Duration = Duration::from_secs(60);

async fn text(client: &Client, request: impl IntoRequest) -> Result<String> {
    let mut text = String::new();
    client
        .open(request)
        .await?
        .into_stream()?
        .read_to_string(&mut text)
        .await?;
    Ok(text)
}

#[tokio::test]
async fn streams_and_listings() -> Result<()> {
    let (ftp, client) = (FtpMock::start(), Client::new());
    ftp.file("/a.txt", "Hello").file("/b.txt", "");

    let request = Request::new(Url::parse(&ftp.url("/"))?).with_limit(1);
    let mut listing = spawnable(client.open(request)).await?.into_listing()?;
    let entry = listing.next_entry().await?.unwrap();
    assert!(listing.try_next().await?.is_none() && listing.is_cut());
    assert_eq!(
        (entry.kind(), entry.name(), entry.name_bytes()),
        (EntryKind::File, "a.txt", &b"a.txt"[..])
    );
    assert_eq!(
        ListingFormat::Columns.line(&entry),
        Some(format!("file\ta.txt\t{}\n", ftp.url("/a.txt")))
    );

    let request = Request::from(entry.url().unwrap()).with_range(ByteRange::between(1, 3));
    let (metadata, Body::Stream(stream)) = client.open(request).await?.into_parts() else {
        panic!("a file is a stream");
    };
    assert_eq!((metadata.size(), metadata.offset()), (entry.size(), 1));
    assert_eq!(metadata.media_type(), Some(&MediaType::TEXT));
    assert_eq!(
        metadata.modified().map(Timestamp::date),
        entry.modified().map(Timestamp::date)
    );
    assert_eq!(stream.into_bytes(3).await?, b"ell");

    let error = client.open(ftp.url("/none")).await.unwrap_err();
    assert_eq!(
        (error.kind(), error.kind().exit_code()),
        (ErrorKind::NotFound, 78)
    );
    assert_eq!(
        (error.server_code(), error.is_retryable()),
        (Some(550), false)
    );
    assert_eq!(error.url().map(Url::path), Some("/none"));
    Ok(())
}

#[tokio::test]
async fn settings() -> Result<()> {
    let (web, socks) = (HttpMock::start_tls(), Socks5Mock::start());
    web.file("/a", "Hello")
        .redirect("/b", "/a")
        .require_login("ann", "pw");
    let sent = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&sent);
    let context = Context::new()
        .with_connect_timeout(MINUTE)
        .with_idle_timeout(None)
        .with_ip_version(IpVersion::V4)
        .with_trust(Trust::from_pem(web.ca_pem())?)
        .with_connect_to(format!("www.example:443:{}", web.address()).parse()?)
        .with_proxies(Proxies::new().with_all(socks.url("").parse::<Proxy>()?))
        .with_address_rule(
            AddressRule::public_only()
                .with_allowed("127.0.0.1".parse()?)
                .with_allowed_port(web.port()),
        )
        .with_trace(move |kind, line| {
            log.lock()
                .unwrap()
                .extend((kind == TraceKind::Sent).then(|| line.to_owned()))
        });
    let client = Client::new()
        .with_context(context)
        .with_netrc(Netrc::new().with_login("www.example".parse()?, Login::new("ann", "pw")))
        .with_schemes(SchemeFilter::none().with("https"))
        .with_redirect_schemes(SchemeFilter::for_redirects().without("http"))
        .with_max_redirects(1)
        .with_total_timeout(MINUTE)
        .with_max_size(5)
        .with_rate_limit(1_000_000);

    let options = anyget::http::HttpOptions::new()
        .with_header("X-Mood", "calm")?
        .with_compression(true);
    let request = "https://www.example/b"
        .parse::<Request>()?
        .with_required_tls(true)
        .with_options(options);
    assert_eq!(text(&client, request.clone()).await?, "Hello");
    assert!(
        sent.lock()
            .unwrap()
            .iter()
            .any(|line| line.contains("calm"))
            && socks.connections() > 0
    );
    assert!(client.supports(request.url(), Capability::Range));

    let Body::Redirect(redirect) = client.open_once(request.clone()).await?.into_body() else {
        panic!("one hop ends in a redirect");
    };
    assert_eq!(
        client.follow(request, &redirect)?.url().as_str(),
        "https://www.example/a"
    );
    Ok(())
}

#[tokio::test]
async fn handlers_and_their_options() -> Result<()> {
    use anyget::{file, ftp, gopher, http, nntp, telnet, wais, z3950};

    let (news, catalog) = (NntpMock::start(), Z3950Mock::start());
    news.article("garden", Article::new("Beans", "They climb.\n"));
    catalog.document("books", Document::new("Beans", "").author("Ann"));
    let for_news = nntp::NntpOptions::new().with_server(&news.address().to_string())?;
    let mut registry = anyget::Registry::new();
    registry
        .register(file::FileHandler::new())
        .register(
            ftp::FtpHandler::new()
                .with_options(ftp::FtpOptions::new().with_epsv(false).with_account("a")),
        )
        .register(gopher::GopherHandler::new())
        .register(
            http::HttpHandler::new()
                .with_options(http::HttpOptions::new().with_user_agent("Mosaic")?),
        )
        .register(nntp::NntpHandler::new().with_options(for_news.with_mbox(true)))
        .register(
            telnet::TelnetHandler::new()
                .with_options(telnet::TelnetOptions::new().with_terminal_type("ANSI")?),
        )
        .register(wais::WaisHandler::new())
        .register(z3950::Z3950Handler::new());
    assert!(
        registry
            .schemes()
            .all(|scheme| anyget::default_registry().handler(scheme).is_ok())
    );

    let client = Client::from_registry(registry);
    assert!(text(&client, "news:garden").await?.starts_with("From "));
    let search = client.search_url(&catalog.url("/books").parse()?, "beans")?;
    let hits = client
        .open(search)
        .await?
        .into_listing()?
        .into_entries()
        .await?;
    assert_eq!(
        (hits[0].kind(), hits[0].attributes().text("author")),
        (EntryKind::Hit, Some("Ann"))
    );
    Ok(())
}

#[tokio::test]
async fn sessions() -> Result<()> {
    let telnet = TelnetMock::start();
    telnet.dialogue(
        Script::new()
            .send("name? ")
            .expect("ann\r\n")
            .send("hello ann"),
    );
    let (mut reader, mut writer) = Client::new()
        .open(telnet.url(""))
        .await?
        .into_session()?
        .split();
    assert_eq!(spawnable(reader.wait_for("? ", MINUTE)).await?, "name? ");
    writer.resize(WindowSize::new(40, 25)).await?;
    spawnable(writer.send("ann\n")).await?;
    writer.finish().await?;
    let mut output = Vec::new();
    while let Some(event) = reader.next_event().await? {
        if let SessionEvent::Data(data) = event {
            output.extend(data);
        }
    }
    assert_eq!(output, b"hello ann");
    Ok(())
}

#[tokio::test]
async fn reading() -> Result<()> {
    let (web, client) = (HttpMock::start(), Client::new());
    web.file(
        "/a.html",
        b"<title>T</title><p>one<p id=x><a href=b>caf\xe9</a>",
    );
    let reading = Reading::new()
        .with_form(Form::Readable)
        .with_charset(Charset::from_label("latin1"))
        .with_anchor(AnchorUse::Locate)
        .with_required_anchor(true)
        .with_width(40);
    let response = client.open(web.url("/a.html#x")).await?;
    let document = spawnable(client.read(response, &reading)).await?;
    let (page, place) = (document.page().unwrap(), document.anchor().unwrap());
    assert!(
        page.text()[place.start() as usize..].starts_with("café")
            && document.missing_anchor().is_none()
    );
    assert_eq!(
        (page.title(), &page.text()[page.links()[0].range()]),
        (Some("T"), "café")
    );
    assert_eq!(page.links()[0].url(), Some(web.url("/b").parse()?));
    Ok(())
}

#[tokio::test]
async fn saving() -> Result<()> {
    let (web, folder, client) = (HttpMock::start(), tempfile::tempdir()?, Client::new());
    web.file("/a.txt", "Hello").fault(Fault::fail_first(1));
    let retries = Arc::new(Mutex::new(0));
    let count = Arc::clone(&retries);
    let options = SaveOptions::new()
        .with_resume(true)
        .with_no_clobber(false)
        .with_server_name(false)
        .with_create_dirs(true)
        .with_remote_time(true)
        .with_parallel_max(2)
        .with_parallel_max_host(1)
        .with_retry(Retry::new(2).with_first_wait(Duration::ZERO))
        .with_progress(move |_, event| {
            *count.lock().unwrap() += u32::from(matches!(event, Event::Retrying { .. }))
        });

    let into = Destination::folder(folder.path().join("new"));
    let saved = spawnable(client.save(web.url("/a.txt"), into, &options)).await?;
    assert_eq!(
        (saved.size(), saved.outcome(), *retries.lock().unwrap()),
        (5, Outcome::Fetched, 1)
    );
    assert_eq!(std::fs::read(saved.path())?, b"Hello");

    let again = [(
        web.url("/a.txt").parse::<Request>()?,
        Destination::file(saved.path()),
    )];
    assert_eq!(
        spawnable(client.save_all(again, &options))
            .await
            .remove(0)?
            .size(),
        5
    );
    Ok(())
}

#[tokio::test]
async fn the_gateway_and_its_routes() -> Result<()> {
    let gopher = GopherMock::start();
    gopher.file("/a.txt", "Hello");
    let rule = AddressRule::public_only()
        .with_allowed("127.0.0.1".parse()?)
        .with_allowed_port(gopher.port());
    let gateway = anyget_gateway::Gateway::new()
        .with_client(Client::new())
        .with_address_rule(rule)
        .with_visitors("127.0.0.0/8".parse()?)
        .with_charset(Some("ascii".parse()?));
    let server = gateway.bind(([127, 0, 0, 1], 0).into()).await?;
    let home = server.url().clone();
    tokio::spawn(server.run());

    let client = Client::new();
    let route =
        |path: &str, selector| format!("{}{path}?url={}", home.as_str(), gopher.url(selector));
    assert!(text(&client, &home).await?.to_lowercase().contains("<form"));
    assert!(text(&client, route("fetch", "/")).await?.contains("a.txt"));
    assert_eq!(text(&client, route("save", "/0/a.txt")).await?, "Hello");
    assert_eq!(
        text(&client, route("fetch", "/0/none"))
            .await
            .unwrap_err()
            .server_code(),
        Some(404)
    );
    Ok(())
}
