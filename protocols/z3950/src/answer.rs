//! The responses: a database, the hits of a search, and one record.

use anyget_core::{
    ByteStream, Bytes, Charset, Entry, EntryKind, Error, ErrorKind, Listing, MediaType, Metadata,
    Request, Response, Result, Source, Tap, async_trait, attribute,
};
use anyget_url::Url;

use crate::association::Association;
use crate::raw::RawRecords;
use crate::record::Record;
use crate::results::Results;
use crate::target::{self, Target};
use crate::text;

/// A database as one search entry, since few servers support a way to describe it.
pub(crate) async fn database(
    mut association: Association,
    target: &Target,
    request: &Request,
) -> Response {
    association.close().await;
    let server = Some(association.implementation().to_owned()).filter(|name| !name.is_empty());
    let metadata = Metadata::new(request.url()).with_value(attribute::SERVER, server);
    let name = target.databases.join(&b'+');
    let prompt = Entry::new(EntryKind::Search, text::decode(&name, request.charset()))
        .with_name_bytes(&name)
        .with_url(target.database_url(request.url()));
    let entries = (!request.is_metadata_only()).then_some(prompt);
    Response::new(metadata, Listing::from_entries(entries))
}

/// The hits as a listing, or raw as one file of their records.
pub(crate) async fn hits(
    association: Association,
    total: u64,
    target: &Target,
    request: &Request,
) -> Result<Response> {
    let limit = match request.is_raw() {
        true => request.limit(),
        false => request.limit_for(EntryKind::Hit),
    };
    let remaining = total.saturating_sub(u64::from(target.first_hit) - 1);
    let listed = limit.unwrap_or(remaining).min(remaining);
    let count = if request.is_metadata_only() {
        0
    } else {
        listed.try_into().unwrap_or(u32::MAX)
    };
    let results = Results::open(association, &target.form, target.first_hit, count).await?;
    let metadata = Metadata::new(request.url())
        .with_total_entries(total)
        .with_value(attribute::COUNT, total);
    if request.is_raw() {
        let media_type = match count {
            0 => MediaType::BINARY,
            _ => results.family().media_type(),
        };
        return Ok(Response::new(
            metadata.with_media_type(media_type),
            ByteStream::new(RawRecords::new(results, count, request.charset())),
        ));
    }
    let hits = Hits {
        tap: Tap::start(request, results.family().media_type()),
        results,
        search: request.url().clone(),
        charset: request.charset(),
    };
    Ok(Response::new(
        metadata,
        Listing::new(hits).with_cut(listed < remaining),
    ))
}

/// The record at a position in the result set.
pub(crate) async fn record(
    association: Association,
    position: u32,
    target: &Target,
    request: &Request,
) -> Result<Response> {
    let mut results = Results::open(association, &target.form, position, 1).await?;
    let missing = || Error::new(ErrorKind::NotFound, "the server sent no record");
    let record = results.next().await?.ok_or_else(missing)?.1?;
    let summary = record.summary(request.charset());
    let family = record.syntax.family();
    // An id may hold slashes, and a file's name would keep only what follows the last.
    let stem = summary.id.as_ref().map_or_else(
        || format!("record-{position}"),
        |id| id.replace(['/', '\\'], "-"),
    );
    let metadata = Metadata::new(request.url())
        .with_media_type(family.media_type())
        .with_size(record.content.len() as u64)
        .with_name(format!("{stem}.{}", family.extension()))
        .with_value(attribute::SYNTAX, record.syntax.to_string())
        .with_value(attribute::TITLE, summary.title)
        .with_value(attribute::AUTHOR, summary.author)
        .with_value(attribute::YEAR, summary.year)
        .with_value(attribute::ISBN, summary.isbn)
        .with_value(attribute::RECORD_ID, summary.id);
    let content = if request.is_metadata_only() {
        Bytes::new()
    } else {
        record.content
    };
    Ok(Response::new(metadata, ByteStream::from_bytes(content)))
}

struct Hits {
    results: Results,
    search: Url,
    charset: Option<Charset>,
    tap: Tap,
}

impl Hits {
    fn entry(&self, position: u32, record: &Record) -> Entry {
        let summary = record.summary(self.charset);
        let title = summary
            .title
            .unwrap_or_else(|| format!("record {position}"));
        Entry::new(EntryKind::Hit, title)
            .with_url(target::hit_url(&self.search, position))
            .with_size(record.content.len() as u64)
            .with_media_type(record.syntax.family().media_type())
            .with_value(attribute::AUTHOR, summary.author)
            .with_value(attribute::YEAR, summary.year)
            .with_value(attribute::ISBN, summary.isbn)
            .with_value(attribute::RECORD_ID, summary.id)
    }
}

#[async_trait]
impl Source for Hits {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        Ok(self.results.next().await?.map(|(position, item)| {
            let entry = match item {
                Ok(record) => {
                    self.tap.copy(&record.content);
                    self.entry(position, &record)
                }
                Err(diagnostic) => {
                    Entry::new(EntryKind::Error, format!("record {position}: {diagnostic}"))
                }
            };
            entry.with_value(attribute::NUMBER, u64::from(position))
        }))
    }
}
