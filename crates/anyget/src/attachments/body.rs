//! The body of one MIME part that holds no others: a file, a part of an article, or text.

use anyget_core::{ErrorKind, Result};
use anyget_nntp::plumbing::{Part as MimePart, Span, number};

use super::alphabet::Alphabet;
use super::found::{Ending, Findings, Flaw, Found, Part, Piece, Series, shortened};
use super::lines::LineBuffer;
use super::spool::Data;
use super::text::TextScanner;
use super::transfer::{Base64, Decoder};
use super::{subject, yenc};

pub(super) struct Body {
    decoder: Decoder,
    decoded: Vec<u8>,
    content: Content,
}

enum Content {
    Text(Box<Text>),
    File {
        name: String,
        data: Data,
    },
    Partial {
        id: String,
        number: Span,
        total: Option<u64>,
        data: Data,
    },
}

struct Text {
    lines: LineBuffer,
    scanner: TextScanner,
    /// The name of the file that the part's header promises, until one has been found.
    promised: Option<String>,
}

/// What follows a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyEnd {
    Boundary,
    Article,
    /// The article has ended where a boundary was due.
    MissingBoundary,
}

impl Body {
    /// `None` for a body that is of no use. If it is a file, the findings then say why.
    pub(super) fn begin(part: &MimePart<'_>, findings: &mut Findings) -> Option<Self> {
        let (encoding, is_text) = (part.transfer_encoding(), part.media_type().0 == "text");
        let name = file_name(part, findings);
        let text = |promised| Content::text(promised, findings);
        let (decoder, content) = match (&*encoding, name) {
            _ if is_signature(part) => return None,
            (
                "x-uuencode" | "x-uue" | "uuencode" | "uue" | "x-yenc" | "x-yencode" | "yenc",
                name,
            ) => (Decoder::lines(false, b"\n"), text(name)),
            (encoding, name) => {
                let decoder = match encoding {
                    "base64" => Decoder::Base64(Base64::default()),
                    // In anything but text, a line end stands for these two bytes (RFC 2045).
                    "quoted-printable" if !is_text => Decoder::lines(true, b"\r\n"),
                    "quoted-printable" => Decoder::lines(true, b"\n"),
                    "" | "7bit" | "8bit" => Decoder::lines(false, b"\n"),
                    "binary" if !is_text && name.is_some() => Decoder::lines(false, b"\r\n"),
                    _ if encoding == "binary" || name.is_none() => Decoder::lines(false, b"\n"),
                    _ => {
                        let reason = format!("its encoding, {}, is not known", shortened(encoding));
                        findings.add_whole(name, Err(Flaw::new(ErrorKind::Protocol, reason)));
                        return None;
                    }
                };
                let data = findings.spool.data();
                let content = match (part.media_type(), name) {
                    (("message", "partial"), name) => match Content::partial(part, data) {
                        Some(content) => content,
                        None => {
                            findings.add_whole(
                                name,
                                Err(Flaw::damaged("it is a part with no id or number")),
                            );
                            return None;
                        }
                    },
                    (_, Some(name)) => Content::File { name, data },
                    (_, None) => text(None),
                };
                (decoder, content)
            }
        };
        Some(Self {
            decoder,
            decoded: Vec::new(),
            content,
        })
    }

    pub(super) fn push(&mut self, line: &[u8], findings: &mut Findings) -> Result<()> {
        // MIME has no name for yEnc, so posters label it as if it were not encoded.
        if let Content::File { name, data } = &self.content
            && data.len() <= 2
            && yenc::is_begin_line(line)
        {
            self.content = Content::text(Some(name.clone()), findings);
            self.decoder = Decoder::lines(false, b"\n");
        }
        if let (
            Decoder::Lines {
                is_quoted: false, ..
            },
            Content::Text(text),
        ) = (&self.decoder, &mut self.content)
        {
            return text.watch(findings, |text, findings| text.scanner.push(line, findings));
        }
        self.decoded.clear();
        self.decoder.push(line, &mut self.decoded);
        self.content.push(&self.decoded, findings)
    }

    pub(super) fn end(mut self, end: BodyEnd, findings: &mut Findings) -> Result<()> {
        if end != BodyEnd::Boundary {
            self.content.push(self.decoder.owed(), findings)?;
        }
        let base64 = match &self.decoder {
            Decoder::Base64(base64) => Some(base64),
            Decoder::Lines { .. } => None,
        };
        let checked = base64.map_or(Ok(()), Base64::check);
        match self.content {
            Content::Text(text) => return text.end(findings),
            Content::Partial {
                id,
                number,
                total,
                data,
            } => findings.add_part(Part {
                series: Series::Message { id },
                name: None,
                number: Some(number.first()),
                total,
                content: checked.map(|()| Piece {
                    positions: number,
                    data,
                    file_crc: None,
                    ending: Ending::Marked,
                }),
                is_doubtful: false,
            }),
            Content::File { name, data } => {
                let is_cut =
                    end == BodyEnd::MissingBoundary && !base64.is_some_and(Base64::is_padded);
                let may_go_on = end != BodyEnd::Boundary && base64.is_some_and(Base64::may_go_on);
                let may_be_whole = !is_cut && !subject::counts_parts_of(&findings.subject, &name);
                let first = findings
                    .counter
                    .filter(|counter| may_go_on && counter.number == 1);
                match (first.zip(Span::new(1, 1)), checked) {
                    (Some((counter, positions)), Ok(())) => findings.add_part(Part {
                        series: Series::Subject(Alphabet::Base64),
                        name: Some(name),
                        number: Some(1),
                        total: Some(counter.total),
                        content: Ok(Piece {
                            positions,
                            data,
                            file_crc: None,
                            ending: Ending::Unmarked { may_be_whole },
                        }),
                        is_doubtful: false,
                    }),
                    _ if is_cut => findings.add_whole(
                        Some(name),
                        Err(Flaw::cut("the article ends before the file does")),
                    ),
                    (_, checked) => findings.add_whole(Some(name), checked.map(|()| data)),
                }
            }
        }
        Ok(())
    }
}

impl Content {
    fn text(promised: Option<String>, findings: &Findings) -> Self {
        Self::Text(Box::new(Text {
            lines: LineBuffer::default(),
            scanner: TextScanner::new(findings),
            promised,
        }))
    }

    fn partial(part: &MimePart<'_>, data: Data) -> Option<Self> {
        let number_in = |name| number(part.parameter(name)?.as_bytes());
        let number = number_in("number")?;
        Some(Self::Partial {
            id: part.parameter("id")?.to_owned(),
            number: Span::new(number, number)?,
            total: number_in("total"),
            data,
        })
    }

    fn push(&mut self, bytes: &[u8], findings: &mut Findings) -> Result<()> {
        match self {
            Self::File { data, .. } | Self::Partial { data, .. } => data.push(bytes),
            Self::Text(text) => text.watch(findings, |Text { lines, scanner, .. }, findings| {
                lines.push(bytes, |line| scanner.push(line, findings))
            }),
        }
    }
}

impl Text {
    /// Takes a step, and gives the promised name, which has a known charset, to a file it finds.
    fn watch(
        &mut self,
        findings: &mut Findings,
        step: impl FnOnce(&mut Self, &mut Findings) -> Result<()>,
    ) -> Result<()> {
        let count_before = findings.found.len();
        step(self, findings)?;
        if let Some(found) = findings.found.get_mut(count_before)
            && let Some(promised) = self.promised.take()
            && let Found::Whole { name, .. } = found
            && !promised.starts_with(UNNAMED)
        {
            *name = Some(promised);
        }
        Ok(())
    }

    fn end(mut self, findings: &mut Findings) -> Result<()> {
        self.watch(findings, |Self { lines, scanner, .. }, findings| {
            lines.flush(|line| scanner.push(line, findings))?;
            scanner.end(findings)
        })?;
        if self.promised.is_some() {
            findings.add_whole(self.promised, Err(Flaw::damaged("it has no encoded data")));
        }
        Ok(())
    }
}

/// How the name of a file starts that its sender gave none.
const UNNAMED: &str = "unnamed.";

/// `None` for the article's own text.
fn file_name(part: &MimePart<'_>, findings: &Findings) -> Option<String> {
    const MAX_EXTENSION: usize = 4;
    if let Some(name) = part
        .file_name(findings.charset)
        .filter(|name| !name.is_empty())
    {
        return Some(shortened(&name));
    }
    let extension = match part.media_type() {
        ("message", "rfc822" | "news") => "eml",
        ("text" | "multipart" | "message", _) if !part.is_attached() => return None,
        ("text", "plain") => "txt",
        (_, subtype) => subtype.trim_start_matches("x-"),
    };
    let is_fit =
        extension.len() <= MAX_EXTENSION && extension.bytes().all(|it| it.is_ascii_alphanumeric());
    Some(format!(
        "{UNNAMED}{}",
        if is_fit { extension } else { "bin" }
    ))
}

/// A signature is of no use apart from the text that it signs.
fn is_signature(part: &MimePart<'_>) -> bool {
    matches!(
        part.media_type(),
        (
            "application",
            "pgp-signature" | "pkcs7-signature" | "x-pkcs7-signature"
        )
    )
}
