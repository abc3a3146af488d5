//! The groups that match a pattern as a listing.

use std::collections::HashMap;

use anyget_core::{
    ByteStream, Bytes, Charset, Entry, EntryKind, Error, ErrorKind, Listing, MediaType, Metadata,
    Remedy, Request, Response, Result, Source, Tap, Url, async_trait, attribute,
};

use crate::article::header::charset_of;
use crate::pattern::Pattern;
use crate::reply::{fields, number};
use crate::session::lease::Lease;
use crate::session::{Offer, Session};
use crate::target;

/// How much memory the descriptions may take. It is enough for 250,000 groups, and any further
/// ones are listed without.
const MAX_DESCRIPTIONS: usize = 40 << 20;
/// How much of the list of descriptions is read, counted as if it were held. No entry can be given
/// until that list ends, so it needs a bound.
const MAX_DESCRIPTIONS_READ: usize = 512 << 20;
/// What it takes to hold one description, beyond its line.
const DESCRIPTION_OVERHEAD: usize = 96;

/// From a group's name to its description.
type Descriptions = HashMap<Box<[u8]>, Box<[u8]>>;

pub(super) async fn open(
    mut session: Lease,
    request: &Request,
    pattern: &Pattern,
) -> Result<Response> {
    let metadata = Metadata::new(request.url()).with_name("newsgroups".to_owned());
    let mut descriptions = Descriptions::new();
    if !request.is_metadata_only() {
        if !request.is_raw() {
            descriptions = read_descriptions(&mut session, pattern).await?;
        }
        if !list_matching(&mut session, "LIST ACTIVE", pattern).await? {
            let reply = session.ask("LIST", &[]).await?;
            session.begin_block(&reply, 215)?;
        }
    }
    let lines = ActiveLines {
        session,
        pattern: pattern.clone(),
        // The client cuts a listing itself, and must see the entry after the last.
        limit: request.limit().filter(|_| request.is_raw()),
    };
    if request.is_raw() {
        let metadata = metadata.with_media_type(MediaType::TEXT);
        return Ok(Response::new(metadata, ByteStream::new(lines)));
    }
    let entries = Entries {
        lines,
        descriptions,
        url: request.url().without_password(),
        charset: request.charset(),
        tap: Tap::start(request, MediaType::TEXT),
    };
    Ok(Response::new(metadata, Listing::new(entries)))
}

/// Lets the server do the matching. False if it can't, or if there is nothing to match.
async fn list_matching(
    session: &mut Session,
    verb: &'static str,
    pattern: &Pattern,
) -> Result<bool> {
    let Some(pattern) = pattern.argument() else {
        return Ok(false);
    };
    let offer = session.ask_optional(verb, &[pattern], 215).await?;
    Ok(!matches!(offer, Offer::Unsupported))
}

async fn read_descriptions(session: &mut Session, pattern: &Pattern) -> Result<Descriptions> {
    const VERB: &str = "LIST NEWSGROUPS";
    if !list_matching(session, VERB, pattern).await? {
        session.ask_optional(VERB, &[], 215).await?;
    }
    let mut descriptions = Descriptions::new();
    let (mut read, mut held) = (0, 0);
    while let Some(line) = session.line().await? {
        let size = line.len() + DESCRIPTION_OVERHEAD;
        read += size;
        if read > MAX_DESCRIPTIONS_READ {
            let message = "the groups' descriptions run to more than 512 MiB";
            return Err(Error::new(ErrorKind::Limit, message)
                .with_hint("narrow the pattern, or do without them")
                .with_remedy(Remedy::ReadRaw));
        }
        if held > MAX_DESCRIPTIONS {
            continue;
        }
        let line = line.trim_ascii();
        let name = fields(line).next().unwrap_or_default();
        let description = line[name.len()..].trim_ascii();
        // The oldest servers ignore the word after LIST, and send the list of groups.
        if !description.is_empty() && water_marks(line).is_none() && pattern.matches(name) {
            descriptions.insert(name.into(), description.into());
            held += size;
        }
    }
    Ok(descriptions)
}

/// The highest and the lowest number in a line of `LIST ACTIVE`.
fn water_marks(line: &[u8]) -> Option<(u64, u64)> {
    let mut numbers = fields(line).skip(1).map(number);
    numbers.next()?.zip(numbers.next()?)
}

/// The lines of `LIST ACTIVE` that match.
struct ActiveLines {
    session: Lease,
    pattern: Pattern,
    /// How many more are wanted.
    limit: Option<u64>,
}

#[async_trait]
impl Source for ActiveLines {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        while self.limit != Some(0)
            && let Some(line) = self.session.line().await?
        {
            if fields(&line)
                .next()
                .is_some_and(|name| self.pattern.matches(name))
            {
                self.limit = self.limit.map(|limit| limit - 1);
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

struct Entries {
    lines: ActiveLines,
    descriptions: Descriptions,
    url: Url,
    charset: Option<Charset>,
    tap: Tap,
}

impl Entries {
    fn entry(&self, line: &[u8]) -> Entry {
        let decode = |text: &[u8]| charset_of(text, self.charset).decode(text).into_owned();
        let name = fields(line).next().unwrap_or_default();
        let mut entry = Entry::new(EntryKind::Group, decode(name))
            .with_name_bytes(name)
            .with_url(target::group_url(&self.url, name));
        if let Some(description) = self.descriptions.get(name) {
            entry = entry.with_value(attribute::DESCRIPTION, decode(description));
        }
        if let Some((high, low)) = water_marks(line) {
            entry = entry
                .with_value(attribute::LOW, low)
                .with_value(attribute::HIGH, high);
        }
        match fields(line).nth(3) {
            Some(status) => entry.with_value(attribute::GROUP_STATUS, decode(status)),
            None => entry,
        }
    }
}

#[async_trait]
impl Source for Entries {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        let line = self.lines.next().await?.inspect(|line| self.tap.copy(line));
        Ok(line.map(|line| self.entry(&line)))
    }
}
