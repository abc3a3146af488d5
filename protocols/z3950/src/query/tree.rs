//! A query as a tree of terms and operators, and its BER.

use anyget_core::{Charset, encode_words};

use crate::ber::{Oid, Tag, Writer};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Query {
    pub(super) attribute_set: Oid,
    pub(super) root: Node,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Node {
    Term(Vec<Attribute>, Term),
    ResultSet(Vec<u8>),
    Join(Operator, Box<[Node; 2]>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    General(Vec<u8>),
    Numeric(i64),
    String(Vec<u8>),
    Null,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Attribute {
    pub(super) set: Option<Oid>,
    pub(super) kind: u32,
    pub(super) value: AttributeValue,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum AttributeValue {
    Number(u32),
    Name(Vec<u8>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Operator {
    And,
    Or,
    AndNot,
    Near(Proximity),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Proximity {
    pub(super) exclusion: Option<bool>,
    pub(super) distance: u32,
    pub(super) ordered: bool,
    pub(super) relation: u32,
    pub(super) private_unit: bool,
    pub(super) unit: u32,
}

impl Query {
    /// The same query with its terms in `charset`. Terms that are not UTF-8 stay as they are.
    pub(crate) fn encoded_in(mut self, charset: Charset) -> anyget_core::Result<Self> {
        self.root.encode_in(charset)?;
        Ok(self)
    }

    /// Writes the `type-1` choice of `Query`.
    pub(crate) fn write(&self, out: &mut Writer) {
        out.nest(Tag::context(1), |out| {
            out.oid(Tag::OID, &self.attribute_set);
            self.root.write(out);
        });
    }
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
    pub(super) fn new(kind: u32, value: u32) -> Self {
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
