//! One download, with what it keeps from one try to the next.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyget_core::{ByteRange, Capability, Error, ErrorKind, Metadata, Request, Response, Result};

use super::content::{Content, session_error};
use super::destination::{Destination, Place, file_behind};
use super::event::{Event, Outcome, Saved};
use super::name::Name;
use super::options::SaveOptions;
use super::part::Paths;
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

    pub(super) fn names(&self) -> MutexGuard<'_, TakenNames> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Job {
    pub(super) shared: Arc<Shared>,
    pub(super) index: usize,
    pub(super) request: Request,
    /// The response, if the caller has opened the request already.
    opened: Option<Box<Response>>,
    pub(super) target: Target,
    /// Whether the target is a device or pipe, which gets the bytes as they come.
    pub(super) is_device: bool,
    /// The folder to save in, until a response has settled the name.
    pub(super) unnamed_in: Option<PathBuf>,
    /// Whether what is on the disk may be continued.
    pub(super) may_resume: bool,
    resume_at: Option<u64>,
    /// `None` once a device has been given bytes, since another try would repeat them.
    pub(super) retry: Option<Retry>,
    /// The HTTP error whose page this try is saving.
    pub(super) page_of: Option<Error>,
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
            opened: None,
            target: Target::new(wanted, source, validators.url(), options),
            is_device,
            unnamed_in,
            may_resume: options.resume,
            resume_at: options.resume_at,
            retry: Some(options.retry),
            page_of: None,
            shared,
        }
    }

    /// Saves this response to the request, in place of opening it.
    pub(super) fn start_with(&mut self, response: Response) {
        // A response that no client opened can't be asked for again.
        if response.request().is_none() {
            self.retry = None;
        }
        self.opened = Some(Box::new(response));
    }

    /// Opens the request, to get the resource from this byte on.
    pub(super) async fn open(&mut self, start: u64) -> Result<Response> {
        let request = match (start, self.opened.take()) {
            (0, Some(response)) => return Ok(*response),
            (0, None) => self.request.clone(),
            _ => self.request.clone().with_resume_from(start),
        };
        match self.shared.options.follows_redirects {
            true => self.shared.client.open(request).await,
            // Boxed, so that the usual download does not carry this one's state.
            false => Box::pin(self.shared.client.open_once(request)).await,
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

    /// The result of a download that is skipped because its file is there.
    pub(super) fn skipped(&self) -> Option<Saved> {
        let path = self.target.wanted();
        (self.shared.options.skips_existing && !self.is_device && path.is_file()).then(|| Saved {
            path: path.to_owned(),
            wanted_path: path.to_owned(),
            size: 0,
            outcome: Outcome::Skipped,
            is_listing: false,
            is_cut: false,
            redirect: None,
            error: None,
            metadata: Metadata::new(self.request.url()),
        })
    }

    /// Acts on the byte that the caller wants to go on from, before the first try.
    pub(super) fn apply_resume_point(&mut self) -> Result<()> {
        let Some(offset) = self.resume_at.take() else {
            return Ok(());
        };
        let path = self.target.path();
        let size = |path: &Path| Some(path.metadata().ok()?.len()).filter(|&size| size > 0);
        let held = size(&Paths::beside(path).part).or_else(|| size(path));
        match held.filter(|_| !self.is_device) {
            _ if offset == 0 => self.may_resume = false,
            None => {
                self.opened = None;
                self.request = self
                    .request
                    .clone()
                    .with_range(ByteRange::starting_at(offset))
            }
            Some(size) if size == offset => {}
            Some(size) => {
                self.retry = None;
                let message = format!("{} has {size} bytes, and not {offset}", path.display());
                return Err(Error::new(ErrorKind::Range, message).with_hint("resume from its end"));
            }
        }
        Ok(())
    }

    /// The error's page in place of the error, if that is wanted and no retry will follow.
    pub(super) fn page_instead(&mut self, error: Error) -> Result<Response> {
        let is_final = self
            .retry
            .is_none_or(|mut retry| retry.spend(&error).is_none());
        match error.page() {
            Some(page) if self.shared.options.saves_error_pages && is_final => {
                self.page_of = Some(error);
                Ok(page)
            }
            _ => Err(error),
        }
    }

    /// Puts the heads of the replies before the content, if they are wanted.
    pub(super) fn add_heads(&self, content: &mut Content) {
        if let Some(log) = self
            .request
            .log()
            .filter(|_| self.shared.options.saves_heads)
        {
            content.stream.unread(log.report().heads.into());
        }
    }

    /// The validators of the content or, before there is any, of the request.
    pub(super) fn validators(&self, content: Option<&Content>) -> Validators {
        let is_unaltered = self.request.range().is_none()
            && self.shared.options.conversion.is_none()
            && !self.shared.options.saves_heads
            && self.page_of.is_none()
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
            error: self.page_of.clone().map(AssertUnwindSafe).map(Arc::new),
            metadata: content.metadata,
        }
    }
}
