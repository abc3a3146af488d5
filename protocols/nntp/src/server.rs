//! Choosing the server for a URL that names none.

use std::fs::File;
use std::io::Read;

use anyget_core::{Charset, Error, ErrorKind, Redirect, Result, Url};

use crate::target::is_secure;

const VARIABLE: &str = "NNTPSERVER";
const GUESSED: &str = "this machine's name";
const ADVICE: &str = "set NNTPSERVER to HOST or HOST:PORT, or write news://HOST/GROUP";
/// Where news readers look for the name of the server, in order.
const SERVER_FILES: [&str; 3] = [
    "/etc/news/server",
    "/etc/nntpserver",
    "/usr/local/lib/rn/server",
];
/// How much of a settings file is read.
const MAX_FILE: u64 = 64 << 10;

/// What a machine says about its news server.
#[derive(Debug, Default)]
pub(crate) struct System {
    variable: String,
    /// The path and the text of each server file.
    files: Vec<(&'static str, String)>,
    host_name: String,
    /// The hosts file, which has the full name where the host name is short.
    hosts: String,
}

/// A server for URLs that name none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Server {
    url: Url,
    /// Where it was named, for messages.
    source: &'static str,
}

impl System {
    pub(crate) fn read() -> Self {
        let variable = std::env::var_os(VARIABLE).unwrap_or_default();
        Self {
            variable: variable.to_string_lossy().into_owned(),
            files: SERVER_FILES.map(|path| (path, read_text(path))).into(),
            host_name: gethostname::gethostname().to_string_lossy().into_owned(),
            hosts: read_text("/etc/hosts"),
        }
    }

    pub(crate) fn choose(&self) -> Result<Server> {
        if !self.variable.trim().is_empty() {
            return Server::parse(&self.variable, VARIABLE);
        }
        for (path, text) in &self.files {
            if let Some(line) = meaningful_lines(text).next() {
                return Server::parse(line, path);
            }
        }
        match self.domain() {
            Some(domain) => Server::parse(&format!("news.{domain}"), GUESSED),
            None => {
                Err(Error::new(ErrorKind::HostNotFound, "no news server is set").with_hint(ADVICE))
            }
        }
    }

    fn domain(&self) -> Option<&str> {
        let is_ours = |line: &&str| line.split_whitespace().any(|name| name == self.host_name);
        let lines = meaningful_lines(&self.hosts).filter(is_ours);
        let full_names = lines.filter_map(|line| line.split_whitespace().nth(1));
        let mut names = [self.host_name.as_str()].into_iter().chain(full_names);
        names.find_map(|name| {
            let (_, domain) = name.trim_end_matches('.').split_once('.')?;
            // Installers put these on machines that have no domain.
            (!matches!(domain, "localdomain" | "local")).then_some(domain)
        })
    }
}

impl Server {
    /// Reads `host`, `host:port` or a URL.
    pub(crate) fn parse(text: &str, source: &'static str) -> Result<Self> {
        let text = text.trim().trim_matches(['"', '\'']);
        let url = match text {
            url if url.contains("://") => url.to_owned(),
            ipv6 if ipv6.parse::<std::net::Ipv6Addr>().is_ok() => format!("news://[{ipv6}]"),
            address => format!("news://{address}"),
        };
        let url = Url::parse(&url).ok().filter(|url| {
            matches!(url.scheme(), "news" | "nntp" | "snews" | "nntps")
                && url.host().is_some()
                && matches!(url.path(), "" | "/")
                && url.query().or(url.fragment()).is_none()
        });
        url.map(|url| Self { url, source }).ok_or_else(|| {
            // Whatever comes before an `@` may be a password.
            let server = text.rsplit('@').next().unwrap_or_default();
            let message = format!("\"{server}\", from {source}, is not a news server");
            Error::new(ErrorKind::Usage, message).with_hint("write HOST, HOST:PORT or nntps://HOST")
        })
    }

    /// Hands `url` over to this server, with TLS if either of them asks for it.
    pub(crate) fn take_over(&self, url: &Url) -> Result<Redirect> {
        let scheme = if is_secure(&self.url) {
            "snews"
        } else {
            url.scheme()
        };
        let placed = self.url.with_scheme(scheme)?.with_path(url.path());
        let placed = placed.with_query(url.query()).with_fragment(url.fragment());
        let redirect = Redirect::hand_over(placed);
        Ok(match self.source {
            GUESSED => redirect.with_hint(format!("the server's name is a guess: {ADVICE}")),
            _ => redirect,
        })
    }
}

fn meaningful_lines(text: &str) -> impl Iterator<Item = &str> {
    let uncommented = text.lines().filter_map(|line| line.split('#').next());
    uncommented.map(str::trim).filter(|line| !line.is_empty())
}

/// A file that can't be read says nothing.
fn read_text(path: &str) -> String {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE).read_to_end(&mut bytes)) {
        Ok(_) => String::from_utf8_lossy(&Charset::strip_bom(&bytes)).into_owned(),
        Err(_) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_comes_first_then_the_files_then_the_domain() {
        let mut system = System {
            variable: " a.example:1119 ".into(),
            files: vec![
                ("first", "# nothing yet\n".into()),
                (
                    "second",
                    "\r\n# ours\r\n b.example # since May\r\nc.example\r\n".into(),
                ),
            ],
            host_name: "box.d.example".into(),
            hosts: "127.0.0.1 localhost.localdomain\n127.0.1.1\tbox.e.example box\n".into(),
        };
        let chosen = |system: &System| system.choose().map(|server| server.url.to_string());
        assert_eq!(chosen(&system).unwrap(), "news://a.example:1119");
        system.variable = " ".into();
        assert_eq!(chosen(&system).unwrap(), "news://b.example");
        assert_eq!(system.choose().unwrap().source, "second");
        system.files.clear();
        assert_eq!(chosen(&system).unwrap(), "news://news.d.example");
        system.host_name = "box".into();
        assert_eq!(chosen(&system).unwrap(), "news://news.e.example");
        for no_domain in ["other", "other.localdomain", "other.", ""] {
            system.host_name = no_domain.into();
            assert_eq!(chosen(&system).unwrap_err().hint(), Some(ADVICE));
        }
    }

    fn apply(server: &str, url: &str) -> Result<String> {
        let redirect = Server::parse(server, VARIABLE)?.take_over(&url.parse()?)?;
        assert!(redirect.is_hand_over());
        Ok(redirect.url().to_string())
    }

    #[test]
    fn the_server_goes_into_the_url() {
        for (server, url, placed) in [
            ("h.example", "news:a.b", "news://h.example/a.b"),
            (
                "h.example:1119",
                "news:a@b?c#line=1",
                "news://h.example:1119/a@b?c#line=1",
            ),
            ("::1", "snews:///a.*", "snews://[::1]/a.*"),
            (
                "nntps://ann@h.example/",
                "news:a.b",
                "snews://ann@h.example/a.b",
            ),
            ("nntp://h.example", "snews:a.b", "snews://h.example/a.b"),
        ] {
            assert_eq!(apply(server, url).unwrap(), placed);
        }
    }

    #[test]
    fn a_bad_server_is_named_with_its_source() {
        for server in [
            "h.example:port",
            "a b",
            "h.example/g",
            "http://h.example",
            "u:secret@",
        ] {
            let message = apply(server, "news:a.b").unwrap_err().to_string();
            assert!(message.contains("from NNTPSERVER"), "{message}");
            assert!(!message.contains("secret"), "{message}");
        }
    }
}
