//! The mirror, the archives, the reader and the gateway.

use std::collections::VecDeque;
use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyget::newsrc::Newsrc;
use anyget::save::{Event, Retry};
use anyget::{Client, ErrorKind, Remedy, Request, Response, Result, Url, WindowSize};
use anyget_gateway::Gateway;
use anyget_mirror::{Mirror, MirrorOptions, Outcome, Report};
use anyget_reader::{Input, Reader, Terminal};
use anyget_testkit::{Article, Fault, FtpMock, GopherMock, HttpMock, NntpMock, TelnetMock};
use anyget_warc::{Archive, Recorder};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{shareable, spawnable};

const _: fn() = || {
    shareable::<(MirrorOptions, Outcome, Report)>();
    let _: fn(&Report) -> bool = Report::is_suggested_start;
    shareable::<(Archive, Recorder, Reader, Input)>();
};

async fn reports_of(mirror: &mut Mirror) -> Result<Vec<Report>> {
    let mut reports = Vec::new();
    while let Some(report) = spawnable(mirror.next_report()).await? {
        reports.push(report);
    }
    Ok(reports)
}

async fn mirror_into(folder: &Path, url: &str, options: &MirrorOptions) -> Result<Vec<Report>> {
    reports_of(&mut Mirror::start(
        &Client::new(),
        [Url::parse(url)?],
        folder,
        options,
    )?)
    .await
}

/// The last report on the URL that ends with this name.
#[track_caller]
fn about<'a>(reports: &'a [Report], name: &str) -> &'a Report {
    let mut reports = reports.iter();
    reports
        .rfind(|report| report.url().as_str().ends_with(name))
        .unwrap()
}

#[tokio::test]
async fn a_mirror_copies_a_tree_and_reports_on_each_url() -> Result<()> {
    let (ftp, folder) = (FtpMock::start(), tempfile::tempdir()?);
    ftp.file("/sub/a.txt", "Hello")
        .file("/old.txt", "")
        .file("/b.iso", "");
    let has_started = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&has_started);
    let options = MirrorOptions::new()
        .with_strip_prefix(true)
        .with_accept("*.txt")?
        .with_reject("old.*")?
        .with_wait(Duration::ZERO)
        .with_retry(Retry::new(1))
        .with_parallel_max(4)
        .with_parallel_max_host(1)
        .with_progress(move |_: usize, event| {
            seen.fetch_or(matches!(event, Event::Started { .. }), Ordering::Relaxed);
        });
    let start = Request::from(Url::parse(&ftp.url("/"))?);
    let mut mirror = Mirror::start(&Client::new(), [start], folder.path(), &options)?;
    assert_eq!(mirror.remaining()?, 1_u64);
    let reports = reports_of(&mut mirror).await?;

    let saved = about(&reports, "/a.txt");
    assert_eq!((saved.outcome(), saved.size()), (Outcome::Saved, Some(5)));
    assert_eq!(saved.path(), Some(Path::new("sub/a.txt")));
    assert_eq!(saved.outcome().to_string(), "saved");
    assert_eq!(fs::read(folder.path().join("sub/a.txt"))?, b"Hello");
    for skipped in ["/old.txt", "/b.iso"].map(|name| about(&reports, name)) {
        assert_eq!(skipped.outcome(), Outcome::Skipped);
        assert!(skipped.reason().is_some() && !skipped.is_cut());
    }
    assert!(has_started.load(Ordering::Relaxed));

    let mut manifest = Vec::new();
    mirror.write_manifest(&mut manifest)?;
    assert_eq!(
        manifest,
        b"185f8db32271fe25f561a6fc938b2e264306ec304eda518007d1764826381969  sub/a.txt\n"
    );
    Ok(())
}

#[tokio::test]
async fn a_mirror_updates_and_deletes_but_not_in_a_dry_run() -> Result<()> {
    let (web, folder) = (HttpMock::start(), tempfile::tempdir()?);
    web.file("/index.html", "<a href=/a.txt></a><a href=dead.txt></a>")
        .file("/a.txt", "Hello");
    let (url, folder) = (web.url("/index.html"), folder.path());
    let options = MirrorOptions::default()
        .with_strip_prefix(true)
        .with_depth(1)
        .with_span_host("a.example".parse()?)
        .with_convert_links(true)
        .with_robots(false)
        .with_delete(true);
    let reports = mirror_into(folder, &url, &options).await?;
    let failed = about(&reports, "/dead.txt");
    assert_eq!(failed.outcome(), Outcome::Failed);
    assert_eq!(failed.error().unwrap().server_code(), Some(404));
    assert!(!fs::read_to_string(folder.join("index.html"))?.contains("/a.txt"));
    web.assert_not_received("GET /robots.txt");

    let reports = mirror_into(folder, &url, &options).await?;
    assert_eq!(about(&reports, "/a.txt").outcome(), Outcome::Unchanged);

    let gone = "HTTP/1.0 404 Not Found\r\nContent-Length: 0\r\n\r\n";
    web.fault(Fault::replace("GET /a.txt", gone));
    for is_dry_run in [true, false] {
        let options = options.clone().with_dry_run(is_dry_run);
        let reports = mirror_into(folder, &url, &options).await?;
        assert_eq!(about(&reports, "/a.txt").outcome(), Outcome::Deleted);
        assert_eq!(folder.join("a.txt").exists(), is_dry_run);
    }
    Ok(())
}

async fn bytes_of(client: &Client, url: String) -> Result<Vec<u8>> {
    client.open(url).await?.into_stream()?.into_bytes(100).await
}

#[tokio::test]
async fn an_archive_replays_what_was_recorded_and_nothing_else() -> Result<()> {
    let (gopher, folder) = (GopherMock::start(), tempfile::tempdir()?);
    gopher.file("/a", "Hello").file("/b", "Other");
    let path = folder.path().join("hole.warc");
    let recorder = Recorder::open(&path)?;
    let client = recorder.clone().record(Client::new());
    assert_eq!(bytes_of(&client, gopher.url("/9/a")).await?, b"Hello");
    recorder.finish()?;
    assert_eq!(Archive::open([&path])?.cut_files().count(), 0);

    let recorded = fs::read_to_string(&path)?;
    assert!(recorded.starts_with("WARC/1.1\r\n") && recorded.contains("WARC-Protocol: gopher"));
    let cut = folder.path().join("cut.warc");
    fs::write(&cut, recorded + "WARC/1")?;
    let archive = Archive::open([&cut])?;
    assert_eq!(Vec::from_iter(archive.cut_files()), [&cut]);
    let client = archive.clone().replay(Client::new());
    assert_eq!(bytes_of(&client, gopher.url("/9/a")).await?, b"Hello");
    let absent = bytes_of(&client, gopher.url("/9/b")).await.unwrap_err();
    assert_eq!(
        (absent.kind(), gopher.connections()),
        (ErrorKind::NotFound, 1)
    );
    Ok(())
}

/// Gives each input once the screen shows the text that goes with it.
struct ScriptedTerminal {
    emulator: vt100::Parser,
    steps: VecDeque<(&'static str, Input)>,
    sessions: Vec<Url>,
}

impl Terminal for &mut ScriptedTerminal {
    fn size(&self) -> WindowSize {
        WindowSize::new(80, 24)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.emulator.process(bytes);
        Ok(())
    }

    async fn next_input(&mut self) -> Result<Option<Input>> {
        let screen = self.emulator.screen().contents();
        match self.steps.front() {
            Some((text, _)) if !screen.contains(text) => std::future::pending().await,
            _ => Ok(self.steps.pop_front().map(|(_, input)| input)),
        }
    }

    async fn run_session(&mut self, response: Response) -> Result<()> {
        self.sessions.push(response.metadata().url().clone());
        response.into_session().map(drop)
    }

    fn request(&self, url: Url) -> Request {
        url.into()
    }
}

/// Runs the reader through all the steps, and returns the URLs of its sessions.
async fn play(
    reader: Reader,
    first: Option<Request>,
    steps: Vec<(&'static str, Input)>,
) -> Result<Vec<Url>> {
    let mut terminal = ScriptedTerminal {
        emulator: vt100::Parser::new(NonZero::new(24).unwrap(), NonZero::new(80).unwrap(), 0),
        steps: steps.into(),
        sessions: Vec::new(),
    };
    // The limit only keeps a failure from hanging.
    let ended =
        tokio::time::timeout(Duration::from_secs(60), reader.run(&mut terminal, first)).await;
    let screen = terminal.emulator.screen().contents();
    assert_eq!(terminal.steps.front(), None, "{screen}");
    ended.expect("the reader ends").map(|()| terminal.sessions)
}

fn keys(text: impl Into<Vec<u8>>) -> Input {
    Input::Keys(text.into())
}

#[tokio::test]
async fn the_reader_runs_on_a_programs_own_terminal_and_keeps_bookmarks() -> Result<()> {
    let (web, board, folder) = (HttpMock::start(), TelnetMock::start(), tempfile::tempdir()?);
    let page = web
        .file("/a.html", "<title>Tides</title>High water")
        .url("/a.html");
    board.greeting("Harbour office\r\n");
    let (bookmarks, old) = (
        folder.path().join("bookmarks"),
        "gopher://a.example/ # Old hole\n",
    );
    fs::write(&bookmarks, old)?;
    let reader = Reader::new(Client::new())
        .with_bookmarks(bookmarks.clone())
        .with_colors(false);
    let steps = vec![
        ("Old hole", Input::Redraw),
        ("Old hole", keys(format!("g{page}\r"))),
        ("High water", keys("a")),
        ("Added", keys(format!("g{}\r", board.url("/")))),
        ("The session has ended", keys("q")),
    ];
    assert_eq!(
        play(reader, None, steps).await?,
        [Url::parse(&board.url("/"))?]
    );
    assert_eq!(
        fs::read_to_string(bookmarks)?,
        format!("{old}{page} # Tides\n")
    );
    Ok(())
}

#[tokio::test]
async fn the_reader_lists_only_unread_articles() -> Result<()> {
    let (news, folder) = (NntpMock::start(), tempfile::tempdir()?);
    for subject in ["Roses", "Beans"] {
        news.article("g", Article::new(subject, "text\n"));
    }
    let path = folder.path().join("newsrc");
    fs::write(&path, "g: 1\n")?;
    let reader = Reader::new(Client::new()).with_newsrc(Newsrc::open(path)?);
    let group = Url::parse(&news.url("/g"))?;
    let sessions = play(reader, Some(group.into()), vec![("[1] Beans", keys("q"))]).await?;
    assert!(sessions.is_empty());
    Ok(())
}

#[tokio::test]
async fn the_gateway_has_a_style_sheet_and_names_a_programs_own_settings() -> Result<()> {
    let gateway = Gateway::new()
        .with_setting_names(|remedy| matches!(remedy, Remedy::AddHostName).then_some("aliases"));
    let server = gateway.bind(([127, 0, 0, 1], 0).into()).await?;
    let home = server.url().clone();
    tokio::spawn(server.run());

    let style = Client::new().open(home.join("/style.css")?).await?;
    assert_eq!(style.metadata().media_type().unwrap().as_str(), "text/css");

    let mut socket = tokio::net::TcpStream::connect(("127.0.0.1", home.port().unwrap())).await?;
    socket
        .write_all(b"GET / HTTP/1.0\r\nHost: other.test\r\n\r\n")
        .await?;
    let mut reply = String::new();
    socket.read_to_string(&mut reply).await?;
    assert!(
        reply.contains(" 403 ") && reply.contains("(aliases)"),
        "{reply}"
    );
    Ok(())
}
