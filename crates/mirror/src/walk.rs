//! Finding the next URLs in a listing, a page or a style.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyget::attribute::{NUMBER, SPECIAL_FILE, TARGET, UNPARSED_LINE};
use anyget::url::percent;
use anyget::{Entry, EntryKind, Error, ErrorKind, Result, Url};

use crate::endless::{self, Repetition};
use crate::family::{Family, identity};
use crate::job::Job;
use crate::layout::{self, may_have_links};
use crate::links::{Links, Purpose};
use crate::listing;
use crate::report::Report;
use crate::state::{Ancestor, Role, Status, Visit};

/// The result of looking for URLs in a listing, a page or a style.
pub(crate) enum Walked {
    /// The resource is to be saved. It is [`Status::Walked`] if all that it leads to was seen.
    Keep(Status),
    /// The same, but some lines could not be read, so that files may be missing.
    KeepFailed(Error),
    /// It is part of a loop, or may be. Its status is set, and it is not saved now.
    Deferred,
}

pub(crate) fn listing(job: &mut Job, visit: &Visit, path: &Path) -> Result<Walked> {
    let (mut hasher, mut unparsed) = (DefaultHasher::new(), None);
    for entry in listing::entries(path)? {
        let entry = entry?;
        (entry.kind(), entry.name(), entry.size(), entry.modified()).hash(&mut hasher);
        if entry.attributes().value(UNPARSED_LINE).is_some() && unparsed.is_none() {
            unparsed = Some(entry);
        }
    }
    let Some(mut walk) = Walk::begin(job, visit, Some(hasher.finish()))? else {
        return Ok(Walked::Deferred);
    };
    for entry in listing::entries(path)? {
        walk.entry(&entry?)?;
    }
    let walked = walk.end()?;
    if let Some(url) = suggested_start(job, visit, path)? {
        let report = Report::suggested_start(&url, &visit.url);
        job.reports.push_back(report);
    }
    Ok(match (walked, unparsed) {
        (Walked::Keep(_), Some(line)) => {
            let message = "the listing has a line that is not understood, so a file may be missing";
            Walked::KeepFailed(
                Error::new(ErrorKind::Protocol, message).with_reply(None, line.name()),
            )
        }
        (walked, _) => walked,
    })
}

/// The start URL under another server's name, if it is a gopher menu whose items are all elsewhere.
///
/// A menu names the host of each item, and a server may use another name than the user did.
fn suggested_start(job: &Job, visit: &Visit, path: &Path) -> Result<Option<Url>> {
    let start = &visit.url;
    let is_gopher = |url: &Url| Family::of(url) == Family::Gopher;
    if visit.parent.is_some() || !is_gopher(start) || job.options.depth == Some(0) {
        return Ok(None);
    }
    let mut first = None;
    for entry in listing::entries(path)? {
        let entry = entry?;
        let is_copyable = |url: &&Url| is_gopher(url) && role_of(&entry).is_some();
        let Some(url) = entry.url().filter(is_copyable).map(identity) else {
            continue;
        };
        if layout::is_same_server(start, &url) || job.scope(visit).includes(start, &url, false) {
            return Ok(None);
        }
        first.get_or_insert(url);
    }
    Ok(first.map(|item| item.with_path(start.path()).with_query(start.query())))
}

/// `None` for an entry that can't be copied, such as a search or a session.
fn role_of(entry: &Entry) -> Option<Role> {
    match entry.kind() {
        EntryKind::Directory | EntryKind::Group => Some(Role::Listing),
        EntryKind::Link => Some(Role::Link),
        EntryKind::File | EntryKind::Article | EntryKind::Hit => Some(Role::File),
        _ => None,
    }
}

pub(crate) fn page(job: &mut Job, visit: &Visit, links: &Links) -> Result<Walked> {
    let url = &visit.url;
    let fingerprint = (url.path().ends_with('/') && url.query().is_none()).then(|| {
        let mut hasher = DefaultHasher::new();
        // An index may name its parent by an absolute path, which differs at every level.
        let relative = links
            .all
            .iter()
            .filter(|link| !link.reference.starts_with('/'));
        relative.for_each(|link| link.reference.hash(&mut hasher));
        hasher.finish()
    });
    let Some(mut walk) = Walk::begin(
        job,
        visit,
        fingerprint.filter(|_| has_relative_links(links)),
    )?
    else {
        return Ok(Walked::Deferred);
    };
    for link in &links.all {
        let Some(target) = links.resolve(link).map(|target| identity(&target)) else {
            continue;
        };
        let sorts_index = links.has_index_title && target.path() == url.path();
        if matches!(link.purpose, Purpose::Navigation | Purpose::Requisite) && !sorts_index {
            let role = if may_have_links(&target) {
                Role::Page
            } else {
                Role::File
            };
            let child = visit.child(target, role, link.purpose == Purpose::Requisite);
            if walk
                .job
                .scope(visit)
                .includes(url, &child.url, child.is_requisite)
            {
                walk.add(child)?;
            }
        }
    }
    walk.end()
}

fn has_relative_links(links: &Links) -> bool {
    let mut references = links.all.iter().map(|link| &link.reference);
    references.any(|it| !it.is_empty() && !it.starts_with(['/', '.']) && !it.contains(':'))
}

struct Walk<'a> {
    job: &'a mut Job,
    visit: &'a Visit,
    /// The listings above the children, with this one as the last.
    ancestors: Vec<Ancestor>,
    /// Whether it may be part of a loop.
    is_suspect: bool,
    /// Whether the depth limit has kept a child out.
    has_left_out: bool,
}

impl<'a> Walk<'a> {
    /// `None` if it has proved to be a loop, which is then cut.
    fn begin(job: &'a mut Job, visit: &'a Visit, fingerprint: Option<u64>) -> Result<Option<Self>> {
        job.budget.count(visit);
        let fingerprint = fingerprint.filter(|_| job.options.depth.is_none());
        let repetition = fingerprint.map(|fingerprint| endless::repetition(visit, fingerprint));
        if let Some(Repetition::Loop(first)) = repetition {
            let folder = job
                .state()
                .url_of(first)?
                .unwrap_or_else(|| visit.url.clone());
            job.state().skip_all_under(&folder)?;
            let report = Report::cut(&folder, "it holds itself, again and again");
            job.end(visit, Status::Skipped, report)?;
            return Ok(None);
        }
        let own = fingerprint.map(|fingerprint| Ancestor {
            id: visit.id,
            fingerprint,
        });
        Ok(Some(Self {
            job,
            visit,
            ancestors: visit.ancestors.iter().copied().chain(own).collect(),
            // An empty folder's index has no fingerprint, and is part of a loop all the same.
            is_suspect: visit.is_suspect || matches!(repetition, Some(Repetition::Suspect)),
            has_left_out: false,
        }))
    }

    fn entry(&mut self, entry: &Entry) -> Result<()> {
        let (from, family) = (&self.visit.url, Family::of(&self.visit.url));
        let (Some(role), Some(url)) = (role_of(entry), entry.url().map(identity)) else {
            return Ok(());
        };
        if !self.job.scope(self.visit).includes(from, &url, false) {
            return Ok(());
        }
        let attributes = entry.attributes();
        let child = Visit {
            name: (attributes.value(NUMBER).filter(|_| family == Family::News)).map(|number| {
                let group = layout::names(from).concat();
                format!("{}/{number}.eml", percent::encode_invalid_utf8(&group))
            }),
            size: entry.size(),
            modified: entry.modified(),
            ..self.visit.child(url, role, false)
        };
        let target = attributes.value(TARGET).filter(|_| role == Role::Link);
        let refusal = if attributes.value(SPECIAL_FILE).is_some() {
            Report::skipped(&child.url, "it is a device, a pipe or a socket")
        } else if target.is_some_and(|target| endless::leads_up(&child.url, target)) {
            Report::cut(&child.url, "it is a link to a folder that it lies in")
        } else {
            return self.add(child);
        };
        if self.job.state().status_of(&child.url)?.is_none() && !self.is_suspect {
            self.job.reports.push_back(refusal);
            self.job.add(&child, Status::Skipped)?;
        }
        Ok(())
    }

    fn add(&mut self, mut child: Visit) -> Result<()> {
        let depth = self.job.options.depth;
        if depth.is_some_and(|depth| child.depth > depth) {
            self.has_left_out = true;
            return Ok(());
        }
        let descends = is_below(&child.url, &self.visit.url);
        let may_repeat = descends
            && match child.role {
                Role::Listing | Role::Link => true,
                Role::Page => child.url.path().ends_with('/'),
                Role::File => false,
            };
        if may_repeat {
            child.ancestors.clone_from(&self.ancestors);
            child.is_suspect = self.is_suspect;
        }
        // A page's depth is that of its shortest way, so each level is finished before the next.
        let is_next_level =
            depth.is_some() && !child.is_requisite && Family::of(&child.url).is_hypertext();
        let status = match is_next_level || self.is_suspect && !may_repeat {
            true => Status::Held,
            false => Status::Pending,
        };
        self.job.add(&child, status)
    }

    fn end(self) -> Result<Walked> {
        if self.is_suspect {
            self.job.state().set_status(self.visit, Status::Held)?;
            return Ok(Walked::Deferred);
        }
        Ok(Walked::Keep(if self.has_left_out {
            Status::Done
        } else {
            Status::Walked
        }))
    }
}

fn is_below(url: &Url, folder: &Url) -> bool {
    let rest = url
        .as_str()
        .strip_prefix(folder.as_str().trim_end_matches('/'));
    rest.is_some_and(|rest| rest.len() > 1 && rest.starts_with('/'))
}
