//! Writes elements, always with definite lengths.

use super::base128::{MORE, push_base_128};
use super::oid::Oid;
use super::tag::{CONSTRUCTED, LONG_TAG, Tag};

#[derive(Debug, Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    /// Encodes one constructed element, whose children `fill` writes.
    pub(crate) fn message(tag: Tag, fill: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut writer = Self::default();
        writer.nest(tag, fill);
        writer.0
    }

    pub(crate) fn nest(&mut self, tag: Tag, fill: impl FnOnce(&mut Self)) {
        let mut children = Self::default();
        fill(&mut children);
        self.element(tag, CONSTRUCTED, &children.0);
    }

    pub(crate) fn octets(&mut self, tag: Tag, value: impl AsRef<[u8]>) {
        self.element(tag, 0, value.as_ref());
    }

    pub(crate) fn integer(&mut self, tag: Tag, value: impl Into<i64>) {
        let bytes = value.into().to_be_bytes();
        let mut shortest = &bytes[..];
        // A leading byte may go if the next one's top bit still gives the sign.
        while let [0x00, 0x00..=0x7f, ..] | [0xff, 0x80..=0xff, ..] = shortest {
            shortest = &shortest[1..];
        }
        self.octets(tag, shortest);
    }

    pub(crate) fn boolean(&mut self, tag: Tag, value: bool) {
        self.octets(tag, [u8::from(value)]);
    }

    /// Writes a bit string of `count` ones, at most seven.
    pub(crate) fn ones(&mut self, tag: Tag, count: u8) {
        self.octets(tag, [8 - count, !(0xff >> count)]);
    }

    pub(crate) fn oid(&mut self, tag: Tag, oid: &Oid) {
        self.octets(tag, oid.encode());
    }

    fn element(&mut self, tag: Tag, form: u8, content: &[u8]) {
        match u8::try_from(tag.number) {
            Ok(short @ ..LONG_TAG) => self.0.push(tag.class | form | short),
            _ => {
                self.0.push(tag.class | form | LONG_TAG);
                push_base_128(&mut self.0, tag.number);
            }
        }
        match u8::try_from(content.len()) {
            Ok(short @ ..MORE) => self.0.push(short),
            _ => {
                let bytes = content.len().to_be_bytes();
                let digits = &bytes[content.len().leading_zeros() as usize / 8..];
                self.0.push(MORE | digits.len() as u8);
                self.0.extend_from_slice(digits);
            }
        }
        self.0.extend_from_slice(content);
    }
}
