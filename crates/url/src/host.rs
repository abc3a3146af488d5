//! Hosts: names, international or not, and addresses.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::str::FromStr;

use idna::AsciiDenyList;

use crate::{ParseError, ParseErrorKind, lookalike, percent};

/// The host of a URL. It displays as it stands in a URL, an IPv6 address in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Host {
    /// A name in lower-case ASCII, with international labels in their `xn--` form.
    Name(String),
    /// An IPv4 address.
    Ipv4(Ipv4Addr),
    /// An IPv6 address.
    Ipv6(Ipv6Addr),
}

/// What is wrong with a host, and in which of its bytes.
pub(crate) type HostFault = (ParseErrorKind, Range<usize>);

impl Host {
    /// Reads a name in any script, an IPv4 address, or an IPv6 address with or without brackets.
    ///
    /// Like a browser or the system's resolver, it reads `0x7f.1` and `2130706433` as 127.0.0.1.
    ///
    /// ```
    /// let host = anyget_url::Host::parse("BÜCHER.example")?;
    /// assert_eq!(host.to_string(), "xn--bcher-kva.example");
    /// assert_eq!(host.readable(), "bücher.example");
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        if let Ok(address) = text.parse() {
            return Ok(Self::Ipv6(address));
        }
        Self::read(text).map_err(|(kind, span)| ParseError::new(kind, text, span))
    }

    /// The host in its own script, but for labels that could pass for something else.
    pub fn readable(&self) -> String {
        match self {
            Self::Name(name) => lookalike::readable_name(name),
            address => address.to_string(),
        }
    }

    pub(crate) fn read(text: &str) -> Result<Self, HostFault> {
        let whole = |kind| (kind, 0..text.len());
        if text.is_empty() {
            return Err(whole(ParseErrorKind::MissingHost));
        }
        if let Some(inner) = text.strip_prefix('[') {
            let address = inner.strip_suffix(']').and_then(|inner| inner.parse().ok());
            return address.map(Self::Ipv6).ok_or(whole(ParseErrorKind::Ipv6));
        }
        let Some(name) = to_ascii(text) else {
            let culprit = text.find(|c| c != '%' && is_forbidden(c));
            let span = culprit.map_or(0..text.len(), |at| at..at + 1);
            return Err((ParseErrorKind::HostName, span));
        };
        if ends_in_number(&name) {
            let address = parse_ipv4(&name);
            return address.map(Self::Ipv4).ok_or(whole(ParseErrorKind::Ipv4));
        }
        Ok(Self::Name(name))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Ipv4(address) => write!(f, "{address}"),
            Self::Ipv6(address) => write!(f, "[{address}]"),
        }
    }
}

impl FromStr for Host {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

fn is_forbidden(c: char) -> bool {
    c.is_ascii_control()
        || matches!(
            c,
            ' ' | '#' | '%' | '/' | ':' | '<' | '>' | '?' | '@' | '[' | '\\' | ']' | '^' | '|'
        )
}

fn to_ascii(text: &str) -> Option<String> {
    let decoded = percent::decode(text);
    let name = if decoded.is_ascii() {
        // DNS can hold an `xn--` label that is not sound IDNA, and browsers will look it up.
        String::from_utf8(decoded.to_ascii_lowercase()).ok()?
    } else {
        idna::domain_to_ascii_cow(&decoded, AsciiDenyList::URL)
            .ok()?
            .into_owned()
    };
    (!name.is_empty() && !name.contains(is_forbidden)).then_some(name)
}

fn dotted_parts(name: &str) -> std::str::Split<'_, char> {
    name.strip_suffix('.').unwrap_or(name).split('.')
}

fn ends_in_number(name: &str) -> bool {
    let last = dotted_parts(name).next_back().unwrap_or_default();
    match last.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|b| b.is_ascii_hexdigit()),
        None => !last.is_empty() && last.bytes().all(|b| b.is_ascii_digit()),
    }
}

/// Reads the forms of `inet_aton`: up to four numbers, of which the last fills the bytes left over.
fn parse_ipv4(name: &str) -> Option<Ipv4Addr> {
    let mut parts = dotted_parts(name);
    let last = parse_ipv4_number(parts.next_back()?)?;
    let mut octets = last.to_be_bytes();
    for (index, part) in parts.enumerate() {
        if index == 3 || octets[index] != 0 {
            return None;
        }
        octets[index] = u8::try_from(parse_ipv4_number(part)?).ok()?;
    }
    Some(octets.into())
}

fn parse_ipv4_number(text: &str) -> Option<u32> {
    let (digits, radix) = match text.strip_prefix("0x") {
        Some("") => return Some(0),
        Some(digits) => (digits, 16),
        None if text.starts_with('0') => (text, 8),
        None => (text, 10),
    };
    if digits.starts_with('+') {
        return None;
    }
    u32::from_str_radix(digits, radix).ok()
}
