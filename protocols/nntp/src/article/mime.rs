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

use super::header::{Header, charset_of, lines, without_line_end};

/// How deep parts may lie within parts.
pub const MAX_NESTING: usize = 16;

/// An article, or one part of it.
#[derive(Debug)]
pub struct Part<'a> {
    /// Its own header.
    pub header: Header<'a>,
    body: &'a [u8],
    content_type: Option<ContentType<'static>>,
}

impl<'a> Part<'a> {
    /// Reads the header at the start of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        let (header, body) = Header::split(bytes);
        Self {
            header,
            body,
            content_type: structured(header, "Content-Type", None),
        }
    }

    /// The type and subtype in lower case. Before MIME, `Content-Type: text` was common.
    pub fn media_type(&self) -> (&str, &str) {
        let stated = self.content_type.as_ref();
        let both = stated.and_then(|stated| Some((stated.ctype(), stated.subtype()?)));
        both.unwrap_or(("text", "plain"))
    }

    /// A parameter of its `Content-Type`.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.content_type.as_ref()?.attribute(name)
    }

    /// The name that the sender gives it. Bytes with no declared charset are read as `named`.
    pub fn file_name(&self, named: Option<Charset>) -> Option<String> {
        let parameter = |field, name| {
            let field = structured(self.header, field, named)?;
            field.attribute(name).map(str::to_owned)
        };
        parameter("Content-Disposition", "filename").or_else(|| parameter("Content-Type", "name"))
    }

    /// Whether the sender says that it is to be saved rather than shown.
    pub fn is_attached(&self) -> bool {
        let disposition = structured(self.header, "Content-Disposition", None);
        disposition.is_some_and(|disposition| disposition.is_attachment())
    }

    /// The name of its transfer encoding in lower case, which is empty if it states none.
    pub fn transfer_encoding(&self) -> String {
        let encoding = structured(self.header, "Content-Transfer-Encoding", None);
        encoding.map_or_else(String::new, |it| it.ctype().trim_matches('"').to_owned())
    }

    /// The body without its transfer encoding, or as it stands if that is broken.
    pub(super) fn content(&self) -> Cow<'a, [u8]> {
        let decoded = match &*self.transfer_encoding() {
            "base64" => base64_decode(self.body),
            "quoted-printable" => Some(unquote(self.body)),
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

/// A line that divides a multipart body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    /// Another part follows.
    Next,
    /// The last part has ended.
    Closing,
}

impl Boundary {
    /// What the line is to a body whose parts `boundary` divides.
    pub fn in_line(line: &[u8], boundary: &[u8]) -> Option<Self> {
        let rest = line.strip_prefix(b"--")?.strip_prefix(boundary)?;
        match rest.trim_ascii_end() {
            b"" => Some(Self::Next),
            b"--" => Some(Self::Closing),
            _ => None,
        }
    }
}

/// What comes before the next boundary line, and after it unless it is the closing one.
fn cut_at_boundary<'a>(body: &'a [u8], boundary: &[u8]) -> (&'a [u8], Option<&'a [u8]>) {
    let mut start = 0;
    for line in lines(body) {
        if let Some(found) = Boundary::in_line(line, boundary) {
            let after = (found == Boundary::Next).then(|| &body[start + line.len()..]);
            return (without_line_end(&body[..start]), after);
        }
        start += line.len();
    }
    (body, None)
}

/// Decodes quoted-printable line by line, so that one stray `=` spoils no more than its own line.
pub fn unquote(body: &[u8]) -> Vec<u8> {
    let decode = |line: &[u8]| quoted_printable_decode(line).unwrap_or_else(|| line.to_vec());
    lines(body).flat_map(decode).collect()
}

fn structured(
    header: Header<'_>,
    name: &str,
    named: Option<Charset>,
) -> Option<ContentType<'static>> {
    let value = header.field(name)?;
    let value = charset_of(&value, named).decode(&value) + "\n";
    let parsed = MessageStream::new(value.as_bytes()).parse_content_type();
    parsed.into_owned().into_content_type()
}
