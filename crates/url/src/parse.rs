//! From text to a `Url`: the syntax of RFC 3986, with a browser's patience.

use std::borrow::Cow;
use std::ops::Range;

use crate::url::{Authority, Parts};
use crate::{Host, MAX_URL_LENGTH, ParseError, ParseErrorKind, Url, percent, scheme};

impl Url {
    /// Reads an absolute URL of any scheme. For what a person typed, see [`guess`](Self::guess).
    ///
    /// The scheme and host become lower-case ASCII. Blanks, letters outside ASCII and other
    /// characters that can't travel are percent-encoded; line breaks, and blanks at either end, are
    /// dropped. The rest stays as written, `..` and escapes too.
    ///
    /// ```
    /// let url = anyget_url::Url::parse("GOPHER://Bücher.example/0/../read me")?;
    /// assert_eq!(url.as_str(), "gopher://xn--bcher-kva.example/0/../read%20me");
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = tidy(text, "")?;
        if text.is_empty() {
            return Err(ParseError::whole(ParseErrorKind::Empty, ""));
        }
        let Some((scheme, rest)) = scheme::split(&text) else {
            return Err(ParseError::whole(ParseErrorKind::Scheme, &text));
        };
        parse_absolute(&text, &lower_case(scheme), rest)
    }
}

pub(crate) fn lower_case(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|b| b.is_ascii_uppercase()) {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        Cow::Borrowed(text)
    }
}

/// Drops what pasting adds to a reference, which has `base_scheme` unless it names its own.
pub(crate) fn tidy<'a>(text: &'a str, base_scheme: &str) -> Result<Cow<'a, str>, ParseError> {
    let text = text.trim_matches(|c| c <= ' ');
    if text.len() > MAX_URL_LENGTH {
        return Err(ParseError::whole(ParseErrorKind::TooLong, text));
    }
    if !text.bytes().any(|b| matches!(b, b'\t' | b'\r' | b'\n')) {
        return Ok(Cow::Borrowed(text));
    }
    let bare = text.replace(['\t', '\r', '\n'], "");
    let is_web = |text: &str| {
        let scheme = scheme::split(text).map_or(base_scheme, |(scheme, _)| scheme);
        scheme::is_web(&lower_case(scheme))
    };
    // Off the web a tab can mean something: in gopher it starts the search words.
    Ok(Cow::Owned(if is_web(&bare) || is_web(text) {
        bare
    } else {
        text.replace(['\r', '\n'], "")
    }))
}

/// Parses `rest`, the end of `input` that follows the scheme's colon or starts with `//`.
pub(crate) fn parse_absolute(input: &str, scheme: &str, rest: &str) -> Result<Url, ParseError> {
    let (authority, tail) = split_authority(scheme, rest);
    let start = input.len() - tail.len() - authority.map_or(0, str::len);
    let fail = |(kind, span): Fault| {
        let kind = blame_password(kind, authority.unwrap_or_default(), tail);
        ParseError::new(kind, input, start + span.start..start + span.end)
    };

    let (login, address) = split_login(authority.unwrap_or_default());
    let offset = authority.map_or(0, str::len) - address.len();
    let required = scheme::needs_host(scheme) || login.user.is_some();
    let (host, port) = parse_address(address, required)
        .map_err(|(kind, span)| fail((kind, offset + span.start..offset + span.end)))?;

    let tail = unwrap_message_id(scheme, tail);
    let (path, query, fragment) = split_tail(scheme, &tail);
    let parts = Parts {
        scheme,
        authority: authority.map(|_| Authority {
            host: host.as_ref(),
            port,
            ..login
        }),
        path: &path,
        query,
        fragment,
    };
    within_limit(parts.build())
}

pub(crate) fn within_limit(url: Url) -> Result<Url, ParseError> {
    if url.as_str().len() > MAX_URL_LENGTH {
        return Err(ParseError::whole(ParseErrorKind::TooLong, url.as_str()));
    }
    Ok(url)
}

/// What is wrong, and in which bytes.
type Fault = (ParseErrorKind, Range<usize>);

/// Splits off the authority, if there is one, from the path and all that follows.
fn split_authority<'a>(scheme: &str, rest: &'a str) -> (Option<&'a str>, &'a str) {
    let web = scheme::is_web(scheme);
    let rest = match rest.strip_prefix("//") {
        _ if web => rest.trim_start_matches(['/', '\\']),
        Some(rest) => rest,
        None => return (None, rest),
    };
    let end = rest.find(|c| matches!(c, '/' | '?' | '#') || (web && c == '\\'));
    let (authority, tail) = rest.split_at(end.unwrap_or(rest.len()));
    (Some(authority), tail)
}

/// Splits at the last `@`, as users and passwords are often mail addresses.
fn split_login(authority: &str) -> (Authority<'_>, &str) {
    let Some((login, address)) = authority.rsplit_once('@') else {
        return (Authority::default(), authority);
    };
    let (user, password) = split_optional(login, ':');
    let login = Authority {
        user: Some(user),
        password,
        ..Authority::default()
    };
    (login, address)
}

fn parse_address(address: &str, required: bool) -> Result<(Option<Host>, Option<u16>), Fault> {
    if address.is_empty() && !required {
        return Ok((None, None));
    }
    let host_end = if address.starts_with('[') {
        address.find("]:").map(|bracket| bracket + 1)
    } else if address.parse::<std::net::Ipv6Addr>().is_ok() {
        return Err((ParseErrorKind::Ipv6, 0..address.len()));
    } else {
        address.find(':')
    };
    let (host, port) = address.split_at(host_end.unwrap_or(address.len()));
    let host = Host::read(host)?;
    let port = match port.strip_prefix(':') {
        None | Some("") => None,
        Some(digits) => {
            let number = digits.parse().ok().filter(|_| !digits.starts_with('+'));
            let span = address.len() - digits.len()..address.len();
            Some(number.ok_or((ParseErrorKind::Port, span))?)
        }
    };
    Ok((Some(host), port))
}

/// In `ftp://ann:a/b@host`, the fault shows as the port `a`, but lies in the password.
fn blame_password(kind: ParseErrorKind, authority: &str, tail: &str) -> ParseErrorKind {
    if kind == ParseErrorKind::Port && !authority.contains(']') && tail.contains('@') {
        ParseErrorKind::Password
    } else {
        kind
    }
}

/// Turns `<id@host>`, copied from a news header and so not encoded, into the form of RFC 5538.
fn unwrap_message_id<'a>(scheme: &str, tail: &'a str) -> Cow<'a, str> {
    if scheme::is_news(scheme)
        && let Some((root @ ("" | "/"), rest)) = tail.split_once('<')
        && let Some((id, after)) = rest.split_once('>')
        && id.contains('@')
    {
        return Cow::Owned([root, &percent::encode_segment(id.as_bytes()), after].concat());
    }
    Cow::Borrowed(tail)
}

/// Splits into path, query and fragment.
pub(crate) fn split_tail<'a>(
    scheme: &str,
    tail: &'a str,
) -> (Cow<'a, str>, Option<&'a str>, Option<&'a str>) {
    let (rest, fragment) = split_optional(tail, '#');
    let (path, query) = split_optional(rest, '?');
    let path = if scheme::is_web(scheme) && path.contains('\\') {
        Cow::Owned(path.replace('\\', "/"))
    } else {
        Cow::Borrowed(path)
    };
    (path, query, fragment)
}

fn split_optional(text: &str, delimiter: char) -> (&str, Option<&str>) {
    match text.split_once(delimiter) {
        Some((before, after)) => (before, Some(after)),
        None => (text, None),
    }
}
