//! A short notation for the kit's scripts, one step a line, with a scripted mock for each data port.
//!
//! | Step | The server |
//! | --- | --- |
//! | `> TEXT` | expects this command |
//! | `< TEXT` | replies; `{port}` and `{high,low}` stand for a new data port, `{dead}` for a closed one |
//! | `data TEXT` | sends this on the last data port |
//! | `accept` | expects a connection to the last data port |
//! | `flood TEXT`, `flood-data TEXT` | sends this again and again |
//! | `wait` | says no more, whatever comes |
//! | `close` | hangs up |
//!
//! In TEXT, `␍` and `␊` are CR and LF, and other characters are the bytes of their numbers.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyget_core::{Context, Entry, Handler, Request, Response, Result};
use anyget_testkit::{Fault, Script, ScriptedMock};

use crate::FtpHandler;

/// There is no idle timeout unless a test sets one, so this turns a hang into a failure.
const HANG: Duration = Duration::from_secs(30);

pub(super) const GREETING: &str = "< 220 Hello\n";
pub(super) const ANONYMOUS: &str =
    "> USER anonymous\n< 331 Password?\n> PASS anyget@example.com\n< 230 In\n";
pub(super) const SET_UP: &str = "> PWD\n< 257 \"/home\"\n> TYPE I\n< 200 Binary\n";
pub(super) const EPSV: &str = "> EPSV\n< 229 Passive (|||{port}|)\n";

/// A whole dialogue: an ordinary login, and then `rest`.
pub(super) fn logged_in(rest: &str) -> String {
    format!("{GREETING}{ANONYMOUS}{SET_UP}{rest}")
}

/// The questions about a file of five bytes.
pub(super) fn facts(name: &str) -> String {
    format!("> SIZE {name}\n< 213 5\n> MDTM {name}\n< 213 20111130123456\n")
}

/// The transfer of a file that holds `hello`.
pub(super) fn retrieval(name: &str) -> String {
    format!("> RETR {name}\n< 150 Opening\ndata hello\n< 226 Done\n")
}

pub(super) fn file(name: &str) -> String {
    facts(name) + EPSV + &retrieval(name)
}

/// A handler, and the mock that it is tried on.
pub(super) struct Fixture<M = ScriptedMock> {
    pub(super) handler: FtpHandler,
    pub(super) context: Context,
    pub(super) trace: Arc<Mutex<Vec<String>>>,
    pub(super) mock: M,
    /// The URL of the mock.
    base: String,
    data_ports: Vec<ScriptedMock>,
    /// The data ports that must get a connection.
    accepting: Vec<usize>,
}

impl<P> Fixture<anyget_testkit::Mock<P>> {
    pub(super) fn on(mock: anyget_testkit::Mock<P>) -> Self {
        let trace = Arc::<Mutex<Vec<String>>>::default();
        let lines = Arc::clone(&trace);
        let context = Context::new()
            .with_connect_timeout(None)
            .with_idle_timeout(None)
            .with_trace(move |kind, line| lines.lock().unwrap().push(format!("{kind} {line}")));
        Self {
            handler: FtpHandler::new(),
            context,
            trace,
            base: mock.url(""),
            mock,
            data_ports: Vec::new(),
            accepting: Vec::new(),
        }
    }
}

impl Fixture {
    pub(super) fn new(dialogue: &str) -> Self {
        Self::playing(&[dialogue])
    }

    /// Plays one dialogue to each connection.
    pub(super) fn playing(dialogues: &[&str]) -> Self {
        let mut fixture = Self::on(ScriptedMock::start().named("ftp"));
        for dialogue in dialogues {
            let script = fixture.script(dialogue);
            fixture.mock.script(script);
        }
        fixture
            .mock
            .script(Script::new().send("500 One connection too many\r\n"));
        fixture
    }

    /// Checks that the client sent every command of the dialogues, and no other.
    #[track_caller]
    pub(super) fn verify(&self) {
        self.mock.verify();
        for &index in &self.accepting {
            self.data_ports[index].assert_closed();
            assert_eq!(self.data_ports[index].connections(), 1);
        }
    }

    fn script(&mut self, dialogue: &str) -> Script {
        let mut script = Script::new();
        let mut verbs = Vec::new();
        let mut steps = dialogue.lines().map(str::trim);
        let script = loop {
            let Some(step) = steps.next() else {
                break script.expect("nothing more");
            };
            let (action, text) = step.split_once(' ').unwrap_or((step, ""));
            let bytes = encode(&self.with_ports(text));
            let line = [&bytes[..], b"\r\n"].concat();
            match action {
                ">" => {
                    verbs.extend(text.split(' ').next());
                    script = script.expect(line);
                }
                "<" => script = script.send(line),
                "data" => self.send_data(bytes, 1),
                "accept" => self.accepting.push(self.data_ports.len() - 1),
                "flood" => script = script.repeat(bytes, u64::MAX),
                "flood-data" => self.send_data(bytes, u64::MAX),
                "wait" => break script.stall(),
                "close" => break script,
                _ => assert_eq!(step, ""),
            }
        };
        self.mock.expect_in_order(verbs);
        script
    }

    fn with_ports(&mut self, text: &str) -> String {
        if !text.contains('{') {
            return text.to_owned();
        }
        let mock = ScriptedMock::start();
        if text.contains("{dead}") {
            mock.fault(Fault::refuse());
        }
        let port = mock.port();
        self.data_ports.push(mock);
        text.replace("{dead}", "{port}")
            .replace("{port}", &port.to_string())
            .replace("{high,low}", &format!("{},{}", port >> 8, port & 0xff))
    }

    fn send_data(&self, bytes: Vec<u8>, times: u64) {
        let port = self.data_ports.last().unwrap();
        port.script(Script::new().repeat(bytes, times));
    }
}

impl<M> Fixture<M> {
    /// For a test in which the server falls silent.
    pub(super) fn with_short_idle_timeout(mut self) -> Self {
        self.context = self.context.with_idle_timeout(Duration::from_secs(2));
        self
    }

    pub(super) fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    pub(super) fn request(&self, path: &str) -> Request {
        self.url(path).parse().unwrap()
    }

    pub(super) async fn open(&self, request: Request) -> Result<Response> {
        unless_hung(self.handler.open(request, &self.context)).await
    }

    pub(super) async fn read(&self, request: Request) -> Result<String> {
        let stream = self.open(request).await?.into_stream()?;
        let bytes = unless_hung(stream.into_bytes(1 << 20)).await?;
        Ok(crate::control::latin1(&bytes))
    }

    pub(super) async fn get(&self, path: &str) -> Result<String> {
        self.read(self.request(path)).await
    }

    pub(super) async fn list(&self, path: &str) -> Result<Vec<Entry>> {
        let listing = self.open(self.request(path)).await?.into_listing()?;
        unless_hung(listing.into_entries()).await
    }

    pub(super) async fn names(&self, path: &str) -> Result<Vec<String>> {
        let entries = self.list(path).await?;
        Ok(entries.iter().map(|it| it.name().to_owned()).collect())
    }
}

async fn unless_hung<T>(work: impl Future<Output = T>) -> T {
    let done = tokio::time::timeout(HANG, work).await;
    done.expect("the client does not hang")
}

fn encode(text: &str) -> Vec<u8> {
    let text = text.replace('␍', "\r").replace('␊', "\n");
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}
