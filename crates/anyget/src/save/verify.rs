//! Holding a download to the options' checksum.

use std::fs::File;
use std::io::Seek;
use std::sync::Arc;

use anyget_core::Result;

use super::copy::on_thread;
use super::error::file_error;
use super::event::{Outcome, Saved};
use super::job::Job;
use super::part::PartFile;

/// Reads the whole part back, since some of it may be an earlier run's. A wrong one is removed.
pub(super) async fn part(job: &Job, part: &mut PartFile) -> Result<()> {
    let Some(checksum) = job.shared.options.checksum.clone() else {
        return Ok(());
    };
    let file = Arc::clone(part.file());
    let checking = on_thread(move || (&*file).rewind().and_then(|()| checksum.check_file(&file)));
    let verdict = (checking.await).map_err(|error| file_error("read", part.path(), error))?;
    verdict.inspect_err(|_| part.discard_unless_finished())
}

/// Checks a file that was there already. A wrong one is left as it is.
pub(super) async fn unwritten(job: &Job, saved: Saved) -> Result<Saved> {
    let is_old = matches!(
        saved.outcome,
        Outcome::AlreadyWhole | Outcome::Unchanged | Outcome::Skipped
    );
    let checksum = job.shared.options.checksum.clone();
    let Some(checksum) = checksum.filter(|_| is_old && !job.is_device) else {
        return Ok(saved);
    };
    let (path, owned) = (saved.path(), saved.path().to_owned());
    let checking = on_thread(move || checksum.check_file(&File::open(owned)?));
    let verdict = (checking.await).map_err(|error| file_error("read", path, error))?;
    verdict.map_err(|error| {
        let path = path.display();
        error.with_hint(format!(
            "{path} was there already: remove it, and fetch it again"
        ))
    })?;
    Ok(saved)
}
