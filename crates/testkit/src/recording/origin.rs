//! The server that is recorded.

use std::fmt;

/// The protocols that can be recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wire {
    Ftp,
    Gopher,
    Http,
    Nntp,
    Telnet,
    Wais,
    Z3950,
}

/// Each scheme with its default port. A protocol's first is the one that its mock has.
const SCHEMES: [(&str, Wire, u16); 9] = [
    ("ftp", Wire::Ftp, 21),
    ("gopher", Wire::Gopher, 70),
    ("http", Wire::Http, 80),
    ("nntp", Wire::Nntp, 119),
    ("news", Wire::Nntp, 119),
    ("telnet", Wire::Telnet, 23),
    ("wais", Wire::Wais, 210),
    ("z39.50s", Wire::Z3950, 210),
    ("z39.50r", Wire::Z3950, 210),
];

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Origin {
    pub(super) wire: Wire,
    /// As in a URL, so an IPv6 address has its brackets.
    pub(super) host: String,
    pub(super) port: u16,
}

impl Origin {
    /// Takes the scheme, host and port of a URL, and nothing else of it.
    pub(super) fn parse(url: &str) -> Result<Self, String> {
        let no_server = || "a server's URL is wanted, such as ftp://ftp.example".to_owned();
        let (scheme, rest) = url.trim().split_once("://").ok_or_else(no_server)?;
        let known = SCHEMES.iter().find(|it| it.0.eq_ignore_ascii_case(scheme));
        let &(_, wire, default_port) = known.ok_or_else(|| {
            let all = SCHEMES.map(|it| it.0).join(", ");
            format!("{scheme:?} can't be recorded; the schemes are {all}, all without TLS")
        })?;
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let place = authority.rsplit('@').next().unwrap_or_default();
        let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
            Some((host, port)) => (host, port.parse().map_err(|_| no_server())?),
            None => (place, default_port),
        };
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._:[]".contains(letter);
        if host.is_empty() || !host.chars().all(is_plain) {
            return Err(no_server());
        }
        let host = host.to_ascii_lowercase();
        Ok(Self { wire, host, port })
    }

    pub(super) fn scheme(&self) -> &'static str {
        let first = SCHEMES.iter().find(|it| it.1 == self.wire);
        first.map_or("", |it| it.0)
    }

    pub(super) fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    /// The host and port as HTTP's `Host` header has them.
    pub(super) fn authority(&self) -> String {
        match self.port {
            80 => self.host.clone(),
            port => format!("{}:{port}", self.host),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}:{}", self.scheme(), self.host, self.port)
    }
}
