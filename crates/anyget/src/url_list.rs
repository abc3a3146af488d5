//! Lists of URLs, one a line.

use std::io::Read;
use std::path::Path;

use crate::{Error, ErrorKind, Result, Url, user_file};

const MAX_LIST_MIB: u64 = 256;

/// A list of URLs as people save it: in any charset, with any line ends, blank lines and comments.
///
/// A comment starts with a `#` at the start of a line or after a blank.
///
/// ```
/// let list = anyget::UrlList::from_bytes(b"# mirrors\r\n 'ftp.example/a' \r\nhttp://[\r\n");
/// let urls: Vec<_> = list.lines().map(|line| line.url()).collect();
/// assert_eq!(urls[0].as_ref().unwrap().as_str(), "ftp://ftp.example/a");
/// assert!(urls[1].as_ref().unwrap_err().to_string().starts_with("line 3: "));
/// ```
#[derive(Clone)]
pub struct UrlList(String);

impl UrlList {
    /// The list that these bytes hold.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self(user_file::clean_text(bytes.as_ref()))
    }

    /// Reads a text file of 256 MiB at most.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        user_file::read_path(path.as_ref(), MAX_LIST_MIB).map(Self)
    }

    /// Reads to the end, which must come within 256 MiB.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        user_file::read(reader, "the list of URLs", MAX_LIST_MIB).map(Self)
    }

    /// The lines that hold more than blanks and a comment.
    pub fn lines(&self) -> impl Iterator<Item = UrlLine<'_>> {
        let lines = self.0.lines().zip(1..).map(|(line, number)| UrlLine {
            number,
            text: without_comment(line.trim_matches(is_blank)),
        });
        lines.filter(|line| !line.text.is_empty())
    }
}

/// A list may hold passwords, so its text is not shown.
impl std::fmt::Debug for UrlList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UrlList").finish_non_exhaustive()
    }
}

/// A line of a [`UrlList`].
#[derive(Clone, Copy)]
pub struct UrlLine<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> UrlLine<'a> {
    /// Its place in the file, counted from 1.
    pub fn number(self) -> usize {
        self.number
    }

    /// The text, without the blanks around it or a comment.
    pub fn text(self) -> &'a str {
        self.text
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

fn without_comment(line: &str) -> &str {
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
