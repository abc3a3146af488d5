//! Hits as entries of a listing.

use anyget_core::{Charset, Entry, EntryKind, MediaType, Timestamp, attribute};
use anyget_url::Url;

use crate::wire::Hit;
use crate::{doc_id, source, target, text};

/// The type of a hit that names none.
const DEFAULT_TYPE: &[u8] = b"TEXT";

/// The longest id that gets a URL. Encoded, it still leaves the URL within its own limit.
const MAX_ID_LEN: usize = 8192;

/// Where a hit of the type `URL` may lead: never to a local file or a session.
const LINKABLE_SCHEMES: [&str; 7] = ["ftp", "gopher", "http", "https", "news", "nntp", "wais"];

impl Hit {
    /// Whether it is the catalog that a server sends in place of no hits at all.
    pub(crate) fn is_no_result_notice(&self) -> bool {
        self.score.unwrap_or(0) == 0
            && self
                .headline
                .trim_ascii_start()
                .starts_with(b"Search produced no result")
    }

    pub(crate) fn to_entry(&self, kind: EntryKind, database: &Url, charset: Charset) -> Entry {
        let wais_type = self.types.first().map_or(DEFAULT_TYPE, |first| first);
        let headline = charset.decode(&self.headline);
        let mut name = headline.split_whitespace().collect::<Vec<_>>().join(" ");
        if name.is_empty() {
            name = charset
                .decode(doc_id::file_name(&self.id).unwrap_or(b"untitled"))
                .into();
        }
        let url = linked_url(wais_type, &headline).or_else(|| {
            let has_id = (1..=MAX_ID_LEN).contains(&self.id.len());
            has_id.then(|| target::document_url(database, wais_type, &self.id))
        });
        Entry::new(kind, name)
            .with_name_bytes(&self.headline)
            .with_url(url)
            .with_size(self.length.filter(|&length| length > 0))
            .with_modified(self.date.as_deref().and_then(date))
            .with_media_type(media_type(wais_type, &self.id))
            .with_value(
                attribute::SCORE,
                self.score.filter(|_| kind == EntryKind::Hit),
            )
            .with_value(attribute::LINES, self.lines.filter(|&lines| lines > 0))
            .with_value(
                attribute::WAIS_TYPE,
                text::decode(wais_type, None).into_owned(),
            )
    }
}

/// An index of other servers' pages gives each the type `URL`, and its address as the headline.
fn linked_url(wais_type: &[u8], headline: &str) -> Option<Url> {
    let address = headline
        .split_whitespace()
        .next()
        .filter(|_| wais_type == b"URL")?;
    Url::parse(address)
        .ok()
        .filter(|url| LINKABLE_SCHEMES.contains(&url.scheme()))
}

/// What a document's WAIS type stands for. Most types are named like a file's extension.
pub(crate) fn media_type(wais_type: &[u8], id: &[u8]) -> Option<MediaType> {
    match wais_type.to_ascii_uppercase().as_slice() {
        b"TEXT" | b"TEXT-FTP" | b"WCAT" => Some(MediaType::TEXT),
        b"WSRC" => Some(source::MEDIA_TYPE),
        b"MIME" => Some(MediaType::from_static("message/rfc822")),
        b"URL" => doc_id::file_name(id).and_then(MediaType::from_file_name),
        other => (str::from_utf8(other).ok().and_then(MediaType::parse))
            .or_else(|| MediaType::from_file_name([b".", other].concat())),
    }
}

/// Reads `YYMMDD` or `YYYYMMDD`. Since 2000, old servers also count years from 1900 in three digits.
/// Any other form is read as a mail header's date.
fn date(text: &[u8]) -> Option<Timestamp> {
    let Ok(number) = String::from_utf8_lossy(text).trim().parse::<u32>() else {
        return Timestamp::parse(text);
    };
    let year = match u16::try_from(number / 10_000).ok()? {
        year @ ..70 => year + 2000,
        year @ ..200 => year + 1900,
        year => year,
    };
    Timestamp::from_date(year, (number / 100 % 100) as u8, (number % 100) as u8)
}
