//! The NNTP mock (RFC 3977, 4642 and 4643).

mod answer;
pub(crate) mod article;
mod reader;
mod site;
mod wildmat;

use std::io;
use std::sync::Mutex;

use self::answer::Answer;
use self::reader::Reader;
pub use self::site::Nntp;
use crate::server::{Client, Serve};
use crate::text::{dotted_block, verb_and_argument};
use crate::{Article, Mock, Tls, lock};

const CAPABILITIES: [&str; 5] = [
    "VERSION 2",
    "READER",
    "OVER MSGID",
    "HDR",
    "LIST ACTIVE NEWSGROUPS OVERVIEW.FMT HEADERS",
];

/// A news server for readers. It takes no posts.
pub type NntpMock = Mock<Nntp>;

impl Mock<Nntp> {
    /// Adds a group, which may stay empty, or describes one.
    pub fn group(&self, name: &str, description: impl AsRef<[u8]>) -> &Self {
        self.edit(|site| {
            site.groups.entry(name.to_owned()).or_default().description =
                description.as_ref().to_vec();
        })
    }

    /// Adds an article to a group, and the group if it is new. Numbers start at 1.
    pub fn article(&self, group: &str, article: Article) -> &Self {
        self.edit(|site| {
            let home = site.groups.entry(group.to_owned()).or_default();
            let number = article.number.unwrap_or(home.marks().1.saturating_add(1));
            let article = article.completed(group, number);
            site.places
                .insert(article.field("Message-ID"), (group.to_owned(), number));
            home.articles.insert(number, article);
        })
    }

    /// Answers a command with 500 and leaves it out of `CAPABILITIES`, as an older server would.
    pub fn without(&self, command: &str) -> &Self {
        self.edit(|site| site.unknown_commands.push(command.to_ascii_uppercase()))
    }
}

#[derive(Default)]
struct Login {
    user: Option<Vec<u8>>,
    is_done: bool,
}

impl Login {
    fn answer(&mut self, argument: &[u8], client: &Client) -> &'static str {
        let (kind, value) = verb_and_argument(argument.trim_ascii_start());
        match (kind.as_str(), self.user.take()) {
            _ if self.is_done => "502 Already logged in",
            ("USER", _) => {
                self.user = Some(value.to_vec());
                "381 Send the password"
            }
            ("PASS", Some(user)) if client.shared.accepts_login(&user, value) => {
                self.is_done = true;
                "281 Logged in"
            }
            ("PASS", Some(_)) => "481 Login incorrect",
            ("PASS", None) => "482 Send AUTHINFO USER first",
            _ => "501 Use AUTHINFO USER and PASS",
        }
    }
}

impl Serve for Nntp {
    const SCHEME: &str = "nntp";
    const TLS_SCHEME: &str = "nntps";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let (mut login, mut reader) = (Login::default(), Reader::default());
        client
            .send_line("201 Mock news server ready (no posting)")
            .await?;
        while let Some(line) = client.next_command().await? {
            let (verb, argument) = verb_and_argument(line.trim_ascii_start());
            let verb = if lock(site).knows(&verb) {
                verb.as_str()
            } else {
                ""
            };
            let can_start_tls = client.shared.tls != Tls::Off && !client.socket.is_tls();
            let Answer(status, block) = match verb {
                "" => "500 Unknown command".into(),
                "QUIT" => return client.send_line("205 Goodbye").await,
                "STARTTLS" if can_start_tls => {
                    client.send_line("382 Start the handshake").await?;
                    client.start_tls().await?;
                    (login, reader) = Default::default();
                    continue;
                }
                "STARTTLS" if client.socket.is_tls() => "502 TLS is already on".into(),
                "STARTTLS" => "580 TLS is not on offer".into(),
                "CAPABILITIES" => capabilities(&lock(site), can_start_tls, !login.is_done),
                "MODE" => "201 Reader mode (no posting)".into(),
                "HELP" => Answer::block("100 Help follows", "This is a read-only mock."),
                _ if can_start_tls && client.shared.tls == Tls::Required => {
                    "483 TLS is required".into()
                }
                "AUTHINFO" => login.answer(argument, client).into(),
                _ if client.shared.wants_login() && !login.is_done => "480 Log in first".into(),
                _ => reader
                    .answer(&lock(site), verb, argument.trim_ascii())
                    .unwrap_or_else(Answer::from),
            };
            client.send_line(status).await?;
            if let Some(block) = block {
                client.send(dotted_block(&block)).await?;
            }
        }
        Ok(())
    }

    async fn send_busy(client: &mut Client) -> io::Result<()> {
        client.send_line("400 Too many connections").await
    }
}

fn capabilities(site: &Nntp, can_start_tls: bool, can_log_in: bool) -> Answer {
    let all = CAPABILITIES
        .into_iter()
        .chain(can_start_tls.then_some("STARTTLS"))
        .chain(can_log_in.then_some("AUTHINFO USER"));
    let known = all.filter(|line| site.knows(&verb_and_argument(line.as_bytes()).0));
    Answer::block(
        "101 Capabilities follow",
        known.collect::<Vec<_>>().join("\n"),
    )
}
