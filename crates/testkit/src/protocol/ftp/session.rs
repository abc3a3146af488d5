//! FTP's control connection.

use std::io;
use std::sync::Mutex;

use super::data_port::DataPort;
use super::listing::{self, Style};
use super::site::Ftp;
use crate::content::{Content, Node, join};
use crate::server::Client;
use crate::text::{parse, verb_and_argument};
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
const NO_SUCH_FILE: &str = "550 No such file or directory";

pub(super) struct Session<'a> {
    pub(super) site: &'a Mutex<Ftp>,
    pub(super) client: &'a mut Client,
    user: Option<Vec<u8>>,
    is_logged_in: bool,
    directory: Vec<u8>,
    restart: u64,
    pub(super) is_ascii: bool,
    pub(super) protects_data: bool,
    pub(super) data_port: Option<DataPort>,
}

impl<'a> Session<'a> {
    pub(super) fn new(site: &'a Mutex<Ftp>, client: &'a mut Client) -> Self {
        Self {
            site,
            user: None,
            is_logged_in: false,
            directory: join(b"/", &lock(site).home),
            restart: 0,
            is_ascii: true,
            protects_data: client.shared.tls == Tls::Implicit,
            data_port: None,
            client,
        }
    }

    pub(super) async fn run(mut self) -> io::Result<()> {
        self.client.send_line("220 Mock FTP server ready").await?;
        while let Some(line) = self.client.next_command().await? {
            // Telnet's interrupt signals may come before ABOR.
            let start = line.iter().take_while(|byte| !byte.is_ascii()).count();
            let (verb, argument) = verb_and_argument(&line[start..]);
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
                    Some(reply) => self.client.send_line(reply).await?,
                    None => self.answer_user(verb, argument).await?,
                },
            }
        }
        Ok(())
    }

    fn can_start_tls(&self) -> bool {
        self.client.shared.tls != Tls::Off && !self.client.socket.is_tls()
    }

    /// The reply, unless the command is for a client that has logged in and this one has.
    fn answer_anyone(&mut self, verb: &str, argument: &[u8]) -> Option<String> {
        let shared = &self.client.shared;
        let is_tls = self.client.socket.is_tls();
        let reply = match verb {
            "" => "500 Unknown command",
            "FEAT" => return Some(self.features()),
            "SYST" => "215 UNIX Type: L8",
            "NOOP" | "OPTS" | "CLNT" => "200 OK",
            "HELP" => "214 This is a read-only mock",
            "AUTH" => "502 TLS is not on offer",
            "PBSZ" if is_tls => "200 PBSZ=0",
            "PROT" if is_tls => {
                self.protects_data = argument.eq_ignore_ascii_case(b"P");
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
        for feature in FEATURES.into_iter().chain(tls) {
            if site.knows(&feature[..4]) {
                reply += &format!(" {feature}\r\n");
            }
        }
        reply + "211 End"
    }

    async fn answer_user(&mut self, verb: &str, argument: &[u8]) -> io::Result<()> {
        let path = join(&self.directory, argument);
        let find = || lock(self.site).tree.find(&path);
        let reply: Vec<u8> = match verb {
            "PWD" | "XPWD" => {
                let parts: Vec<_> = self.directory.split(|&byte| byte == b'"').collect();
                [
                    b"257 \"",
                    &parts.join(&b"\"\""[..])[..],
                    b"\" is the current directory",
                ]
                .concat()
            }
            "CWD" | "XCWD" => self.change_directory(path).into(),
            "CDUP" | "XCUP" => self.change_directory(join(&self.directory, b"..")).into(),
            "TYPE" => self.set_type(argument).into(),
            "MODE" if argument.eq_ignore_ascii_case(b"S") => "200 OK".into(),
            "STRU" if argument.eq_ignore_ascii_case(b"F") => "200 OK".into(),
            "MODE" | "STRU" => "504 Not implemented for that parameter".into(),
            "EPSV" if argument.eq_ignore_ascii_case(b"ALL") => "200 OK".into(),
            "PASV" | "EPSV" => self.listen_for_data(verb == "EPSV").await.into(),
            "PORT" | "EPRT" => self.note_active_port(argument)?.into(),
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
                    return self.transfer(&file, start, true).await;
                }
                (Some(Node::File(_)), _) => "554 The restart point is past the end".into(),
                _ => NO_SUCH_FILE.into(),
            },
            "LIST" => return self.list(argument, Style::Unix).await,
            "NLST" => return self.list(argument, Style::Names).await,
            "MLSD" => return self.list(argument, Style::Facts).await,
            "ABOR" => {
                self.data_port = None;
                "225 No transfer to abort".into()
            }
            "STAT" => "211 Mock FTP server".into(),
            "STOR" | "STOU" | "APPE" | "DELE" | "MKD" | "RMD" | "RNFR" | "RNTO" => {
                "550 This server is read-only".into()
            }
            _ => "500 Unknown command".into(),
        };
        self.client.send_line(reply).await
    }

    fn change_directory(&mut self, path: Vec<u8>) -> &'static str {
        match lock(self.site).tree.find(&path) {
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

    async fn list(&mut self, argument: &[u8], style: Style) -> io::Result<()> {
        self.restart = 0;
        match self.listing(argument, style) {
            Some(listing) => self.transfer(&listing, 0, false).await,
            None => self.client.send_line(NO_SUCH_FILE).await,
        }
    }

    fn listing(&self, mut name: &[u8], style: Style) -> Option<Content> {
        let site = lock(self.site);
        // Clients pass the options of `ls`.
        if name.starts_with(b"-") && site.tree.find(&join(&self.directory, name)).is_none() {
            name = crate::text::split_at_byte(name, b' ').1;
        }
        let path = join(&self.directory, name);
        if let (Style::Unix, Some(given)) = (style, site.listings.get(&path)) {
            return Some(given.clone());
        }
        Some(Content::new(&match site.tree.find(&path)? {
            Node::Directory => listing::render(site.tree.list(&path), style),
            Node::File(_) if style == Style::Facts => return None,
            file => listing::render([(name.to_vec(), file)], style),
        }))
    }
}
