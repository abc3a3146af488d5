//! Type-1 queries: made from words, PQF or a document id.

mod lexer;
mod pqf;
mod tree;

pub(crate) use self::tree::Query;
use self::tree::{Attribute, Node, Operator, Term};
use crate::ber::Oid;

/// Bib-1's attribute types, and the values that queries made here use.
const USE: u32 = 1;
const STRUCTURE: u32 = 4;
const USE_ANY: u32 = 1016;
const USE_DOC_ID: u32 = 1032;
const STRUCTURE_PHRASE: u32 = 1;
const STRUCTURE_URX: u32 = 104;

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

    fn bib1(root: Node) -> Self {
        Self {
            attribute_set: Oid::z3950(&[3, 1]),
            root,
        }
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
