use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};

use anyget::blocking::Client;
use anyget::http::HttpHandler;
use anyget_testkit::*;

const _: fn() = || {
    crate::shareable::<(Rule, Answer, Dialect, Recording)>();
    crate::shareable::<(RecordingMock, ReplayMock)>();
};

/// All that a server says to these bytes.
fn exchange(address: SocketAddr, request: &str) -> io::Result<String> {
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(request.as_bytes())?;
    // It fails if the server has closed already.
    let _ = stream.shutdown(Shutdown::Write);
    let mut reply = String::new();
    stream.read_to_string(&mut reply)?;
    Ok(reply)
}

/// Runs an FTP command that needs a data connection, and gives what comes on that.
fn transfer(address: SocketAddr, command: &str, upload: &str) -> io::Result<String> {
    let mut control = TcpStream::connect(address)?;
    control.write_all(format!("EPSV\r\n{command}\r\n").as_bytes())?;
    let mut replies = BufReader::new(control).lines();
    let passive = replies.nth(1).unwrap()?;
    let port = passive.split('|').nth(3).unwrap().parse().unwrap();
    let data = exchange(SocketAddr::new(address.ip(), port), upload)?;
    assert!(replies.nth(1).unwrap()?.starts_with("226"));
    Ok(data)
}

#[test]
fn rules_match_http_requests_and_reply_in_turn() -> io::Result<()> {
    let web = HttpMock::start();
    let order = Rule::http("POST", "/orders")
        .query("n", "7")
        .header("X-Shop", "harbour")
        .body("rope")
        .body_containing("op")
        .reply(Reply::new(503))
        .reply_with(|request| Reply::new(201).body(request.query("n").unwrap()))
        .expect(2);
    web.strict().rule(order);
    let post = "POST /orders?n=7 HTTP/1.1\r\nX-Shop: harbour\r\nContent-Length: 4\r\n\r\nrope";
    assert!(exchange(web.address(), post)?.starts_with("HTTP/1.1 503"));
    assert!(exchange(web.address(), post)?.ends_with("\r\n\r\n7"));
    let first = &web.transcript()[0];
    assert_eq!((first.body(), first.body_size()), (b"rope".to_vec(), 4));
    web.verify();

    exchange(web.address(), "GET /other HTTP/1.0\r\n\r\n")?;
    let failures: Vec<String> = web.take_failures();
    assert!(matches!(&failures[..], [failure] if failure.contains("GET /other")));
    Ok(())
}

#[test]
fn rules_reply_with_bytes_menus_data_and_hits() -> anyget::Result<()> {
    let gopher = GopherMock::start();
    gopher
        .file("/once", "usual")
        .rule(Rule::exact("/once").reply("first").times(1))
        .rule(
            Rule::prefix("/MENU")
                .ignoring_case()
                .reply(Menu::new().raw("iHello")),
        )
        .rule(
            Rule::matching(|request| request.line().ends_with('!'))
                .reply(b"array")
                .reply(&b"slice"[..])
                .reply(b"vector".to_vec())
                .reply("string".to_owned()),
        );
    for (selector, reply) in [
        ("/once", "first"),
        ("/once", "usual"),
        ("/menu/1", "iHello\r\n.\r\n"),
        ("!", "array"),
        ("!", "slice"),
        ("!", "vector"),
        ("!", "string"),
        ("!", "string"),
    ] {
        assert_eq!(
            exchange(gopher.address(), &format!("{selector}\r\n"))?,
            reply
        );
    }

    let ftp = FtpMock::start();
    ftp.rule(Rule::exact("RETR any").reply(Answer::data("made up")));
    assert_eq!(transfer(ftp.address(), "RETR any", "")?, "made up");

    let catalogue = Z3950Mock::start();
    let hits = Answer::hits(["b", "a"].map(|title| Document::new(title, "Text")));
    catalogue.rule(Rule::prefix("search").reply(hits));
    let client = Client::new()?;
    let found = client.open(catalogue.url("/any/search?query=tide"))?;
    let entries = found.into_listing()?.into_entries()?;
    assert_eq!(
        Vec::from_iter(entries.iter().map(|it| it.name())),
        ["b", "a"]
    );
    Ok(())
}

#[test]
fn writable_mocks_keep_uploads_and_posts() -> io::Result<()> {
    let (web, ftp, news) = (HttpMock::start(), FtpMock::start(), NntpMock::start());
    exchange(
        web.writable().address(),
        "PUT /a HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi",
    )?;
    assert_eq!(web.read_file("/a"), Some(b"hi".to_vec()));

    transfer(ftp.writable().address(), "STOR b", "tide")?;
    assert_eq!(ftp.read_file("/b"), Some(b"tide".to_vec()));
    assert_eq!(ftp.read_directory("/"), Some(vec!["b".to_owned()]));

    let post = "POST\r\nFrom: ann@a.test\r\nNewsgroups: g\r\nSubject: Tides\r\n\r\nHigh\r\n.\r\n";
    exchange(news.writable().group("g", "").address(), post)?;
    let articles: Vec<Vec<u8>> = news.read_articles("g");
    assert!(matches!(&articles[..], [article] if article.ends_with(b"\r\n\r\nHigh\r\n")));
    Ok(())
}

#[test]
fn ftp_lists_in_each_dialect() -> io::Result<()> {
    for (dialect, mark) in [
        (Dialect::Unix, "-r--r--r--"),
        (Dialect::Dos, "09-09-01  01:46AM"),
        (Dialect::Vms, "a.txt;1"),
        (Dialect::Netware, "[R----F--]"),
        (Dialect::Eplf, "+r,s5,m1000000000,\ta.txt"),
    ] {
        let ftp = FtpMock::start();
        ftp.dialect(dialect).file("/a.txt", "Hello");
        let listing = transfer(ftp.address(), "LIST", "")?;
        assert!(listing.contains(mark), "{dialect:?}: {listing}");
    }
    Ok(())
}

#[test]
fn a_served_folder_is_changed_and_reset() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let mocks = FolderSetup::new(folder.path())
        .writable()
        .dialect(Dialect::Vms)
        .start()?;
    let url = mocks.url("ftp").unwrap();
    let ftp = url.strip_prefix("ftp://").unwrap().parse().unwrap();
    mocks.write_file("/a.txt", "Hello")?;
    assert!(transfer(ftp, "LIST", "")?.contains("a.txt;1"));
    transfer(ftp, "STOR b.txt", "tide")?;
    assert_eq!(mocks.read_file("/b.txt"), Some(b"tide".to_vec()));

    assert!(mocks.fault("ftp", Fault::greeting("421 Closed\r\n")));
    assert!(!mocks.fault("ftps", Fault::refuse()));
    assert!(exchange(ftp, "")?.starts_with("421 Closed"));
    mocks.reset()?;
    assert!(exchange(ftp, "")?.starts_with("220"));
    assert_eq!(mocks.read_file("/b.txt"), None);
    Ok(())
}

#[test]
fn a_server_is_recorded_and_replayed() -> io::Result<()> {
    let gopher = GopherMock::start();
    gopher.rule(Rule::exact("/tide").reply("high").reply("low"));
    let ask = |address| exchange(address, "/tide\r\n").unwrap();
    let relay = RecordingMock::relay_to(&gopher.url(""), Setup::new())?;
    assert!(relay.recording().is_empty());
    assert_eq!([relay.address(); 2].map(ask), ["high", "low"]);

    let recording: Recording = relay.recording().to_string().parse()?;
    assert_eq!(recording, relay.recording());
    drop((gopher, relay));
    let replay = ReplayMock::replay(recording, Setup::new())?;
    assert_eq!([replay.address(); 3].map(ask), ["high", "low", "low"]);
    assert_eq!(ask(replay.rewind().address()), "high");
    Ok(())
}

#[test]
fn a_recording_of_version_1_is_replayed() -> io::Result<()> {
    let text = r"anyget-recording 1
server gopher://gopher.example:70

# A comment.
connection
> /tide
< High\twater\x21\r\n
close
";
    let replay = ReplayMock::replay(text.parse()?, Setup::new())?;
    assert_eq!(replay.scheme(), "gopher");
    assert_eq!(exchange(replay.address(), "/tide\r\n")?, "High\twater!\r\n");
    let error = "no recording".parse::<Recording>().unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::InvalidData);
    Ok(())
}

#[tokio::test]
async fn a_handler_passes_the_wire_checks() {
    let web = HttpMock::start();
    web.file("/a.txt", "Hello, world");
    Conformance::new(HttpHandler::new())
        .server(&web)
        .wire_checks()
        .stream(&web.url("/a.txt"), "Hello, world")
        .run()
        .await;
    web.assert_received("GET /a.txt");
}
