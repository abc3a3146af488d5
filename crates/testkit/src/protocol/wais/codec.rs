//! WAIS's packets and elements: Z39.50-1988, which is not BER.

pub(crate) const HEADER_SIZE: usize = 25;

pub(crate) const INIT: u8 = 20;
pub(crate) const INIT_RESPONSE: u8 = 21;
pub(crate) const SEARCH: u8 = 22;
pub(crate) const SEARCH_RESPONSE: u8 = 23;

pub(crate) mod tag {
    pub(crate) const REFERENCE_ID: u32 = 2;
    pub(crate) const VERSION: u32 = 3;
    pub(crate) const OPTIONS: u32 = 4;
    pub(crate) const MESSAGE_SIZE: u32 = 5;
    pub(crate) const RECORD_SIZE: u32 = 6;
    pub(crate) const IMPLEMENTATION_ID: u32 = 8;
    pub(crate) const IMPLEMENTATION_NAME: u32 = 9;
    pub(crate) const IMPLEMENTATION_VERSION: u32 = 10;
    pub(crate) const RESULT_SET: u32 = 17;
    pub(crate) const DATABASES: u32 = 18;
    pub(crate) const ELEMENT_SETS: u32 = 19;
    pub(crate) const QUERY_TYPE: u32 = 20;
    pub(crate) const QUERY: u32 = 21;
    pub(crate) const PRESENT_STATUS: u32 = 27;
    pub(crate) const DIAGNOSTIC: u32 = 28;
    pub(crate) const ATTRIBUTES: u32 = 44;
    pub(crate) const TERM: u32 = 45;
    pub(crate) const USER_INFORMATION: u32 = 99;
    pub(crate) const CHUNK_CODE: u32 = 100;
    pub(crate) const CHUNK_ID_LENGTH: u32 = 101;
    pub(crate) const SEED_WORDS: u32 = 106;
    pub(crate) const MAX_HITS: u32 = 114;
    pub(crate) const DOC_ID: u32 = 116;
    pub(crate) const DOC_VERSION: u32 = 117;
    pub(crate) const SCORE: u32 = 118;
    pub(crate) const LENGTH: u32 = 120;
    pub(crate) const SOURCE: u32 = 121;
    pub(crate) const DATE: u32 = 122;
    pub(crate) const HEADLINE: u32 = 123;
    pub(crate) const TEXT: u32 = 127;
    pub(crate) const LINES: u32 = 131;
    pub(crate) const TYPES: u32 = 132;
    pub(crate) const TYPE: u32 = 133;
    pub(crate) const HIT: u32 = 150;
    pub(crate) const TEXT_RECORD: u32 = 153;
}

/// The length of the first packet. A header that states none is taken as a whole packet.
pub(crate) fn packet_length(input: &[u8]) -> Option<usize> {
    let stated: Option<usize> = crate::text::parse(&input.get(..HEADER_SIZE)?[..10]);
    Some(HEADER_SIZE.saturating_add(stated.unwrap_or(0)))
}

/// A packet whose header repeats the free part of the request's.
pub(super) fn packet(request: &[u8], body: &[u8]) -> Vec<u8> {
    [
        format!("{:010}", body.len()).as_bytes(),
        &request[10..24],
        b"0",
        body,
    ]
    .concat()
}

pub(super) fn apdu(kind: u8, head: &[&[u8]], information: &[u8]) -> Vec<u8> {
    let head = head.concat();
    let length = u16::try_from(head.len() + 1)
        .unwrap_or(u16::MAX)
        .to_be_bytes();
    [
        &length[..],
        &[kind],
        &head,
        &element(tag::USER_INFORMATION, information),
    ]
    .concat()
}

pub(crate) fn element(tag: u32, value: impl AsRef<[u8]>) -> Vec<u8> {
    let value = value.as_ref();
    [
        &compressed(tag.into())[..],
        &compressed(value.len() as u64),
        value,
    ]
    .concat()
}

pub(crate) fn number(tag: u32, value: u64) -> Vec<u8> {
    let value = u32::try_from(value).unwrap_or(u32::MAX);
    let unused = (value.leading_zeros() / 8).min(3) as usize;
    element(tag, &value.to_be_bytes()[unused..])
}

/// The one record that is no element: its length is fixed in size, and leaves out the last byte.
pub(super) fn diagnostic(code: &str, message: &[u8], is_surrogate: bool) -> Vec<u8> {
    let message = &message[..message.len().min(1000)];
    let length = (message.len() as u16 + 3).to_be_bytes();
    let end = [u8::from(is_surrogate), 0x1d];
    [
        &[tag::DIAGNOSTIC as u8][..],
        &length,
        code.as_bytes(),
        message,
        &end,
    ]
    .concat()
}

fn compressed(mut value: u64) -> Vec<u8> {
    let mut bytes = vec![value as u8 & 0x7f];
    while value > 0x7f {
        value >>= 7;
        bytes.insert(0, value as u8 | 0x80);
    }
    bytes
}

fn take_compressed(input: &mut &[u8]) -> Option<u32> {
    let length = input.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
    let bytes = input.split_off(..length)?;
    Some(
        bytes
            .iter()
            .fold(0, |value, byte| value << 7 | u32::from(byte & 0x7f)),
    )
}

/// A run of elements.
pub(crate) struct Elements<'a>(pub(crate) Vec<(u32, &'a [u8])>);

impl<'a> Elements<'a> {
    pub(crate) fn parse(mut input: &'a [u8]) -> Option<Self> {
        let mut elements = Vec::new();
        while !input.is_empty() {
            let tag = take_compressed(&mut input)?;
            let length = match tag {
                tag::DIAGNOSTIC => value_of(input.split_off(..2)?) + 1,
                _ => take_compressed(&mut input)?.into(),
            };
            elements.push((tag, input.split_off(..length as usize)?));
        }
        Some(Self(elements))
    }

    pub(crate) fn all(&self, wanted: u32) -> impl Iterator<Item = &'a [u8]> {
        self.0
            .iter()
            .filter(move |(tag, _)| *tag == wanted)
            .map(|(_, value)| *value)
    }

    pub(crate) fn get(&self, tag: u32) -> Option<&'a [u8]> {
        self.all(tag).next()
    }

    pub(crate) fn number(&self, tag: u32) -> Option<u64> {
        self.get(tag).map(value_of)
    }
}

fn value_of(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0, |value, &byte| value << 8 | u64::from(byte))
}
