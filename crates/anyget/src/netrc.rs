//! Logins by host, and the file that lists them.

use std::path::Path;

use crate::text_file;
use crate::{Error, ErrorKind, Host, Login, Request, Result, local_file};

const MAX_FILE_MIB: usize = 16;

/// Logins by host, as a `.netrc` file lists them.
///
/// ```
/// let netrc = anyget::Netrc::from_bytes("machine ftp.example login ann password \"a b\"")?;
/// let login = netrc.login_for(&"FTP.example".parse()?, None).unwrap();
/// assert_eq!(login.password(), Some(&b"a b"[..]));
/// # Ok::<(), anyget::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Netrc {
    hosts: Vec<(Host, Login)>,
    default: Option<Login>,
}

impl Netrc {
    /// No logins.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a netrc file with any line ends. An error names the line, but shows none of it.
    ///
    /// Logins are sent as the bytes that it has, or as UTF-8 if it is marked as UTF-16.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Self::parse(bytes.as_ref(), "netrc")
    }

    /// Reads a netrc file of 16 MiB at most.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = local_file::read_path(path, MAX_FILE_MIB)?;
        Self::parse(&bytes, &path.display().to_string())
    }

    /// Reads the file that the variable `NETRC` names, else `.netrc` or `_netrc` in the home folder.
    pub fn from_home() -> Result<Self> {
        if let Some(path) = std::env::var_os("NETRC").filter(|path| !path.is_empty()) {
            return Self::from_file(path);
        }
        let home = std::env::home_dir().unwrap_or_default();
        let (usual, on_windows) = (home.join(".netrc"), home.join("_netrc"));
        match !usual.exists() && on_windows.exists() {
            true => Self::from_file(on_windows),
            false => Self::from_file(usual),
        }
    }

    /// Adds a login for every scheme and port of a host. An earlier one for the host comes first.
    #[must_use]
    pub fn with_login(mut self, host: Host, login: Login) -> Self {
        self.hosts.push((host, login));
        self
    }

    /// The first login for the host, else the `default` one. With a user, only that user's.
    pub fn login_for(&self, host: &Host, user: Option<&[u8]>) -> Option<Login> {
        self.logins_of(host)
            .chain(&self.default)
            .find_map(|login| for_user(login, user))
    }

    /// The `default` login goes to no host that a server chose.
    pub(crate) fn login_for_request(&self, request: &Request) -> Option<Login> {
        let (host, named) = (request.url().host()?, request.login());
        let user = named.as_ref().map(Login::user);
        match request.is_at_first_origin() {
            true => self.login_for(host, user),
            false => self.logins_of(host).find_map(|login| for_user(login, user)),
        }
    }

    fn logins_of(&self, host: &Host) -> impl Iterator<Item = &Login> {
        let own = self.hosts.iter().filter(move |(name, _)| name == host);
        own.map(|(_, login)| login)
    }

    fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let text = &text_file::lines(bytes, name)?;
        let mut words = Words {
            text,
            rest: text,
            name,
        };
        let mut records: Vec<Record> = Vec::new();
        while let Some(keyword) = words.keyword()? {
            match (&keyword.to_ascii_lowercase()[..], records.last_mut()) {
                (b"machine", _) => records.push(Record::new(Some(words.machine()?))),
                (b"default", _) => records.push(Record::new(None)),
                (b"login" | b"user", Some(record)) => {
                    record.set(|r| &mut r.user, words.value("login")?)
                }
                (b"password" | b"passwd", Some(record)) => {
                    record.set(|r| &mut r.password, words.value("password")?)
                }
                (b"account", _) => _ = words.value("account")?,
                (b"macdef", _) => words.skip_macro(),
                _ if keyword.iter().any(u8::is_ascii_control) => {
                    return Err(words.fault("a word has a control character", "remove it"));
                }
                // Other programs keep words of their own here, such as `port` and `protocol`.
                _ => {}
            }
        }
        Ok(records.into_iter().fold(Self::new(), Self::with_record))
    }

    fn with_record(mut self, record: Record) -> Self {
        let login = match (record.user, record.password) {
            (user, Some(password)) => Login::new(user.unwrap_or_default(), password),
            (Some(user), None) => Login::without_password(user),
            (None, None) => return self,
        };
        match record.machine {
            None => self.default = self.default.or(Some(login)),
            Some(machine) => {
                let host = Host::parse(&machine).or_else(|_| Host::parse(&format!("[{machine}]")));
                self.hosts.extend(host.ok().map(|host| (host, login)));
            }
        }
        self
    }
}

/// The login, if it serves this user. A password without a user serves any that is named.
fn for_user(login: &Login, user: Option<&[u8]>) -> Option<Login> {
    match user {
        Some(user) if login.user().is_empty() => Some(Login::new(user, login.password()?)),
        Some(user) => (login.user() == user).then(|| login.clone()),
        None => (!login.user().is_empty()).then(|| login.clone()),
    }
}

struct Record {
    machine: Option<String>,
    user: Option<Vec<u8>>,
    password: Option<Vec<u8>>,
    is_closed: bool,
}

impl Record {
    fn new(machine: Option<String>) -> Self {
        Self {
            machine,
            user: None,
            password: None,
            is_closed: false,
        }
    }

    /// A second value belongs to a `machine` line that is misspelt or commented out. Neither it
    /// nor what follows it may go to this host.
    fn set(&mut self, field: fn(&mut Self) -> &mut Option<Vec<u8>>, value: Vec<u8>) {
        self.is_closed |= field(self).is_some();
        if !self.is_closed {
            *field(self) = Some(value);
        }
    }
}

struct Words<'a> {
    /// The whole file, with an LF at the end of every line.
    text: &'a [u8],
    rest: &'a [u8],
    name: &'a str,
}

impl Words<'_> {
    /// A `#` starts a comment only here, since a password may start with one.
    fn keyword(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            self.rest = without_leading_blanks(self.rest);
            match self.rest {
                [] => return Ok(None),
                [b'#', ..] => _ = self.skip_line(),
                _ => return self.word().map(Some),
            }
        }
    }

    fn machine(&mut self) -> Result<String> {
        String::from_utf8(self.value("machine")?).map_err(|_| {
            let hint = "write it in UTF-8, or in its xn-- form";
            self.fault("the machine's name is not UTF-8", hint)
        })
    }

    fn value(&mut self, keyword: &str) -> Result<Vec<u8>> {
        let value = without_leading_blanks(self.rest);
        // A value may stand on the next line, but a keyword there starts something else.
        let is_on_later_line = self.rest[..self.rest.len() - value.len()].contains(&b'\n');
        let word = value
            .split(u8::is_ascii_whitespace)
            .next()
            .unwrap_or_default();
        let is_keyword = matches!(word, b"machine" | b"default" | b"login" | b"password");
        if value.is_empty() || is_on_later_line && is_keyword {
            return Err(self.fault(&format!("\"{keyword}\" has no value"), "add one"));
        }
        self.rest = value;
        self.word()
    }

    fn word(&mut self) -> Result<Vec<u8>> {
        let Some(quoted) = self.rest.strip_prefix(b"\"") else {
            let length = self.rest.len();
            let end = (0..length).find(|&at| leading_blank(&self.rest[at..]).is_some());
            let word;
            (word, self.rest) = self.rest.split_at(end.unwrap_or(length));
            return Ok(word.to_vec());
        };
        let mut word = Vec::new();
        let mut bytes = quoted.iter();
        loop {
            word.push(match bytes.next() {
                Some(b'"') => break,
                Some(b'\\') => match bytes.next() {
                    Some(b'n') => b'\n',
                    Some(b'r') => b'\r',
                    Some(b't') => b'\t',
                    other => other.copied().unwrap_or(b'\\'),
                },
                Some(b'\n') | None => {
                    return Err(self.fault("a quote is not closed", "close it on the same line"));
                }
                Some(&byte) => byte,
            });
        }
        self.rest = bytes.as_slice();
        Ok(word)
    }

    /// A macro runs to the next blank line.
    fn skip_macro(&mut self) {
        self.skip_line();
        while !without_leading_blanks(self.skip_line()).is_empty() {}
    }

    /// Moves to the next line, and gives what it passed.
    fn skip_line(&mut self) -> &[u8] {
        let mut lines = self.rest.split_inclusive(|&byte| byte == b'\n');
        let line = lines.next().unwrap_or_default();
        self.rest = &self.rest[line.len()..];
        line
    }

    fn fault(&self, what: &str, hint: &str) -> Error {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let line = read.split(|&byte| byte == b'\n').count();
        let message = format!("{}, line {line}: {what}", self.name);
        Error::new(ErrorKind::Usage, message).with_hint(hint)
    }
}

/// Text pasted from a page has no-break spaces, and joined files have byte order marks inside.
fn leading_blank(bytes: &[u8]) -> Option<char> {
    let start = bytes[..bytes.len().min(4)].utf8_chunks().next()?;
    let first = start.valid().chars().next()?;
    (first.is_whitespace() || first == '\u{feff}').then_some(first)
}

fn without_leading_blanks(mut bytes: &[u8]) -> &[u8] {
    while let Some(blank) = leading_blank(bytes) {
        bytes = &bytes[blank.len_utf8()..];
    }
    bytes
}
