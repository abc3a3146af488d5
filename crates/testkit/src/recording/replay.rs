//! Serving a recording.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use super::addresses::{PassiveReply, Readdresser};
use super::exchange::{Ending, Exchange, Recording, invites_article};
use super::keys::{Key, SessionState};
use super::origin::{Origin, Wire};
use super::requests::Requests;
use crate::protocol::ftp::data_channel::{self, ABORTED, DataChannel, Direction};
use crate::protocol::ftp::listing::quoted;
use crate::server::{Client, Serve};
use crate::text::{ftp_command, lines};
use crate::{Mock, Setup, lock};

const NOT_RECORDED: &str = "The recording has no reply to this";

/// A server that gives the replies of a [`Recording`].
///
/// A request gets the reply that it got then, in whatever order it comes. If it got several, it
/// gets them in turn, and then the last again. One that was not recorded gets an error, and fails
/// the test if the mock is [strict](Mock::strict).
pub type ReplayMock = Mock<Replay>;

/// The protocol of a [`ReplayMock`].
pub struct Replay {
    server: Origin,
    first_state: SessionState,
    greetings: Turns,
    replies: HashMap<Key, Turns>,
    /// The FTP directories that the recorded requests show to exist.
    directories: HashSet<Vec<u8>>,
}

#[derive(Default)]
struct Turns {
    exchanges: Vec<Arc<Exchange>>,
    taken: usize,
}

impl Turns {
    fn next(&mut self) -> Option<Arc<Exchange>> {
        self.taken += 1;
        let turn = self.exchanges.get(self.taken - 1);
        turn.or(self.exchanges.last()).cloned()
    }
}

impl Mock<Replay> {
    /// Starts to serve the recording.
    pub fn replay(recording: Recording, setup: Setup) -> io::Result<Self> {
        let scheme = recording.server.scheme();
        let site = Arc::new(Mutex::new(Replay::new(recording)));
        Ok(Self::serving(site, setup.without_tls()?, |_| {})?.with_scheme(scheme))
    }

    /// Starts again with the first reply to each request.
    pub fn rewind(&self) -> &Self {
        self.edit(|site| {
            let all = site.replies.values_mut().chain([&mut site.greetings]);
            all.for_each(|turns| turns.taken = 0);
        })
    }
}

impl Replay {
    fn new(recording: Recording) -> Self {
        let wire = recording.server.wire;
        let home = home(&recording).filter(|_| wire == Wire::Ftp);
        let mut replay = Self {
            first_state: SessionState::new(wire, home.unwrap_or(b"/")),
            server: recording.server.clone(),
            greetings: Turns::default(),
            replies: HashMap::new(),
            directories: HashSet::new(),
        };
        for connection in recording.connections {
            let mut exchanges = connection.into_iter().map(Arc::new);
            replay.greetings.exchanges.extend(exchanges.next());
            let mut state = replay.first_state.clone();
            for exchange in exchanges {
                replay.index(&state, &exchange);
                state.advance(&exchange.request, &exchange.reply);
            }
        }
        replay
    }

    fn index(&mut self, state: &SessionState, exchange: &Arc<Exchange>) {
        let [exact, loose] = state.keys(&exchange.request);
        let loose = state.is_general(&exchange.request).then_some(loose);
        for key in loose.into_iter().chain([exact]) {
            let turns = self.replies.entry(key).or_default();
            turns.exchanges.push(Arc::clone(exchange));
        }
        if self.server.wire == Wire::Ftp && !exchange.around_data().0.is_empty() {
            let (verb, argument) = ftp_command(&exchange.request);
            let mut path = state.path(&verb, argument);
            if matches!(&*verb, "LIST" | "NLST" | "MLSD") {
                path.push(b'/');
            }
            let parents = memchr::memchr_iter(b'/', &path).map(|at| path[..at.max(1)].to_vec());
            self.directories.extend(parents);
        }
    }

    fn find(&mut self, state: &SessionState, request: &[u8]) -> Option<Arc<Exchange>> {
        let mut keys = state.keys(request).into_iter();
        keys.find_map(|key| self.replies.get_mut(&key)?.next())
    }
}

/// The directory in which FTP's sessions start, if a `PWD` before any `CWD` tells it.
fn home(recording: &Recording) -> Option<&[u8]> {
    recording.connections.iter().find_map(|connection| {
        let verb = |exchange: &Exchange| ftp_command(&exchange.request).0;
        let mut at_home = connection.iter().take_while(|it| verb(it) != "CWD");
        let reply = &at_home.find(|it| verb(it) == "PWD")?.reply;
        let named = lines(reply).next()?.split(|&byte| byte == b'"').nth(1);
        named.filter(|path| path.starts_with(b"/"))
    })
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Replay({})", self.server)
    }
}

impl Serve for Replay {
    const SCHEME: &str = "replay";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let (server, state, greeting) = {
            let mut site = lock(site);
            (
                site.server.clone(),
                site.first_state.clone(),
                site.greetings.next(),
            )
        };
        let data = DataChannel::new(client);
        let mut session = Session {
            site,
            server: &server,
            client,
            state,
            data,
        };
        session.run(greeting.unwrap_or_default()).await
    }
}

struct Session<'a> {
    site: &'a Mutex<Replay>,
    server: &'a Origin,
    client: &'a mut Client,
    state: SessionState,
    data: DataChannel,
}

impl Session<'_> {
    async fn run(&mut self, greeting: Arc<Exchange>) -> io::Result<()> {
        let (wire, mut requests) = (self.server.wire, Requests::new(self.server));
        self.client.send(&greeting.reply).await?;
        let mut ending = greeting.ending;
        while ending.is_none()
            && let Some(request) = requests.next(self.client).await?
        {
            let Some((received, request)) = request.whole else {
                continue;
            };
            if !self.client.dispatch(received).await? {
                ending = matches!(wire, Wire::Http | Wire::Gopher).then_some(Ending::Close);
                continue;
            }
            let recorded = lock(self.site).find(&self.state, &request);
            let exchange = match (recorded, ftp_command(&request)) {
                (Some(exchange), (verb, _)) if wire != Wire::Ftp || !is_active(&verb) => exchange,
                (_, (verb, argument)) => Arc::new(self.unrecorded(&verb, argument).await?),
            };
            self.send(&exchange).await?;
            self.state.advance(&request, &exchange.reply);
            requests.awaits_article = wire == Wire::Nntp && invites_article(&exchange.reply);
            ending = exchange
                .ending
                .or((wire == Wire::Gopher).then_some(Ending::Close));
        }
        match ending {
            Some(Ending::Reset) => Err(self.client.socket.reset()),
            _ => Ok(()),
        }
    }

    async fn send(&mut self, exchange: &Exchange) -> io::Result<()> {
        let is_ftp = self.server.wire == Wire::Ftp;
        if is_ftp && !exchange.around_data().0.is_empty() {
            return self.transfer(exchange).await;
        }
        let mut readdresser = Readdresser::new(self.server, self.client.shared.address);
        let mut reply = Vec::with_capacity(exchange.reply.len());
        for line in exchange.reply.split_inclusive(|&byte| byte == b'\n') {
            reply.extend(
                match PassiveReply::parse(line).filter(|_| is_ftp && !exchange.request.is_empty()) {
                    Some(passive) => passive.with_port(self.data.listen(self.client).await?),
                    None => readdresser.rewrite(line),
                },
            );
        }
        self.client.send(reply).await
    }

    async fn transfer(&mut self, exchange: &Exchange) -> io::Result<()> {
        let (opening, closing) = exchange.around_data();
        let direction = match &*ftp_command(&exchange.request).0 {
            "STOR" | "APPE" | "STOU" => Direction::Upload,
            _ => Direction::Download,
        };
        let Some(mut data) = self.data.open(self.client, opening, direction).await? else {
            return Ok(());
        };
        let is_whole = match direction {
            Direction::Upload => {
                let received = self.client.receive_data(&mut data, |_| Ok(())).await;
                self.client.keep_stalling().await;
                received?.is_ok()
            }
            Direction::Download => self.client.send_data(&mut data, &exchange.data).await?,
        };
        data_channel::close(data).await;
        let closing = if is_whole {
            closing
        } else {
            ABORTED.as_bytes()
        };
        self.client.send(closing).await
    }

    /// Clients set a session up in different ways, so such commands need not have been recorded.
    async fn unrecorded(&mut self, verb: &str, argument: &[u8]) -> io::Result<Exchange> {
        let path = self.state.path(verb, argument);
        let line: Vec<u8> = match (self.server.wire, verb) {
            (Wire::Ftp, "PASV" | "EPSV") => {
                let entering = self.data.enter_passive(self.client, verb == "EPSV", None);
                entering.await.into()
            }
            (Wire::Ftp, _) if is_active(verb) => {
                self.data.enter_active(self.client, argument)?.into()
            }
            (Wire::Ftp, "TYPE" | "NOOP" | "OPTS") => "200 OK".into(),
            (Wire::Ftp, "PWD") => [b"257 ", &quoted(&self.state.place)[..]].concat(),
            (Wire::Ftp, "CWD" | "CDUP") if lock(self.site).directories.contains(&path) => {
                "250 Directory changed".into()
            }
            (Wire::Ftp, "ABOR") => "226 Abort successful".into(),
            (Wire::Ftp, "QUIT") => "221 Goodbye".into(),
            (Wire::Nntp, "QUIT") => "205 Goodbye".into(),
            _ => return Ok(self.refusal(verb)),
        };
        Ok(Exchange {
            reply: [line, b"\r\n".into()].concat(),
            ending: (verb == "QUIT").then_some(Ending::Close),
            ..Exchange::default()
        })
    }

    fn refusal(&mut self, verb: &str) -> Exchange {
        if !matches!(
            verb,
            "FEAT" | "SYST" | "AUTH" | "CAPABILITIES" | "MODE" | "STARTTLS"
        ) {
            self.client.note_unexpected();
        }
        let (reply, ending) = match self.server.wire {
            Wire::Ftp => (format!("502 {NOT_RECORDED}\r\n"), None),
            Wire::Nntp => (format!("500 {NOT_RECORDED}\r\n"), None),
            Wire::Gopher => (format!("3{NOT_RECORDED}\t\terror.host\t1\r\n.\r\n"), None),
            Wire::Http => (
                format!("HTTP/1.1 501 {NOT_RECORDED}\r\nContent-Length: 0\r\n\r\n"),
                None,
            ),
            Wire::Telnet => (format!("\r\n{NOT_RECORDED}\r\n"), Some(Ending::Close)),
            Wire::Wais | Wire::Z3950 => (String::new(), Some(Ending::Close)),
        };
        Exchange {
            reply: reply.into(),
            ending,
            ..Exchange::default()
        }
    }
}

fn is_active(verb: &str) -> bool {
    matches!(verb, "PORT" | "EPRT")
}
