//! The commands that list groups and message-ids: `LIST`, `NEWGROUPS` and `NEWNEWS`.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::article::OVERVIEW_HEADERS;
use super::response::{BAD_SYNTAX, Outcome, Response};
use super::site::Nntp;
use super::wildmat;
use crate::text::one_field;

pub(super) fn list(site: &Nntp, argument: &str, is_writable: bool) -> Outcome {
    let mut words = argument.split_whitespace();
    let keyword = words.next().unwrap_or("ACTIVE").to_ascii_uppercase();
    let patterns = words.next().unwrap_or("*");
    let groups = site
        .groups
        .iter()
        .filter(|(name, _)| wildmat::matches(patterns, name));
    let lines: Vec<Vec<u8>> = match keyword.as_str() {
        "ACTIVE" => groups
            .map(|(name, group)| group.active_line(name, is_writable).into())
            .collect(),
        "NEWSGROUPS" => groups
            .filter(|(_, group)| !group.description.is_empty())
            .map(|(name, group)| [name.as_bytes(), b"\t", &one_field(&group.description)].concat())
            .collect(),
        "OVERVIEW.FMT" => vec![format!("{}:\n:bytes\n:lines", OVERVIEW_HEADERS.join(":\n")).into()],
        "HEADERS" => vec![b":\n:bytes\n:lines".into()],
        _ => return Err("503 No such list is kept"),
    };
    Ok(Response::block("215 List follows", lines.join(&b'\n')))
}

pub(super) fn new_groups(site: &Nntp, argument: &str, is_writable: bool) -> Outcome {
    let since = time_in(argument).ok_or(BAD_SYNTAX)?;
    let new = site.groups.iter().filter(|(_, it)| it.created >= since);
    let lines: Vec<_> = new
        .map(|(name, it)| it.active_line(name, is_writable))
        .collect();
    Ok(Response::block("231 New groups follow", lines.join("\n")))
}

pub(super) fn new_articles(site: &Nntp, argument: &str) -> Outcome {
    let (patterns, time) = argument.split_once(' ').ok_or(BAD_SYNTAX)?;
    let (since, mut seen) = (time_in(time).ok_or(BAD_SYNTAX)?, HashSet::new());
    let ids: Vec<_> = (site.groups.iter())
        .filter(|(name, _)| wildmat::matches(patterns, name))
        .flat_map(|(_, group)| group.articles.values())
        .filter(|article| article.arrival >= since)
        .map(|article| article.field("Message-ID"))
        .filter(|id| !id.is_empty() && seen.insert(id.clone()))
        .collect();
    Ok(Response::block("230 New articles follow", ids.join(&b'\n')))
}

/// `[YY]YYMMDD HHMMSS [GMT]`. The mock's own time is GMT too.
fn time_in(argument: &str) -> Option<Timestamp> {
    let mut words = argument.split_whitespace();
    let (date, time) = (words.next()?, words.next()?);
    let this_year = Timestamp::now().strftime("%y").to_string();
    // RFC 3977, section 7.3.2: a year of two digits is never in the future.
    let century = match date.len() {
        6 if date.get(..2)? <= this_year.as_str() => "20",
        6 => "19",
        8 => "",
        _ => return None,
    };
    let civil = DateTime::strptime("%Y%m%d %H%M%S", format!("{century}{date} {time}")).ok()?;
    Offset::UTC.to_timestamp(civil).ok()
}
