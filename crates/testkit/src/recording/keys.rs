//! What a request means at its place in a session, so that another client can get its reply.
//!
//! `RETR a` after `CWD pub` is `RETR /pub/a`, and `ARTICLE 3` depends on the group.

use super::exchange::final_code;
use super::origin::Wire;
use super::requests::CONDITIONS;
use crate::content::join;
use crate::text::{ftp_command, lines, split_at_byte};

pub(super) type Key = Vec<u8>;

const PATH_COMMANDS: [&str; 14] = [
    "APPE", "CWD", "DELE", "LIST", "MDTM", "MKD", "MLSD", "MLST", "NLST", "RMD", "RNFR", "RNTO",
    "SIZE", "STOR",
];

/// The state of one session, as far as replies depend on it.
#[derive(Clone)]
pub(super) struct SessionState {
    wire: Wire,
    user: Vec<u8>,
    is_logged_in: bool,
    /// FTP's directory, NNTP's group, or Z39.50's last search.
    pub(super) place: Vec<u8>,
    /// FTP's restart point, or NNTP's current article.
    position: Vec<u8>,
    is_binary: bool,
    /// How many requests there have been.
    count: usize,
}

impl SessionState {
    pub(super) fn new(wire: Wire, home: &[u8]) -> Self {
        Self {
            wire,
            user: Vec::new(),
            is_logged_in: false,
            place: home.to_vec(),
            position: Vec::new(),
            is_binary: false,
            count: 0,
        }
    }

    /// The request's exact meaning, and a looser one whose reply would do as well.
    pub(super) fn keys(&self, request: &[u8]) -> [Key; 2] {
        let (verb, argument) = ftp_command(request);
        let key = |parts: &[&[u8]]| [&[verb.as_bytes()], parts].concat().join(&b'\n');
        let meaning = match (self.wire, verb.as_str()) {
            (Wire::Http, _) => {
                let is_needed = |line: &&[u8]| line.starts_with(b"Authorization:");
                let mut rest = lines(request);
                let kept = rest.next().into_iter().chain(rest.filter(is_needed));
                return [
                    request.to_vec(),
                    [b"\n", &Vec::from_iter(kept).concat()[..]].concat(),
                ];
            }
            (Wire::Telnet, _) => self.count.to_string().into(),
            (Wire::Z3950, "PRESENT") => key(&[argument, &self.place]),
            (Wire::Gopher | Wire::Wais | Wire::Z3950, _) => request.to_vec(),
            (Wire::Ftp, "PASS") => key(&[&self.user]),
            (Wire::Ftp, "PWD" | "CDUP") => key(&[&self.place]),
            (Wire::Ftp, "RETR") => key(&[
                &self.path(&verb, argument),
                &self.position,
                &[self.is_binary.into()],
            ]),
            (Wire::Ftp, _) if PATH_COMMANDS.contains(&&*verb) => {
                key(&[&self.path(&verb, argument)])
            }
            (Wire::Ftp, _) => key(&[argument]),
            (
                Wire::Nntp,
                "ARTICLE" | "HEAD" | "BODY" | "STAT" | "NEXT" | "LAST" | "OVER" | "XOVER",
            ) if argument.is_empty() => key(&[&self.place, &self.position]),
            (
                Wire::Nntp,
                "ARTICLE" | "HEAD" | "BODY" | "STAT" | "OVER" | "XOVER" | "HDR" | "XHDR" | "XPAT"
                | "LISTGROUP",
            ) if !argument.contains(&b'<') => key(&[argument, &self.place]),
            (Wire::Nntp, _) => key(&[argument]),
        };
        let options = ls_options(&verb, argument).0;
        [
            [&[self.is_logged_in.into()], options, &meaning].concat(),
            meaning,
        ]
    }

    /// Whether the reply to this request would do for its looser key. A part or a 304 would not.
    pub(super) fn is_general(&self, request: &[u8]) -> bool {
        let is_condition = |line: &[u8]| {
            let name = split_at_byte(line, b':').0;
            CONDITIONS.iter().any(|it| it.as_bytes() == name)
        };
        self.wire != Wire::Http || !lines(request).any(is_condition)
    }

    /// The absolute path that an FTP command names.
    pub(super) fn path(&self, verb: &str, argument: &[u8]) -> Vec<u8> {
        let name = if verb == "CDUP" {
            b".."
        } else {
            ls_options(verb, argument).1
        };
        join(&self.place, name)
    }

    pub(super) fn advance(&mut self, request: &[u8], reply: &[u8]) {
        let (verb, argument) = ftp_command(request);
        let mut reply_lines = reply.split_inclusive(|&byte| byte == b'\n');
        let code = reply_lines.find_map(final_code).unwrap_or(0);
        let word = |at| lines(reply).next()?.split(|&byte| byte == b' ').nth(at);
        self.count += 1;
        match (self.wire, verb.as_str(), code) {
            (Wire::Z3950, "SEARCH", _) => self.place = request.to_vec(),
            (Wire::Ftp, "USER", _) => {
                (self.user, self.is_logged_in) = (argument.to_vec(), code == 230)
            }
            (Wire::Ftp, "PASS" | "ACCT", 230) | (Wire::Nntp, _, 281) => self.is_logged_in = true,
            (Wire::Ftp, "CWD" | "CDUP", 200..300) => self.place = self.path(&verb, argument),
            (Wire::Ftp, "TYPE", 200..300) => {
                self.is_binary = !matches!(argument, [b'A' | b'a', ..]);
            }
            (Wire::Ftp, "REST", 350) if argument != b"0" => self.position = argument.to_vec(),
            (Wire::Ftp, "REST" | "RETR" | "STOR", _) => self.position.clear(),
            (Wire::Nntp, "GROUP" | "LISTGROUP", 211) => {
                self.place = word(4).unwrap_or(argument).to_vec();
                self.position.clear();
            }
            (Wire::Nntp, _, 220..=223) if !argument.contains(&b'<') && !verb.starts_with('X') => {
                self.position = word(1).unwrap_or_default().to_vec();
            }
            _ => {}
        }
    }
}

/// The options of `ls` that clients put into `LIST`, and the name after them.
fn ls_options<'a>(verb: &str, argument: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    match matches!(verb, "LIST" | "NLST") && argument.starts_with(b"-") {
        true => split_at_byte(argument, b' '),
        false => (&[], argument),
    }
}
