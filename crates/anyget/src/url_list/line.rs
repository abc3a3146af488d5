//! One line of a list of URLs.

use crate::{Error, ErrorKind, Result, Url};

/// A line of a [`UrlList`](crate::UrlList).
#[derive(Clone, Copy)]
pub struct UrlLine<'a> {
    number: usize,
    text: &'a str,
    comment: &'a str,
}

impl<'a> UrlLine<'a> {
    /// `None` if the line holds only blanks and a comment.
    pub(super) fn new(number: usize, line: &'a str) -> Option<Self> {
        let text = without_comment(line);
        let rest = &line.trim_start_matches(is_blank)[text.len()..];
        let comment = rest.split_once('#').unwrap_or_default().1.trim();
        (!text.is_empty()).then_some(Self {
            number,
            text,
            comment,
        })
    }

    /// Its place in the file, counted from 1.
    pub fn number(self) -> usize {
        self.number
    }

    /// The text, without the blanks around it or a comment.
    pub fn text(self) -> &'a str {
        self.text
    }

    /// The words after the `#` of its comment, if it has any.
    pub fn comment(self) -> Option<&'a str> {
        Some(self.comment).filter(|words| !words.is_empty())
    }

    /// The URL, read by [`Url::guess`]. An error names the line.
    ///
    /// A line with a second column or a second URL is an error, and not one long URL.
    pub fn url(self) -> Result<Url> {
        let url = Url::guess(self.text);
        if has_more_than_a_url(self.text, url.as_ref().ok()) {
            let message = format!("line {}: there is more than a URL on it", self.number);
            return Err(Error::new(ErrorKind::BadUrl, message)
                .with_hint("write one URL a line, and put # before a comment"));
        }
        url.map_err(|fault| {
            let error = Error::from(fault.clone());
            Error::new(error.kind(), format!("line {}: {error}", self.number)).with_source(fault)
        })
    }
}

impl std::fmt::Debug for UrlLine<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("UrlLine").field(&self.number).finish()
    }
}

/// A line that [`UrlLines`](crate::UrlLines) gives. It owns its text.
#[derive(Clone)]
pub struct OwnedUrlLine {
    number: usize,
    text: String,
}

impl OwnedUrlLine {
    /// Its place in the file, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The text, without the blanks around it or a comment.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The URL, as [`UrlLine::url`] reads it.
    pub fn url(&self) -> Result<Url> {
        let (number, text) = (self.number, self.text());
        UrlLine {
            number,
            text,
            comment: "",
        }
        .url()
    }
}

impl From<UrlLine<'_>> for OwnedUrlLine {
    fn from(line: UrlLine<'_>) -> Self {
        Self {
            number: line.number,
            text: line.text.to_owned(),
        }
    }
}

impl std::fmt::Debug for OwnedUrlLine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("OwnedUrlLine").field(&self.number).finish()
    }
}

fn has_more_than_a_url(line: &str, url: Option<&Url>) -> bool {
    // In gopher a tab starts the words of a search.
    let is_gopher = url.is_some_and(|url| matches!(url.scheme(), "gopher" | "gophers"));
    let words = line.split(is_blank);
    (line.contains('\t') && !is_gopher)
        || ["\",\"", "\";\""]
            .iter()
            .any(|between_cells| line.starts_with('"') && line.contains(between_cells))
        || words.filter(|word| word.contains("://")).count() > 1
}

/// Zero-width spaces come along when a URL is copied from a page.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}'
}

pub(super) fn without_comment(line: &str) -> &str {
    let line = line.trim_matches(is_blank);
    // In a local path, `#1` is more likely part of a name.
    let is_path = line.starts_with(['/', '.']);
    let starts_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        (before.is_empty() || before.ends_with(is_blank))
            && (!is_path || after.starts_with(is_blank))
    };
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    let end = marks.find(starts_comment).unwrap_or(line.len());
    line[..end].trim_end_matches(is_blank)
}
