//! Whether a file of an earlier run is still current, and how to ask the server.

use anyget::{Precision, Request, Result, Url};

use crate::disk::Condition;
use crate::family::Family;
use crate::job::Job;
use crate::state::{Kind, Resource, Role, Visit};

/// The size and date that a listing gives, if they are enough to show a change.
pub(crate) fn listed_as(visit: &Visit) -> Option<String> {
    let size = visit.size.map(|size| size.to_string());
    Some(format!("{} {}", size.unwrap_or_default(), visit.modified?))
}

/// What an earlier run saved, if it would do should the server have nothing new.
pub(crate) fn usable_copy(job: &Job, url: &Url) -> Result<Option<Resource>> {
    Ok(job.state().resource(url)?.filter(|old| {
        let is_there = |file| job.copy.disk.condition(&old.path, file) != Condition::Missing;
        old.kind != Kind::Menu
            && old.file.is_some_and(is_there)
            && (!old.kind.has_links() || job.copy.read_source(old).is_some())
    }))
}

pub(crate) fn is_known_to_be_current(visit: &Visit, old: &Resource) -> bool {
    // A listing gives a link's own size and date, and not those of what it leads to.
    let is_listed_alike =
        visit.role == Role::File && old.listed_as.is_some() && listed_as(visit) == old.listed_as;
    old.is_fresh
        || match Family::of(&visit.url) {
            // An article never changes, though a group may be numbered anew.
            Family::News => visit.role == Role::File && listed_as(visit) == old.listed_as,
            Family::Search | Family::Gopher | Family::Web => false,
            Family::Tree | Family::Other => is_listed_alike && !may_hide_a_change(visit, old),
        }
}

/// Whether the file could have changed since we fetched it, within the minute or day that is listed.
fn may_hide_a_change(visit: &Visit, old: &Resource) -> bool {
    let span = match visit.modified.map(|time| time.precision()) {
        Some(Precision::Day) => 24 * 60 * 60,
        Some(Precision::Minute) => 60,
        _ => return false,
    };
    old.modified
        .is_some_and(|time| old.checked - time.to_unix() < span)
}

/// A listing that shows a change is believed, since the new file may well have an older date.
pub(crate) fn conditional(request: Request, visit: &Visit, old: Resource) -> Request {
    let is_listed_alike = visit.role == Role::File && listed_as(visit) == old.listed_as;
    match Family::of(&visit.url) {
        Family::Web if old.etag.is_some() => request.with_if_none_match(old.etag),
        Family::Web => request.with_if_modified_since(old.modified),
        Family::Tree if is_listed_alike && visit.modified.is_some() || visit.role != Role::File => {
            request.with_if_modified_since(old.modified)
        }
        _ => request,
    }
}
