//! Type-1 queries over the Bib-1 attributes.

use std::fmt;

use super::ber::{Tag, Value};
use super::diagnostic::Diagnostic;
use super::tag;
use crate::Document;
use crate::content::Words;
use crate::text::{escaped, lossy};

const USE: usize = 1;
const TRUNCATION: usize = 5;
const RIGHT_TRUNCATION: usize = 1;

/// It displays in the prefix query format (PQF).
pub(super) enum Query {
    Term {
        attributes: Vec<(usize, usize)>,
        term: Vec<u8>,
    },
    Pair(Operator, Box<[Query; 2]>),
}

#[derive(Clone, Copy)]
pub(super) enum Operator {
    And,
    Or,
    Not,
}

impl Query {
    /// The query of a search request, if it is of a kind that the mock knows.
    pub(super) fn of(request: &Value) -> Option<Self> {
        let query = request.get(tag::QUERY)?;
        Self::structure(
            query
                .get(tag::TYPE_1)
                .or(query.get(tag::TYPE_101))?
                .children()
                .get(1)?,
        )
    }

    fn structure(value: &Value) -> Option<Self> {
        if let (Tag::Context(1), [left, right, operator]) = (value.tag, value.children()) {
            let operator = match operator.children().first()?.tag {
                Tag::Context(0) => Operator::And,
                Tag::Context(1) => Operator::Or,
                Tag::Context(2) => Operator::Not,
                _ => return None,
            };
            return Some(Self::Pair(
                operator,
                Box::new([Self::structure(left)?, Self::structure(right)?]),
            ));
        }
        let operand = value.get(tag::ATTRIBUTES_PLUS_TERM)?;
        let attribute = |it: &Value| {
            Some((
                it.number(tag::ATTRIBUTE_TYPE)?,
                it.number(tag::ATTRIBUTE_VALUE)?,
            ))
        };
        let text = operand
            .get(tag::GENERAL_TERM)
            .or(operand.get(tag::STRING_TERM))
            .map(|term| term.bytes.clone());
        Some(Self::Term {
            attributes: operand
                .get(tag::ATTRIBUTE_LIST)?
                .children()
                .iter()
                .map(attribute)
                .collect::<Option<_>>()?,
            term: text.or_else(|| Some(operand.number(tag::NUMERIC_TERM)?.to_string().into()))?,
        })
    }

    pub(super) fn matches(&self, document: &Document) -> Result<bool, Diagnostic> {
        match self {
            Self::Pair(operator, sides) => {
                let (left, right) = (sides[0].matches(document)?, sides[1].matches(document)?);
                Ok(match operator {
                    Operator::And => left && right,
                    Operator::Or => left || right,
                    Operator::Not => left && !right,
                })
            }
            Self::Term { attributes, term } => {
                let field = attributes
                    .iter()
                    .find(|(kind, _)| *kind == USE)
                    .map(|(_, field)| *field);
                let words = match field {
                    // Local number and doc-id.
                    Some(12 | 1032) => return Ok(document.id.as_ref() == Some(term)),
                    Some(4) => Words::of(&document.title),
                    // Personal name and author.
                    Some(1 | 1003) => Words::of(&document.author),
                    // Subject, body of text, any, server's choice and anywhere.
                    None | Some(21 | 1010 | 1016 | 1017 | 1035) => document.words(),
                    Some(other) => return Err(Diagnostic::UNSUPPORTED_USE.about(other.to_string())),
                };
                let is_prefix = attributes.contains(&(TRUNCATION, RIGHT_TRUNCATION));
                Ok(words.count(&Words::of(term), is_prefix) > 0)
            }
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pair(operator, sides) => {
                let name = ["and", "or", "not"][*operator as usize];
                write!(f, "@{name} {} {}", sides[0], sides[1])
            }
            Self::Term { attributes, term } => {
                for (kind, value) in attributes {
                    write!(f, "@attr {kind}={value} ")?;
                }
                match escaped(&lossy(term)) {
                    term if term.is_empty() || term.contains(' ') => write!(f, "\"{term}\""),
                    term => f.write_str(&term),
                }
            }
        }
    }
}
