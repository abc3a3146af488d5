//! One try at saving to a device or a pipe, where nothing can be taken back.

use std::fs::{File, OpenOptions};
use std::path::Path;
use std::sync::Arc;

use anyget_core::Result;

use super::content::Content;
use super::copy::{Copier, on_thread};
use super::error::file_error;
use super::event::{Event, Outcome, Saved};
use super::job::Job;
use super::retrying;

pub(super) async fn save(job: &mut Job) -> Result<Saved> {
    let shared = Arc::clone(&job.shared);
    let _lock = match job.target.path() == Path::new("/dev/null") {
        true => None,
        false => Some(shared.device_lock.lock().await),
    };
    let opened = job.open(0).await;
    let mut response = opened.or_else(|error| job.page_instead(error))?;

    // From here on the stream does its own retrying, which repeats no byte.
    if let Some(retry) = job.retry.take() {
        let (options, index) = (shared.options.clone(), job.index);
        let report = move |error: &_, wait| options.report(index, Event::Retrying { error, wait });
        response = retrying::wrap(&shared.client, &job.request, response, retry, report);
    }
    let mut content = Content::new(response, &shared.options).await?;
    if let Some(outcome) = content.unwritten() {
        return Ok(job.saved(0, outcome, content));
    }

    job.add_heads(&mut content);
    #[cfg(feature = "checksum")]
    if let Some(checksum) = &shared.options.checksum {
        content.stream = checksum.checked(content.stream);
    }

    let path = job.target.path();
    let file = open(path).await?;
    let validators = job.validators(Some(&content));
    job.report(Event::Started {
        path,
        position: 0,
        size: validators.size().filter(|_| validators.is_resumable()),
    });
    let progress = |position| job.report(Event::Advanced { position });
    let copier = Copier::start(&mut content.stream).await?;
    let size = copier.write_on_thread(file.into(), path, progress).await?;
    Ok(job.saved(size, Outcome::Fetched, content))
}

/// Opening a pipe waits for its reader. `/dev/stdout` may be a file that the shell appends to.
async fn open(path: &Path) -> Result<File> {
    let owned = path.to_owned();
    let opening = on_thread(move || {
        let appends = owned.is_file();
        OpenOptions::new().write(true).append(appends).open(owned)
    });
    (opening.await).map_err(|error| file_error("write", path, error))
}
