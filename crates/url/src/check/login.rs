//! Users that pose as hosts, and what travels unencrypted.

use super::finding::{Finding, FindingKind};
use crate::{Host, Url, percent, scheme};

/// Endings that tell a site's name from a person's, such as `ann.smith`.
const SITE_ENDINGS: [&str; 16] = [
    "app", "bank", "biz", "com", "dev", "edu", "example", "gov", "info", "int", "mil", "net",
    "online", "org", "shop", "test",
];

pub(super) fn disguise(url: &Url) -> Option<Finding> {
    let user = percent::decode_lossy(url.user()?);
    let lead = user.split(['/', '\\', '?', '#', '@', '&', ' ']).next()?;
    let posing = Host::parse(lead).ok()?;
    let host = url.host()?;
    (&posing != host && reads_as_site(&posing, lead, scheme::is_web(url.scheme()))).then(|| {
        let (host, posing) = (host.readable(), posing.readable());
        let message = format!("the host is {host}; {posing}, before the @, is only a user name");
        Finding::new(FindingKind::Disguise, message)
    })
}

/// Off the web users are common, so a country's ending is not enough: `ftp://ann.li@host`.
fn reads_as_site(host: &Host, written: &str, web: bool) -> bool {
    let Host::Name(name) = host else {
        return written.split('.').count() == 4;
    };
    let Some((_, ending)) = name.trim_end_matches('.').rsplit_once('.') else {
        return false;
    };
    let country = ending.len() == 2 || ending.starts_with("xn--");
    name.starts_with("www.") || SITE_ENDINGS.contains(&ending) || (web && country)
}

pub(super) fn exposed_password(url: &Url) -> Option<Finding> {
    // By custom the password of anonymous FTP is a mail address, and no secret.
    let anonymous = url.scheme() == "ftp" && matches!(url.user(), Some("anonymous" | "ftp"));
    let secret = url.password().is_some_and(|password| !password.is_empty()) && !anonymous;
    (secret && is_unencrypted(url)).then(|| {
        let message = format!("{}: sends the password unencrypted", url.scheme());
        Finding::new(FindingKind::ExposedPassword, message)
    })
}

pub(super) fn no_tls(url: &Url) -> Option<Finding> {
    is_unencrypted(url).then(|| {
        let mut message = format!("{}: has no TLS", url.scheme());
        if let Some(twin) = tls_twin(url.scheme()) {
            message += &format!("; the server may also offer {twin}:");
        }
        Finding::new(FindingKind::NoTls, message)
    })
}

fn is_unencrypted(url: &Url) -> bool {
    match url.scheme() {
        "telnet" | "tn3270" | "wais" | "z39.50r" | "z39.50s" => true,
        // A file on another host is fetched by FTP.
        "file" => url.host().is_some_and(|h| h.to_string() != "localhost"),
        scheme => tls_twin(scheme).is_some(),
    }
}

fn tls_twin(scheme: &str) -> Option<&'static str> {
    Some(match scheme {
        "http" => "https",
        "ws" => "wss",
        "ftp" => "ftps",
        "gopher" => "gophers",
        "news" => "snews",
        "nntp" => "nntps",
        _ => return None,
    })
}
