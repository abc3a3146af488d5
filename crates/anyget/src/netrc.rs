//! Logins by host, and the file that lists them.

use std::path::Path;

use crate::{Error, ErrorKind, Host, Login, Request, Result, user_file};

const MAX_FILE_MIB: u64 = 16;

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

    /// Reads the text of a netrc file, in any charset and with any line ends.
    ///
    /// Logins are sent as UTF-8. An error names the line, but shows none of it.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Self::parse(&user_file::clean_text(bytes.as_ref()), "netrc")
    }

    /// Reads a netrc file of 16 MiB at most.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = user_file::read_path(path, MAX_FILE_MIB)?;
        Self::parse(&text, &path.display().to_string())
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
            .find_map(|login| fitted(login, user))
    }

    /// The `default` login goes to no host that a server chose.
    pub(crate) fn login_for_request(&self, request: &Request) -> Option<Login> {
        let (host, named) = (request.url().host()?, request.login());
        let user = named.as_ref().map(Login::user);
        match request.is_at_first_origin() {
            true => self.login_for(host, user),
            false => self.logins_of(host).find_map(|login| fitted(login, user)),
        }
    }

    fn logins_of(&self, host: &Host) -> impl Iterator<Item = &Login> {
        let own = self.hosts.iter().filter(move |(name, _)| name == host);
        own.map(|(_, login)| login)
    }

    fn parse(text: &str, name: &str) -> Result<Self> {
        let mut words = Words {
            text,
            rest: text,
            name,
        };
        let mut records: Vec<Record> = Vec::new();
        while let Some(keyword) = words.keyword()? {
            match (keyword.to_ascii_lowercase().as_str(), records.last_mut()) {
                ("machine", _) => records.push(Record::new(Some(words.value("machine")?))),
                ("default", _) => records.push(Record::new(None)),
                ("login" | "user", Some(record)) => {
                    record.set(|r| &mut r.user, words.value("login")?)
                }
                ("password" | "passwd", Some(record)) => {
                    record.set(|r| &mut r.password, words.value("password")?)
                }
                ("account", _) => _ = words.value("account")?,
                ("macdef", _) => words.skip_macro(),
                _ if keyword.contains(char::is_control) => {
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

/// A password without a user serves whoever asks.
fn fitted(login: &Login, user: Option<&[u8]>) -> Option<Login> {
    match user {
        Some(user) if login.user().is_empty() => Some(Login::new(user, login.password()?)),
        Some(user) => (login.user() == user).then(|| login.clone()),
        None => (!login.user().is_empty()).then(|| login.clone()),
    }
}

struct Record {
    machine: Option<String>,
    user: Option<String>,
    password: Option<String>,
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
    fn set(&mut self, field: fn(&mut Self) -> &mut Option<String>, value: String) {
        self.is_closed |= field(self).is_some();
        if !self.is_closed {
            *field(self) = Some(value);
        }
    }
}

struct Words<'a> {
    text: &'a str,
    rest: &'a str,
    name: &'a str,
}

impl Words<'_> {
    /// A `#` starts a comment only here, since a password may start with one.
    fn keyword(&mut self) -> Result<Option<String>> {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with('#') {
                return (!self.rest.is_empty()).then(|| self.word()).transpose();
            }
            self.rest = self.rest.split_once('\n').unwrap_or_default().1;
        }
    }

    fn value(&mut self, keyword: &str) -> Result<String> {
        if self.rest.trim_start().is_empty() {
            return Err(self.fault(&format!("\"{keyword}\" has no value"), "add one"));
        }
        self.rest = self.rest.trim_start();
        self.word()
    }

    fn word(&mut self) -> Result<String> {
        let Some(quoted) = self.rest.strip_prefix('"') else {
            let end = self
                .rest
                .find(char::is_whitespace)
                .unwrap_or(self.rest.len());
            let word;
            (word, self.rest) = self.rest.split_at(end);
            return Ok(word.to_owned());
        };
        let mut word = String::new();
        let mut chars = quoted.chars();
        loop {
            word.push(match chars.next() {
                Some('"') => break,
                Some('\\') => match chars.next() {
                    Some('n') => '\n',
                    Some('r') => '\r',
                    Some('t') => '\t',
                    other => other.unwrap_or('\\'),
                },
                Some('\n') | None => {
                    return Err(self.fault("a quote is not closed", "close it on the same line"));
                }
                Some(c) => c,
            });
        }
        self.rest = chars.as_str();
        Ok(word)
    }

    /// A macro runs to the next blank line.
    fn skip_macro(&mut self) {
        let lines = self.rest.split_inclusive('\n').enumerate();
        let body = lines.take_while(|(index, line)| *index == 0 || !line.trim().is_empty());
        self.rest = &self.rest[body.map(|(_, line)| line.len()).sum()..];
    }

    fn fault(&self, what: &str, hint: &str) -> Error {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let line = read.matches('\n').count() + 1;
        let message = format!("{}, line {line}: {what}", self.name);
        Error::new(ErrorKind::Usage, message).with_hint(hint)
    }
}
