//! One line of a listing.

use std::borrow::Cow;
use std::fmt;

use anyget_url::Url;

use super::attribute::Key;
use super::attributes::ValueType;
use crate::{Attributes, MediaType, Timestamp, Value};

/// What an entry is. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryKind {
    /// A file or document.
    File,
    /// A folder or menu.
    Directory,
    /// A symbolic link, or a link to another scheme.
    Link,
    /// A line of text that leads nowhere.
    Info,
    /// A line in which the server reports a problem.
    Error,
    /// A place that wants words to search for.
    Search,
    /// A place to log in to.
    Session,
    /// A newsgroup.
    Group,
    /// A news article.
    Article,
    /// A result of a search.
    Hit,
}

impl EntryKind {
    /// The name that listings and JSON use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Directory => "directory",
            Self::Link => "link",
            Self::Info => "info",
            Self::Error => "error",
            Self::Search => "search",
            Self::Session => "session",
            Self::Group => "group",
            Self::Article => "article",
            Self::Hit => "hit",
        }
    }

    /// Whether such an entry leads to something that can be saved as it stands.
    pub fn is_savable(self) -> bool {
        !matches!(
            self,
            Self::Info | Self::Error | Self::Search | Self::Session
        )
    }
}

impl fmt::Display for EntryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A file, menu item, newsgroup, article or hit in a [`Listing`](crate::Listing).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    kind: EntryKind,
    name: String,
    name_bytes: Option<Vec<u8>>,
    url: Option<Url>,
    size: Option<u64>,
    modified: Option<Timestamp>,
    media_type: Option<MediaType>,
    attributes: Attributes,
}

impl Entry {
    /// An entry with a name, decoded for people.
    pub fn new(kind: EntryKind, name: impl Into<String>) -> Self {
        Self {
            kind,
            name: name.into(),
            name_bytes: None,
            url: None,
            size: None,
            modified: None,
            media_type: None,
            attributes: Attributes::default(),
        }
    }

    /// Keeps the name as the server spells it.
    #[must_use]
    pub fn with_name_bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.name_bytes = (bytes != self.name.as_bytes()).then(|| bytes.to_vec());
        self
    }

    /// Sets where the entry leads. The URL keeps its user, but not its password.
    #[must_use]
    pub fn with_url(mut self, url: impl Into<Option<Url>>) -> Self {
        self.url = url.into().map(|url| match url.password() {
            Some(_) => url.without_password(),
            None => url,
        });
        self
    }

    /// Sets the exact size in bytes.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Option<u64>>) -> Self {
        self.size = size.into();
        self
    }

    /// Sets the date.
    #[must_use]
    pub fn with_modified(mut self, time: impl Into<Option<Timestamp>>) -> Self {
        self.modified = time.into();
        self
    }

    /// Sets the media type.
    #[must_use]
    pub fn with_media_type(mut self, media_type: impl Into<Option<MediaType>>) -> Self {
        self.media_type = media_type.into();
        self
    }

    /// Sets a fact of the protocol's own by its typed key. `None` sets nothing.
    #[must_use]
    pub fn with_value<T: ValueType>(mut self, key: Key<T>, value: impl Into<Option<T>>) -> Self {
        self.attributes.set_value(key, value.into());
        self
    }

    /// Sets a fact of the protocol's own by its name.
    #[must_use]
    pub fn with_attribute(
        mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl Into<Value>,
    ) -> Self {
        self.attributes.set(name.into(), value.into());
        self
    }

    /// What it is.
    pub fn kind(&self) -> EntryKind {
        self.kind
    }

    /// The name, subject or title. It is the server's text, and may hold control characters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as the server spells it, in whatever charset that is.
    pub fn name_bytes(&self) -> &[u8] {
        self.name_bytes.as_deref().unwrap_or(self.name.as_bytes())
    }

    /// The URL that opens it.
    pub fn url(&self) -> Option<&Url> {
        self.url.as_ref()
    }

    /// The size in bytes. An article's is the news server's own count, which may differ from what
    /// is delivered.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// When it was changed or posted.
    pub fn modified(&self) -> Option<Timestamp> {
        self.modified
    }

    /// The media type.
    pub fn media_type(&self) -> Option<&MediaType> {
        self.media_type.as_ref()
    }

    /// The protocol's own facts.
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }
}
