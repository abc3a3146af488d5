//! Listings and metadata as lines for other programs.

use anyget_text::printable;
use futures_util::StreamExt;

use crate::json::JsonObject;
use crate::{ByteStream, Bytes, Entry, Listing, Metadata};

/// How a listing is written: one line an entry, whatever a server put in its names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ListingFormat {
    /// The kind, name and URL, between tabs.
    #[default]
    Columns,
    /// JSON Lines, with the keys `kind`, `name`, `url`, `size`, `modified`, `media_type` and
    /// `attributes`. Those without a value are left out.
    Json,
    /// The names alone.
    Names,
    /// The URLs of the entries that can be saved.
    Urls,
}

impl ListingFormat {
    /// An entry's line, with its ending. `None` if this format leaves the entry out.
    pub fn line(self, entry: &Entry) -> Option<String> {
        let (kind, name) = (entry.kind(), printable(entry.name()));
        let url = entry.url().map(|url| url.as_str());
        Some(match self {
            Self::Columns => format!("{kind}\t{name}\t{}\n", url.unwrap_or_default()),
            Self::Json => JsonObject::new()
                .text("kind", Some(kind))
                .text("name", Some(entry.name()))
                .text("url", url)
                .number("size", entry.size())
                .text("modified", entry.modified())
                .text("media_type", entry.media_type())
                .attributes("attributes", entry.attributes())
                .into_line(),
            Self::Names => format!("{name}\n"),
            Self::Urls => format!("{}\n", url.filter(|_| kind.is_savable())?),
        })
    }

    /// The lines of a listing, as they arrive.
    pub fn stream(self, listing: Listing) -> ByteStream {
        let line = move |entry| Bytes::from(self.line(&entry).unwrap_or_default());
        ByteStream::from_stream(listing.map(move |entry| entry.map(line)))
    }

    /// Metadata as one line of JSON, with the keys `url`, `media_type`, `charset`, `size`,
    /// `modified`, `name` and `attributes`. Those without a value are left out.
    pub fn metadata_json(metadata: &Metadata) -> String {
        JsonObject::new()
            .text("url", Some(metadata.url().as_str()))
            .text("media_type", metadata.media_type())
            .text("charset", metadata.charset())
            .number("size", metadata.size())
            .text("modified", metadata.modified())
            .text("name", metadata.name())
            .attributes("attributes", metadata.attributes())
            .into_line()
    }
}
