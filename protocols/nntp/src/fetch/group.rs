//! The articles of a group as a listing.

use std::sync::Arc;

use anyget_core::{
    ByteStream, Bytes, Charset, Entry, EntryKind, Listing, MediaType, Metadata, Request, Response,
    Result, Source, Tap, Url, async_trait, attribute,
};

use super::survey;
use crate::article::header::{self, Header};
use crate::numbers::{Numbers, Span};
use crate::overview::Overview;
use crate::session::lease::Lease;
use crate::session::pipeline::{Part, Pipeline};
use crate::session::{Offer, Session};
use crate::target;
use crate::unread::Unread;

pub(super) async fn open(
    mut session: Lease,
    request: &Request,
    name: &[u8],
    wanted: Span,
) -> Result<Response> {
    let Selected {
        metadata,
        mut span,
        read,
    } = select(&mut session, request, name, wanted).await?;
    if metadata.is_unchanged() && !request.is_raw() {
        return Ok(Response::new(metadata, Listing::empty()));
    }
    // Only a listing can say that a limit cut it.
    let limit = match request.is_raw() {
        true => request.limit(),
        false => request.limit_for(EntryKind::Article),
    };
    let (mut known, mut is_cut) = (None, false);
    if let Some((whole, limit)) = span
        .zip(limit)
        .filter(|&(span, limit)| span.count() > limit)
    {
        let newest = survey::newest(&mut session, name, whole, &read, limit).await?;
        (span, is_cut) = (newest.numbers.span(), newest.is_cut);
        known = Some(newest.numbers);
    }
    let summaries = Summaries::begin(session, name, span, read, known).await?;
    if request.is_raw() {
        let stream = ByteStream::new(RawSummaries(summaries));
        return Ok(Response::new(
            metadata.with_media_type(MediaType::TEXT),
            stream,
        ));
    }
    let listing = Listing::new(Entries {
        summaries,
        base: target::numbered_base(request.url(), name),
        charset: request.charset(),
        tap: Tap::start(request, MediaType::TEXT),
    });
    Ok(Response::new(metadata, listing.with_cut(is_cut)))
}

pub(super) struct Selected {
    pub(super) metadata: Metadata,
    /// The numbers that are left to fetch, if any.
    pub(super) span: Option<Span>,
    /// The articles to leave out.
    pub(super) read: Arc<Numbers>,
}

pub(super) async fn select(
    session: &mut Session,
    request: &Request,
    name: &[u8],
    wanted: Span,
) -> Result<Selected> {
    let read = match request.options::<Unread>() {
        Some(unread) => unread.read_in(name)?,
        None => Arc::default(),
    };
    let status = session.select(name).await?;
    let span = status.span().and_then(|span| span.overlap(wanted));
    // Dating a group takes two more round trips, so it is done only for a condition.
    let since = request.if_modified_since();
    let modified = match span.filter(|_| since.is_some()) {
        Some(span) => survey::latest_date(session, name, span).await?,
        None => None,
    };
    let is_unchanged = since.is_some_and(|since| {
        span.is_none() || modified.is_some_and(|date| date.last_second() <= since.to_unix())
    });
    let mut file_name = header::charset_of(name, None).decode(name).into_owned();
    // So that two ranges of one group are saved as two files.
    if wanted != Span::ALL {
        file_name += &format!("-{wanted}");
    }
    let metadata = Metadata::new(request.url())
        .with_name(file_name)
        .with_modified(modified)
        .with_unchanged(is_unchanged)
        .with_total_entries((wanted == Span::ALL && read.total() == 0).then_some(status.count))
        .with_value(attribute::LOW, status.low)
        .with_value(attribute::HIGH, status.high)
        .with_value(attribute::COUNT, status.count);
    let span = span
        .filter(|_| !request.is_metadata_only() && !is_unchanged)
        .and_then(|span| read.missing_from(span).span());
    Ok(Selected {
        metadata,
        span,
        read,
    })
}

/// What the server says of each article, with the bytes in which it says so.
struct Summaries {
    session: Lease,
    origin: Origin,
    read: Arc<Numbers>,
}

enum Origin {
    Nothing,
    Overview(Span),
    Headers(Pipeline),
}

impl Summaries {
    /// `known` has the numbers in `span` that are in use, if that has been found out.
    async fn begin(
        mut session: Lease,
        group: &[u8],
        span: Option<Span>,
        read: Arc<Numbers>,
        known: Option<Numbers>,
    ) -> Result<Self> {
        let origin = match span {
            None => Origin::Nothing,
            Some(span) => match survey::overview(&mut session, span).await? {
                Offer::Block => Origin::Overview(span),
                Offer::Nothing => Origin::Nothing,
                Offer::Unsupported => {
                    let numbers = match known {
                        Some(numbers) => numbers,
                        None => survey::all(&mut session, group, span, &read).await?,
                    };
                    Origin::Headers(Pipeline::new(Part::Header, numbers))
                }
            },
        };
        Ok(Self {
            session,
            origin,
            read,
        })
    }

    async fn next(&mut self) -> Result<Option<(Overview, Bytes)>> {
        match &mut self.origin {
            Origin::Nothing => {}
            Origin::Overview(span) => {
                while let Some(line) = self.session.line().await? {
                    if let Some(overview) = Overview::parse(&line)
                        .filter(|o| span.contains(o.number) && !self.read.contains(o.number))
                    {
                        return Ok(Some((overview, line)));
                    }
                }
            }
            Origin::Headers(headers) => {
                if let Some(number) = headers.next(&mut self.session).await? {
                    let mut header = self.session.header_alone().await?;
                    let overview = Overview::from_header(number, Header(&header));
                    header.extend_from_slice(b"\r\n");
                    return Ok(Some((overview, header.into())));
                }
            }
        }
        Ok(None)
    }
}

struct Entries {
    summaries: Summaries,
    base: Option<Url>,
    charset: Option<Charset>,
    tap: Tap,
}

#[async_trait]
impl Source for Entries {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        Ok(self.summaries.next().await?.map(|(overview, bytes)| {
            self.tap.copy(&bytes);
            let numbered =
                |base: &Url| base.with_path(&format!("{}/{}", base.path(), overview.number));
            overview
                .entry(self.charset)
                .with_url(self.base.as_ref().map(numbered))
        }))
    }
}

struct RawSummaries(Summaries);

#[async_trait]
impl Source for RawSummaries {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        Ok(self.0.next().await?.map(|(_, bytes)| bytes))
    }
}
