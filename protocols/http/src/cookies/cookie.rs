//! One cookie, and where it belongs (RFC 6265).

use anyget_core::{Host, Timestamp, Url};

/// The most bytes of a name and its value, and of a path.
const MAX_LENGTH: usize = 4096;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Cookie {
    pub(super) name: Vec<u8>,
    pub(super) value: Vec<u8>,
    /// In lower case, with no dot at either end.
    pub(super) domain: String,
    pub(super) includes_subdomains: bool,
    pub(super) path: String,
    pub(super) is_secure: bool,
    pub(super) is_http_only: bool,
    /// In Unix time. `None` lasts for the session.
    pub(super) expires: Option<i64>,
}

/// The parts of a URL that decide which cookies it may set and get.
pub(super) struct Place<'a> {
    pub(super) host: String,
    path: &'a str,
    is_address: bool,
    pub(super) is_secure: bool,
}

impl<'a> Place<'a> {
    pub(super) fn of(url: &'a Url) -> Option<Self> {
        let is_address = !matches!(url.host()?, Host::Name(_));
        let host = plain_domain(&url.host()?.to_string());
        // Nobody can listen in on loopback, so curl and browsers count it as secure.
        let is_local = matches!(&*host, "localhost" | "127.0.0.1" | "::1");
        Some(Self {
            host,
            path: url.path(),
            is_address,
            is_secure: url.scheme() == "https" || is_local,
        })
    }

    fn is_within(&self, domain: &str) -> bool {
        let rest = self.host.strip_suffix(domain);
        rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.') && !self.is_address)
    }

    fn folder(&self) -> &str {
        self.path.rfind('/').map_or("/", |at| &self.path[..=at])
    }
}

pub(super) fn plain_domain(text: &str) -> String {
    text.trim_matches(['.', '[', ']']).to_ascii_lowercase()
}

impl Cookie {
    /// Reads the value of `Set-Cookie`. A domain or path that it does not name is left empty.
    pub(super) fn parse(header: &[u8], now: i64) -> Option<Self> {
        let mut parts = header.split(|&byte| byte == b';');
        let pair = parts.next()?;
        let (name, value) = pair.split_at(pair.iter().position(|&byte| byte == b'=')?);
        let mut cookie = Self {
            name: name.trim_ascii().to_vec(),
            value: value[1..].trim_ascii().to_vec(),
            domain: String::new(),
            includes_subdomains: false,
            path: String::new(),
            is_secure: false,
            is_http_only: false,
            expires: None,
        };
        let mut by_age = None;
        for attribute in parts.map(String::from_utf8_lossy) {
            let (name, value) = attribute.split_once('=').unwrap_or((&attribute, ""));
            let value = value.trim().trim_matches('"');
            match &*name.trim().to_ascii_lowercase() {
                "domain" => cookie.domain = plain_domain(value),
                "path" if value.starts_with('/') => cookie.path = value.to_owned(),
                "secure" => cookie.is_secure = true,
                "httponly" => cookie.is_http_only = true,
                "expires" => cookie.expires = Timestamp::parse(value).map(Timestamp::to_unix),
                "max-age" => by_age = value.parse().ok().map(|age| now.saturating_add(age)),
                _ => {}
            }
        }
        cookie.expires = by_age.or(cookie.expires);
        cookie.includes_subdomains = !cookie.domain.is_empty();
        cookie.is_well_formed().then_some(cookie)
    }

    /// Whether it can go into a header, and into one line of a jar.
    pub(super) fn is_well_formed(&self) -> bool {
        let texts = [
            &self.name,
            &self.value,
            self.path.as_bytes(),
            self.domain.as_bytes(),
        ];
        !self.name.is_empty()
            && self.name.len() + self.value.len() <= MAX_LENGTH
            && self.path.len() <= MAX_LENGTH
            && !texts.into_iter().flatten().any(u8::is_ascii_control)
    }

    /// The cookie as this place has set it, or `None` if it may not.
    pub(super) fn set_by(mut self, place: &Place<'_>) -> Option<Self> {
        let keeps_prefix = match &self.name {
            name if name.starts_with(b"__Host-") => {
                self.is_secure && self.domain.is_empty() && self.path == "/"
            }
            name => self.is_secure || !name.starts_with(b"__Secure-"),
        };
        // A cookie for all of `co.uk` would reach every site there.
        let is_own_name = self.domain == place.host
            && (place.is_address || psl::domain_str(&self.domain).is_none());
        if self.domain.is_empty() || is_own_name {
            (self.domain, self.includes_subdomains) = (place.host.clone(), false);
        } else if !place.is_within(&self.domain) || site(&self.domain) != site(&place.host) {
            return None;
        }
        if self.path.is_empty() {
            self.path = place.folder().to_owned();
        }
        // The URL may have given the domain and path, and a jar with a bad one could not be read.
        let can_be_saved = self.is_well_formed() && !self.domain.is_empty();
        (can_be_saved && keeps_prefix && (place.is_secure || !self.is_secure)).then_some(self)
    }

    pub(super) fn is_for(&self, place: &Place<'_>) -> bool {
        let rest = place.path.strip_prefix(self.folder());
        (place.host == self.domain || self.includes_subdomains && place.is_within(&self.domain))
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            && (place.is_secure || !self.is_secure)
    }

    /// What makes two cookies the same one, so that the later replaces the earlier.
    pub(super) fn key(&self) -> (&[u8], &str, &str) {
        (&self.name, &self.domain, self.folder())
    }

    pub(super) fn has_expired(&self, now: i64) -> bool {
        self.expires.is_some_and(|time| time <= now)
    }

    fn folder(&self) -> &str {
        self.path.strip_suffix('/').unwrap_or(&self.path)
    }
}

/// The name that someone has registered, such as `example.co.uk`.
pub(super) fn site(host: &str) -> &str {
    match host.parse::<std::net::IpAddr>() {
        Ok(_) => host,
        Err(_) => psl::domain_str(host).unwrap_or(host),
    }
}
