//! Type-1 queries: made from words, PQF or a document id, and written as BER.

mod lexer;
mod pqf;

use anyget_core::{Charset, encode_words};

use crate::ber::{Oid, Tag, Writer};

/// Bib-1's attribute types, and the values that queries made here use.
const USE: u32 = 1;
const STRUCTURE: u32 = 4;
const USE_ANY: u32 = 1016;
const USE_DOC_ID: u32 = 1032;
const STRUCTURE_PHRASE: u32 = 1;
const STRUCTURE_URX: u32 = 104;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Query {
    attribute_set: Oid,
    root: Node,
}

#[derive(Debug, Clone, PartialEq)]
enum Node {
    Term(Vec<Attribute>, Term),
    ResultSet(Vec<u8>),
    Join(Operator, Box<[Node; 2]>),
}

#[derive(Debug, Clone, PartialEq)]
enum Term {
    General(Vec<u8>),
    Numeric(i64),
    String(Vec<u8>),
    Null,
}

#[derive(Debug, Clone, PartialEq)]
struct Attribute {
    set: Option<Oid>,
    kind: u32,
    value: AttributeValue,
}

#[derive(Debug, Clone, PartialEq)]
enum AttributeValue {
    Number(u32),
    Name(Vec<u8>),
}

#[derive(Debug, Clone, PartialEq)]
enum Operator {
    And,
    Or,
    AndNot,
    Near(Proximity),
}

#[derive(Debug, Clone, PartialEq)]
struct Proximity {
    exclusion: Option<bool>,
    distance: u32,
    ordered: bool,
    relation: u32,
    private_unit: bool,
    unit: u32,
}

impl Query {
    /// Reads what a person typed: PQF if it starts with `@`, or else words and "quoted phrases"
    /// that must all occur. The error says what is wrong with it.
    pub(crate) fn parse(text: &[u8]) -> Result<Self, String> {
        if text.trim_ascii_start().starts_with(b"@") {
            return pqf::parse(text);
        }
        let terms: Vec<Node> = words(text).map(anywhere).collect();
        if terms.is_empty() {
            return Err("the query has no words".into());
        }
        Ok(Self::bib1(all_of(&terms)))
    }

    /// The search for a known record that RFC 2056 lays down.
    pub(crate) fn document(id: &[u8]) -> Self {
        let attributes = vec![
            Attribute::new(USE, USE_DOC_ID),
            Attribute::new(STRUCTURE, STRUCTURE_URX),
        ];
        Self::bib1(Node::Term(attributes, Term::General(id.to_vec())))
    }

    /// The same query with its terms in `charset`. Those that are not UTF-8 are taken to be so.
    pub(crate) fn encoded_in(mut self, charset: Charset) -> anyget_core::Result<Self> {
        self.root.encode_in(charset)?;
        Ok(self)
    }

    fn bib1(root: Node) -> Self {
        Self {
            attribute_set: Oid::z3950(&[3, 1]),
            root,
        }
    }

    /// Writes the `type-1` choice of `Query`.
    pub(crate) fn write(&self, out: &mut Writer) {
        out.nest(Tag::context(1), |out| {
            out.oid(Tag::OID, &self.attribute_set);
            self.root.write(out);
        });
    }
}

/// Splits at blanks, but not between double quotes. A quote left open runs to the end.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(|&byte| byte == b'"').enumerate();
    pieces
        .flat_map(|(index, piece)| {
            piece.split(move |byte| index % 2 == 0 && byte.is_ascii_whitespace())
        })
        .map(<[u8]>::trim_ascii)
        .filter(|word| !word.is_empty())
}

fn anywhere(word: &[u8]) -> Node {
    let mut attributes = vec![Attribute::new(USE, USE_ANY)];
    if word.iter().any(u8::is_ascii_whitespace) {
        attributes.push(Attribute::new(STRUCTURE, STRUCTURE_PHRASE));
    }
    Node::Term(attributes, Term::General(word.to_vec()))
}

/// Joins one or more terms as a balanced tree, so that a long query is not a deep one.
fn all_of(terms: &[Node]) -> Node {
    if let [only] = terms {
        return only.clone();
    }
    let (left, right) = terms.split_at(terms.len().div_ceil(2));
    Node::Join(Operator::And, Box::new([all_of(left), all_of(right)]))
}

impl Node {
    fn encode_in(&mut self, charset: Charset) -> anyget_core::Result<()> {
        match self {
            Self::Term(_, Term::General(bytes) | Term::String(bytes)) => {
                *bytes = encode_words(bytes, Some(charset))?.into_owned();
            }
            Self::Join(_, operands) => operands
                .iter_mut()
                .try_for_each(|operand| operand.encode_in(charset))?,
            Self::Term(..) | Self::ResultSet(_) => {}
        }
        Ok(())
    }

    fn write(&self, out: &mut Writer) {
        const OPERAND: Tag = Tag::context(0);
        const OPERATION: Tag = Tag::context(1);
        const RESULT_SET: Tag = Tag::context(31);
        const ATTRIBUTE_LIST: Tag = Tag::context(44);
        const OPERATOR: Tag = Tag::context(46);
        const ATTRIBUTES_PLUS_TERM: Tag = Tag::context(102);
        match self {
            Self::Term(attributes, term) => out.nest(OPERAND, |out| {
                out.nest(ATTRIBUTES_PLUS_TERM, |out| {
                    out.nest(ATTRIBUTE_LIST, |out| {
                        attributes.iter().for_each(|one| one.write(out))
                    });
                    term.write(out);
                });
            }),
            Self::ResultSet(name) => out.nest(OPERAND, |out| out.octets(RESULT_SET, name)),
            Self::Join(operator, operands) => out.nest(OPERATION, |out| {
                operands.iter().for_each(|operand| operand.write(out));
                out.nest(OPERATOR, |out| operator.write(out));
            }),
        }
    }
}

impl Term {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::General(bytes) => out.octets(Tag::context(45), bytes),
            Self::Numeric(number) => out.integer(Tag::context(215), *number),
            Self::String(bytes) => out.octets(Tag::context(216), bytes),
            Self::Null => out.octets(Tag::context(221), []),
        }
    }
}

impl Attribute {
    fn new(kind: u32, value: u32) -> Self {
        Self {
            set: None,
            kind,
            value: AttributeValue::Number(value),
        }
    }

    fn write(&self, out: &mut Writer) {
        const SET: Tag = Tag::context(1);
        const TYPE: Tag = Tag::context(120);
        const NUMERIC: Tag = Tag::context(121);
        const COMPLEX: Tag = Tag::context(224);
        const LIST: Tag = Tag::context(1);
        const STRING: Tag = Tag::context(1);
        out.nest(Tag::SEQUENCE, |out| {
            if let Some(set) = &self.set {
                out.oid(SET, set);
            }
            out.integer(TYPE, self.kind);
            match &self.value {
                AttributeValue::Number(number) => out.integer(NUMERIC, *number),
                AttributeValue::Name(name) => {
                    out.nest(COMPLEX, |out| {
                        out.nest(LIST, |out| out.octets(STRING, name))
                    });
                }
            }
        });
    }
}

impl Operator {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::And => out.octets(Tag::context(0), []),
            Self::Or => out.octets(Tag::context(1), []),
            Self::AndNot => out.octets(Tag::context(2), []),
            Self::Near(proximity) => out.nest(Tag::context(3), |out| proximity.write(out)),
        }
    }
}

impl Proximity {
    fn write(&self, out: &mut Writer) {
        if let Some(exclusion) = self.exclusion {
            out.boolean(Tag::context(1), exclusion);
        }
        out.integer(Tag::context(2), self.distance);
        out.boolean(Tag::context(3), self.ordered);
        out.integer(Tag::context(4), self.relation);
        let unit = Tag::context(if self.private_unit { 2 } else { 1 });
        out.nest(Tag::context(5), |out| out.integer(unit, self.unit));
    }
}
