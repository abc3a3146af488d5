//! Feeding the queue from the state, and taking its results.

use std::collections::HashMap;
use std::fs;

use anyget::save::{Destination, Finished, Queue};
use anyget::{Error, ErrorKind, Origin, Remedy, Result};
use futures_util::FutureExt;

use crate::failure::{ends_the_run, is_missing};
use crate::family::{Family, host_folder};
use crate::freshness::{conditional, is_known_to_be_current, usable_copy};
use crate::job::Job;
use crate::local_path::{LocalPath, STATE_FOLDER, path_from_bytes};
use crate::receive::{self, MAX_ENTRIES};
use crate::report::{Outcome, Report};
use crate::robots::Robots;
use crate::state::{Kind, Role, Status, Visit};

/// The most visits in one commit, if they needed no download.
const MAX_UNCOMMITTED: usize = 1000;

pub(crate) struct Crawl {
    queue: Queue,
    /// By their indexes in the queue, each with whether its request is conditional.
    running: HashMap<usize, (Visit, bool)>,
    running_by_server: HashMap<String, usize>,
    robots: HashMap<Origin, Result<Robots>>,
    uncommitted: usize,
    /// Whether something failed that the same job may get later.
    pub(crate) was_interrupted: bool,
}

impl Crawl {
    pub(crate) fn new(job: &Job) -> Self {
        Self {
            queue: Queue::new(&job.client, &job.options.saving),
            running: HashMap::new(),
            running_by_server: HashMap::new(),
            robots: HashMap::new(),
            uncommitted: 0,
            was_interrupted: false,
        }
    }

    pub(crate) fn running(&self) -> usize {
        self.running.len()
    }

    /// Begins or ends one visit. `false` once none is left.
    pub(crate) async fn step(&mut self, job: &mut Job) -> Result<bool> {
        if self.uncommitted >= MAX_UNCOMMITTED {
            self.commit(job)?;
        }
        if let Some(visit) = self.next_visit(job)? {
            self.read_robots(job, &visit).await;
            self.uncommitted += 1;
            let begun = self.begin(job, &visit);
            self.fail_on(begun, job, &visit)?;
        } else if let Some(finished) = self.next_finished(job).await? {
            // A crash then costs no more downloads than one host has running.
            self.uncommitted += MAX_UNCOMMITTED.div_ceil(job.options.parallel_max_host);
            self.end(job, finished)?;
        } else if job.state().release_held()? {
            let servers = job.state().pending_servers()?;
            job.servers_to_serve.extend(servers);
        } else {
            return self.commit(job).map(|()| false);
        }
        Ok(true)
    }

    fn commit(&mut self, job: &Job) -> Result<()> {
        self.uncommitted = 0;
        job.state().commit()
    }

    /// Only a few of a server's visits are queued ahead, so that their ranks decide the order.
    fn next_visit(&self, job: &mut Job) -> Result<Option<Visit>> {
        let room = job.options.parallel_max_host.saturating_add(2);
        while let Some(server) = job.servers_to_serve.first() {
            if self
                .running_by_server
                .get(server)
                .is_none_or(|&count| count < room)
                && let Some(visit) = job.state().next_visit(server)?
            {
                return Ok(Some(visit));
            }
            job.servers_to_serve.pop_first();
        }
        Ok(None)
    }

    /// Commits before it waits, since the commit then delays nothing.
    async fn next_finished(&mut self, job: &mut Job) -> Result<Option<Finished>> {
        if let Some(ready) = self.queue.next_finished().now_or_never() {
            return Ok(ready);
        }
        self.commit(job)?;
        Ok(self.queue.next_finished().await)
    }

    async fn read_robots(&mut self, job: &mut Job, visit: &Visit) {
        if !job.options.obeys_robots || !Family::of(&visit.url).is_hypertext() {
            return;
        }
        let origin = visit.url.origin();
        if !self.robots.contains_key(&origin)
            && let Ok(request) = job.request(visit)
        {
            let robots = Robots::fetch(&job.client, &request, job.options.retry).await;
            if !job.options.wait.is_zero() {
                tokio::time::sleep(job.options.wait).await;
            }
            self.robots.insert(origin, robots);
        }
    }

    fn begin(&mut self, job: &mut Job, visit: &Visit) -> Result<()> {
        if let Some(report) = self.refusal(job, visit)? {
            return job.end(visit, Status::Skipped, report);
        }
        let mut request = job.request(visit)?.with_hidden_entries(true);
        match usable_copy(job, &visit.url)? {
            Some(old) if is_known_to_be_current(visit, &old) => {
                return receive::confirm(job, visit, old);
            }
            Some(old) => request = conditional(request, visit, old),
            None if job.options.is_dry_run && visit.role == Role::File => {
                let path = job.wanted_path(visit, Kind::File, visit.name.as_deref());
                let report = Report::new(&visit.url, Outcome::Saved);
                return job.end(
                    visit,
                    Status::Done,
                    report.with_file(path.to_path(), visit.size),
                );
            }
            None => {}
        }
        // News and search servers bound their own listings, and a limit would change how they are asked.
        if request.limit().is_none()
            && !matches!(Family::of(&visit.url), Family::News | Family::Search)
        {
            request = request.with_limit(MAX_ENTRIES);
        }
        let destination = Destination::file(job.copy.disk.incoming(&visit.url));
        let is_conditional =
            request.if_none_match().is_some() || request.if_modified_since().is_some();
        let index = self.queue.push(request, destination);
        self.running.insert(index, (visit.clone(), is_conditional));
        *self
            .running_by_server
            .entry(host_folder(&visit.url))
            .or_default() += 1;
        job.state().set_status(visit, Status::Running)
    }

    /// Why a URL is not fetched, if there is a reason.
    fn refusal(&self, job: &Job, visit: &Visit) -> Result<Option<Report>> {
        let (url, name, scope) = (&visit.url, visit.name.as_deref(), job.scope(visit));
        let is_start = visit.parent.is_none();
        let is_named = Family::of(url) != Family::Search;
        let reason = match self.robots.get(&url.origin()) {
            _ if !is_start && scope.rejects(url, name) => "it is among the rejected names",
            _ if visit.role == Role::File && is_named && !scope.accepts(url, name) => {
                "it is not among the accepted names"
            }
            _ if !is_start && is_the_copy(job, visit) => "it is the mirror's own folder",
            Some(Err(error)) => return Err(error.clone()),
            Some(Ok(robots)) if !robots.allows(url) => "robots.txt forbids it",
            _ => {
                let cut = job
                    .options
                    .depth
                    .is_none()
                    .then(|| job.budget.check(visit, scope.start));
                let Some(cut) = cut.flatten() else {
                    return Ok(None);
                };
                if let Some(folder) = &cut.folder {
                    job.state().skip_all_under(folder)?;
                }
                return Ok(Some(Report::cut(
                    cut.folder.as_ref().unwrap_or(url),
                    cut.reason,
                )));
            }
        };
        match is_start {
            true => {
                Err(Error::new(ErrorKind::AccessDenied, reason).with_remedy(Remedy::IgnoreRobots))
            }
            false => Ok(Some(Report::skipped(url, reason))),
        }
    }

    fn end(&mut self, job: &mut Job, finished: Finished) -> Result<()> {
        let Some((visit, was_conditional)) = self.running.remove(&finished.index) else {
            return Ok(());
        };
        let server = host_folder(&visit.url);
        (self.running_by_server.entry(server.clone())).and_modify(|count| *count -= 1);
        job.servers_to_serve.insert(server);
        // A loop may have been cut above it in the meantime.
        let is_wanted = job.state().status_of(&visit.url)? == Some(Status::Running);
        let received = finished.result.and_then(|saved| {
            let received =
                is_wanted.then(|| receive::receive(job, &visit, &saved, was_conditional));
            // It is still there if the copy did not need it.
            let _ = fs::remove_file(saved.path());
            received.unwrap_or(Ok(()))
        });
        match is_wanted {
            true => self.fail_on(received, job, &visit),
            false => Ok(()),
        }
    }

    /// Makes an error the failure of one URL, unless every other would meet it too.
    fn fail_on(&mut self, result: Result<()>, job: &mut Job, visit: &Visit) -> Result<()> {
        let Err(error) = result else {
            return Ok(());
        };
        if ends_the_run(&error) {
            // What has been saved need not be fetched again, if there is room to say so.
            let _ = job.state().commit();
            return Err(error);
        }
        self.was_interrupted |= error.is_retryable();
        let (url, is_missing) = (&visit.url, is_missing(&error));
        if is_missing && visit.role == Role::Link {
            return job.end(
                visit,
                Status::Skipped,
                Report::skipped(url, "it is a link to nothing"),
            );
        }
        // A folder that its parent lists is there, whatever the server says when it is asked for it.
        let is_gone = is_missing && visit.parent.is_some() && Family::of(url).is_hypertext();
        let status = if is_gone {
            Status::Missing
        } else {
            Status::Failed
        };
        job.end(visit, status, Report::failed(url, error))
    }
}

/// A local folder may hold the mirror's, and copying that would never end.
fn is_the_copy(job: &Job, visit: &Visit) -> bool {
    if visit.url.scheme() != "file" || visit.role == Role::File {
        return false;
    }
    let root = job.copy.disk.root();
    let host = LocalPath::default().join(host_folder(&visit.url).as_bytes());
    let path = path_from_bytes(&anyget::url::percent::decode(visit.url.path())).canonicalize();
    let mut own = [root.to_owned(), root.join(STATE_FOLDER), host.within(root)].into_iter();
    path.is_ok_and(|path| own.any(|own| own.canonicalize().is_ok_and(|own| own == path)))
}
