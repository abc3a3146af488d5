//! Document ids. They are opaque to the protocol, but most are a run of elements.

use anyget_url::percent;

use crate::wire::element::{Reader, Writer};

/// The tags of the original's and the distributor's local id, which read `START END FILE`.
const LOCAL_ID_TAGS: [u64; 2] = [3, 6];

/// The id that lynx and libwww spell `TAG=VALUE;TAG=VALUE;`.
pub(crate) fn from_fields(fields: &str) -> Option<Vec<u8>> {
    let mut id = Writer::default();
    for field in fields.split_terminator(';') {
        let (tag, value) = field.split_once('=')?;
        id = id.bytes(tag.parse().ok()?, percent::decode(value));
    }
    Some(id.finish())
}

/// The name of the file that holds the document, if the id shows it.
pub(crate) fn file_name(id: &[u8]) -> Option<&[u8]> {
    let [_, _, path] = local_id(id)?;
    path.rsplit(|&byte| byte == b'/')
        .next()
        .filter(|name| !name.is_empty())
}

/// The document's length, if the id shows it. A whole file of any length reads `0 0`.
pub(crate) fn length(id: &[u8]) -> Option<u64> {
    let number = |digits| str::from_utf8(digits).ok()?.parse::<u64>().ok();
    let [start, end, _] = local_id(id)?;
    let length = number(end)?.checked_sub(number(start)?);
    length.filter(|&length| length > 0)
}

fn local_id(id: &[u8]) -> Option<[&[u8]; 3]> {
    let mut reader = Reader::new(id);
    let mut elements = std::iter::from_fn(|| reader.element().ok()?);
    let (_, local_id) = elements.find(|(tag, _)| LOCAL_ID_TAGS.contains(tag))?;
    let mut parts = local_id.splitn(3, |&byte| byte == b' ');
    Some([parts.next()?, parts.next()?, parts.next()?])
}
