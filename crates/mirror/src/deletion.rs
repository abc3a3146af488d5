//! Removing what the server no longer has. In any doubt a file stays.

use std::collections::VecDeque;

use anyget::Result;

use crate::failure::is_missing;
use crate::family::Family;
use crate::job::Job;
use crate::report::Report;
use crate::state::{Resource, State, Status};

/// More than any way from a start URL. Pages that led to each other would make it endless.
const MAX_PARENTS: usize = 1000;

pub(crate) struct Deletion {
    /// The resources that are next, of those that this run has not found.
    candidates: VecDeque<Resource>,
    last_id: i64,
}

enum Evidence {
    None,
    /// What listed it or linked to it has been read whole, and no longer does.
    Unlisted,
    /// The server has said so in this run.
    Gone,
}

impl Deletion {
    pub(crate) fn new() -> Self {
        Self {
            candidates: VecDeque::new(),
            last_id: i64::MAX,
        }
    }

    /// Judges one resource. `false` once none is left.
    pub(crate) async fn step(&mut self, job: &mut Job) -> Result<bool> {
        if self.candidates.is_empty() {
            job.state().commit()?;
            self.candidates = job.state().unconfirmed_before(self.last_id)?.into();
        }
        let Some(resource) = self.candidates.front() else {
            return Ok(false);
        };
        let is_gone = match evidence(job.state(), resource)? {
            Evidence::None => false,
            // A page or an item may be there though nothing links to it, so the server is asked.
            Evidence::Unlisted if Family::of(&resource.url).is_hypertext() => {
                is_missing_on_server(job, resource).await
            }
            Evidence::Unlisted | Evidence::Gone => true,
        };
        if is_gone {
            let removed = job.copy.remove(resource);
            let failure = |error| Some(Report::failed(&resource.url, error));
            job.reports.extend(removed.unwrap_or_else(failure));
        }
        self.last_id = resource.id;
        self.candidates.pop_front();
        Ok(true)
    }
}

fn evidence(state: &State, resource: &Resource) -> Result<Evidence> {
    // A fragment marks a file that its URL has left for another path.
    let url = resource.url.without_fragment();
    match state.status_of(&url)? {
        Some(Status::Missing | Status::Redirected) => return Ok(Evidence::Gone),
        Some(Status::Walked | Status::Done) if url != resource.url => return Ok(Evidence::Gone),
        Some(_) => return Ok(Evidence::None),
        None => {}
    }
    let mut parent = resource.parent.clone();
    for _ in 0..MAX_PARENTS {
        let Some(url) = parent else { break };
        parent = match state.status_of(&url)? {
            Some(Status::Walked | Status::Missing | Status::Redirected) => {
                return Ok(Evidence::Unlisted);
            }
            Some(_) => break,
            None => state.resource(&url)?.and_then(|above| above.parent),
        };
    }
    Ok(Evidence::None)
}

async fn is_missing_on_server(job: &mut Job, resource: &Resource) -> bool {
    let Some(request) = job.request_again(&resource.url.without_fragment()) else {
        return false;
    };
    if !job.options.wait.is_zero() {
        tokio::time::sleep(job.options.wait).await;
    }
    let opened = job.client.open_once(request).await;
    opened.is_err_and(|error| is_missing(&error))
}
