//! Reads elements in place, without building a tree.

use super::error::BerError;
use super::frame::{Framer, Header};
use super::oid::Oid;
use super::tag::Tag;

const END_MARKER_LEN: usize = 2;

/// An element whose whole structure has been checked, so that walking it can't fail or go deeper
/// than [`MAX_DEPTH`](super::error::MAX_DEPTH).
#[derive(Debug, Clone, Copy)]
pub(crate) struct Element<'a> {
    pub(crate) tag: Tag,
    constructed: bool,
    content: &'a [u8],
}

impl<'a> Element<'a> {
    /// Reads the element that starts `input`.
    pub(crate) fn parse(mut input: &'a [u8]) -> Result<Self, BerError> {
        Framer::default()
            .advance(input)?
            .and_then(|_| Self::take(&mut input))
            .ok_or(BerError::Malformed("it ends inside an element"))
    }

    fn take(input: &mut &'a [u8]) -> Option<Self> {
        let header = Header::parse(input).ok()??;
        let (content_end, end) = match header.length {
            Some(length) => (header.size + length, header.size + length),
            None => {
                let end = Framer::default().advance(input).ok()??;
                (end - END_MARKER_LEN, end)
            }
        };
        let content = input.split_off(..end)?.get(header.size..content_end)?;
        Some(Self {
            tag: header.tag,
            constructed: header.constructed,
            content,
        })
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = if self.constructed { self.content } else { &[] };
        std::iter::from_fn(move || Self::take(&mut rest))
    }

    /// The first child that has `tag`.
    pub(crate) fn child(self, tag: Tag) -> Option<Self> {
        self.children().find(|child| child.tag == tag)
    }

    /// The first child, which is the only one of an explicit tag or a tagged choice.
    pub(crate) fn inner(self) -> Option<Self> {
        self.children().next()
    }

    /// The content, still encoded.
    pub(crate) fn content(self) -> &'a [u8] {
        self.content
    }

    /// The value of a string, which may have been sent in pieces.
    pub(crate) fn octets(self) -> Vec<u8> {
        let mut octets = Vec::new();
        self.append_octets(&mut octets);
        octets
    }

    fn append_octets(self, octets: &mut Vec<u8>) {
        if self.constructed {
            self.children()
                .for_each(|piece| piece.append_octets(octets));
        } else {
            octets.extend_from_slice(self.content);
        }
    }

    pub(crate) fn integer(self) -> Result<i64, BerError> {
        let [first, rest @ ..] = self.content else {
            return Err(BerError::Malformed("an integer is empty"));
        };
        rest.iter()
            .try_fold(i64::from(first.cast_signed()), |value, &byte| {
                Some(value.checked_mul(256)? | i64::from(byte))
            })
            .ok_or(BerError::Malformed("an integer is too large"))
    }

    pub(crate) fn boolean(self) -> bool {
        self.content.iter().any(|&byte| byte != 0)
    }

    /// Bit `index` of a bit string, whose first byte only counts the unused bits.
    pub(crate) fn bit(self, index: usize) -> bool {
        let byte = self.content.get(1 + index / 8);
        byte.is_some_and(|byte| byte & (0x80 >> (index % 8)) != 0)
    }

    pub(crate) fn oid(self) -> Result<Oid, BerError> {
        Oid::decode(self.content)
    }
}
