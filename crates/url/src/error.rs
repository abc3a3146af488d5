//! Why a text is not a URL, and where.

use std::fmt;
use std::ops::Range;

use crate::invisible::is_invisible;
use crate::{MAX_URL_LENGTH, PASSWORD_MASK, scheme};

/// How many characters an error quotes of the fault, and of the text on each side of it.
const QUOTED_CHARS: usize = 60;

/// What is wrong with a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// There is no text.
    Empty,
    /// The URL is longer than [`MAX_URL_LENGTH`].
    TooLong,
    /// The scheme is missing or ill-formed.
    Scheme,
    /// The scheme, a user or a port calls for a host, and there is none.
    MissingHost,
    /// The host is not a possible name.
    HostName,
    /// The host ends in a number, but is not an IPv4 address.
    Ipv4,
    /// The host is in brackets or has colons, but is not an IPv6 address.
    Ipv6,
    /// The port is not a number from 0 to 65535.
    Port,
    /// A password seems to hold a character that must be encoded.
    Password,
    /// The base has no hierarchy in which to resolve a relative reference.
    Base,
    /// A file's path can't be made absolute.
    FilePath,
}

impl fmt::Display for ParseErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "the URL is empty",
            Self::TooLong => {
                return write!(f, "the URL is longer than {} KiB", MAX_URL_LENGTH / 1024);
            }
            Self::Scheme => "a URL must start with a scheme (such as http: or gopher:)",
            Self::MissingHost => "the host is missing (it comes after //)",
            Self::HostName => "a host name can't be written like this",
            Self::Ipv4 => "an IPv4 address must be four numbers from 0 to 255",
            Self::Ipv6 => "an IPv6 address must look like [2001:db8::1], with no zone",
            Self::Port => "the port must be a number from 0 to 65535",
            Self::Password => "in a password, write / as %2F, ? as %3F, # as %23 and \\ as %5C",
            Self::Base => "the base URL has no path in which to resolve a relative reference",
            Self::FilePath => "the path is empty, or the current folder can't be found",
        })
    }
}

/// A text that can't be read as a URL. It quotes the place, and never holds a password.
///
/// ```
/// let error = anyget_url::Url::parse("ftp://ann:secret@host.example:2l/").unwrap_err();
/// assert_eq!(error.text(), "ftp://ann:***@host.example:2l/");
/// assert_eq!(&error.text()[error.span()], "2l");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    kind: ParseErrorKind,
    text: String,
    span: Range<usize>,
}

impl ParseError {
    /// An error about the bytes `span` of `input`.
    pub(crate) fn new(kind: ParseErrorKind, input: &str, span: Range<usize>) -> Self {
        let (masked, span) = mask_password(input, span);
        let before = &masked[..span.start];
        let mut text = String::new();
        match before.char_indices().nth_back(QUOTED_CHARS) {
            Some((cut, _)) => text.extend("...".chars().chain(before[cut..].chars().map(visible))),
            None => text.extend(before.chars().map(visible)),
        }
        let start = text.len();
        push_clipped(&mut text, &masked[span.clone()]);
        let end = text.len();
        push_clipped(&mut text, &masked[span.end..]);
        Self {
            kind,
            text,
            span: start..end,
        }
    }

    /// An error about all of `input`.
    pub(crate) fn whole(kind: ParseErrorKind, input: &str) -> Self {
        Self::new(kind, input, 0..input.len())
    }

    /// What is wrong.
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// The text around the fault, fit to show: shortened, with no password or control character.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of [`text`](Self::text) that are at fault; empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, text, span } = self;
        let (before, fault) = (&text[..span.start], &text[span.clone()]);
        match (before, fault) {
            _ if text.is_empty() => write!(f, "{kind}"),
            _ if fault == text => write!(f, "{kind}: \"{text}\""),
            ("", "") => write!(f, "{kind}: at the start of \"{text}\""),
            (_, "") => write!(f, "{kind}: after \"{before}\""),
            _ => {
                let column = before.chars().count() + 1;
                write!(f, "{kind}: \"{fault}\" at character {column} of \"{text}\"")
            }
        }
    }
}

impl std::error::Error for ParseError {}

/// Hides all that might be a password. The text is ill-formed, so this errs towards hiding more.
fn mask_password(input: &str, span: Range<usize>) -> (String, Range<usize>) {
    let Some(secret) = possible_password(input) else {
        return (input.to_owned(), span);
    };
    let mask_end = secret.start + PASSWORD_MASK.len();
    let moved = |offset: usize, if_hidden: usize| match offset {
        _ if offset < secret.start => offset,
        _ if offset <= secret.end => if_hidden,
        _ => offset - secret.end + mask_end,
    };
    let masked = [&input[..secret.start], PASSWORD_MASK, &input[secret.end..]].concat();
    (
        masked,
        moved(span.start, secret.start)..moved(span.end, mask_end),
    )
}

fn possible_password(input: &str) -> Option<Range<usize>> {
    let login = match scheme::split(input) {
        Some((scheme, rest)) if rest.starts_with("//") => scheme.len() + 1,
        _ => 0,
    };
    let end = input.rfind('@')?;
    let colon = login + input.get(login..end)?.find(':')?;
    Some(colon + 1..end)
}

fn push_clipped(out: &mut String, text: &str) {
    let mut chars = text.chars();
    out.extend(chars.by_ref().take(QUOTED_CHARS).map(visible));
    if chars.next().is_some() {
        out.push_str("...");
    }
}

fn visible(c: char) -> char {
    if c != ' ' && is_invisible(c) {
        char::REPLACEMENT_CHARACTER
    } else {
        c
    }
}
