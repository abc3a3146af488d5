//! The responses: a database, the hits of a search, and one record.

use anyget_core::{
    ByteStream, Bytes, Charset, Entry, EntryKind, Error, ErrorKind, Listing, MediaType, Metadata,
    Request, Response, Result, Source, async_trait,
};
use anyget_url::Url;

use crate::association::Association;
use crate::record::{Record, decode};
use crate::results::Results;
use crate::target::{self, Target};

/// A search entry. Z39.50 has no way to ask for more that servers commonly support.
pub(crate) async fn database(
    mut association: Association,
    target: &Target,
    request: &Request,
) -> Response {
    association.close().await;
    let mut metadata = Metadata::new(request.url());
    if !association.implementation().is_empty() {
        metadata = metadata.with_attribute("server", association.implementation());
    }
    let name = target.databases.join(&b'+');
    let prompt = Entry::new(EntryKind::Search, decode(&name, request.charset()))
        .with_name_bytes(&name)
        .with_url(target.database_url(request.url()));
    let entries = (!request.is_metadata_only()).then_some(prompt);
    Response::new(metadata, Listing::from_entries(entries))
}

/// The hits as a listing, or raw as their records one after another.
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
    let listed = limit.unwrap_or(total).min(total);
    let count = if request.is_metadata_only() {
        0
    } else {
        listed.try_into().unwrap_or(u32::MAX)
    };
    let results = Results::open(association, &target.form, 1, count).await?;
    let metadata = Metadata::new(request.url())
        .with_total_entries(total)
        .with_attribute("count", total);
    if request.is_raw() {
        let first = results.peek().and_then(|item| item.as_ref().ok());
        let media_type = first.map_or(MediaType::BINARY, |record| {
            record.syntax.family().media_type()
        });
        return Ok(Response::new(
            metadata.with_media_type(media_type),
            ByteStream::new(RawRecords(results)),
        ));
    }
    let hits = Hits {
        results,
        search: request.url().clone(),
        charset: request.charset(),
    };
    Ok(Response::new(
        metadata,
        Listing::new(hits).with_cut(listed < total),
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
    let mut metadata = Metadata::new(request.url())
        .with_media_type(family.media_type())
        .with_size(record.content.len() as u64)
        .with_name(format!("{stem}.{}", family.extension()))
        .with_attribute("syntax", record.syntax.to_string());
    for (name, value) in [
        ("title", summary.title),
        ("author", summary.author),
        ("record_id", summary.id),
    ] {
        if let Some(value) = value {
            metadata = metadata.with_attribute(name, value);
        }
    }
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
}

impl Hits {
    fn entry(&self, position: u32, record: &Record) -> Entry {
        let summary = record.summary(self.charset);
        let title = summary
            .title
            .unwrap_or_else(|| format!("record {position}"));
        let mut entry = Entry::new(EntryKind::Hit, title)
            .with_url(target::hit_url(&self.search, position))
            .with_size(record.content.len() as u64)
            .with_media_type(record.syntax.family().media_type());
        for (name, value) in [("author", summary.author), ("record_id", summary.id)] {
            if let Some(value) = value {
                entry = entry.with_attribute(name, value);
            }
        }
        entry
    }
}

#[async_trait]
impl Source for Hits {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        Ok(self.results.next().await?.map(|(position, item)| {
            let entry = match item {
                Ok(record) => self.entry(position, &record),
                Err(diagnostic) => {
                    Entry::new(EntryKind::Error, format!("record {position}: {diagnostic}"))
                }
            };
            entry.with_attribute("number", u64::from(position))
        }))
    }
}

struct RawRecords(Results);

#[async_trait]
impl Source for RawRecords {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        match self.0.next().await? {
            Some((_, item)) => Ok(Some(item?.content)),
            None => Ok(None),
        }
    }
}
