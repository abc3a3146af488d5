//! A server that plays a dialogue, one step a line, and notes any command that departs from it.
//!
//! | Step | The server |
//! | --- | --- |
//! | `> TEXT` | expects this command |
//! | `< TEXT` | replies; `{port}` and `{high,low}` stand for a new data port, `{dead}` for a closed one |
//! | `data TEXT` | sends this on the data connection and closes it |
//! | `accept` | reads no command until the data port is called |
//! | `flood TEXT`, `flood-data TEXT` | sends this again and again |
//! | `pause` | lets time pass until the next command |
//! | `wait` | lets time pass, and says no more |
//! | `close` | hangs up |
//!
//! In TEXT, `␍` and `␊` are CR and LF, and other characters are the bytes of their numbers.
//! suppaftp needs real sockets, so time stands still unless the dialogue lets it pass.

use std::io;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyget_core::{Context, Entry, Handler, Request, Response, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;

use crate::FtpHandler;

pub(super) const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
const TIME_STEP: Duration = Duration::from_millis(250);
/// After this much real time the clock is let go, so that a hang becomes a timeout.
const FROZEN_FOR: Duration = Duration::from_secs(60);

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

/// What befalls the first connection, once it has sent so many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Cut,
    Split,
    Stall,
}

#[derive(Default)]
struct Record {
    departures: Vec<String>,
    commands_due: usize,
    bytes_sent: usize,
}

pub(super) struct Stage {
    pub(super) handler: FtpHandler,
    pub(super) context: Context,
    pub(super) trace: Arc<Mutex<Vec<String>>>,
    port: u16,
    record: Arc<Mutex<Record>>,
    _tasks: JoinSet<()>,
    _freeze: mpsc::Sender<()>,
}

impl Stage {
    pub(super) async fn new(dialogue: &str) -> Self {
        Self::playing(&[dialogue], None).await
    }

    /// Plays one dialogue to each connection, and then takes no more.
    pub(super) async fn playing(dialogues: &[&str], mut fault: Option<(Fault, usize)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let steps = |dialogue: &&str| {
            dialogue
                .lines()
                .map(|step| step.trim().to_owned())
                .collect()
        };
        let dialogues: Vec<Vec<String>> = dialogues.iter().map(steps).collect();
        let commands_due = dialogues
            .iter()
            .flatten()
            .filter(|step| step.starts_with('>'))
            .count();
        let record = Arc::new(Mutex::new(Record {
            commands_due,
            ..Record::default()
        }));
        let mut tasks = JoinSet::new();
        // tokio does not skip ahead to the next timer while a blocking task runs.
        let (freeze, thaw) = mpsc::channel();
        tasks.spawn_blocking(move || _ = thaw.recv_timeout(FROZEN_FOR));
        let shared = Arc::clone(&record);
        tasks.spawn(async move {
            let mut players = JoinSet::new();
            for steps in dialogues {
                let socket = listener.accept().await.unwrap().0;
                socket.set_nodelay(true).unwrap();
                let mouth = Mouth {
                    fault: fault.take(),
                    record: Arc::clone(&shared),
                };
                players.spawn(play(steps, BufReader::new(socket), mouth));
            }
            while listener.accept().await.is_ok() {
                shared
                    .lock()
                    .unwrap()
                    .departures
                    .push("another connection".into());
            }
        });
        let trace = Arc::<Mutex<Vec<String>>>::default();
        let lines = Arc::clone(&trace);
        let context = Context::new()
            .with_idle_timeout(IDLE_TIMEOUT)
            .with_trace(move |kind, line| lines.lock().unwrap().push(format!("{kind} {line}")));
        Self {
            handler: FtpHandler::new(),
            context,
            trace,
            port,
            record,
            _tasks: tasks,
            _freeze: freeze,
        }
    }

    pub(super) fn url(&self, path: &str) -> String {
        format!("ftp://127.0.0.1:{}{path}", self.port)
    }

    pub(super) fn request(&self, path: &str) -> Request {
        self.url(path).parse().unwrap()
    }

    pub(super) async fn open(&self, request: Request) -> Result<Response> {
        self.handler.open(request, &self.context).await
    }

    pub(super) async fn read(&self, request: Request) -> Result<String> {
        let bytes = self
            .open(request)
            .await?
            .into_stream()?
            .into_bytes(1 << 20)
            .await?;
        Ok(crate::control::latin1(&bytes))
    }

    pub(super) async fn get(&self, path: &str) -> Result<String> {
        self.read(self.request(path)).await
    }

    pub(super) async fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.open(self.request(path))
            .await?
            .into_listing()?
            .into_entries()
            .await
    }

    pub(super) fn bytes_sent(&self) -> usize {
        self.record.lock().unwrap().bytes_sent
    }

    /// Checks that the client sent every command of the dialogues, and no other.
    #[track_caller]
    pub(super) fn verify(&self) {
        let (record, trace) = (self.record.lock().unwrap(), self.trace.lock().unwrap());
        assert_eq!(record.departures, [""; 0], "{trace:#?}");
        assert_eq!(record.commands_due, 0, "{trace:#?}");
    }
}

struct Mouth {
    fault: Option<(Fault, usize)>,
    record: Arc<Mutex<Record>>,
}

impl Mouth {
    async fn say(&mut self, socket: &mut TcpStream, mut bytes: &[u8]) -> io::Result<()> {
        self.record.lock().unwrap().bytes_sent += bytes.len();
        if let Some((fault, left)) = self.fault.take_if(|(_, left)| *left < bytes.len()) {
            socket.write_all(&bytes[..left]).await?;
            match fault {
                Fault::Cut => return Err(io::ErrorKind::BrokenPipe.into()),
                Fault::Split => {
                    for _ in 0..4 {
                        tokio::task::yield_now().await;
                    }
                }
                Fault::Stall => loop {
                    tokio::time::advance(IDLE_TIMEOUT).await;
                },
            }
            bytes = &bytes[left..];
        } else if let Some((_, left)) = &mut self.fault {
            *left -= bytes.len();
        }
        socket.write_all(bytes).await
    }
}

async fn play(
    steps: Vec<String>,
    mut control: BufReader<TcpStream>,
    mut mouth: Mouth,
) -> io::Result<()> {
    // Bound but not listening, so that no other test can be given its port.
    let dead = TcpSocket::new_v4()?;
    dead.bind(([127, 0, 0, 1], 0).into())?;
    let mut ports: Vec<TcpListener> = Vec::new();
    for step in &steps {
        let (verb, text) = step.split_once(' ').unwrap_or((step, ""));
        let mut text = text.replace("{dead}", &dead.local_addr()?.port().to_string());
        if text.contains('{') {
            let listener = TcpListener::bind("127.0.0.1:0").await?;
            let port = listener.local_addr()?.port();
            let halves = format!("{},{}", port >> 8, port & 0xff);
            text = text
                .replace("{port}", &format!("{port:05}"))
                .replace("{high,low}", &halves);
            ports.push(listener);
        }
        let (bytes, line) = (encode(&text), encode(&format!("{text}\r\n")));
        match verb {
            ">" => expect(&mut control, &line, &mouth.record).await?,
            "<" => mouth.say(control.get_mut(), &line).await?,
            "data" => {
                mouth
                    .say(&mut ports.last().unwrap().accept().await?.0, &bytes)
                    .await?
            }
            "accept" => drop(ports.last().unwrap().accept().await?),
            "flood" => flood(control.get_mut(), &bytes).await?,
            "flood-data" => flood(&mut ports.last().unwrap().accept().await?.0, &bytes).await?,
            "pause" => while_time_passes(control.fill_buf()).await.map(drop)?,
            "wait" => {
                return while_time_passes(control.read_to_end(&mut Vec::new()))
                    .await
                    .map(drop);
            }
            "close" => return Ok(()),
            _ => assert_eq!(step, ""),
        }
    }
    expect(&mut control, b"", &mouth.record).await
}

async fn expect(
    control: &mut BufReader<TcpStream>,
    due: &[u8],
    record: &Mutex<Record>,
) -> io::Result<()> {
    let mut command = Vec::new();
    control.read_until(b'\n', &mut command).await?;
    let mut record = record.lock().unwrap();
    if command != due {
        record.departures.push(format!(
            "{} for {}",
            command.escape_ascii(),
            due.escape_ascii()
        ));
        return Err(io::ErrorKind::InvalidData.into());
    }
    record.commands_due -= usize::from(!due.is_empty());
    Ok(())
}

async fn while_time_passes<T>(work: impl Future<Output = T>) -> T {
    let clock = async {
        loop {
            // The system gets real time to deliver what is on its way.
            std::thread::sleep(Duration::from_millis(3));
            tokio::task::yield_now().await;
            tokio::time::advance(TIME_STEP).await;
        }
    };
    tokio::select! {
        biased;
        outcome = work => outcome,
        never = clock => never,
    }
}

async fn flood(socket: &mut TcpStream, bytes: &[u8]) -> io::Result<()> {
    let block = bytes.repeat(4096);
    loop {
        socket.write_all(&block).await?;
    }
}

pub(super) fn encode(text: &str) -> Vec<u8> {
    let text = text.replace('␍', "\r").replace('␊', "\n");
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}
