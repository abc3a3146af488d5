//! FTP's control connection.

use std::io;
use std::sync::Mutex;

use super::data_channel::DataChannel;
use super::dialect::{Dialect, from_vms};
use super::listing::{self, Style, quoted};
use super::refusal::{NO_SUCH_FILE, PAST_THE_END};
use super::site::Ftp;
use crate::content::{Content, Node, Tree, join};
use crate::rule::answer::Kind;
use crate::server::Client;
use crate::text::{ftp_command, parse};
use crate::{Tls, lock};

const FEATURES: [&str; 7] = [
    "EPSV",
    "EPRT",
    "MDTM",
    "MLST type*;size*;modify*;",
    "REST STREAM",
    "SIZE",
    "UTF8",
];
const CHANGING_COMMANDS: [&str; 11] = [
    "STOR", "APPE", "STOU", "DELE", "MKD", "XMKD", "RMD", "XRMD", "RNFR", "RNTO", "MFMT",
];
const UNKNOWN: &str = "500 Unknown command";

pub(super) struct Session<'a> {
    pub(super) site: &'a Mutex<Ftp>,
    pub(super) client: &'a mut Client,
    user: Option<Vec<u8>>,
    is_logged_in: bool,
    directory: Vec<u8>,
    pub(super) tree: Tree,
    pub(super) restart: u64,
    /// The path of `RNFR`, until the next command.
    pub(super) renamed: Option<Vec<u8>>,
    /// Whether the last command's transfer broke off.
    pub(super) was_aborted: bool,
    pub(super) is_ascii: bool,
    pub(super) data: DataChannel,
}

impl<'a> Session<'a> {
    pub(super) fn new(site: &'a Mutex<Ftp>, client: &'a mut Client) -> Self {
        let served = lock(site);
        Self {
            site,
            user: None,
            is_logged_in: false,
            directory: join(b"/", &served.home),
            tree: served.tree.clone(),
            restart: 0,
            renamed: None,
            was_aborted: false,
            is_ascii: true,
            data: DataChannel::new(client),
            client,
        }
    }

    pub(super) async fn run(mut self) -> io::Result<()> {
        self.client.send_line("220 Mock FTP server ready").await?;
        while let Some(line) = self.client.next_command().await? {
            let (verb, argument) = ftp_command(&line);
            let verb = if lock(self.site).knows(&verb) {
                verb.as_str()
            } else {
                ""
            };
            match verb {
                "QUIT" => return self.client.send_line("221 Goodbye").await,
                "AUTH" if self.can_start_tls() => {
                    self.client.send_line("234 Start the handshake").await?;
                    self.client.start_tls().await?;
                }
                _ => match self.answer_anyone(verb, argument) {
                    Some(reply) => self.reply(reply).await?,
                    None => self.answer_user(verb, argument).await?,
                },
            }
        }
        Ok(())
    }

    async fn reply(&mut self, reply: impl AsRef<[u8]>) -> io::Result<()> {
        if [UNKNOWN, NO_SUCH_FILE]
            .map(str::as_bytes)
            .contains(&reply.as_ref())
        {
            self.client.note_unexpected();
        }
        self.client.send_line(reply).await
    }

    pub(super) fn path(&self, name: &[u8]) -> Vec<u8> {
        match lock(self.site).dialect {
            Dialect::Vms => join(&self.directory, &from_vms(name)),
            _ => join(&self.directory, name),
        }
    }

    fn can_start_tls(&self) -> bool {
        self.client.shared.tls != Tls::Off && !self.client.socket.is_tls()
    }

    /// Answers what needs no login, and refuses the rest until there is one. `None` leaves the
    /// command to [`answer_user`](Self::answer_user).
    fn answer_anyone(&mut self, verb: &str, argument: &[u8]) -> Option<String> {
        let shared = &self.client.shared;
        let is_tls = self.client.socket.is_tls();
        let reply = match verb {
            "" => UNKNOWN,
            "FEAT" => return Some(self.features()),
            "SYST" => lock(self.site).dialect.system(),
            "NOOP" | "OPTS" | "CLNT" => "200 OK",
            "HELP" if shared.is_writable() => "214 This is a mock",
            "HELP" => "214 This is a read-only mock",
            "AUTH" => "502 TLS is not on offer",
            "PBSZ" if is_tls => "200 PBSZ=0",
            "PROT" if is_tls => {
                self.data.is_protected = argument.eq_ignore_ascii_case(b"P");
                "200 Protection level set"
            }
            "PBSZ" | "PROT" => "503 Send AUTH TLS first",
            _ if shared.tls == Tls::Required && !is_tls => "530 TLS is required",
            "USER" => {
                (self.user, self.is_logged_in) = (Some(argument.to_vec()), false);
                "331 Send the password"
            }
            "PASS" => match &self.user {
                None if shared.wants_login() => "503 Send USER first",
                Some(user) if !shared.accepts_login(user, argument) => "530 Login incorrect",
                _ => {
                    self.is_logged_in = true;
                    "230 Logged in"
                }
            },
            // Without a required login, a fault may have answered USER or PASS for us.
            _ if !self.is_logged_in && shared.wants_login() => "530 Log in first",
            "ACCT" => "230 Logged in",
            _ => return None,
        };
        Some(reply.to_owned())
    }

    fn features(&self) -> String {
        let site = lock(self.site);
        let tls = ["AUTH TLS", "PBSZ", "PROT"]
            .into_iter()
            .filter(|_| self.client.shared.tls != Tls::Off);
        let mut reply = String::from("211-Features:\r\n");
        let mfmt = self.client.shared.is_writable().then_some("MFMT");
        for feature in FEATURES.into_iter().chain(tls).chain(mfmt) {
            if site.knows(&feature[..4]) {
                reply += &format!(" {feature}\r\n");
            }
        }
        reply + "211 End"
    }

    async fn answer_user(&mut self, verb: &str, argument: &[u8]) -> io::Result<()> {
        let (renamed, was_aborted) = (self.renamed.take(), std::mem::take(&mut self.was_aborted));
        let is_writable = self.client.shared.is_writable();
        if CHANGING_COMMANDS.contains(&verb) {
            self.client.note_unexpected();
            return match verb {
                _ if is_writable => self.change(verb, argument, renamed).await,
                "MFMT" | "XMKD" | "XRMD" => self.reply(UNKNOWN).await,
                _ => self.reply("550 This server is read-only").await,
            };
        }
        let path = self.path(argument);
        let given = match self.client.take_answer() {
            Some(Kind::Data(content)) => Some(content),
            _ => None,
        };
        let find = || {
            given
                .clone()
                .map(Node::File)
                .or_else(|| self.tree.find(&path))
        };
        let reply: Vec<u8> = match verb {
            "PWD" | "XPWD" => [
                b"257 ",
                &quoted(&self.directory)[..],
                b" is the current directory",
            ]
            .concat(),
            "CWD" | "XCWD" => self.change_directory(path).into(),
            "CDUP" | "XCUP" => self.change_directory(join(&self.directory, b"..")).into(),
            "TYPE" => self.set_type(argument).into(),
            "MODE" if argument.eq_ignore_ascii_case(b"S") => "200 OK".into(),
            "STRU" if argument.eq_ignore_ascii_case(b"F") => "200 OK".into(),
            "MODE" | "STRU" => "504 Not implemented for that parameter".into(),
            "EPSV" if argument.eq_ignore_ascii_case(b"ALL") => "200 OK".into(),
            "PASV" | "EPSV" => {
                let address = lock(self.site).passive_address;
                let entering = self
                    .data
                    .enter_passive(self.client, verb == "EPSV", address);
                entering.await.into()
            }
            "PORT" | "EPRT" => self.data.enter_active(self.client, argument)?.into(),
            "REST" => match parse(argument) {
                Some(offset) => {
                    self.restart = offset;
                    format!("350 Restarting at {offset}").into()
                }
                None => "501 REST wants a number".into(),
            },
            "SIZE" | "MDTM" => match find() {
                Some(Node::File(file)) if verb == "SIZE" => format!("213 {}", file.size).into(),
                Some(Node::File(file)) => {
                    format!("213 {}", listing::time_value(file.modified)).into()
                }
                _ => NO_SUCH_FILE.into(),
            },
            "MLST" => match find() {
                Some(node) => [
                    b"250-Facts\r\n ",
                    listing::facts(&node).as_bytes(),
                    &path,
                    b"\r\n250 End",
                ]
                .concat(),
                None => NO_SUCH_FILE.into(),
            },
            "RETR" => match (find(), std::mem::take(&mut self.restart)) {
                (Some(Node::File(file)), start) if start <= file.size => {
                    return self.send_content(&file, start, true).await;
                }
                (Some(Node::File(_)), _) => PAST_THE_END.into(),
                _ => NO_SUCH_FILE.into(),
            },
            "LIST" | "NLST" | "MLSD" => {
                self.restart = 0;
                match given.or_else(|| self.listing(verb, argument)) {
                    Some(listing) => return self.send_content(&listing, 0, false).await,
                    None => NO_SUCH_FILE.into(),
                }
            }
            "ABOR" => {
                self.data.forget_port();
                match was_aborted {
                    true => "226 Abort successful".into(),
                    false => "225 No transfer to abort".into(),
                }
            }
            "ALLO" if is_writable => "202 No room has to be set aside".into(),
            "STAT" => "211 Mock FTP server".into(),
            _ => UNKNOWN.into(),
        };
        self.reply(reply).await
    }

    fn change_directory(&mut self, path: Vec<u8>) -> &'static str {
        match self.tree.find(&path) {
            Some(Node::Directory) => {
                self.directory = path;
                "250 Directory changed"
            }
            Some(Node::File(_)) => "550 Not a directory",
            None => NO_SUCH_FILE,
        }
    }

    fn set_type(&mut self, argument: &[u8]) -> &'static str {
        self.is_ascii = match &argument.to_ascii_uppercase()[..] {
            b"A" | b"A N" => true,
            b"I" | b"L 8" => false,
            _ => return "504 Not implemented for that parameter",
        };
        "200 Type set"
    }

    fn listing(&self, verb: &str, mut name: &[u8]) -> Option<Content> {
        // Clients pass the options of `ls`.
        if name.starts_with(b"-") && self.tree.find(&self.path(name)).is_none() {
            name = crate::text::split_at_byte(name, b' ').1;
        }
        let path = self.path(name);
        let site = lock(self.site);
        let style = match (verb, site.listings.get(&path)) {
            ("LIST", Some(given)) => return Some(given.clone()),
            ("LIST", None) => Style::Long {
                dialect: site.dialect,
                is_writable: self.client.shared.is_writable(),
            },
            ("NLST", _) => Style::Names,
            _ => Style::Facts,
        };
        Some(Content::new(&match self.tree.find(&path)? {
            Node::Directory => listing::render(self.tree.list(&path), style),
            Node::File(_) if style == Style::Facts => return None,
            file => listing::render([(name.to_vec(), file)], style),
        }))
    }
}
