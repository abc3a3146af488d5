//! Listings and metadata as lines for other programs.

use std::fmt::Write;

use anyget_text::printable;
use futures_util::StreamExt;
use serde_json::{Map, Value as Json};

use crate::{Attributes, ByteStream, Bytes, Entry, Listing, Metadata, Value};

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
            Self::Json => json_line([
                ("kind", kind.as_str().into()),
                ("name", entry.name().into()),
                ("url", url.into()),
                ("size", entry.size().into()),
                ("modified", text(entry.modified())),
                ("media_type", text(entry.media_type())),
                ("attributes", object(entry.attributes())),
            ]),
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
        json_line([
            ("url", metadata.url().as_str().into()),
            ("media_type", text(metadata.media_type())),
            (
                "charset",
                metadata.charset().map(|charset| charset.name()).into(),
            ),
            ("size", metadata.size().into()),
            ("modified", text(metadata.modified())),
            ("name", metadata.name().into()),
            ("attributes", object(metadata.attributes())),
        ])
    }
}

fn text(value: Option<impl ToString>) -> Json {
    value.map(|value| value.to_string()).into()
}

fn object(attributes: &Attributes) -> Json {
    let pairs = attributes.iter().map(|(name, value)| {
        let value = match value {
            Value::Number(number) => Json::from(*number),
            Value::List(items) => Json::from(items.as_slice()),
            other => other.to_string().into(),
        };
        (name.to_owned(), value)
    });
    (!attributes.is_empty())
        .then(|| pairs.collect::<Map<_, _>>())
        .into()
}

fn json_line<const N: usize>(fields: [(&str, Json); N]) -> String {
    let present = fields.into_iter().filter(|(_, value)| !value.is_null());
    let json = Json::from_iter(present).to_string();
    // JSON lets DEL, C1 and direction controls stand bare, and a terminal would obey them.
    let mut line = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        let mut buffer = [0; 4];
        let plain = &*c.encode_utf8(&mut buffer);
        match c.is_ascii_graphic() || printable(plain) == plain {
            true => line.push(c),
            false => _ = write!(line, "\\u{:04x}", u32::from(c)),
        }
    }
    line + "\n"
}
