//! As much of BER (X.690) as Z39.50 needs.

/// How deep a request may nest.
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Universal(u32),
    Context(u32),
}

pub(crate) const INTEGER: Tag = Tag::Universal(2);
pub(crate) const OID: Tag = Tag::Universal(6);
pub(crate) const EXTERNAL: Tag = Tag::Universal(8);
pub(crate) const SEQUENCE: Tag = Tag::Universal(16);
pub(crate) const VISIBLE_STRING: Tag = Tag::Universal(26);
pub(crate) const GENERAL_STRING: Tag = Tag::Universal(27);

impl From<u32> for Tag {
    fn from(number: u32) -> Self {
        Self::Context(number)
    }
}

/// A value: bytes, or further values if it is constructed.
#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub(crate) tag: Tag,
    pub(crate) bytes: Vec<u8>,
    children: Option<Vec<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    Unfinished,
    Malformed,
}

impl Value {
    pub(crate) fn primitive(tag: impl Into<Tag>, bytes: impl AsRef<[u8]>) -> Self {
        Self {
            tag: tag.into(),
            bytes: bytes.as_ref().to_vec(),
            children: None,
        }
    }

    pub(crate) fn constructed(
        tag: impl Into<Tag>,
        children: impl IntoIterator<Item = Self>,
    ) -> Self {
        Self {
            tag: tag.into(),
            bytes: Vec::new(),
            children: Some(children.into_iter().collect()),
        }
    }

    pub(crate) fn integer(tag: impl Into<Tag>, value: usize) -> Self {
        // One spare bit keeps it positive.
        let value = value as u128;
        let unused = (value.leading_zeros() - 1) / 8;
        Self::primitive(tag, &value.to_be_bytes()[unused as usize..])
    }

    pub(crate) fn children(&self) -> &[Self] {
        self.children.as_deref().unwrap_or_default()
    }

    pub(crate) fn get(&self, tag: impl Into<Tag>) -> Option<&Self> {
        let tag = tag.into();
        self.children().iter().find(|child| child.tag == tag)
    }

    /// A child's integer, unless it is negative or huge.
    pub(crate) fn number(&self, tag: impl Into<Tag>) -> Option<usize> {
        let bytes = &self.get(tag)?.bytes;
        let append = |value: usize, byte: &u8| Some(value.checked_mul(256)? + usize::from(*byte));
        bytes
            .iter()
            .try_fold(0, append)
            .filter(|_| bytes.first().is_some_and(|first| *first < 0x80))
    }

    pub(crate) fn encode(&self, is_indefinite: bool) -> Vec<u8> {
        let (class, number) = match self.tag {
            Tag::Universal(number) => (0x00, number),
            Tag::Context(number) => (0x80, number),
        };
        let first = class | if self.children.is_some() { 0x20 } else { 0 };
        let mut out = match number {
            0..31 => vec![first | number as u8],
            31..128 => vec![first | 31, number as u8],
            _ => vec![first | 31, 0x80 | (number >> 7) as u8, number as u8 & 0x7f],
        };
        let mut content = self.bytes.clone();
        content.extend(
            self.children()
                .iter()
                .flat_map(|child| child.encode(is_indefinite)),
        );
        match content.len() {
            _ if is_indefinite && self.children.is_some() => {
                out.push(0x80);
                content.extend([0, 0]);
            }
            length @ 0..128 => out.push(length as u8),
            length => {
                let bytes = &length.to_be_bytes()[length.leading_zeros() as usize / 8..];
                out.push(0x80 | bytes.len() as u8);
                out.extend(bytes);
            }
        }
        [out, content].concat()
    }

    /// The first value, and how many bytes it takes.
    pub(crate) fn decode(input: &[u8]) -> Result<(Self, usize), Unreadable> {
        let mut rest = input;
        let value = Self::take(&mut rest, 0)?;
        Ok((value, input.len() - rest.len()))
    }

    fn take(input: &mut &[u8], depth: usize) -> Result<Self, Unreadable> {
        let first = take_byte(input)?;
        let tag = match (first & 0xc0, take_tag_number(first, input)?) {
            _ if depth > MAX_DEPTH => return Err(Unreadable::Malformed),
            (0, number) => Tag::Universal(number),
            (_, number) => Tag::Context(number),
        };
        let mut children = Vec::new();
        match (take_length(input)?, first & 0x20 != 0) {
            (Some(length), is_constructed) => {
                let mut content = input.split_off(..length).ok_or(Unreadable::Unfinished)?;
                if !is_constructed {
                    return Ok(Self::primitive(tag, content));
                }
                while !content.is_empty() {
                    children
                        .push(Self::take(&mut content, depth + 1).or(Err(Unreadable::Malformed))?);
                }
            }
            (None, true) => {
                while !input.starts_with(&[0, 0]) {
                    children.push(Self::take(input, depth + 1)?);
                }
                *input = &input[2..];
            }
            (None, false) => return Err(Unreadable::Malformed),
        }
        Ok(Self::constructed(tag, children))
    }
}

fn take_byte(input: &mut &[u8]) -> Result<u8, Unreadable> {
    input
        .split_off_first()
        .copied()
        .ok_or(Unreadable::Unfinished)
}

fn take_tag_number(first: u8, input: &mut &[u8]) -> Result<u32, Unreadable> {
    if first & 31 != 31 {
        return Ok((first & 31).into());
    }
    let mut number = 0;
    for _ in 0..2 {
        let byte = take_byte(input)?;
        number = number << 7 | u32::from(byte & 0x7f);
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(Unreadable::Malformed)
}

/// `None` is the indefinite length.
fn take_length(input: &mut &[u8]) -> Result<Option<usize>, Unreadable> {
    match take_byte(input)? {
        short @ 0..0x80 => Ok(Some(short.into())),
        0x80 => Ok(None),
        long @ 0x81..=0x84 => (0x80..long)
            .try_fold(0, |length, _| {
                Ok(length << 8 | usize::from(take_byte(input)?))
            })
            .map(Some),
        _ => Err(Unreadable::Malformed),
    }
}
