//! As much of ASN.1's Basic Encoding Rules (X.690) as Z39.50 needs.

mod frame;
mod oid;
mod read;
mod write;

pub(crate) use frame::{Framer, MAX_DEPTH, MAX_MESSAGE};
pub(crate) use oid::Oid;
pub(crate) use read::Element;
pub(crate) use write::Writer;

use anyget_core::{Error, ErrorKind};

const CLASS_BITS: u8 = 0xc0;
const CONSTRUCTED: u8 = 0x20;
/// In the low bits of the first byte: the tag's number follows in base 128.
const LONG_TAG: u8 = 0x1f;
/// In a base-128 digit: another follows. In a length: the low bits count the length's bytes.
const MORE: u8 = 0x80;

/// A class and a number. Whether the element is constructed is no part of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag {
    class: u8,
    number: u32,
}

impl Tag {
    const END_OF_CONTENTS: Self = Self::universal(0);
    pub(crate) const INTEGER: Self = Self::universal(2);
    pub(crate) const OCTET_STRING: Self = Self::universal(4);
    pub(crate) const OID: Self = Self::universal(6);
    pub(crate) const EXTERNAL: Self = Self::universal(8);
    pub(crate) const SEQUENCE: Self = Self::universal(16);
    pub(crate) const VISIBLE_STRING: Self = Self::universal(26);
    pub(crate) const GENERAL_STRING: Self = Self::universal(27);

    const fn universal(number: u32) -> Self {
        Self { class: 0, number }
    }

    /// The tag that ASN.1 writes `[number]`.
    pub(crate) const fn context(number: u32) -> Self {
        Self {
            class: 0x80,
            number,
        }
    }

    pub(crate) fn number(self) -> u32 {
        self.number
    }
}

/// Why bytes from a server could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BerError {
    NotZ3950,
    TooLarge,
    TooDeep,
    Malformed(&'static str),
    Missing(&'static str),
}

impl From<BerError> for Error {
    fn from(error: BerError) -> Self {
        let kind = match error {
            BerError::TooLarge | BerError::TooDeep => ErrorKind::Limit,
            _ => ErrorKind::Protocol,
        };
        let message = match error {
            BerError::NotZ3950 => {
                "the reply is not Z39.50; check the port, or try wais:// for a WAIS server".into()
            }
            BerError::TooLarge => format!(
                "the Z39.50 message is longer than the limit of {} MiB",
                MAX_MESSAGE >> 20
            ),
            BerError::TooDeep => {
                format!("the Z39.50 message nests deeper than the limit of {MAX_DEPTH}")
            }
            BerError::Malformed(what) => format!("the Z39.50 message is malformed: {what}"),
            BerError::Missing(what) => format!("the Z39.50 message lacks its {what}"),
        };
        Error::new(kind, message)
    }
}

fn push_base_128(out: &mut Vec<u8>, value: u32) {
    let last_digit = value.checked_ilog2().unwrap_or(0) / 7;
    out.extend(
        (1..=last_digit)
            .rev()
            .map(|digit| (value >> (7 * digit)) as u8 | MORE),
    );
    out.push(value as u8 & !MORE);
}

/// Takes a base-128 number off the front of `input`, or gives `None` if `input` ends inside it.
fn take_base_128(input: &mut &[u8]) -> Result<Option<u32>, BerError> {
    const MAX_DIGITS: usize = 5;
    const TOO_LARGE: BerError = BerError::Malformed("a tag or identifier is too large");
    let mut value = 0u64;
    for _ in 0..MAX_DIGITS {
        let Some(&digit) = input.split_off_first() else {
            return Ok(None);
        };
        value = value << 7 | u64::from(digit & !MORE);
        if digit & MORE == 0 {
            return u32::try_from(value).map(Some).map_err(|_| TOO_LARGE);
        }
    }
    Err(TOO_LARGE)
}
