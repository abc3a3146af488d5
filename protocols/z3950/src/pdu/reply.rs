//! The replies. Elements that are not needed are skipped.

use anyget_core::{Error, ErrorKind, Result};

use super::diagnostic::Diagnostic;
use super::tag::{CLOSE, CLOSE_REASON, PROTOCOL_VERSION};
use crate::ber::{BerError, Element, Tag};
use crate::record::Record;
use crate::syntax::Syntax;
use crate::text;

#[derive(Debug, PartialEq)]
pub(crate) struct Init {
    pub(crate) accepted: bool,
    pub(crate) speaks_version_3: bool,
    /// The server program's name and version.
    pub(crate) implementation: String,
    pub(crate) diagnostic: Option<Diagnostic>,
}

/// A record, or the diagnostic that the server sent in its place.
pub(crate) type Item = std::result::Result<Record, Diagnostic>;

/// Some records, or the reason why there are none.
pub(crate) type Batch = std::result::Result<Vec<Item>, Diagnostic>;

pub(crate) fn init(message: &[u8]) -> Result<Init> {
    const INIT_RESPONSE: Tag = Tag::context(21);
    const RESULT: Tag = Tag::context(12);
    const NAME_AND_VERSION: [Tag; 2] = [Tag::context(111), Tag::context(112)];
    let reply = expect(message, INIT_RESPONSE)?;
    let implementation: Vec<_> = NAME_AND_VERSION
        .into_iter()
        .filter_map(|tag| reply.child(tag))
        .map(Element::octets)
        .collect();
    Ok(Init {
        accepted: reply
            .child(RESULT)
            .ok_or(BerError::Missing("result"))?
            .boolean(),
        speaks_version_3: reply
            .child(PROTOCOL_VERSION)
            .is_some_and(|versions| versions.bit(2)),
        implementation: text::label(&implementation.join(&b' ')),
        diagnostic: Diagnostic::find(reply),
    })
}

/// The number of hits.
pub(crate) fn search(message: &[u8]) -> Result<u64> {
    const SEARCH_RESPONSE: Tag = Tag::context(23);
    const STATUS: Tag = Tag::context(22);
    const RESULT_COUNT: Tag = Tag::context(23);
    let reply = expect(message, SEARCH_RESPONSE)?;
    let count = reply
        .child(RESULT_COUNT)
        .ok_or(BerError::Missing("count of hits"))?
        .integer()?;
    let succeeded = reply.child(STATUS).is_none_or(Element::boolean);
    match failure(reply) {
        // Some servers report success whatever happened. With hits, though, it is a mere warning.
        Some(diagnostic) if !succeeded || count <= 0 => Err(diagnostic.into()),
        None if !succeeded => Err(Error::new(
            ErrorKind::Server,
            "the search failed, and the server gave no reason",
        )),
        _ => Ok(u64::try_from(count)
            .map_err(|_| BerError::Malformed("the count of hits is negative"))?),
    }
}

/// At least one record, and at most the `count` that were asked for.
pub(crate) fn present(message: &[u8], count: u32, asked: &Syntax) -> Result<Batch> {
    const PRESENT_RESPONSE: Tag = Tag::context(25);
    const RECORDS: Tag = Tag::context(28);
    let reply = expect(message, PRESENT_RESPONSE)?;
    let records = reply.child(RECORDS).into_iter().flat_map(Element::children);
    let items: Vec<_> = records
        .take(count as usize)
        .map(|record| item(record, asked))
        .collect::<Result<_, _>>()?;
    match failure(reply) {
        _ if !items.is_empty() => Ok(Ok(items)),
        Some(diagnostic) => Ok(Err(diagnostic)),
        None => Err(Error::new(
            ErrorKind::Server,
            "the server sent no records, and gave no reason",
        )),
    }
}

fn expect(message: &[u8], wanted: Tag) -> Result<Element<'_>> {
    const ACCESS_CONTROL: Tag = Tag::context(28);
    let reply = Element::parse(message)?;
    match reply.tag {
        tag if tag == wanted => Ok(reply),
        CLOSE => Err(closed(reply)),
        ACCESS_CONTROL => Err(Error::new(
            ErrorKind::Login,
            "the server sent a security challenge, which is not supported",
        )),
        other => {
            let (found, wanted) = (other.number(), wanted.number());
            let message =
                format!("the server sent a Z39.50 message of type {found} in place of {wanted}");
            Err(Error::new(ErrorKind::Protocol, message))
        }
    }
}

fn closed(close: Element<'_>) -> Error {
    const INFORMATION: Tag = Tag::context(3);
    let (kind, reason) = match close.child(CLOSE_REASON).map(Element::integer) {
        Some(Ok(1)) => (ErrorKind::Unavailable, ", as it is shutting down"),
        Some(Ok(2)) => (ErrorKind::Server, ", for a fault of its own"),
        Some(Ok(3)) => (ErrorKind::AccessDenied, ", as a limit on cost was reached"),
        Some(Ok(4)) => (ErrorKind::Unavailable, ", for lack of resources"),
        Some(Ok(5)) => (ErrorKind::AccessDenied, ", for security"),
        Some(Ok(6)) => (
            ErrorKind::Protocol,
            ", as it did not understand the request",
        ),
        Some(Ok(7)) => (ErrorKind::Timeout, ", as it was idle"),
        _ => (ErrorKind::CutShort, ""),
    };
    let words = close
        .child(INFORMATION)
        .map(Element::octets)
        .unwrap_or_default();
    Error::new(kind, format!("the server ended the session{reason}"))
        .with_reply(None, text::label(&words))
}

/// The diagnostic that concerns a whole request, or the first of several.
fn failure(reply: Element<'_>) -> Option<Diagnostic> {
    const ONE: Tag = Tag::context(130);
    const SEVERAL: Tag = Tag::context(205);
    let diagnostics = reply.child(ONE).or_else(|| reply.child(SEVERAL))?;
    Some(Diagnostic::find(diagnostics).unwrap_or_default())
}

fn item(named_record: Element<'_>, asked: &Syntax) -> Result<Item, BerError> {
    const RECORD: Tag = Tag::context(1);
    const RETRIEVED: Tag = Tag::context(1);
    const SURROGATE: Tag = Tag::context(2);
    let choice = named_record
        .child(RECORD)
        .and_then(Element::inner)
        .ok_or(BerError::Missing("record"))?;
    match choice.tag {
        // Some servers let the choice's tag replace that of the EXTERNAL.
        RETRIEVED => external(choice.child(Tag::EXTERNAL).unwrap_or(choice), asked).map(Ok),
        SURROGATE => Ok(Err(Diagnostic::find(choice).unwrap_or_default())),
        _ => Err(BerError::Malformed(
            "a record comes in fragments, which were not asked for",
        )),
    }
}

fn external(external: Element<'_>, asked: &Syntax) -> Result<Record, BerError> {
    const STRUCTURED: Tag = Tag::context(0);
    const OCTETS: Tag = Tag::context(1);
    const STRINGS: [Tag; 3] = [Tag::GENERAL_STRING, Tag::VISIBLE_STRING, Tag::OCTET_STRING];
    let syntax = external.child(Tag::OID).map(Element::oid).transpose()?;
    let content = match (external.child(OCTETS), external.child(STRUCTURED)) {
        (Some(octets), _) => octets.octets(),
        (None, Some(structured)) => match structured.inner() {
            Some(string) if STRINGS.contains(&string.tag) => string.octets(),
            _ => structured.content().to_vec(),
        },
        (None, None) => return Err(BerError::Missing("record's content")),
    };
    Ok(Record {
        syntax: syntax.unwrap_or_else(|| asked.oid.clone()).into(),
        content: content.into(),
    })
}
