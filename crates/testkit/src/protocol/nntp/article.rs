//! News articles.

use std::io;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

use crate::content::{self, BASE64_LINE, Chunks, Content, Reservation};
use crate::text::{Crlf, lines, one_field, split_at_byte};

pub(super) const OVERVIEW_HEADERS: [&str; 5] =
    ["Subject", "From", "Date", "Message-ID", "References"];

/// A news article, for [`NntpMock`](crate::NntpMock).
///
/// The mock adds the headers that it lacks: `From`, `Newsgroups`, `Date` and a `Message-ID` of the
/// form `<NUMBER.GROUP@mock.test>`.
///
/// ```
/// # use anyget_testkit::Article;
/// let reply = Article::new("Re: Roses", "Prune in March.\n")
///     .number(7)
///     .header("References", "<3.rec.gardening@mock.test>");
/// ```
#[derive(Clone)]
pub struct Article {
    pub(super) number: Option<u64>,
    /// Each header with its continuation lines, without the last line end.
    headers: Vec<Vec<u8>>,
    pub(super) body: Content,
    /// Whether the body is a file, which has to be encoded unless it is text.
    is_encoded: bool,
    is_raw: bool,
    pub(super) arrival: Timestamp,
    /// Its share of the quota, if a client has posted it.
    pub(super) posting: Option<Arc<Reservation>>,
}

impl Article {
    /// An article with a subject and a body, whose lines may end in LF or CR LF.
    pub fn new(subject: impl AsRef<[u8]>, body: impl AsRef<[u8]>) -> Self {
        let mut article = Self::raw("").header("Subject", subject);
        (article.body, article.is_raw) = (Content::new(body.as_ref()), false);
        article
    }

    /// A whole article, to which the mock adds no header.
    pub fn raw(text: impl AsRef<[u8]>) -> Self {
        let mut rest = text.as_ref();
        let mut headers: Vec<Vec<u8>> = Vec::new();
        loop {
            let (line, after) = split_at_byte(rest, b'\n');
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            rest = after;
            match (line, headers.last_mut()) {
                ([], _) => break,
                ([b' ' | b'\t', ..], Some(last)) => last.extend([b"\r\n", line].concat()),
                _ => headers.push(line.to_vec()),
            }
        }
        Self {
            number: None,
            headers,
            body: Content::new(rest),
            is_encoded: false,
            is_raw: true,
            arrival: content::default_date(),
            posting: None,
        }
    }

    /// Gives it this number, in place of the next one of its group.
    #[must_use]
    pub fn number(mut self, number: u64) -> Self {
        self.number = Some(number);
        self
    }

    /// Sets a header, whose value is sent as it is.
    #[must_use]
    pub fn header(mut self, name: &str, value: impl AsRef<[u8]>) -> Self {
        self.headers.retain(|header| !is_named(header, name));
        self.headers
            .push([name.as_bytes(), b": ", value.as_ref()].concat());
        self
    }

    /// A file as an article: text as it is, anything else in base64.
    pub(crate) fn of_file(name: &[u8], file: Content) -> Self {
        let date = mail_date(file.modified);
        let mut article = Self::new(one_field(name), "").header("Date", date);
        article.is_encoded = !file.is_text();
        if article.is_encoded {
            let file_name = name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
            let file_name = crate::text::percent_encode_path(file_name);
            article = article
                .header("MIME-Version", "1.0")
                .header("Content-Type", file.media_type(name))
                .header(
                    "Content-Disposition",
                    format!("attachment; filename*=UTF-8''{file_name}"),
                )
                .header("Content-Transfer-Encoding", "base64");
        }
        Self {
            body: file,
            ..article
        }
    }

    pub(super) fn completed(mut self, group: &str, number: u64) -> Self {
        let defaults = [
            ("From", "Mock <mock@mock.test>".to_owned()),
            ("Newsgroups", group.to_owned()),
            ("Date", mail_date(content::default_date())),
            ("Message-ID", format!("<{number}.{group}@mock.test>")),
        ];
        for (name, value) in defaults {
            if !self.is_raw && self.field(name).is_empty() {
                self = self.header(name, value);
            }
        }
        self
    }

    /// A header's value on one line, or nothing.
    pub(super) fn field(&self, name: &str) -> Vec<u8> {
        let header = self.headers.iter().find(|header| is_named(header, name));
        let value = header.map_or(&[][..], |header| split_at_byte(header, b':').1);
        one_field(lines(value).collect::<Vec<_>>().concat().trim_ascii())
    }

    pub(super) fn head(&self) -> Vec<u8> {
        self.headers
            .iter()
            .flat_map(|header| [header, &b"\r\n"[..]].concat())
            .collect()
    }

    pub(super) fn date(&self) -> Option<Timestamp> {
        let parser = DateTimeParser::new().relaxed_weekday(true);
        parser.parse_timestamp(self.field("Date")).ok()
    }

    pub(super) fn body(&self) -> io::Result<BodyLines> {
        Ok(BodyLines {
            chunks: self.body.open(0, u64::MAX)?,
            is_encoded: self.is_encoded,
        })
    }

    /// The whole article, with CR LF line ends.
    pub(super) fn text(&self) -> io::Result<Vec<u8>> {
        let mut text = [self.head(), b"\r\n".into()].concat();
        self.each_piece(|piece| text.extend(piece))?;
        Ok(text)
    }

    /// The size in bytes with CR LF line ends, and the number of lines of the body.
    pub(super) fn measure(&self) -> (u64, u64) {
        let (mut bytes, mut lines) = (0, 0);
        if self.is_encoded {
            lines = self.body.size.div_ceil(BASE64_LINE as u64);
            bytes = self.body.size.div_ceil(3) * 4 + 2 * lines;
        } else {
            // An article that can't be read says so when it is asked for.
            let _ = self.each_piece(|piece| {
                bytes += piece.len() as u64;
                lines += memchr::memchr_iter(b'\n', piece).count() as u64;
            });
        }
        (self.head().len() as u64 + 2 + bytes, lines)
    }

    fn each_piece(&self, mut take: impl FnMut(&[u8])) -> io::Result<()> {
        let (mut body, mut lines) = (self.body()?, Crlf::plain());
        while let Some(chunk) = body.next()? {
            take(&lines.convert(&chunk));
        }
        take(&lines.end());
        Ok(())
    }
}

/// An article's body in pieces.
pub(super) struct BodyLines {
    chunks: Chunks,
    is_encoded: bool,
}

impl BodyLines {
    pub(super) fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let line = |bytes| BASE64_STANDARD.encode(bytes) + "\r\n";
        Ok(match self.chunks.next()? {
            Some(chunk) if self.is_encoded => {
                Some(String::from_iter(chunk.chunks(BASE64_LINE).map(line)).into())
            }
            chunk => chunk,
        })
    }
}

pub(super) fn mail_date(time: Timestamp) -> String {
    time.strftime("%a, %d %b %Y %H:%M:%S +0000").to_string()
}

fn is_named(header: &[u8], name: &str) -> bool {
    split_at_byte(header, b':')
        .0
        .eq_ignore_ascii_case(name.as_bytes())
}

impl std::fmt::Debug for Article {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let subject = crate::text::lossy(&self.field("Subject"));
        f.debug_struct("Article")
            .field("subject", &subject)
            .finish_non_exhaustive()
    }
}
