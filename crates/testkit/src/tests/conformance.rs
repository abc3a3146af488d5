//! The suite must pass a stranger's sound handler, and name the flaw of each unsound one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyget_core::*;

use super::{assert_holds, panic_message};
use crate::text::{lines, lossy, percent_decode};
use crate::{Conformance, GopherMock, Setup, Tls, lock};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Flaw {
    #[default]
    None,
    CapitalScheme,
    LosesAByte,
    FragmentInPath,
    OneAtATime,
    BreaksWhenDropped,
    WrongSize,
    WrongRange,
    ListsLocalFile,
    TracesPassword,
    Smuggles,
    ReadsOnce,
    TrustsIdleConnection,
    HidesRefusal,
    Leaks,
    FragmentAsSearch,
    TakesBreakForEnd,
    DialsItself,
}

/// Sends the path, and gives what comes back. A path that ends in a slash is a menu.
#[derive(Default)]
struct Tiny {
    flaw: Flaw,
    running: AtomicUsize,
    is_broken: AtomicBool,
    idle: Mutex<Option<ByteStream>>,
}

/// Counts a request for as long as it runs.
struct Running<'a>(&'a Tiny, bool);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, Relaxed);
        let is_unfinished = self.0.flaw == Flaw::BreaksWhenDropped && !self.1;
        self.0.is_broken.fetch_or(is_unfinished, Relaxed);
    }
}

#[async_trait]
impl Handler for Tiny {
    fn schemes(&self) -> &[&str] {
        match self.flaw {
            Flaw::CapitalScheme => &["gopher", "GOPHERS"],
            _ => &["gopher", "gophers"],
        }
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        capability == Capability::Range
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let (url, flaw) = (request.url(), self.flaw);
        let is_crowded = self.running.fetch_add(1, Relaxed) > 0 && flaw == Flaw::OneAtATime;
        let mut running = Running(self, is_crowded);
        if is_crowded || self.is_broken.swap(false, Relaxed) {
            running.1 = true;
            return Err(Error::new(ErrorKind::Protocol, "out of step"));
        }
        let fetched = self.fetch(url, context).await;
        running.1 = true;
        let content = match fetched {
            Err(error) if flaw == Flaw::HidesRefusal && error.kind() == ErrorKind::Connect => {
                Vec::new()
            }
            Ok(content) if content.starts_with(b"3") => {
                return Err(Error::new(ErrorKind::NotFound, "no such item"));
            }
            Ok(content) if flaw == Flaw::LosesAByte => content.into_iter().skip(1).collect(),
            outcome => outcome?,
        };
        if url.path().ends_with('/') {
            let place = match flaw {
                Flaw::ListsLocalFile => Url::parse("file:///a")?,
                _ => url.without_userinfo().with_path("/a"),
            };
            let name = |line: &[u8]| Some(lossy(line).split_once('\t')?.0[1..].to_owned());
            let entry = |name| Entry::new(EntryKind::File, name).with_url(place.clone());
            let entries: Vec<_> = lines(&content).filter_map(name).map(entry).collect();
            return Ok(Response::new(
                Metadata::new(url),
                Listing::from_entries(entries),
            ));
        }
        let metadata = Metadata::new(url)
            .with_size(content.len() as u64 + u64::from(flaw == Flaw::WrongSize))
            .with_offset(u64::from(
                flaw == Flaw::WrongRange && request.range().is_some(),
            ));
        Ok(Response::new(metadata, ByteStream::from_bytes(content)))
    }
}

impl Tiny {
    async fn dial(&self, url: &Url, context: &Context) -> Result<Connection> {
        let endpoint = Endpoint::from_url(url)?;
        let own = Context::new().with_idle_timeout(context.idle_timeout());
        match (url.scheme(), self.flaw) {
            (_, Flaw::DialsItself) => own.connect(&endpoint).await,
            ("gophers", _) => context.connect_tls(&endpoint).await,
            _ => context.connect(&endpoint).await,
        }
    }

    async fn fetch(&self, url: &Url, context: &Context) -> Result<Vec<u8>> {
        if self.flaw == Flaw::TrustsIdleConnection {
            self.use_idle_connection(url, context).await?;
        }
        let mut connection = self.dial(url, context).await?;
        let mut line = percent_decode(url.path().as_bytes());
        let fragment = url.fragment().unwrap_or_default();
        match self.flaw {
            Flaw::FragmentInPath => line.extend(fragment.bytes()),
            Flaw::FragmentAsSearch => line.extend(format!("\t{fragment}").bytes()),
            Flaw::TracesPassword => context.trace(TraceKind::Note, url.as_str()),
            Flaw::Leaks if url.path() == "/none" => {
                std::mem::forget(self.dial(url, context).await?)
            }
            _ => {}
        }
        match self.flaw {
            Flaw::Smuggles => connection.send(&[&line[..], b"\r\n"].concat()).await?,
            _ => connection.send_line(line).await?,
        }
        let (mut stream, mut content) = (connection.into_stream(), Vec::new());
        loop {
            match stream.next_chunk().await {
                Ok(Some(chunk)) if self.flaw == Flaw::ReadsOnce => return Ok(chunk[..].into()),
                Ok(Some(chunk)) => content.extend(chunk),
                Ok(None) => break,
                Err(_) if self.flaw == Flaw::TakesBreakForEnd && !content.is_empty() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(content)
    }

    /// Keeps a connection between requests, and fails if the server has closed that.
    async fn use_idle_connection(&self, url: &Url, context: &Context) -> Result<()> {
        let idle = lock(&self.idle).take();
        let mut idle = match idle {
            Some(idle) => idle,
            None => self.dial(url, context).await?.into_stream(),
        };
        let wait = std::time::Duration::from_millis(10);
        if tokio::time::timeout(wait, idle.next_chunk()).await.is_ok() {
            return Err(Error::new(ErrorKind::Broken, "the server has left"));
        }
        *lock(&self.idle) = Some(idle);
        Ok(())
    }
}

fn run(flaw: Flaw, setup: Setup) {
    run_suite(flaw, setup, |suite| suite.wire_checks());
}

fn run_suite(flaw: Flaw, setup: Setup, change: impl FnOnce(Conformance<'_>) -> Conformance<'_>) {
    let gopher = GopherMock::start_with(setup).unwrap();
    let content = "Hello, world".repeat(100);
    gopher.file("/a", &content);
    let suite = Conformance::new(Tiny {
        flaw,
        ..Tiny::default()
    })
    .server(&gopher)
    .stream(&gopher.url("/a"), content)
    .listing(&gopher.url("/"), ["a"])
    .missing(&gopher.url("/none"));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime
        .enable_all()
        .build()
        .unwrap()
        .block_on(change(suite).run());
}

#[test]
fn a_sound_handler_conforms_with_and_without_tls() {
    run(Flaw::None, Setup::new());
    run(Flaw::None, Setup::new().tls(Tls::Implicit));
}

#[test]
fn each_check_fails_a_handler_with_its_flaw() {
    let checks = [
        (Flaw::CapitalScheme, "scheme"),
        (Flaw::LosesAByte, "content"),
        (Flaw::FragmentInPath, "fragment"),
        (Flaw::OneAtATime, "concurrency"),
        (Flaw::BreaksWhenDropped, "dropping"),
        (Flaw::WrongSize, "metadata"),
        (Flaw::WrongRange, "range"),
        (Flaw::ListsLocalFile, "entries"),
        (Flaw::TracesPassword, "password"),
        (Flaw::Smuggles, "line ends"),
        (Flaw::ReadsOnce, "trickle"),
        (Flaw::TrustsIdleConnection, "stale connection"),
        (Flaw::HidesRefusal, "faults"),
        (Flaw::Leaks, "leaks"),
        (Flaw::FragmentAsSearch, "fragment sent"),
        (Flaw::TakesBreakForEnd, "broken connection"),
        (Flaw::DialsItself, "context"),
    ];
    std::thread::scope(|threads| {
        for (flaw, check) in checks {
            threads.spawn(move || {
                let message = panic_message(|| run(flaw, Setup::new()));
                assert_holds(&message, &format!("[{check}]"));
                // These flaws are such that other checks meet them too.
                let spreads = matches!(
                    flaw,
                    Flaw::FragmentInPath | Flaw::ReadsOnce | Flaw::TrustsIdleConnection
                );
                let mut failures = message.lines().skip(1);
                assert!(
                    spreads || failures.all(|line| line.contains(&format!("[{check}]"))),
                    "{message}"
                );
            });
        }
    });
}

#[test]
fn the_wire_checks_run_only_when_they_are_asked_for() {
    for flaw in [
        Flaw::FragmentAsSearch,
        Flaw::TakesBreakForEnd,
        Flaw::DialsItself,
    ] {
        run_suite(flaw, Setup::new(), |suite| suite);
    }
}

#[test]
fn bad_certificates_can_be_had() {
    let tls = || Setup::new().tls(Tls::Implicit);
    for setup in [
        tls().expired_certificate(),
        tls().certificate_names(["other.example"]),
    ] {
        assert_holds(&panic_message(|| run(Flaw::None, setup)), "certificate");
    }
}
