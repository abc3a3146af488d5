//! The MIME structure of an article.
//!
//! `mail_parser` does the decoding, but the walk is ours: its own nests without a bound, and reads
//! text that names no charset as UTF-8, which old articles are not.

use std::borrow::Cow;

use anyget_text::Charset;
use mail_parser::ContentType;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::parsers::MessageStream;

use super::header::{Header, lines, without_line_end};

/// An article, or one part of it.
pub(super) struct Part<'a> {
    pub(super) header: Header<'a>,
    body: &'a [u8],
    content_type: Option<ContentType<'static>>,
}

impl<'a> Part<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let (header, body) = Header::split(bytes);
        Self {
            header,
            body,
            content_type: structured(header, "Content-Type"),
        }
    }

    /// The type and subtype in lower case. Before MIME, `Content-Type: text` was common.
    pub(super) fn media_type(&self) -> (&str, &str) {
        let stated = self.content_type.as_ref();
        let both = stated.and_then(|stated| Some((stated.ctype(), stated.subtype()?)));
        both.unwrap_or(("text", "plain"))
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.content_type.as_ref()?.attribute(name)
    }

    pub(super) fn file_name(&self) -> Option<String> {
        let disposition = structured(self.header, "Content-Disposition");
        let name = disposition.as_ref().and_then(|d| d.attribute("filename"));
        name.or(self.parameter("name")).map(str::to_owned)
    }

    /// The body without its transfer encoding, or as it stands if that is broken.
    pub(super) fn content(&self) -> Cow<'a, [u8]> {
        let encoding = self.header.field("Content-Transfer-Encoding");
        let decoded = match &*encoding.unwrap_or_default().to_ascii_lowercase() {
            b"base64" => base64_decode(self.body),
            b"quoted-printable" => Some(unquote(self.body)),
            _ => None,
        };
        decoded.map_or(Cow::Borrowed(self.body), Cow::Owned)
    }

    /// The charset that the part names, unless that is the usual false claim of ASCII.
    fn charset_label(&self) -> Option<&str> {
        let label = self.parameter("charset");
        label.filter(|label| !label.eq_ignore_ascii_case("us-ascii"))
    }

    pub(super) fn names_charset(&self) -> bool {
        self.charset_label().is_some()
    }

    pub(super) fn declared_charset(&self) -> Option<Charset> {
        Charset::from_label(self.charset_label()?)
    }

    /// Reads the part's content as text, in the charset that the reader `named` if there is one.
    pub(super) fn decode(&self, content: &[u8], named: Option<Charset>) -> String {
        // Mail has a few charsets that the web never took up, such as UTF-7.
        let mail_only = || charset_decoder(self.charset_label()?.as_bytes());
        match named.or_else(|| self.declared_charset()) {
            Some(charset) => charset.decode(content).into_owned(),
            None => match mail_only() {
                Some(decode) => decode(content),
                None => Charset::detect(content).decode(content).into_owned(),
            },
        }
    }

    /// The parts of a multipart body. A missing last boundary loses nothing.
    pub(super) fn parts(&self) -> impl Iterator<Item = Part<'a>> {
        let boundary = self.parameter("boundary").map(str::as_bytes);
        let mut rest = boundary.and_then(|boundary| cut_at_boundary(self.body, boundary).1);
        std::iter::from_fn(move || {
            let part;
            (part, rest) = cut_at_boundary(rest?, boundary?);
            Some(Part::new(part))
        })
    }
}

/// What comes before the next boundary line, and after it unless it is the closing one.
fn cut_at_boundary<'a>(body: &'a [u8], boundary: &[u8]) -> (&'a [u8], Option<&'a [u8]>) {
    let mut start = 0;
    for line in lines(body) {
        let marker = line
            .strip_prefix(b"--")
            .and_then(|l| l.strip_prefix(boundary));
        if let Some(ending @ (b"" | b"--")) = marker.map(<[u8]>::trim_ascii_end) {
            let after = ending.is_empty().then(|| &body[start + line.len()..]);
            return (without_line_end(&body[..start]), after);
        }
        start += line.len();
    }
    (body, None)
}

/// Decodes line by line, so that one stray `=` spoils no more than its own line.
fn unquote(body: &[u8]) -> Vec<u8> {
    let decode = |line: &[u8]| quoted_printable_decode(line).unwrap_or_else(|| line.to_vec());
    lines(body).flat_map(decode).collect()
}

fn structured(header: Header<'_>, name: &str) -> Option<ContentType<'static>> {
    let mut value = header.field(name)?;
    value.push(b'\n');
    let parsed = MessageStream::new(&value).parse_content_type();
    parsed.into_owned().into_content_type()
}
