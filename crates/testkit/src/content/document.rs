//! What WAIS and Z39.50 databases hold, and how it is searched.

use std::fmt;

use super::file::Content;
use crate::text::lossy;

/// How much of a document is searched: 16 MiB.
const MAX_SEARCHED: u64 = 16 * 1024 * 1024;

/// A document of a [`WaisMock`](crate::WaisMock), or a record of a [`Z3950Mock`](crate::Z3950Mock).
///
/// ```
/// # use anyget_testkit::Document;
/// let document = Document::new("Tide tables", "High water at noon.\n").author("Harbour office");
/// ```
#[derive(Clone)]
pub struct Document {
    pub(crate) title: Vec<u8>,
    pub(crate) content: Content,
    pub(crate) author: Vec<u8>,
    pub(crate) id: Option<Vec<u8>>,
    pub(crate) wais_type: String,
    pub(crate) marc: Option<Vec<u8>>,
}

impl Document {
    /// A document with this title, which is WAIS's headline. Searches look at both.
    pub fn new(title: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Self {
        Self {
            title: title.as_ref().to_vec(),
            content: Content::new(content.as_ref()),
            author: Vec::new(),
            id: None,
            wais_type: "TEXT".to_owned(),
            marc: None,
        }
    }

    /// Names the author.
    #[must_use]
    pub fn author(mut self, author: impl AsRef<[u8]>) -> Self {
        self.author = author.as_ref().to_vec();
        self
    }

    /// Sets the id by which it is fetched. By default that is a binary doc-id in WAIS, and its
    /// position in the database, from `1`, in Z39.50.
    #[must_use]
    pub fn id(mut self, id: impl AsRef<[u8]>) -> Self {
        self.id = Some(id.as_ref().to_vec());
        self
    }

    /// Sets its type in WAIS, such as `GIF` or `WSRC`. By default it is `TEXT`.
    #[must_use]
    pub fn wais_type(mut self, name: &str) -> Self {
        self.wais_type = name.to_owned();
        self
    }

    /// Sends these exact bytes as its USMARC record in Z39.50.
    #[must_use]
    pub fn marc(mut self, record: impl AsRef<[u8]>) -> Self {
        self.marc = Some(record.as_ref().to_vec());
        self
    }

    pub(crate) fn of_file(name: &[u8], content: Content) -> Self {
        let wais_type = match content.media_type(name) {
            "text/html" => "HTML",
            "image/gif" => "GIF",
            "image/jpeg" => "JPEG",
            _ if content.is_text() => "TEXT",
            _ => "BINARY",
        };
        Self {
            content,
            ..Self::new(name, "").wais_type(wais_type)
        }
    }

    /// The content, or as much as is searched. Nothing, unless it is text.
    pub(crate) fn text(&self) -> Vec<u8> {
        match self.content.is_text() {
            true => self.content.read(0, MAX_SEARCHED).unwrap_or_default(),
            false => Vec::new(),
        }
    }

    pub(crate) fn words(&self) -> Words {
        Words::of(&[&self.title[..], &self.author, &self.text()].join(&b'\n'))
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("title", &lossy(&self.title))
            .finish_non_exhaustive()
    }
}

/// Words in lower case, with a blank on both sides of each.
pub(crate) struct Words(String);

impl Words {
    pub(crate) fn of(text: &[u8]) -> Self {
        let text = lossy(text).to_lowercase();
        let mut words = String::from(" ");
        for word in text
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            words.extend([word, " "]);
        }
        Self(words)
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// How often the phrase occurs. If `is_prefix`, its last word may go on.
    pub(crate) fn count(&self, phrase: &Self, is_prefix: bool) -> usize {
        let start = phrase.0.trim_end();
        let ends_well =
            |&(at, _): &(usize, &str)| is_prefix || self.0[at + start.len()..].starts_with(' ');
        match start {
            "" => 0,
            _ => self.0.match_indices(start).filter(ends_well).count(),
        }
    }
}
