//! Finding out which numbers in the selected group have an article.

use anyget_core::{Error, ErrorKind, Result, Timestamp};

use crate::article::header::Header;
use crate::numbers::{Numbers, Span};
use crate::overview::Overview;
use crate::reply::{fields, number};
use crate::session::pipeline::{Part, Pipeline};
use crate::session::{Offer, Session};

/// How many gaps between articles are kept in mind.
const MAX_GAPS: usize = 500_000;

/// How much further back each look goes than the last, while too few articles have turned up.
const GROWTH: u64 = 8;

/// How many of the last articles date a group. They do not arrive in the order of their dates.
const DATING_ARTICLES: u64 = 100;

pub(super) struct Newest {
    pub(super) numbers: Numbers,
    /// Whether there are older articles too.
    pub(super) is_cut: bool,
}

/// The articles in `span` that are not `read`, or all such numbers if the server can't list them.
pub(super) async fn all(
    session: &mut Session,
    group: &[u8],
    span: Span,
    read: &Numbers,
) -> Result<Numbers> {
    let mut numbers = Numbers::default();
    let is_listed = add_listed(session, group, span, read, &mut numbers).await?;
    Ok(if is_listed {
        numbers
    } else {
        read.missing_from(span)
    })
}

/// The newest `limit` articles in `span` that are not `read`. No count is trusted, as servers only
/// estimate it.
pub(super) async fn newest(
    session: &mut Session,
    group: &[u8],
    span: Span,
    read: &Numbers,
    limit: u64,
) -> Result<Newest> {
    let mut numbers = Numbers::default();
    let mut unseen = Some(span);
    let mut reach = limit.saturating_add(1);
    while let Some(span) = unseen.filter(|_| numbers.total() <= limit) {
        let window;
        (unseen, window) = span.split_newest(reach);
        if !add_listed(session, group, window, read, &mut numbers).await? {
            let mut headers = Pipeline::new(Part::Header, read.missing_from(window));
            while let Some(number) = headers.next(session).await? {
                session.header_alone().await?;
                add(&mut numbers, number)?;
            }
        }
        reach = reach.saturating_mul(GROWTH);
    }
    let is_cut = numbers.total() > limit;
    numbers.keep_newest(limit);
    Ok(Newest { numbers, is_cut })
}

/// The latest date among the last articles in `span`.
pub(super) async fn latest_date(
    session: &mut Session,
    group: &[u8],
    span: Span,
) -> Result<Option<Timestamp>> {
    let numbers = newest(session, group, span, &Numbers::default(), DATING_ARTICLES)
        .await?
        .numbers;
    let Some(span) = numbers.span() else {
        return Ok(None);
    };
    let mut latest = None;
    let mut note = |overview: Overview| {
        let dates = latest.into_iter().chain(Timestamp::parse(overview.date));
        latest = dates.max_by_key(|date| date.last_second());
    };
    if let Offer::Unsupported = overview(session, span).await? {
        let mut headers = Pipeline::new(Part::Header, numbers);
        while let Some(number) = headers.next(session).await? {
            note(Overview::from_header(
                number,
                Header(&session.header_alone().await?),
            ));
        }
    }
    while let Some(line) = session.line().await? {
        Overview::parse(&line).map(&mut note);
    }
    Ok(latest)
}

/// Asks for the overview of `span`, by its standard name and then by its old one.
pub(super) async fn overview(session: &mut Session, span: Span) -> Result<Offer> {
    let range = span.to_string();
    match session
        .ask_optional("OVER", &[range.as_bytes()], 224)
        .await?
    {
        Offer::Unsupported => {
            session
                .ask_optional("XOVER", &[range.as_bytes()], 224)
                .await
        }
        offer => Ok(offer),
    }
}

/// Adds the numbers that the server lists in `span`. False if it has no way to list them.
async fn add_listed(
    session: &mut Session,
    group: &[u8],
    span: Span,
    read: &Numbers,
    numbers: &mut Numbers,
) -> Result<bool> {
    let range = span.to_string();
    if let Offer::Unsupported = session
        .ask_optional("LISTGROUP", &[group, range.as_bytes()], 211)
        .await?
        && let Offer::Unsupported = overview(session, span).await?
    {
        return Ok(false);
    }
    while let Some(line) = session.line().await? {
        // Servers from before RFC 3977 may ignore the range.
        if let Some(number) = fields(&line)
            .next()
            .and_then(number)
            .filter(|&n| span.contains(n) && !read.contains(n))
        {
            add(numbers, number)?;
        }
    }
    Ok(true)
}

fn add(numbers: &mut Numbers, number: u64) -> Result<()> {
    numbers.insert(number);
    if numbers.runs() > MAX_GAPS + 1 {
        let message = format!("the group's numbers have more than {MAX_GAPS} gaps");
        return Err(Error::new(ErrorKind::Limit, message)
            .with_hint("ask for a range, as in nntp://HOST/GROUP/FIRST-LAST"));
    }
    Ok(())
}
