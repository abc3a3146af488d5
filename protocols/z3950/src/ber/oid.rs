//! Object identifiers, which name record syntaxes, attribute sets and diagnostic sets.

use std::fmt;

use super::base128::{push_base_128, take_base_128};
use super::error::BerError;

/// Where the identifiers registered for Z39.50 start.
const Z3950: [u32; 4] = [1, 2, 840, 10003];

const MAX_ARCS: usize = 64;

/// The numbers of an identifier as BER holds them: the first two arcs share the first number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Oid(Vec<u32>);

impl Oid {
    /// The identifier that has `arcs` after 1.2.840.10003.
    pub(crate) fn z3950(arcs: &[u32]) -> Self {
        let [first, second, country, standard] = Z3950;
        Self([&[first * 40 + second, country, standard], arcs].concat())
    }

    /// The arcs after 1.2.840.10003, if the identifier starts so.
    pub(crate) fn z3950_arcs(&self) -> Option<&[u32]> {
        self.0.strip_prefix(Self::z3950(&[]).0.as_slice())
    }

    /// Reads the dotted form.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let arcs: Vec<u32> = text
            .split('.')
            .map(|arc| arc.parse().ok())
            .collect::<Option<_>>()?;
        match arcs[..] {
            [first @ ..=2, second @ ..40, ref rest @ ..] => {
                Some(Self([&[first * 40 + second], rest].concat()))
            }
            _ => None,
        }
    }

    pub(super) fn decode(mut content: &[u8]) -> Result<Self, BerError> {
        let mut numbers = Vec::new();
        while !content.is_empty() || numbers.is_empty() {
            let number = take_base_128(&mut content)?.filter(|_| numbers.len() < MAX_ARCS);
            numbers.push(number.ok_or(BerError::Malformed("an object identifier is damaged"))?);
        }
        Ok(Self(numbers))
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut content = Vec::new();
        self.0
            .iter()
            .for_each(|&number| push_base_128(&mut content, number));
        content
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, number) in self.0.iter().enumerate() {
            if index == 0 {
                let first = (number / 40).min(2);
                write!(f, "{first}.{}", number - first * 40)?;
            } else {
                write!(f, ".{number}")?;
            }
        }
        Ok(())
    }
}
