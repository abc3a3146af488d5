//! The header of an article, and the text in its fields.

use anyget_text::Charset;

use super::encoded_word;

/// The lines before the first empty one, as they came.
#[derive(Debug, Clone, Copy)]
pub struct Header<'a>(pub(crate) &'a [u8]);

impl<'a> Header<'a> {
    /// Splits an article, or a MIME part, into its header and its body.
    ///
    /// The body starts after the first empty line, or at the first line that is no header.
    pub(crate) fn split(article: &'a [u8]) -> (Self, &'a [u8]) {
        let mut length = 0;
        for line in lines(article) {
            if without_line_end(line).is_empty() {
                return (Self(&article[..length]), &article[length + line.len()..]);
            }
            if !Self::takes_line(line, length == 0) {
                return (Self(&article[..length]), &article[length..]);
            }
            length += line.len();
        }
        (Self(article), &[])
    }

    /// The first field of this name, unfolded, unless it is empty.
    pub fn field(self, name: &str) -> Option<Vec<u8>> {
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

    /// The decoded text of a field, which is empty if there is none.
    pub fn text(self, name: &str, charset: Option<Charset>) -> String {
        let value = self.field(name).unwrap_or_default();
        decode(&value, charset_of(&value, charset))
    }

    /// Whether a line is a field, the rest of a folded one, or the `From ` line of a mailbox.
    pub fn takes_line(line: &[u8], is_first: bool) -> bool {
        let name_length = line
            .iter()
            .take_while(|&&b| b.is_ascii_graphic() && b != b':')
            .count();
        match &line[name_length..] {
            // A URL at the start of a line is text.
            [b':', b'/', b'/', ..] => false,
            [b':', ..] => name_length > 0,
            _ if is_first => line.starts_with(b"From "),
            _ => matches!(line, [b' ' | b'\t', ..]),
        }
    }
}

/// The lines of a text, each with its line end.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// The line without its LF or CR LF.
pub fn without_line_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// A field's text, with its encoded words (RFC 2047) decoded and its other bytes read as `charset`.
pub(crate) fn decode(value: &[u8], charset: Charset) -> String {
    let mut text = String::new();
    let mut plain_start = 0;
    for start in memchr::memmem::find_iter(value, b"=?") {
        if start >= plain_start
            && let Some((words, length)) = encoded_word::decode_run(&value[start..])
        {
            text += &charset.decode(&value[plain_start..start]);
            text += &words;
            plain_start = start + length;
        }
    }
    text + &charset.decode(&value[plain_start..])
}

/// The charset to read some raw text in: the one that the reader `named`, else the likeliest.
pub fn charset_of(text: &[u8], named: Option<Charset>) -> Charset {
    named.unwrap_or_else(|| Charset::detect(text))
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
            (b"=?utf-8?q?caf=C3?= =?UTF-8?Q?=A9?= noir", "café noir"),
            (b"=?utf-8?b?4g==?= =?utf-8?q?=82?==?utf-8?b?rA?=", "€"),
            (b"=?EUC-KR?B?x9Gx?= =?EUC-KR?B?2w==?=", "한글"),
            (b"=?latin1*fr?q?=E9?= =?utf-8?q?=C3=A9_?= x", "éé  x"),
            (
                b"=?iso-2022-jp?B?GyRCJCIbKEI=?= =?iso-2022-jp?B?GyRCJCQbKEI=?=",
                "あい",
            ),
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
