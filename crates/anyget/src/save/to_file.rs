//! One try at saving to an ordinary file, by way of its part.

use std::fs::File;

use anyget_core::{ByteStream, Capability, ErrorKind, Metadata, Result};

use super::content::Content;
use super::copy::Copier;
use super::error::{ended_early, file_error};
use super::event::{Event, Outcome, Restart, Saved};
use super::job::Job;
use super::name::Name;
use super::part::PartFile;
use super::partial::Partial;
use super::resume::{Decision, Stage, decide};
use super::validators::Validators;

pub(super) async fn save(job: &mut Job) -> Result<Saved> {
    // The response may bring another name, so a failure here is not yet the download's.
    let mut part = job.may_resume.then(|| lock(job).ok()).flatten();
    loop {
        if let Some(saved) = fetch(job, &mut part).await? {
            return Ok(saved);
        }
    }
}

/// Makes one request. `None` if it showed that another is needed, for other bytes.
async fn fetch(job: &mut Job, part: &mut Option<PartFile>) -> Result<Option<Saved>> {
    let (mut partial, start) = match part {
        Some(part) => find_partial(job, part)?,
        None => (None, 0),
    };
    job.page_of = None;
    let response = match job.open(start).await {
        Err(error) if start > 0 && error.kind() == ErrorKind::Range => {
            restart(job, Restart::CannotResume);
            return Ok(None);
        }
        Err(error) if partial.is_none() => job.page_instead(error)?,
        opened => opened?,
    };
    let mut content = Content::new(response, &job.shared.options).await?;
    if settle_name(job, &content) {
        (partial, *part) = (None, None);
    }
    if let Some(outcome) = content.unwritten() {
        return Ok(Some(job.saved(0, outcome, content)));
    }
    job.add_heads(&mut content);
    let part = match part {
        Some(part) => part,
        None => {
            let part = part.insert(lock(job)?);
            let needed_start;
            (partial, needed_start) = find_partial(job, part)?;
            if needed_start != start {
                return Ok(None);
            }
            part
        }
    };

    let validators = job.validators(Some(&content));
    if let Some(found) = &partial {
        let Content {
            metadata, stream, ..
        } = &mut content;
        let has_ranges = (job.shared.client).supports(metadata.url(), Capability::Range);
        let stage = Stage::Answered {
            validators: &validators,
            offset: has_ranges.then_some(metadata.offset()),
        };
        let (reason, is_unread) = match decide(&found.earlier, stage) {
            Decision::ContinueAt(start) => (found.compare(stream, start, false).await?, false),
            Decision::CompareFrom(start) => (found.compare(stream, start, true).await?, false),
            Decision::Restart(reason) => (Some(reason), true),
            Decision::Done => {
                *stream = ByteStream::empty();
                (None, false)
            }
        };
        if let Some(reason) = reason {
            restart(job, reason);
            if !is_unread || metadata.offset() > 0 {
                return Ok(None);
            }
            partial = None;
        }
    }
    let saved = write(job, part, content, validators, partial).await;
    saved.map(Some)
}

fn lock(job: &mut Job) -> Result<PartFile> {
    let create_dirs = job.shared.options.create_dirs;
    let mut part = job.target.lock(&mut job.shared.names(), create_dirs)?;
    if job.shared.options.removes_on_error {
        part.discard_unless_finished();
    }
    Ok(part)
}

/// What an earlier try left that this one might continue, and the byte to ask for.
fn find_partial(job: &mut Job, part: &PartFile) -> Result<(Option<Partial>, u64)> {
    if !job.may_resume {
        return Ok((None, 0));
    }
    let may_adopt = job.shared.options.resume && job.target.may_replace();
    let under_name = || may_adopt.then(|| Partial::under_name(job.target.path()))?;
    let Some(partial) = Partial::in_part(part)?.or_else(under_name) else {
        return Ok((None, 0));
    };
    let start = match decide(&partial.earlier, Stage::Asking(&job.validators(None))) {
        Decision::ContinueAt(start) | Decision::CompareFrom(start) => start,
        Decision::Done => partial.earlier.length,
        Decision::Restart(reason) => {
            restart(job, reason);
            return Ok((None, 0));
        }
    };
    Ok((Some(partial), start))
}

/// The old bytes stay until there are new ones to take their place.
fn restart(job: &mut Job, reason: Restart) {
    job.may_resume = false;
    let path = job.target.path();
    job.report(Event::Restarted { path, reason });
}

/// Takes the name that the first response calls for. `true` if the part must be locked anew.
fn settle_name(job: &mut Job, content: &Content) -> bool {
    let Some(folder) = job.unnamed_in.take() else {
        return false;
    };
    let (request, metadata, options) = (&job.request, &content.metadata, &job.shared.options);
    let name = match content.is_listing() {
        true => Name::of_listing(request, metadata),
        false => Name::of_stream(request, metadata, options.server_name),
    };
    let (wanted, names) = (name.within(&folder), &mut job.shared.names());
    let is_other_file = wanted != job.target.wanted();
    job.may_resume |= is_other_file && options.resume;
    (job.target).rename(wanted, name.source(), names, options.resume)
}

/// Writes the content after the partial file, if there is one, and gives the file its name.
async fn write(
    job: &mut Job,
    part: &mut PartFile,
    mut content: Content,
    validators: Validators,
    partial: Option<Partial>,
) -> Result<Saved> {
    let start = partial.as_ref().map_or(0, |found| found.earlier.length);
    let size = validators.size().filter(|_| validators.is_resumable());
    let size = size.or_else(|| partial.as_ref()?.stated_size());
    job.report(Event::Started {
        path: job.target.path(),
        position: start,
        size,
    });
    let copier = Copier::start(&mut content.stream).await?;
    let named = partial.as_ref().filter(|found| found.is_under_name());
    if let Some(whole) = named
        && copier.is_empty()
        && size.is_none_or(|size| size == start)
    {
        set_date(job, &whole.file, &content.metadata)?;
        return Ok(job.saved(start, Outcome::AlreadyWhole, content));
    }

    match partial.is_some() && named.is_none() {
        true => part.resume(validators)?,
        false => part.restart(validators)?,
    }
    job.may_resume = true;
    // A download that arrives in one block is never continued, so it needs no validators.
    if partial.is_some() || !copier.has_all() {
        part.store_validators()?;
    }
    if let Some(named) = named {
        named.copy_into(part).await?;
    }
    let length = start + append(job, part, copier, start, &content.metadata).await?;
    if let Some(size) = size.filter(|&size| start > 0 && length < size) {
        return Err(ended_early(length, size));
    }

    #[cfg(feature = "checksum")]
    super::verify::part(job, part).await?;
    set_date(job, part.file(), &content.metadata)?;
    job.target.finish(part, &mut job.shared.names())?;
    let outcome = match start {
        0 => Outcome::Fetched,
        _ => Outcome::Resumed,
    };
    Ok(job.saved(length, outcome, content))
}

async fn append(
    job: &Job,
    part: &mut PartFile,
    copier: Copier<'_>,
    start: u64,
    metadata: &Metadata,
) -> Result<u64> {
    let progress = |copied| {
        let position = start + copied;
        job.report(Event::Advanced { position });
    };
    let (client, file, path) = (&job.shared.client, part.file(), part.path());
    let written = match !copier.has_all() && client.supports(metadata.url(), Capability::CpuBound) {
        true => copier.write_on_thread(file.clone(), path, progress).await,
        false => copier.write(file, path, progress).await,
    };
    written.inspect_err(|error| {
        // The server held something back, such as one article of a group. The rest is of use.
        if matches!(error.kind(), ErrorKind::Server | ErrorKind::AccessDenied) {
            part.keep();
        }
    })
}

fn set_date(job: &Job, file: &File, metadata: &Metadata) -> Result<()> {
    let is_wanted = job.shared.options.remote_time;
    match metadata.modified().filter(|_| is_wanted) {
        Some(time) => (file.set_modified(time.to_system_time()))
            .map_err(|error| file_error("set the date of", job.target.path(), error)),
        None => Ok(()),
    }
}
