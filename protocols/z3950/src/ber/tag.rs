//! Tags, and the bits of an element's first byte.

pub(super) const CLASS_BITS: u8 = 0xc0;
pub(super) const CONSTRUCTED: u8 = 0x20;
/// In the low bits of the first byte: the tag's number follows in base 128.
pub(super) const LONG_TAG: u8 = 0x1f;

/// A class and a number. Whether the element is constructed is no part of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag {
    pub(super) class: u8,
    pub(super) number: u32,
}

impl Tag {
    pub(super) const END_OF_CONTENTS: Self = Self::universal(0);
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
