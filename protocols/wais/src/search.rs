//! Searches, and what a database says of itself.

use anyget_core::{
    ByteStream, Entry, EntryKind, Error, ErrorKind, Listing, MediaType, Metadata, Request,
    Response, Result, Tap, encode_words,
};
use anyget_text::NameCharsets;
use bytes::Bytes;

use crate::association::Association;
use crate::target::{Target, skipped_hits};
use crate::text;
use crate::wire::{Hit, Records, request};

/// The most hits that are asked for. WAIS can't page, and far fewer fit a usual server's reply.
const MAX_HITS: u32 = 10_000;

/// The most hits that are asked for when a database describes itself. Two are usual.
const MAX_DESCRIPTIONS: u32 = 40;

/// The hits for `words`, best first.
pub(crate) async fn hits(
    association: &mut Association,
    target: &Target,
    words: &[u8],
    request: &Request,
) -> Result<Response> {
    let limit = request.limit_for(EntryKind::Hit);
    // One more than the limit shows whether the limit cut, which only a listing can say.
    let wanted = match request.is_raw() {
        true => request.limit(),
        false => limit.map(|limit| limit.saturating_add(1)),
    };
    let wanted = wanted.and_then(|wanted| u32::try_from(wanted).ok());
    // A later page is asked for together with all before it.
    let skipped = skipped_hits(request.url());
    let wanted = wanted
        .unwrap_or(MAX_HITS)
        .saturating_add(skipped)
        .min(MAX_HITS);
    let words = encode_words(words, request.charset())?;
    let (reply, records) = search(association, target, &words, wanted).await?;
    let records = records.ok_or_else(|| {
        Error::new(
            ErrorKind::Server,
            "the server answered the search with an empty packet",
        )
        .with_hint("try fewer words or fewer hits")
    })?;
    if let Some(diagnostic) = records.diagnostics.first() {
        return Err(diagnostic.into());
    }
    let mut entries = entries(&records.hits, EntryKind::Hit, target, request);
    entries.drain(..entries.len().min(skipped as usize));
    let (announced, sent) = (records.announced, records.hits.len() as u64);
    if sent < announced.min(wanted.into()) {
        let message = format!("the server announced {announced} hits, and sent {sent}");
        if sent == 0 {
            return Err(Error::new(ErrorKind::CutShort, message));
        }
        entries.push(Entry::new(EntryKind::Error, message));
    }
    let listing = Listing::from_entries(entries)
        .with_cut(sent >= MAX_HITS.into() && skipped < MAX_HITS)
        .with_limit(limit);
    Ok(respond(request, reply, listing))
}

/// A search entry, then the description and the catalog, which a search for nothing finds.
pub(crate) async fn database(
    association: &mut Association,
    target: &Target,
    request: &Request,
) -> Result<Response> {
    let (reply, records) = search(association, target, b"", MAX_DESCRIPTIONS).await?;
    let mut records = records.unwrap_or_default();
    if records.hits.is_empty() && records.diagnostics.is_empty() {
        // Only a search for a word tells a database with no description from a missing one.
        let (_, probe) = search(association, target, b"anyget", 1).await?;
        records.diagnostics = probe.unwrap_or_default().diagnostics;
    }
    // A server that only refuses the query still has the database.
    let mut errors = records.diagnostics.iter().map(Error::from);
    if let Some(error) = errors.find(|error| error.kind() != ErrorKind::Server) {
        return Err(error);
    }
    let name = text::decode(&target.database, request.charset());
    let prompt = Entry::new(EntryKind::Search, name)
        .with_name_bytes(&target.database)
        .with_url(target.database_url(request.url()));
    let descriptions = entries(&records.hits, EntryKind::File, target, request);
    let listing = Listing::from_entries([prompt].into_iter().chain(descriptions));
    Ok(respond(request, reply, listing))
}

async fn search(
    association: &mut Association,
    target: &Target,
    words: &[u8],
    max_hits: u32,
) -> Result<(Bytes, Option<Records>)> {
    let (database, shown) = (target.database.escape_ascii(), words.escape_ascii());
    let summary = format!("search {database} for \"{shown}\", at most {max_hits}");
    association
        .query(&request::search(&target.database, words, max_hits), summary)
        .await
}

fn entries(hits: &[Hit], kind: EntryKind, target: &Target, request: &Request) -> Vec<Entry> {
    let database = target.database_url(request.url());
    let mut charsets = NameCharsets::new(request.charset());
    charsets.study(hits.iter().map(|hit| &hit.headline[..]));
    let entry = |hit: &Hit| hit.to_entry(kind, &database, charsets.of(&hit.headline));
    hits.iter()
        .filter(|hit| !hit.is_no_result_notice())
        .map(entry)
        .collect()
}

fn respond(request: &Request, reply: Bytes, listing: Listing) -> Response {
    let mut metadata = Metadata::new(request.url());
    if request.is_raw() {
        metadata = metadata
            .with_media_type(MediaType::BINARY)
            .with_size(reply.len() as u64);
    }
    match (request.is_raw(), request.is_metadata_only()) {
        (true, true) => Response::new(metadata, ByteStream::empty()),
        (true, false) => Response::new(metadata, ByteStream::from_bytes(reply)),
        (false, true) => Response::new(metadata, Listing::empty()),
        (false, false) => {
            Tap::start(request, MediaType::BINARY).copy(&reply);
            Response::new(metadata, listing)
        }
    }
}
