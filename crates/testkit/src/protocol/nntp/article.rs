//! News articles.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::content::{self, Content};
use crate::text::{lines, one_field, split_at_byte};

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
    body: Content,
    /// Whether the body is a file, which has to be encoded unless it is text.
    is_encoded: bool,
    is_raw: bool,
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
        let date = file
            .modified
            .strftime("%a, %d %b %Y %H:%M:%S +0000")
            .to_string();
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
        let date = content::default_date().strftime("%a, %d %b %Y %H:%M:%S +0000");
        let defaults = [
            ("From", "Mock <mock@mock.test>".to_owned()),
            ("Newsgroups", group.to_owned()),
            ("Date", date.to_string()),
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

    pub(super) fn body(&self) -> io::Result<Vec<u8>> {
        let bytes = self.body.read(0, u64::MAX)?;
        if !self.is_encoded {
            return Ok(bytes);
        }
        // 57 bytes make the 76 letters that MIME allows on a line.
        let line = |bytes| BASE64_STANDARD.encode(bytes) + "\r\n";
        Ok(bytes.chunks(57).map(line).collect::<String>().into_bytes())
    }

    /// The size in bytes with CR LF line ends, and the number of lines of the body.
    pub(super) fn measure(&self) -> (u64, u64) {
        let (letters, lines) = if self.is_encoded {
            (self.body.size.div_ceil(3) * 4, self.body.size.div_ceil(57))
        } else {
            let body = self.body().unwrap_or_default();
            lines(&body).fold((0, 0), |sum, line| (sum.0 + line.len() as u64, sum.1 + 1))
        };
        (self.head().len() as u64 + 2 + letters + 2 * lines, lines)
    }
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
