//! What all the steps of a run share.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use anyget::{Capability, Client, Error, ErrorKind, Redirect, Request, Result, Url};

use crate::copy::LocalCopy;
use crate::digest::Digest;
use crate::disk::Disk;
use crate::endless::Budget;
use crate::family::{Family, host_folder, identity};
use crate::layout;
use crate::local_path::LocalPath;
use crate::options::MirrorOptions;
use crate::report::Report;
use crate::scope::Scope;
use crate::state::{Kind, State, Status, Visit};

pub(crate) struct Job {
    pub(crate) client: Client,
    pub(crate) options: MirrorOptions,
    pub(crate) copy: LocalCopy,
    /// Those that the caller has not taken yet.
    pub(crate) reports: VecDeque<Report>,
    /// The servers that may have pending visits and room for them, by their folders.
    pub(crate) servers_to_serve: BTreeSet<String>,
    pub(crate) budget: Budget,
    starts: Vec<Start>,
}

struct Start {
    /// It holds the login, which is never stored. It follows the start URL's redirects.
    request: Request,
    /// The URL that sets the scope.
    url: Url,
}

impl Job {
    pub(crate) fn open(
        client: &Client,
        requests: Vec<Request>,
        folder: &Path,
        options: &MirrorOptions,
    ) -> Result<Self> {
        let mut description = options.scope_text();
        for request in &requests {
            check(client, request).map_err(|error| error.with_url(request.url()))?;
            description += &format!("\0{}", identity(request.url()));
        }
        let disk = Disk::open(folder, options.is_dry_run)?;
        let mut state = State::open(&disk.database())?;
        state.begin_run(Digest::of(description))?;
        let mut job = Self {
            client: client.clone(),
            options: options.clone(),
            servers_to_serve: state.pending_servers()?.into_iter().collect(),
            copy: LocalCopy { state, disk },
            reports: VecDeque::new(),
            budget: Budget::default(),
            starts: Vec::new(),
        };
        for (index, request) in requests.into_iter().enumerate() {
            let url = identity(request.url());
            job.add(&Visit::of_start(url.clone(), index), Status::Pending)?;
            job.starts.push(Start { request, url });
            if let Some(redirect) = job.state().moved_start(index)? {
                job.move_start(index, &redirect)?;
            }
        }
        job.state().commit()?;
        Ok(job)
    }

    pub(crate) fn state(&self) -> &State {
        &self.copy.state
    }

    pub(crate) fn add(&mut self, visit: &Visit, status: Status) -> Result<()> {
        self.servers_to_serve.insert(host_folder(&visit.url));
        self.state().add_visit(visit, status)
    }

    /// Ends a visit.
    pub(crate) fn end(&mut self, visit: &Visit, status: Status, report: Report) -> Result<()> {
        self.reports.push_back(report);
        self.state().set_status(visit, status)
    }

    pub(crate) fn scope(&self, visit: &Visit) -> Scope<'_> {
        Scope {
            start: &self.start_of(visit).url,
            options: &self.options,
        }
    }

    /// The request for a visit, with the start URL's login where that belongs.
    pub(crate) fn request(&self, visit: &Visit) -> Result<Request> {
        let start = &self.start_of(visit).request;
        match identity(start.url()) == visit.url {
            true => Ok(start.clone()),
            false => self.client.follow_link(start, &visit.url),
        }
    }

    /// The request for a URL that an earlier run saved, if it lies on a start URL's server.
    pub(crate) fn request_again(&self, url: &Url) -> Option<Request> {
        let is_near = |start: &&Start| layout::is_same_server(&start.url, url);
        let start = self.starts.iter().find(is_near).or(self.starts.first())?;
        self.client.follow_link(&start.request, url).ok()
    }

    /// Follows a start URL's redirect. The scope moves along, unless it holds the new URL already.
    pub(crate) fn move_start(&mut self, index: usize, redirect: &Redirect) -> Result<()> {
        let (options, to) = (&self.options, identity(redirect.url()));
        let Some(start) = self.starts.get_mut(index) else {
            return Ok(());
        };
        start.request = self.client.follow(start.request.clone(), redirect)?;
        let is_folder = Family::of(&to) == Family::Web && start.url.path().ends_with('/');
        let scope = Scope {
            start: &start.url,
            options,
        };
        if !(is_folder
            && layout::is_same_server(&start.url, &to)
            && scope.includes(&start.url, &to, false))
        {
            start.url = to;
        }
        Ok(())
    }

    pub(crate) fn wanted_path(&self, visit: &Visit, kind: Kind, name: Option<&str>) -> LocalPath {
        let stripped = Some(&self.start_of(visit).url).filter(|_| self.options.strips_prefix);
        layout::wanted_path(&visit.url, kind, name, stripped)
    }

    /// The index comes from the state, which may have been edited.
    fn start_of(&self, visit: &Visit) -> &Start {
        &self.starts[visit.start.min(self.starts.len() - 1)]
    }
}

fn check(client: &Client, request: &Request) -> Result<()> {
    let message = if client.supports(request.url(), Capability::Session) {
        "a session can't be mirrored"
    } else if request.range().is_some() || request.is_raw() || request.is_metadata_only() {
        "a mirror takes whole resources, and not a range, raw bytes or metadata"
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Usage, message))
}
