//! Prefix Query Format, the notation for type-1 queries that YAZ made common.

use super::lexer::{Token, tokens};
use super::tree::{Attribute, AttributeValue, Node, Operator, Proximity, Query, Term};
use crate::ber::Oid;

/// How deep operators may nest. With the elements around them, this keeps a request within the
/// depth that we ourselves accept.
const MAX_NESTING: usize = 50;

/// How many attributes one term may have.
const MAX_ATTRIBUTES: usize = 32;

/// The registered attribute sets, from 1.2.840.10003.3.1 on, without their hyphens.
const ATTRIBUTE_SETS: [&str; 19] = [
    "bib1",
    "exp1",
    "ext1",
    "ccl1",
    "gils",
    "stas",
    "collections",
    "cimi",
    "geo",
    "zbig",
    "util",
    "xd1",
    "zthes",
    "fin1",
    "dan1",
    "holdings",
    "marc",
    "bib2",
    "zeerex",
];

/// What `@attr` and `@term` have set for the operand that follows them.
#[derive(Debug, Clone, Default)]
struct Scope {
    attributes: Vec<Attribute>,
    term_type: TermType,
    depth: usize,
}

#[derive(Debug, Clone, Copy, Default)]
enum TermType {
    #[default]
    General,
    Numeric,
    String,
    Null,
}

pub(super) fn parse(text: &[u8]) -> Result<Query, String> {
    tokens(text)
        .and_then(|tokens| Parser(tokens.into_iter().peekable()).query())
        .map_err(|reason| format!("the PQF query is wrong: {reason}"))
}

struct Parser(std::iter::Peekable<std::vec::IntoIter<Token>>);

impl Parser {
    fn query(mut self) -> Result<Query, String> {
        let set = match self
            .0
            .next_if(|token| token.is_keyword && token.text == b"@attrset")
        {
            Some(_) => Some(attribute_set(&self.expect("an attribute set")?)?),
            None => None,
        };
        let mut query = Query::bib1(self.node(Scope::default())?);
        if let Some(extra) = self.0.next() {
            return Err(format!(
                "{extra} is left over; quote a phrase, or join terms with @and"
            ));
        }
        query.attribute_set = set.unwrap_or(query.attribute_set);
        Ok(query)
    }

    fn node(&mut self, mut scope: Scope) -> Result<Node, String> {
        loop {
            let token = self.expect("a term")?;
            if !token.is_keyword {
                return Ok(Node::Term(scope.attributes, term(token, scope.term_type)?));
            }
            match token.as_str() {
                "@attr" => scope.set(self.attribute()?)?,
                "@term" => scope.term_type = self.term_type()?,
                "@set" => return Ok(Node::ResultSet(self.expect("a result set")?.text)),
                "@and" => return self.join(Operator::And, scope),
                "@or" => return self.join(Operator::Or, scope),
                "@not" => return self.join(Operator::AndNot, scope),
                "@prox" => {
                    let proximity = self.proximity()?;
                    return self.join(Operator::Near(proximity), scope);
                }
                _ => {
                    return Err(format!(
                        "{token} is not @and, @or, @not, @prox, @attr, @term or @set"
                    ));
                }
            }
        }
    }

    fn join(&mut self, operator: Operator, mut scope: Scope) -> Result<Node, String> {
        scope.depth += 1;
        if scope.depth > MAX_NESTING {
            return Err(format!("its operators nest more than {MAX_NESTING} deep"));
        }
        let operands = [self.node(scope.clone())?, self.node(scope)?];
        Ok(Node::Join(operator, Box::new(operands)))
    }

    /// `[SET] TYPE=VALUE`
    fn attribute(&mut self) -> Result<Attribute, String> {
        const WANTED: &str = "an attribute such as 1=4";
        let mut token = self.expect(WANTED)?;
        let mut set = None;
        if !token.text.contains(&b'=') {
            set = Some(attribute_set(&token).map_err(|_| misplaced(&token, WANTED))?);
            token = self.expect(WANTED)?;
        }
        let (kind, value) = token
            .as_str()
            .split_once('=')
            .and_then(|(kind, value)| Some((kind.parse().ok()?, value)))
            .filter(|(_, value)| !value.is_empty())
            .ok_or_else(|| misplaced(&token, WANTED))?;
        let value = value.parse().map_or_else(
            |_| AttributeValue::Name(value.into()),
            AttributeValue::Number,
        );
        Ok(Attribute { set, kind, value })
    }

    fn term_type(&mut self) -> Result<TermType, String> {
        self.choose("general, numeric, string or null", |word| match word {
            "general" => Some(TermType::General),
            "numeric" => Some(TermType::Numeric),
            "string" => Some(TermType::String),
            "null" => Some(TermType::Null),
            _ => None,
        })
    }

    /// `EXCLUSION DISTANCE ORDERED RELATION WHICH UNIT`
    fn proximity(&mut self) -> Result<Proximity, String> {
        let flag = |word: &str| matches!(word, "0" | "1").then(|| word == "1");
        let number = |word: &str| word.parse().ok();
        Ok(Proximity {
            exclusion: self.choose("an exclusion (0, 1 or void)", |word| match word {
                "void" | "v" | "n" => Some(None),
                _ => flag(word).map(Some),
            })?,
            distance: self.choose("a distance", number)?,
            ordered: self.choose("an order (0 or 1)", flag)?,
            relation: self.choose("a relation's number", number)?,
            private_unit: self.choose("known or private", |word| match word {
                "known" | "k" | "1" => Some(false),
                "private" | "p" | "2" => Some(true),
                _ => None,
            })?,
            unit: self.choose("a unit's number", number)?,
        })
    }

    fn choose<T>(&mut self, wanted: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let token = self.expect(wanted)?;
        read(token.as_str()).ok_or_else(|| misplaced(&token, wanted))
    }

    fn expect(&mut self, wanted: &str) -> Result<Token, String> {
        self.0
            .next()
            .ok_or_else(|| format!("it ends where {wanted} should be"))
    }
}

impl Scope {
    /// Adds an attribute, in place of any of its type that was inherited.
    fn set(&mut self, attribute: Attribute) -> Result<(), String> {
        self.attributes.retain(|other| other.kind != attribute.kind);
        if self.attributes.len() == MAX_ATTRIBUTES {
            return Err(format!("a term has more than {MAX_ATTRIBUTES} attributes"));
        }
        self.attributes.push(attribute);
        Ok(())
    }
}

fn term(token: Token, term_type: TermType) -> Result<Term, String> {
    Ok(match term_type {
        TermType::General => Term::General(token.text),
        TermType::String => Term::String(token.text),
        TermType::Null => Term::Null,
        TermType::Numeric => Term::Numeric(
            token
                .as_str()
                .parse()
                .map_err(|_| misplaced(&token, "a number"))?,
        ),
    })
}

fn attribute_set(token: &Token) -> Result<Oid, String> {
    let name = token.as_str().to_ascii_lowercase().replace('-', "");
    let name = name.trim_end_matches("attset");
    let registered = (1..).zip(ATTRIBUTE_SETS).find(|&(_, known)| known == name);
    registered
        .map(|(arc, _)| Oid::z3950(&[3, arc]))
        .or_else(|| Oid::parse(name))
        .ok_or_else(|| {
            misplaced(
                token,
                "an attribute set such as bib-1, or its dotted identifier",
            )
        })
}

fn misplaced(token: &Token, wanted: &str) -> String {
    format!("{token} stands where {wanted} should be")
}
