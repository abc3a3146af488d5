//! One download, with what it keeps from one try to the next.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::{Capability, Error, ErrorKind, Request, Response, Result};

use super::content::{Content, session_error};
use super::destination::{Destination, Place, file_behind};
use super::event::{Event, Outcome, Saved};
use super::name::Name;
use super::options::SaveOptions;
use super::retry::Retry;
use super::taken_names::TakenNames;
use super::target::{NameSource, Target};
use super::validators::Validators;
use crate::Client;

/// What the jobs of one queue share.
pub(super) struct Shared {
    pub(super) client: Client,
    pub(super) options: SaveOptions,
    /// Held while writing to a device or pipe, where two downloads would be mixed.
    pub(super) device_lock: tokio::sync::Mutex<()>,
    names: Mutex<TakenNames>,
}

impl Shared {
    pub(super) fn new(client: Client, options: SaveOptions) -> Self {
        Self {
            client,
            options,
            device_lock: tokio::sync::Mutex::new(()),
            names: Mutex::new(TakenNames::new()),
        }
    }

    pub(super) async fn open(&self, request: Request) -> Result<Response> {
        match self.options.follows_redirects {
            true => self.client.open(request).await,
            // Boxed, so that the usual download does not carry this one's state.
            false => Box::pin(self.client.open_once(request)).await,
        }
    }

    pub(super) fn names(&self) -> MutexGuard<'_, TakenNames> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Job {
    pub(super) shared: Arc<Shared>,
    pub(super) index: usize,
    pub(super) request: Request,
    pub(super) target: Target,
    /// Whether the target is a device or pipe, which gets the bytes as they come.
    pub(super) is_device: bool,
    /// The folder to save in, until a response has settled the name.
    pub(super) unnamed_in: Option<PathBuf>,
    /// Whether what is on the disk may be continued.
    pub(super) may_resume: bool,
    /// `None` once a device has been given bytes, since another try would repeat them.
    pub(super) retry: Option<Retry>,
}

impl Job {
    pub(super) fn new(
        shared: Arc<Shared>,
        index: usize,
        request: Request,
        Destination(place): Destination,
    ) -> Self {
        let options = &shared.options;
        let (wanted, source, is_device, unnamed_in) = match place {
            Place::File(path) => {
                let behind = file_behind(&path);
                let is_device = behind.is_none();
                let file = behind.filter(|_| !options.no_clobber).unwrap_or(path);
                (file, NameSource::Caller, is_device, None)
            }
            Place::Folder(folder) => {
                let name = Name::expected(&request);
                (name.within(&folder), name.source(), false, Some(folder))
            }
        };
        let validators = Validators::of_request(request.url(), true);
        Self {
            index,
            request,
            target: Target::new(wanted, source, validators.url(), options),
            is_device,
            unnamed_in,
            may_resume: options.resume,
            retry: Some(options.retry),
            shared,
        }
    }

    /// Refuses, before any connection is made, what would save nothing or harm a file.
    pub(super) fn check(&self) -> Result<()> {
        let Shared {
            client, options, ..
        } = &*self.shared;
        if client.supports(self.request.url(), Capability::Session) {
            Err(session_error())
        } else if self.request.is_metadata_only() && options.conversion.is_none() {
            let message = "a request for metadata alone has no content to save";
            Err(Error::new(ErrorKind::Usage, message))
        } else {
            Ok(())
        }
    }

    /// The validators of the content or, before there is any, of the request.
    pub(super) fn validators(&self, content: Option<&Content>) -> Validators {
        let is_unaltered = self.request.range().is_none()
            && self.shared.options.conversion.is_none()
            && !content.is_some_and(Content::is_listing);
        let validators = Validators::of_request(self.request.url(), is_unaltered);
        match content {
            Some(content) => validators.with_response(&content.metadata),
            None => validators,
        }
    }

    pub(super) fn report(&self, event: Event<'_>) {
        self.shared.options.report(self.index, event);
    }

    pub(super) fn saved(&self, size: u64, outcome: Outcome, content: Content) -> Saved {
        let path = match outcome {
            Outcome::Unchanged | Outcome::Redirected => self.target.wanted(),
            _ => self.target.path(),
        };
        Saved {
            path: path.to_owned(),
            wanted_path: self.target.wanted().to_owned(),
            size,
            outcome,
            is_listing: content.is_listing(),
            is_cut: content.is_cut(),
            redirect: content.redirect,
            metadata: content.metadata,
        }
    }
}
