//! One tag, gathered as its bytes arrive.

use std::borrow::Cow;

use super::element::Element;
use super::reference;

/// A longer attribute counts as absent. It is above any id or link that fits in a URL.
const MAX_VALUE_LENGTH: usize = 256 * 1024;

/// The attributes that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attribute {
    Action,
    Alt,
    Charset,
    Checked,
    ColumnSpan,
    Content,
    Hidden,
    Href,
    HttpEquiv,
    Id,
    Max,
    Method,
    Name,
    Open,
    Prompt,
    Reversed,
    RowSpan,
    Selected,
    Source,
    Start,
    Style,
    Type,
    Value,
}

impl Attribute {
    const COUNT: usize = Self::Value as usize + 1;

    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"action" => Self::Action,
            b"method" => Self::Method,
            b"prompt" => Self::Prompt,
            b"alt" => Self::Alt,
            b"charset" => Self::Charset,
            b"checked" => Self::Checked,
            b"colspan" => Self::ColumnSpan,
            b"content" => Self::Content,
            b"hidden" => Self::Hidden,
            b"href" => Self::Href,
            b"http-equiv" => Self::HttpEquiv,
            b"id" => Self::Id,
            b"max" => Self::Max,
            b"name" => Self::Name,
            b"open" => Self::Open,
            b"reversed" => Self::Reversed,
            b"rowspan" => Self::RowSpan,
            b"selected" => Self::Selected,
            b"src" => Self::Source,
            b"start" => Self::Start,
            b"style" => Self::Style,
            b"type" => Self::Type,
            b"value" => Self::Value,
            _ => return None,
        })
    }

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The first bytes of a name, in lower case: more than any standard name has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name {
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

    pub(crate) fn as_bytes(&self) -> &[u8] {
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
    pub(crate) is_self_closing: bool,
    pub(crate) name: Name,
    pub(super) attribute_name: Name,
    /// The attribute whose value is arriving, if it is one to keep.
    current: Option<Attribute>,
    present: u32,
    values: [String; Attribute::COUNT],
}

impl Tag {
    /// An attribute's value, with its character references decoded.
    #[inline]
    pub(crate) fn get(&self, attribute: Attribute) -> Option<Cow<'_, str>> {
        let decoded = || reference::decode_entities(&self.values[attribute as usize]);
        self.has(attribute).then(decoded)
    }

    #[inline]
    pub(crate) fn has(&self, attribute: Attribute) -> bool {
        self.present & attribute.bit() != 0
    }

    /// The whole number that an attribute starts with, as browsers read `start="3."`.
    #[cfg(feature = "render")]
    pub(crate) fn integer(&self, attribute: Attribute) -> Option<i64> {
        let value = self.get(attribute)?;
        let value = value.trim_start();
        let unsigned = value.strip_prefix(['+', '-']).unwrap_or(value);
        let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
        value[..value.len() - rest.len()].parse().ok()
    }

    /// The names by which a fragment can point at it: its `id`, and the `name` of an `<a>`.
    #[inline]
    pub(crate) fn ids(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let name = (self.element == Element::Anchor).then(|| self.get(Attribute::Name));
        self.get(Attribute::Id).into_iter().chain(name.flatten())
    }

    /// The value, in lower case, that its `style` gives a property. Style sheets are not read.
    pub(crate) fn style(&self, property: &str) -> Option<String> {
        self.get(Attribute::Style)?
            .rsplit(';')
            .find_map(|declaration| {
                let (name, value) = declaration.split_once(':')?;
                let value = value.split('!').next()?;
                let is_wanted = name.trim().eq_ignore_ascii_case(property);
                is_wanted.then(|| value.to_ascii_lowercase())
            })
    }

    /// Whether its `style` gives a property this keyword.
    pub(crate) fn has_style(&self, property: &str, keyword: &str) -> bool {
        let value = self.style(property);
        value.is_some_and(|value| value.split_whitespace().any(|word| word == keyword))
    }

    /// Whether its own attributes hide the element.
    pub(super) fn is_hidden(&self) -> bool {
        let hidden = self.get(Attribute::Hidden);
        hidden.is_some_and(|value| !value.eq_ignore_ascii_case("until-found"))
            || (self.has(Attribute::Style)
                && (self.has_style("display", "none") || self.has_style("visibility", "hidden")))
            || (self.name.as_bytes() == b"dialog" && !self.has(Attribute::Open))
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
