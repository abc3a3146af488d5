//! The file name in a `Content-Disposition` header (RFC 6266, RFC 8187).

use anyget_core::{Charset, header_text};
use anyget_url::percent;

/// The name that the server suggests, decoded but not yet made safe to save under.
pub(crate) fn file_name(header: &[u8]) -> Option<String> {
    let parameters = parameters(header);
    let value = |wanted: &[u8]| {
        let mut parameters = parameters.iter();
        let (_, value) = parameters.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
        Some(value.as_slice()).filter(|value| !value.is_empty())
    };
    value(b"filename*")
        .and_then(extended)
        .or_else(|| value(b"filename").map(header_text))
}

/// Reads `charset'language'percent-encoded`.
fn extended(value: &[u8]) -> Option<String> {
    let mut parts = str::from_utf8(value).ok()?.splitn(3, '\'');
    let (charset, _language, name) = (parts.next()?, parts.next()?, parts.next()?);
    let charset = Charset::from_label(charset)?;
    Some(charset.decode(&percent::decode(name)).into_owned()).filter(|name| !name.is_empty())
}

/// Every `name=value` of the header. The leading `attachment` is optional, as servers leave it out.
fn parameters(mut rest: &[u8]) -> Vec<(&[u8], Vec<u8>)> {
    let mut found = Vec::new();
    while let Some(end) = rest.iter().position(|byte| b";=".contains(byte)) {
        let (name, has_value) = (rest[..end].trim_ascii(), rest[end] == b'=');
        rest = rest[end + 1..].trim_ascii_start();
        if has_value {
            found.push((name, take_value(&mut rest)));
        }
    }
    found
}

fn take_value(rest: &mut &[u8]) -> Vec<u8> {
    let Some(mut quoted) = rest.strip_prefix(b"\"") else {
        return take_single_quoted(rest)
            .unwrap_or_else(|| take_token(rest))
            .to_vec();
    };
    let mut value = Vec::new();
    *rest = loop {
        quoted = match quoted {
            [] => break quoted,
            [b'"', after @ ..] => break after,
            // Any other backslash is more likely part of a Windows path than an escape.
            [b'\\', byte @ (b'"' | b'\\'), after @ ..] | [byte, after @ ..] => {
                value.push(*byte);
                after
            }
        };
    };
    value
}

/// The standard has no single quotes, but scripts write them, and curl takes them.
fn take_single_quoted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let inner = rest.strip_prefix(b"'")?;
    let ends_value = |at: &usize| matches!(inner[at + 1..].trim_ascii_start(), [] | [b';', ..]);
    let end = (0..inner.len())
        .filter(|&at| inner[at] == b'\'')
        .find(ends_value)?;
    *rest = &inner[end + 1..];
    Some(&inner[..end])
}

fn take_token<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let end = rest.iter().position(|&byte| byte == b';');
    let (value, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    value.trim_ascii()
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn names_are_read_in_every_spelling() {
        let cases: &[(&[u8], &str)] = &[
            (b"attachment; filename=a.txt", "a.txt"),
            (b"attachment; filename='a.txt'", "a.txt"),
            (
                b"attachment; filename='it's a;b.txt' ; size=3",
                "it's a;b.txt",
            ),
            (b"attachment; filename='tis.txt", "'tis.txt"),
            (b"attachment; filename=\"'a.txt'\"", "'a.txt'"),
            (
                b"attachment;FileName = field notes.txt ; size=3",
                "field notes.txt",
            ),
            (b"filename=\"a;b=\\\"c\\\".txt\"", "a;b=\"c\".txt"),
            (b"inline; note=\"; filename=no\"; filename=yes", "yes"),
            (b"attachment; filename=\"C:\\temp\\a.txt", "C:\\temp\\a.txt"),
            (b"attachment; filename=\"caf\xe9.txt\"", "café.txt"),
            (b"attachment; filename=\"caf\xc3\xa9.txt\"", "café.txt"),
            (
                b"attachment; filename=x; filename*=UTF-8''caf%C3%A9.txt",
                "café.txt",
            ),
            (
                b"attachment; filename*=iso-8859-1'fr'caf%E9.txt; filename=x",
                "café.txt",
            ),
            (b"attachment; filename*=EUC-KR''%C7%D1.txt", "한.txt"),
            (b"attachment; filename*=no-such-set''a; filename=b", "b"),
            (b"attachment; filename*=UTF-8''; filename=b", "b"),
        ];
        for (header, name) in cases {
            assert_eq!(
                file_name(header).as_deref(),
                Some(*name),
                "{}",
                header.escape_ascii()
            );
        }
    }

    #[test]
    fn a_header_without_a_name_suggests_none() {
        for header in [
            "",
            "inline",
            "attachment; filename=",
            "attachment; filename=\"\"",
            "a; xfilename=b",
        ] {
            assert_eq!(file_name(header.as_bytes()), None, "{header}");
        }
    }
}
