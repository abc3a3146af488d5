//! One tag, gathered as its bytes arrive.

use std::borrow::Cow;

use super::{Element, reference};

/// A longer attribute counts as absent. It is above any id or link that fits in a URL.
const MAX_VALUE_LENGTH: usize = 256 * 1024;

/// The attributes that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attribute {
    Alt,
    Charset,
    ColumnSpan,
    Content,
    Hidden,
    Href,
    HttpEquiv,
    Id,
    Name,
    Source,
    Start,
    Style,
    Value,
}

impl Attribute {
    const COUNT: usize = Self::Value as usize + 1;

    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"alt" => Self::Alt,
            b"charset" => Self::Charset,
            b"colspan" => Self::ColumnSpan,
            b"content" => Self::Content,
            b"hidden" => Self::Hidden,
            b"href" => Self::Href,
            b"http-equiv" => Self::HttpEquiv,
            b"id" => Self::Id,
            b"name" => Self::Name,
            b"src" => Self::Source,
            b"start" => Self::Start,
            b"style" => Self::Style,
            b"value" => Self::Value,
            _ => return None,
        })
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The first bytes of a name, in lower case: more than any standard name has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Name {
    bytes: [u8; 15],
    length: u8,
}

impl Name {
    #[inline]
    pub(super) fn push(&mut self, byte: u8) {
        if let Some(slot) = self.bytes.get_mut(usize::from(self.length)) {
            *slot = byte.to_ascii_lowercase();
            self.length += 1;
        }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

/// A start tag or an end tag.
#[derive(Debug, Default)]
pub(crate) struct Tag {
    pub(crate) element: Element,
    /// Where its `<` is in the source.
    pub(crate) offset: u64,
    pub(crate) is_end: bool,
    pub(super) is_self_closing: bool,
    pub(super) name: Name,
    pub(super) attribute_name: Name,
    /// The attribute whose value is arriving, if it is one to keep.
    current: Option<Attribute>,
    present: u16,
    values: [String; Attribute::COUNT],
}

impl Tag {
    /// An attribute's value, with its character references decoded.
    #[inline]
    pub(crate) fn get(&self, attribute: Attribute) -> Option<Cow<'_, str>> {
        let is_present = self.present & attribute.bit() != 0;
        is_present.then(|| reference::decode_entities(&self.values[attribute as usize]))
    }

    /// Whether its own attributes hide the element. Style sheets are not read.
    pub(super) fn is_hidden(&self) -> bool {
        let hides = |declaration: &str| {
            let (property, value) = declaration.split_once(':').unwrap_or_default();
            let value = value.split('!').next().unwrap_or_default();
            let is = |a: &str, b| a.trim().eq_ignore_ascii_case(b);
            (is(property, "display") && is(value, "none"))
                || (is(property, "visibility") && is(value, "hidden"))
        };
        let (hidden, style) = (self.get(Attribute::Hidden), self.get(Attribute::Style));
        hidden.is_some_and(|value| !value.eq_ignore_ascii_case("until-found"))
            || style.is_some_and(|style| style.split(';').any(hides))
    }

    pub(super) fn begin(&mut self, offset: u64, is_end: bool) {
        self.offset = offset;
        self.is_end = is_end;
        self.is_self_closing = false;
        self.name = Name::default();
        self.present = 0;
    }

    /// Of two attributes with one name, the first counts.
    pub(super) fn end_attribute_name(&mut self) {
        let name = std::mem::take(&mut self.attribute_name);
        self.current = Attribute::named(name.as_bytes()).filter(|a| self.present & a.bit() == 0);
        if let Some(attribute) = self.current {
            self.present |= attribute.bit();
            self.values[attribute as usize].clear();
        }
    }

    pub(super) fn extend_value(&mut self, text: &str) {
        let Some(attribute) = self.current else {
            return;
        };
        let value = &mut self.values[attribute as usize];
        if value.len() + text.len() <= MAX_VALUE_LENGTH {
            value.push_str(text);
        } else {
            self.present &= !attribute.bit();
            self.current = None;
        }
    }
}
