//! A run from its start to its end.

use std::fmt;
use std::io::Write;
use std::path::Path;

use anyget::{Client, Error, ErrorKind, Request, Result};

use crate::crawl::Crawl;
use crate::deletion::Deletion;
use crate::job::Job;
use crate::options::MirrorOptions;
use crate::report::Report;
use crate::state::{Kind, Resource};

/// A run that copies what lies under some URLs into a folder.
///
/// It makes progress while [`next_report`](Self::next_report) is awaited. Dropping it stops the
/// run, and the same job then continues it. It has the folder to itself until it is dropped.
pub struct Mirror {
    // Its downloads must end before the folder is unlocked.
    crawl: Crawl,
    job: Job,
    phase: Phase,
}

enum Phase {
    Crawling,
    Deleting(Deletion),
    Ending,
    Ended,
}

impl Mirror {
    /// Locks the folder, which is made if need be, and reads what earlier runs left in it.
    ///
    /// A request's login and options also serve the links of its own server. They are not stored.
    pub fn start(
        client: &Client,
        starts: impl IntoIterator<Item = impl Into<Request>>,
        folder: impl AsRef<Path>,
        options: &MirrorOptions,
    ) -> Result<Self> {
        let requests: Vec<_> = starts.into_iter().map(Into::into).collect();
        if requests.is_empty() {
            return Err(Error::new(ErrorKind::Usage, "there is no URL to mirror"));
        }
        let job = Job::open(client, requests, folder.as_ref(), options)?;
        Ok(Self {
            crawl: Crawl::new(&job),
            job,
            phase: Phase::Crawling,
        })
    }

    /// What became of the next URL, or `None` once the run has finished.
    ///
    /// A URL that fails is a report like any other. An error here ends the run, because the disk is
    /// full or the state can't be used. Nothing is lost if this is cancelled, but a request for
    /// `robots.txt` then starts again.
    pub async fn next_report(&mut self) -> Result<Option<Report>> {
        while self.job.reports.is_empty() && !matches!(self.phase, Phase::Ended) {
            self.step().await?;
        }
        Ok(self.job.reports.pop_front())
    }

    /// How many URLs are known and still to be done. It takes a moment when there are very many.
    pub fn remaining(&self) -> Result<u64> {
        Ok(self.job.state().count_remaining()? + self.crawl.running() as u64)
    }

    /// Lists every file of the copy as `sha256sum -c` reads it, when run in the mirror's folder.
    pub fn write_manifest(&self, mut output: impl Write) -> Result<()> {
        let (state, disk) = (self.job.state(), &self.job.copy.disk);
        let unwritable =
            |error| Error::from_io(ErrorKind::Write, "can't write the manifest", error);
        let mut before = i64::MAX;
        while let page @ [.., last] = &state.resources_before(before)?[..] {
            before = last.id;
            for resource in page {
                let path = &resource.path;
                let is_first_owner = state
                    .resources_at(path)?
                    .iter()
                    .all(|it| it.id >= resource.id);
                if let Some(file) = resource
                    .file
                    .filter(|_| is_first_owner && disk.look(path).is_some())
                {
                    let line = manifest_line(&file.digest.to_string(), &path.bytes());
                    output.write_all(&line).map_err(unwritable)?;
                }
            }
        }
        output.flush().map_err(unwritable)
    }

    async fn step(&mut self) -> Result<()> {
        let job = &mut self.job;
        self.phase = match &mut self.phase {
            Phase::Crawling if self.crawl.step(job).await? => return Ok(()),
            Phase::Crawling if job.options.deletes => Phase::Deleting(Deletion::new()),
            Phase::Deleting(deletion) => match deletion.step(job).await? {
                true => return Ok(()),
                false => Phase::Ending,
            },
            Phase::Crawling => Phase::Ending,
            Phase::Ending | Phase::Ended => self.end().map(|()| Phase::Ended)?,
        };
        Ok(())
    }

    /// Files are renamed first, since links point at them. Folders are dated last, since writing in
    /// them changes their dates.
    fn end(&mut self) -> Result<()> {
        if self.job.options.is_dry_run {
            return Ok(());
        }
        if self.job.options.deletes {
            self.for_each_to_finish(
                |job, resource| match resource.path == resource.wanted_path {
                    true => Ok(None),
                    false => job.copy.move_to_wanted_path(resource),
                },
            )?;
        }
        self.for_each_to_finish(|job, resource| {
            let converts = resource.kind.has_links() && job.options.converts_links;
            let rewritten =
                (converts || resource.kind == Kind::Menu).then(|| job.copy.rewrite(resource));
            match rewritten {
                Some(Err(error)) if error.kind() == ErrorKind::Limit => {
                    Ok(Some(Report::failed(&resource.url, error)))
                }
                rewritten => rewritten.transpose().map(|_| None),
            }
        })?;
        self.for_each_to_finish(|job, resource| {
            if let (Kind::Folder, Some(time)) = (resource.kind, resource.modified) {
                (job.copy.disk).date_folder(&resource.path, time.to_system_time());
            }
            Ok(None)
        })?;
        let (state, was_interrupted) = (self.job.state(), self.crawl.was_interrupted);
        state.finish_run(was_interrupted)?;
        self.job.copy.disk.tidy(was_interrupted, &state.sources()?);
        Ok(())
    }

    fn for_each_to_finish(
        &mut self,
        act: impl Fn(&Job, &Resource) -> Result<Option<Report>>,
    ) -> Result<()> {
        let mut before = i64::MAX;
        while let page @ [.., last] = &self.job.state().to_finish_before(before)?[..] {
            before = last.id;
            for resource in page {
                let report = act(&self.job, resource)?;
                self.job.reports.extend(report);
            }
            self.job.state().commit()?;
        }
        Ok(())
    }
}

/// A line whose name has a backslash starts with one. No name of ours has a line end.
fn manifest_line(digest: &str, path: &[u8]) -> Vec<u8> {
    let pieces: Vec<_> = path.split(|&byte| byte == b'\\').collect();
    let mark = if pieces.len() > 1 { "\\" } else { "" };
    // The name `-` alone would be standard input.
    let folder = if path == b"-" { "./" } else { "" };
    let start = format!("{mark}{digest}  {folder}");
    [start.as_bytes(), &pieces.join(&b"\\\\"[..]), b"\n"].concat()
}

impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folder = self.job.copy.disk.root();
        (f.debug_struct("Mirror").field("folder", &folder)).finish_non_exhaustive()
    }
}
