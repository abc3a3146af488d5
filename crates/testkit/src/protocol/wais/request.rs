//! What a WAIS client asks for.

use std::fmt;
use std::ops::Range;

use super::codec::{Elements, HEADER_SIZE, INIT, SEARCH, tag};
use crate::text::{escaped, lossy, parse, split_at_byte};

/// A search's three set sizes and its replace flag, none of which a server uses.
const FIXED_SEARCH_FIELDS: usize = 10;

const SEARCH_TAGS: [u32; 7] = [
    tag::REFERENCE_ID,
    tag::RESULT_SET,
    tag::DATABASES,
    tag::ELEMENT_SETS,
    tag::QUERY_TYPE,
    tag::QUERY,
    tag::USER_INFORMATION,
];

pub(super) enum Request<'a> {
    Init {
        options: u8,
        record_size: u64,
    },
    Query {
        database: &'a [u8],
        reference: Option<&'a [u8]>,
        query: Query<'a>,
    },
    /// What freeWAIS answers with an empty packet.
    NotUnderstood,
    /// What makes it close the connection.
    Fatal,
}

pub(super) enum Query<'a> {
    Search {
        words: &'a [u8],
        examples: Vec<&'a [u8]>,
        max_hits: u64,
    },
    Retrieval {
        id: &'a [u8],
        part: Option<(Unit, Range<u64>)>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Bytes,
    Lines,
}

impl<'a> Request<'a> {
    pub(super) fn parse(packet: &'a [u8]) -> Self {
        if !packet[..10].iter().all(u8::is_ascii_digit)
            || !matches!(packet[10..12], [b'z', b'1' | b'2'])
        {
            return Self::Fatal;
        }
        let request = match &packet[HEADER_SIZE..] {
            [_, _, INIT, rest @ ..] => Self::init(rest),
            [_, _, SEARCH, rest @ ..] => rest.get(FIXED_SEARCH_FIELDS..).and_then(Self::query),
            _ => None,
        };
        request.unwrap_or(Self::NotUnderstood)
    }

    fn init(input: &[u8]) -> Option<Self> {
        let elements = Elements::parse(input)?;
        let is_known =
            |(tag, _): &(u32, _)| (tag::REFERENCE_ID..=tag::IMPLEMENTATION_VERSION).contains(tag);
        elements.0.iter().all(is_known).then_some(Self::Init {
            options: *elements.get(tag::OPTIONS)?.first()?,
            record_size: elements.number(tag::RECORD_SIZE)?,
        })
    }

    fn query(input: &'a [u8]) -> Option<Self> {
        let elements = Elements::parse(input)?;
        elements
            .0
            .iter()
            .all(|(tag, _)| SEARCH_TAGS.contains(tag))
            .then_some(())?;
        let query = match elements.get(tag::QUERY_TYPE)? {
            b"3" => Query::search(&Elements::parse(elements.get(tag::USER_INFORMATION)?)?),
            b"1" => Query::retrieval(&Elements::parse(elements.get(tag::QUERY)?)?),
            _ => return None,
        };
        Some(query.map_or(Self::Fatal, |query| Self::Query {
            database: split_at_byte(elements.get(tag::DATABASES).unwrap_or_default(), 0x1f).0,
            reference: elements.get(tag::REFERENCE_ID),
            query,
        }))
    }
}

impl<'a> Query<'a> {
    fn search(information: &Elements<'a>) -> Option<Self> {
        Some(Self::Search {
            words: information.get(tag::SEED_WORDS).unwrap_or_default(),
            examples: information.all(tag::DOC_ID).collect(),
            max_hits: information.number(tag::MAX_HITS)?,
        })
    }

    /// Like freeWAIS, this goes by the position of the terms and evaluates nothing.
    fn retrieval(expression: &Elements<'a>) -> Option<Self> {
        let terms: Vec<_> = expression
            .all(tag::ATTRIBUTES)
            .zip(expression.all(tag::TERM))
            .collect();
        let [(_, id), (second, _), ref bounds @ ..] = terms[..] else {
            return None;
        };
        second.starts_with(b"wt").then_some(())?;
        let part = match *bounds {
            [(attributes, start), (_, end), ..] => {
                let (start, end): (u64, u64) = (parse(start)?, parse(end)?);
                (start <= end).then_some(())?;
                match attributes {
                    [b'w', b'b', ..] => Some((Unit::Bytes, start..end)),
                    [b'w', b'l', ..] => Some((Unit::Lines, start..end)),
                    _ => None,
                }
            }
            _ => None,
        };
        Some(Self::Retrieval { id, part })
    }
}

impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |bytes| escaped(&lossy(bytes));
        match self {
            Self::Init { .. } => f.write_str("init"),
            Self::NotUnderstood | Self::Fatal => f.write_str("unreadable"),
            Self::Query {
                database, query, ..
            } => match query {
                Query::Search { words, .. } => {
                    write!(f, "search {} {}", shown(database), shown(words))
                }
                Query::Retrieval { id, part } => {
                    write!(f, "retrieve {} ", shown(database))?;
                    if let Some((_, range)) = part {
                        write!(f, "{range:?} ")?;
                    }
                    write!(f, "{}", id.escape_ascii())
                }
            },
        }
    }
}
