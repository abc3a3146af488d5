//! The NNTP mock (RFC 3977, 4642 and 4643).

pub(crate) mod article;
mod lists;
pub(crate) mod posting;
mod reader;
mod response;
mod site;
mod wildmat;

use std::io;
use std::sync::Mutex;

use self::reader::Reader;
use self::response::Response;
pub use self::site::Nntp;
use crate::server::{Client, Serve};
use crate::text::{lossy, verb_and_argument};
use crate::{Article, Mock, Tls, lock};

const CAPABILITIES: [&str; 6] = [
    "VERSION 2",
    "READER",
    "OVER MSGID",
    "HDR",
    "NEWNEWS",
    "LIST ACTIVE NEWSGROUPS OVERVIEW.FMT HEADERS",
];

/// The codes by which the mock says that it has nothing for a command.
const MISSES: [&[u8]; 5] = [b"411", b"423", b"430", b"500", b"501"];

/// A news server for readers.
pub type NntpMock = Mock<Nntp>;

impl Mock<Nntp> {
    /// Adds a group, which may stay empty, or describes one.
    pub fn group(&self, name: &str, description: impl AsRef<[u8]>) -> &Self {
        self.edit(|site| site.describe(name, description.as_ref()))
    }

    /// Adds an article to a group, and the group if it is new. Numbers start at 1.
    ///
    /// For `NEWNEWS` it arrived at the `Date` that it was given, or else now. For `NEWGROUPS` a
    /// group is as old as its oldest article.
    pub fn article(&self, group: &str, article: Article) -> &Self {
        self.edit(|site| site.add_given(group, article))
    }

    /// Takes `POST` and `IHAVE`, for the groups that it has.
    ///
    /// The article is a request of its own, whose [text](crate::Received::text) is the line
    /// `message` and then its head. So a rule or a fault can refuse it.
    pub fn writable(&self) -> &Self {
        self.allow_writing()
    }

    /// The articles that a group holds now, posts included, with CR LF line ends.
    pub fn read_articles(&self, group: &str) -> Vec<Vec<u8>> {
        let site = self.site();
        let articles = site
            .groups
            .get(group)
            .into_iter()
            .flat_map(|it| it.articles.values());
        articles.filter_map(|it| it.text().ok()).collect()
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
    const MARKS_REPLY_ENDS: bool = true;

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let (mut login, mut reader) = (Login::default(), Reader::default());
        let greeting = match client.shared.is_writable() {
            true => "200 Mock news server ready",
            false => "201 Mock news server ready (no posting)",
        };
        client.send_line(greeting).await?;
        while let Some(line) = client.next_command().await? {
            let (verb, argument) = verb_and_argument(line.trim_ascii_start());
            let verb = if lock(site).knows(&verb) {
                verb.as_str()
            } else {
                ""
            };
            let can_start_tls = client.shared.tls != Tls::Off && !client.socket.is_tls();
            let (is_writable, words) = (client.shared.is_writable(), lossy(argument.trim_ascii()));
            let response: Response = match verb {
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
                "CAPABILITIES" => capabilities(
                    &lock(site),
                    &[
                        ("STARTTLS", can_start_tls),
                        ("AUTHINFO USER", !login.is_done),
                        ("POST", is_writable),
                        ("IHAVE", is_writable),
                    ],
                ),
                "MODE" if is_writable => "200 Reader mode".into(),
                "MODE" => "201 Reader mode (no posting)".into(),
                "HELP" if is_writable => Response::block("100 Help follows", "This is a mock."),
                "HELP" => Response::block("100 Help follows", "This is a read-only mock."),
                _ if can_start_tls && client.shared.tls == Tls::Required => {
                    "483 TLS is required".into()
                }
                "AUTHINFO" => login.answer(argument, client).into(),
                _ if client.shared.wants_login() && !login.is_done => "480 Log in first".into(),
                "POST" | "IHAVE" if is_writable => {
                    client.note_unexpected();
                    let offered = (verb == "IHAVE").then_some(argument.trim_ascii());
                    posting::take_article(site, client, offered).await?;
                    continue;
                }
                "POST" => {
                    client.note_unexpected();
                    "440 Posting is not allowed".into()
                }
                _ => {
                    let site = lock(site);
                    let outcome = match verb {
                        "LIST" => lists::list(&site, &words, is_writable),
                        "NEWGROUPS" => lists::new_groups(&site, &words, is_writable),
                        "NEWNEWS" => lists::new_articles(&site, &words),
                        _ => reader.answer(&site, verb, argument.trim_ascii()),
                    };
                    outcome.unwrap_or_else(Response::from)
                }
            };
            if MISSES.iter().any(|code| response.status.starts_with(code)) {
                client.note_unexpected();
            }
            response.send(client).await?;
        }
        Ok(())
    }

    async fn send_busy(client: &mut Client) -> io::Result<()> {
        client.send_line("400 Too many connections").await
    }
}

fn capabilities(site: &Nntp, optional: &[(&str, bool)]) -> Response {
    let offered = optional.iter().filter(|it| it.1).map(|it| it.0);
    let all = CAPABILITIES.into_iter().chain(offered);
    let known = all.filter(|line| site.knows(&verb_and_argument(line.as_bytes()).0));
    Response::block(
        "101 Capabilities follow",
        known.collect::<Vec<_>>().join("\n"),
    )
}
