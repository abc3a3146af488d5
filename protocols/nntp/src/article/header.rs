//! The header of an article, and the text in its fields.

use anyget_text::Charset;
use mail_parser::parsers::MessageStream;

/// The longest encoded word that is looked for. RFC 2047 allows 75 bytes; posters send more.
const MAX_ENCODED_WORD: usize = 2048;

/// The lines before the first empty one, as they came.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Header<'a>(pub(crate) &'a [u8]);

impl<'a> Header<'a> {
    /// Splits an article, or a MIME part, into its header and its body.
    pub(crate) fn split(article: &'a [u8]) -> (Self, &'a [u8]) {
        let mut length = 0;
        for line in lines(article) {
            if without_line_end(line).is_empty() {
                return (Self(&article[..length]), &article[length + line.len()..]);
            }
            length += line.len();
        }
        (Self(article), &[])
    }

    /// The first field of this name, unfolded, unless it is empty.
    pub(crate) fn field(self, name: &str) -> Option<Vec<u8>> {
        let mut lines = lines(self.0).map(without_line_end);
        let first = lines.find_map(|line| {
            let (start, rest) = line.split_at_checked(name.len())?;
            let value = rest.strip_prefix(b":")?;
            start.eq_ignore_ascii_case(name.as_bytes()).then_some(value)
        })?;
        let mut value = first.trim_ascii().to_vec();
        for folded in lines.take_while(|line| matches!(line, [b' ' | b'\t', ..])) {
            value.push(b' ');
            value.extend(folded.trim_ascii());
        }
        Some(value.trim_ascii().to_vec()).filter(|value| !value.is_empty())
    }
}

/// The lines of a text, each with its line end.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

pub(crate) fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// A field's text, with its encoded words (RFC 2047) decoded and its other bytes read as `charset`.
pub(crate) fn decode(value: &[u8], charset: Charset) -> String {
    let mut text = String::new();
    let mut plain_start = 0;
    for start in memchr::memmem::find_iter(value, b"=?") {
        if start < plain_start {
            continue;
        }
        let Some((word, length)) = encoded_word(&value[start..]) else {
            continue;
        };
        let plain = &value[plain_start..start];
        // Blanks between two encoded words only keep them apart.
        if plain_start == 0 || !plain.trim_ascii().is_empty() {
            text.push_str(&charset.decode(plain));
        }
        text.push_str(&word);
        plain_start = start + length;
    }
    text + &charset.decode(&value[plain_start..])
}

/// The charset to read some raw text in: the one that the reader `named`, else the likeliest.
pub(crate) fn charset_of(text: &[u8], named: Option<Charset>) -> Charset {
    named.unwrap_or_else(|| Charset::detect(text))
}

/// Decodes the word at the start of `text`, and gives its length.
fn encoded_word(text: &[u8]) -> Option<(String, usize)> {
    let mut stream = MessageStream::new(&text[1..text.len().min(MAX_ENCODED_WORD)]);
    let word = stream.decode_rfc2047()?;
    Some((word, (1 + stream.offset()).min(text.len())))
}

/// The message-ids in a field, each in its angle brackets.
pub(crate) fn message_ids(value: &[u8]) -> impl Iterator<Item = String> {
    value.split_inclusive(|&b| b == b'>').filter_map(|piece| {
        let id = &piece[memchr::memrchr(b'<', piece)?..];
        (id.len() > 2 && id.ends_with(b">")).then(|| String::from_utf8_lossy(id).into_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_in_any_case_and_unfolded() {
        let article = b"Subject-X: no\r\nSUBJECT: one\r\n\ttwo\r\nEmpty: \n\r\nFrom: the body\r\n";
        let (header, body) = Header::split(article);
        assert_eq!(header.field("Subject").unwrap(), b"one two");
        assert_eq!(header.field("Empty"), None);
        assert_eq!(header.field("From"), None);
        assert_eq!(body, b"From: the body\r\n");
    }

    #[test]
    fn encoded_words_are_decoded() {
        let latin1 = Charset::from_label("iso-8859-1").unwrap();
        for (value, text) in [
            (
                &b"Re: =?ISO-8859-1?Q?caf=E9_noir?= again"[..],
                "Re: café noir again",
            ),
            (b"=?utf-8?B?w6k=?= =?utf-8?q?t=C3=A9?=", "été"),
            (b"=?EUC-KR?B?x9Gx2w==?=", "한글"),
            (
                b"Andr\xe9 =?utf-8?q?M=C3=BCller?= <a@x.example>",
                "André Müller <a@x.example>",
            ),
            (b"2+2=? or =?x?y?z?= =?", "2+2=? or =?x?y?z?= =?"),
        ] {
            assert_eq!(decode(value, latin1), text);
        }
    }

    #[test]
    fn references_are_split_with_or_without_blanks() {
        let ids: Vec<_> = message_ids(b"<a@x><b@x>, (note) <cut <c@x> <> <d@").collect();
        assert_eq!(ids, ["<a@x>", "<b@x>", "<c@x>"]);
    }
}
