//! What is done with a download that has ended.

use std::fs;
use std::time::SystemTime;

use anyget::save::{self, Saved};
use anyget::{Error, ErrorKind, Metadata, Redirect, Result, Timestamp, Url};

use crate::copy::Incoming;
use crate::digest::Digest;
use crate::disk::file_error;
use crate::family::{Family, identity};
use crate::freshness::listed_as;
use crate::job::Job;
use crate::layout;
use crate::links::{Links, MAX_GROWTH_MIB};
use crate::report::{Outcome, Report};
use crate::state::{Kind, Resource, Status, Visit};
use crate::walk::{self, Walked};

/// A page or style that is larger is saved, but its links are not read.
const MAX_PAGE_MIB: u64 = 32;
/// A listing is taken to be endless once it has so many entries.
pub(crate) const MAX_ENTRIES: u64 = 5_000_000;

/// An error fails this URL.
pub(crate) fn receive(
    job: &mut Job,
    visit: &Visit,
    saved: &Saved,
    was_conditional: bool,
) -> Result<()> {
    if let Some(redirect) = saved.redirect() {
        follow(job, visit, redirect)
    } else if saved.outcome() == save::Outcome::Unchanged {
        unchanged(job, visit, saved.metadata(), was_conditional)
    } else if saved.is_listing() {
        listing(job, visit, saved)
    } else {
        document(job, visit, saved)
    }
}

fn unchanged(
    job: &mut Job,
    visit: &Visit,
    metadata: &Metadata,
    was_conditional: bool,
) -> Result<()> {
    if !was_conditional {
        let message = "the server says that it has not changed, and so does not send it";
        return Err(Error::new(ErrorKind::Protocol, message)
            .with_hint("send no conditional header of your own"));
    }
    // There is none if another URL has replaced the file that the two shared.
    if let Some(mut old) = job.state().resource(&visit.url)? {
        // "Not newer" is not "the same": an older version may have been put back.
        let has_other_date = metadata
            .modified()
            .is_some_and(|time| Some(time) != old.modified);
        let size = metadata
            .size()
            .filter(|_| old.kind == Kind::File && Family::of(&old.url) != Family::Web);
        let has_other_size = size.is_some() && size != old.file.map(|file| file.size);
        if old.etag.is_some() || !has_other_date && !has_other_size {
            old.checked = now();
            return confirm(job, visit, old);
        }
        (old.modified, old.listed_as) = (None, None);
        job.state().put_resource(&old)?;
    }
    job.state().set_status(visit, Status::Pending)
}

/// Takes a resource of an earlier run as current, and walks it as it was saved.
pub(crate) fn confirm(job: &mut Job, visit: &Visit, old: Resource) -> Result<()> {
    let mut status = Status::Done;
    if let Some(source) = old
        .kind
        .has_links()
        .then(|| job.copy.read_source(&old))
        .flatten()
    {
        let links = Links::find(&source, old.kind, &old.url, old.charset);
        match walk::page(job, visit, &links)? {
            Walked::Keep(walked) => status = walked,
            _ => return Ok(()),
        }
    }
    let current = Resource {
        parent: parent_url(job, visit)?,
        listed_as: listed_as(visit),
        run: job.state().run,
        is_fresh: false,
        ..old
    };
    job.state().put_resource(&current)?;
    job.end(visit, status, Report::of(&current, Outcome::Unchanged))
}

fn listing(job: &mut Job, visit: &Visit, saved: &Saved) -> Result<()> {
    let has_own_limit = job.request(visit)?.limit().is_some();
    if saved.is_cut() && !has_own_limit {
        let message = format!("the listing has more than {MAX_ENTRIES} entries");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let walked = match walk::listing(job, visit, saved.path())? {
        Walked::Deferred => return Ok(()),
        Walked::Keep(_) if saved.is_cut() => Walked::Keep(Status::Done),
        walked => walked,
    };
    let url = &visit.url;
    let reports = match Family::of(url) {
        Family::Gopher => {
            let source =
                Digest::of_file(saved.path()).map_err(|e| file_error("read", saved.path(), e))?;
            job.copy.disk.keep_source(saved.path(), source)?;
            let menu = resource(job, visit, Kind::Menu, saved.metadata())?;
            let map = job.copy.gophermap(&menu, source)?;
            let incoming = Incoming::new(&job.copy.disk.write_incoming(&map)?, Some(source))?;
            job.copy.put_file(menu, &incoming)?
        }
        // A list of groups is no folder, and a group's is known only by its articles' host.
        Family::News if url.host().is_none() || !is_group(&layout::names(url).concat()) => {
            Vec::new()
        }
        _ => (job.copy).put_folder(resource(job, visit, Kind::Folder, saved.metadata())?)?,
    };
    end(job, visit, walked, reports)
}

fn is_group(name: &[u8]) -> bool {
    !name.is_empty() && !name.iter().any(|byte| b"*?".contains(byte))
}

fn document(job: &mut Job, visit: &Visit, saved: &Saved) -> Result<()> {
    let (url, metadata) = (&visit.url, saved.metadata());
    let mut kind = match metadata
        .media_type()
        .filter(|_| Family::of(url) == Family::Web)
    {
        Some(media_type) if media_type.is_html() => Kind::Page,
        Some(media_type) if media_type.as_str() == "text/css" => Kind::Style,
        _ => Kind::File,
    };
    let mut walked = Walked::Keep(Status::Done);
    if kind.has_links() {
        match read_links(saved, kind, url) {
            Ok(links) => {
                walked = walk::page(job, visit, &links)?;
                // A server's own index is no file of the site, but a copy that is browsed needs it.
                let is_generated = links.has_index_title
                    && url.path().ends_with('/')
                    && metadata.modified().is_none();
                if is_generated && !job.options.converts_links {
                    kind = Kind::Folder;
                }
            }
            Err(error) if error.kind() == ErrorKind::Limit => {
                (kind, walked) = (Kind::File, Walked::KeepFailed(error));
            }
            Err(error) => return Err(error),
        }
    }
    if let Walked::Deferred = walked {
        return Ok(());
    }
    let new = resource(job, visit, kind, metadata)?;
    let name = name(visit, metadata);
    let reports = if kind == Kind::Folder {
        job.copy.put_folder(new)?
    } else if !job.scope(visit).accepts(url, name) {
        vec![Report::skipped(url, "it is not among the accepted names")]
    } else {
        job.copy
            .put_file(new, &Incoming::new(saved.path(), None)?)?
    };
    end(job, visit, walked, reports)
}

/// Fails with [`ErrorKind::Limit`] for a page that can be saved, but not walked.
fn read_links(saved: &Saved, kind: Kind, url: &Url) -> Result<Links> {
    if saved.size() > MAX_PAGE_MIB << 20 {
        let message =
            format!("it is saved, but links are read only from {MAX_PAGE_MIB} MiB or less");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let source = fs::read(saved.path()).map_err(|e| file_error("read", saved.path(), e))?;
    let links = Links::find(&source, kind, url, saved.metadata().charset());
    if links.would_grow_too_large() {
        let message =
            format!("it is saved, but its links would pass {MAX_GROWTH_MIB} MiB as absolute URLs");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(links)
}

fn end(job: &mut Job, visit: &Visit, walked: Walked, mut reports: Vec<Report>) -> Result<()> {
    let status = match walked {
        Walked::Keep(status) => status,
        Walked::Deferred => return Ok(()),
        Walked::KeepFailed(error) => {
            reports.pop();
            reports.push(Report::failed(&visit.url, error));
            Status::Failed
        }
    };
    job.reports.extend(reports);
    job.state().set_status(visit, status)
}

fn follow(job: &mut Job, visit: &Visit, redirect: &Redirect) -> Result<()> {
    let (from, to) = (&visit.url, identity(redirect.url()));
    job.client.follow(job.request(visit)?, redirect)?;
    let mut chain = Some(to.clone());
    for _ in 0..=job.client.max_redirects() {
        match chain {
            Some(url) if url != *from => chain = job.state().redirect_of(&url)?,
            _ => break,
        }
    }
    if chain.is_some() || visit.parent.is_none() && visit.steps >= job.client.max_redirects() {
        return Err(Error::new(
            ErrorKind::TooManyRedirects,
            "its redirects go round and round",
        ));
    }
    if visit.parent.is_none() {
        job.move_start(visit.start, redirect)?;
        (job.state()).move_start(visit.start, &to, redirect.is_hand_over())?;
    }
    job.state().set_redirect(visit, &to)?;
    let mut reason = format!("it redirects to {}", to.readable());
    if visit.parent.is_none() || job.scope(visit).includes(from, &to, visit.is_requisite) {
        let next = Visit {
            url: to,
            steps: visit.steps.saturating_add(1),
            ..visit.clone()
        };
        job.add(&next, Status::Pending)?;
    } else {
        reason += ", which is outside the mirror";
    }
    job.end(visit, Status::Redirected, Report::skipped(from, reason))
}

/// An article or a hit has its name from its listing or its reply, and all else from its URL.
pub(crate) fn name<'a>(visit: &'a Visit, metadata: &'a Metadata) -> Option<&'a str> {
    let is_unnamed = matches!(Family::of(&visit.url), Family::News | Family::Search);
    (visit.name.as_deref()).or(metadata.name().filter(|_| is_unnamed))
}

fn resource(job: &Job, visit: &Visit, kind: Kind, metadata: &Metadata) -> Result<Resource> {
    let wanted_path = job.wanted_path(visit, kind, name(visit, metadata));
    let is_validated = metadata.etag().is_some() || metadata.modified().is_some();
    Ok(Resource {
        id: 0,
        url: visit.url.clone(),
        kind,
        path: wanted_path.clone(),
        wanted_path,
        parent: parent_url(job, visit)?,
        file: None,
        etag: metadata.etag().map(str::to_owned),
        modified: match kind {
            Kind::Folder => visit.modified.or(metadata.modified()),
            _ => metadata.modified(),
        },
        charset: metadata.charset(),
        listed_as: listed_as(visit),
        checked: now(),
        run: job.state().run,
        is_fresh: !is_validated && !matches!(kind, Kind::Folder | Kind::Menu),
    })
}

fn parent_url(job: &Job, visit: &Visit) -> Result<Option<Url>> {
    Ok(visit
        .parent
        .map(|id| job.state().url_of(id))
        .transpose()?
        .flatten())
}

fn now() -> i64 {
    Timestamp::from_system_time(SystemTime::now()).map_or(0, Timestamp::to_unix)
}
