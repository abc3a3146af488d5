//! Host names that could be taken for others.

use unicode_security::skeleton;

use super::finding::{Finding, FindingKind};
use super::slip::{self, Slip};
use crate::{Host, lookalike};

/// Much-imitated sites whose names are unlike any word, so that every near miss is suspect.
const DISTINCTIVE: [&str; 25] = [
    "amazon.com",
    "archive.org",
    "bankofamerica.com",
    "cloudflare.com",
    "debian.org",
    "dropbox.com",
    "facebook.com",
    "floodgap.com",
    "github.com",
    "gitlab.com",
    "google.com",
    "instagram.com",
    "linkedin.com",
    "microsoft.com",
    "mozilla.org",
    "netflix.com",
    "outlook.com",
    "paypal.com",
    "reddit.com",
    "stackoverflow.com",
    "twitter.com",
    "whatsapp.com",
    "wikimedia.org",
    "wikipedia.org",
    "youtube.com",
];

/// Sites with honest neighbours, such as `apply.com` and `mail.com`: only a garbling is suspect.
const WORDLIKE: [&str; 8] = [
    "apple.com",
    "chase.com",
    "ebay.com",
    "gmail.com",
    "icloud.com",
    "naver.com",
    "python.org",
    "yahoo.com",
];

/// The longest name that DNS can hold. It bounds the work on a name of thousands of labels.
const MAX_NAME_LENGTH: usize = 253;

/// The most telling finding about a host name, given the caller's own known hosts.
pub(super) fn check(name: &str, own: &[String]) -> Option<Finding> {
    let unicode = spelled_out(name);
    let known = || {
        let built_in = DISTINCTIVE.into_iter().chain(WORDLIKE);
        own.iter().map(String::as_str).chain(built_in)
    };
    let sites: Vec<&str> = domains(&unicode).collect();
    if known().any(|known| sites.contains(&known)) {
        return None;
    }
    let pairs = || known().flat_map(|known| sites.iter().rev().map(move |&site| (site, known)));
    pairs()
        .find_map(|(site, known)| imitation(site, known))
        .or_else(|| deceptive_label(&unicode))
        .or_else(|| pairs().find_map(|(site, known)| typo(site, known)))
        .or_else(|| pairs().find_map(|(site, known)| borrowed_name(site, known)))
}

/// The name in Unicode, deceptive or not, without a closing dot.
pub(super) fn spelled_out(name: &str) -> String {
    let name = name.trim_end_matches('.');
    lookalike::to_unicode(name).unwrap_or_else(|| name.to_owned())
}

/// `a.b.c`, `b.c` and `c`.
fn domains(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.split_once('.')?.1))
        .filter(|domain| domain.chars().nth(MAX_NAME_LENGTH).is_none())
}

fn imitation(site: &str, known: &str) -> Option<Finding> {
    let shape = |name| skeleton(name).flat_map(char::to_lowercase);
    shape(site).eq(shape(known)).then(|| {
        let message = format!("{} only looks like {}", shown(site), shown(known));
        Finding::new(FindingKind::Lookalike, message)
    })
}

fn deceptive_label(name: &str) -> Option<Finding> {
    let mut labels = name.split('.');
    let label = labels.find(|label| lookalike::is_deceptive(label, name))?;
    let message = format!(
        "{} in the host mixes alphabets, or has letters that imitate Latin ones",
        idna::domain_to_ascii(label).ok()?
    );
    Some(Finding::new(FindingKind::Lookalike, message))
}

fn typo(site: &str, known: &str) -> Option<Finding> {
    let suspect = match slip::between(site, known) {
        Some(Slip::Garbling) => true,
        Some(Slip::Respelling) => !WORDLIKE.contains(&known),
        None => site.strip_prefix("www") == Some(known),
    };
    suspect.then(|| {
        let message = format!("{} is one slip away from {}", shown(site), shown(known));
        Finding::new(FindingKind::Typo, message)
    })
}

/// Finds `paypal.com.evil.example`. One more label is ordinary, as in `amazon.com.br`.
fn borrowed_name(site: &str, known: &str) -> Option<Finding> {
    let owner = site.strip_prefix(known)?.strip_prefix('.')?;
    (known.contains('.') && owner.contains('.')).then(|| {
        let (owner, known) = (shown(owner), shown(known));
        let message = format!("the host belongs to {owner}, not to {known}");
        Finding::new(FindingKind::Disguise, message)
    })
}

/// A name as it is safe to print.
fn shown(name: &str) -> String {
    Host::parse(name).map_or_else(|_| name.escape_default().collect(), |host| host.readable())
}
