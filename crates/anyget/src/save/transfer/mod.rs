//! One download, from its request to its name on the disk.

mod write;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyget_core::{Error, ErrorKind, Request, Result, Url};

use super::batch::Batch;
use super::content::{self, Content};
use super::destination::{Place, file_behind};
use super::held::Held;
use super::name::Name;
use super::part::Part;
use super::slot::{Chooser, Slot};
use super::{Destination, Event, Outcome, Restart, Retry, Saved, direct};

/// A download, with what it keeps from one try to the next.
pub(super) struct Transfer<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) request: Request,
    pub(super) retry: Retry,
    pub(super) index: usize,
    slot: Slot,
    /// A device or pipe, which gets the bytes as they come.
    is_direct: bool,
    /// The folder to save in, until a response has settled the name.
    unnamed_in: Option<PathBuf>,
    part: Option<Part>,
    /// Whether what is on the disk is worth a look.
    may_continue: bool,
}

impl<'a> Transfer<'a> {
    pub(super) fn new(
        batch: &'a Batch<'a>,
        index: usize,
        request: Request,
        Destination(place): Destination,
    ) -> Self {
        let (slot, is_direct, unnamed_in) = match place {
            Place::File(path) => {
                let behind = file_behind(&path);
                let is_direct = behind.is_none();
                let file = behind.filter(|_| !batch.options.no_clobber).unwrap_or(path);
                (Slot::new(file, Chooser::Caller), is_direct, None)
            }
            Place::Folder(folder) => {
                let file = Name::expected(&request).within(&folder);
                (Slot::new(file, Chooser::Url), false, Some(folder))
            }
        };
        Self {
            batch,
            request,
            retry: batch.options.retry,
            index,
            slot,
            is_direct,
            unnamed_in,
            part: None,
            may_continue: batch.options.resume,
        }
    }

    /// The caller's names come first, then the URLs' names, and numbers fill the gaps.
    pub(super) fn claim_names(transfers: &mut [Self]) {
        let mut in_need: Vec<_> = transfers.iter_mut().filter(|t| !t.is_direct).collect();
        in_need.sort_by_key(|transfer| transfer.slot.chooser != Chooser::Caller);
        for transfer in &mut in_need {
            transfer.slot.claim_wanted(transfer.batch);
        }
        for transfer in in_need {
            transfer.slot.claim_any(transfer.batch);
        }
    }

    pub(super) fn url(&self) -> &Url {
        self.request.url()
    }

    pub(super) fn path(&self) -> &Path {
        &self.slot.path
    }

    pub(super) fn report(&self, event: Event<'_>) {
        if let Some(listener) = &self.batch.options.listener {
            listener(self.index, event);
        }
    }

    /// How long to wait before the next try, or `None` if the error stands.
    pub(super) fn spend_retry(&mut self, error: &Error) -> Option<Duration> {
        let wait = self.retry.spend(error)?;
        self.report(Event::Retrying { error, wait });
        Some(wait)
    }

    pub(super) fn finish(mut self, result: Result<Saved>) -> (usize, Result<Saved>) {
        self.part = None;
        self.report(Event::Finished { result: &result });
        (self.index, result)
    }

    pub(super) async fn attempt(&mut self) -> Result<Saved> {
        content::check(self.batch, &self.request)?;
        if self.is_direct {
            return Box::pin(direct::attempt(self)).await;
        }
        if self.part.is_none() && self.may_continue {
            // The response may bring another name, so a failure here is not yet the download's.
            self.part = self.slot.lock(self.batch).ok();
        }
        loop {
            if let Some(saved) = self.fetch().await? {
                return Ok(saved);
            }
        }
    }

    /// Makes one request. `None` if it showed that another is needed, for other bytes.
    async fn fetch(&mut self) -> Result<Option<Saved>> {
        let mut held = self.held()?;
        let start = held.as_ref().map_or(0, Held::resume_point);
        let mut content = match Content::open(self.batch, &self.request, start).await {
            Err(error) if start > 0 && error.kind() == ErrorKind::Range => {
                self.start_again(Restart::CannotResume);
                return Ok(None);
            }
            opened => opened?,
        };
        self.settle_name(&content);
        if content.metadata.is_unchanged() {
            self.slot.path.clone_from(&self.slot.wanted);
            return Ok(Some(self.saved(0, Outcome::Unchanged, content)));
        }
        if self.part.is_none() {
            // It shares the lock of the part that was given up.
            drop(held);
            self.part = Some(self.slot.lock(self.batch)?);
            held = self.held()?;
            if start != held.as_ref().map_or(0, Held::resume_point) {
                return Ok(None);
            }
        }
        if let Some(Err(reason)) = held.as_ref().map(|held| held.fits(&content)) {
            self.start_again(reason);
            if content.metadata.offset() > 0 {
                return Ok(None);
            }
            held = None;
        }
        if let Some(held) = &held
            && let Err(reason) = held.compare(&mut content).await?
        {
            self.start_again(reason);
            return Ok(None);
        }
        self.write(content, held).await.map(Some)
    }

    /// What an earlier try has left that this one might continue.
    fn held(&mut self) -> Result<Option<Held>> {
        let Some(part) = self.part.as_ref().filter(|_| self.may_continue) else {
            return Ok(None);
        };
        let may_adopt = self.batch.options.resume && self.slot.may_replace(self.batch);
        let named = || may_adopt.then(|| Held::under_name(&self.slot.path))?;
        let Some(held) = Held::in_part(part)?.or_else(named) else {
            return Ok(None);
        };
        let verdict = match content::is_plain(self.batch, &self.request) {
            true => held.admits(self.url()),
            false => Err(Restart::Converted),
        };
        Ok(verdict
            .map_err(|why| self.start_again(why))
            .ok()
            .and(Some(held)))
    }

    /// The old bytes stay until there are new ones to take their place.
    fn start_again(&mut self, reason: Restart) {
        self.may_continue = false;
        let path = self.path();
        self.report(Event::Restarted { path, reason });
    }

    /// Takes the name that the first response calls for, if that is not the expected one.
    fn settle_name(&mut self, content: &Content) {
        let Some(folder) = self.unnamed_in.take() else {
            return;
        };
        let (request, metadata) = (&self.request, &content.metadata);
        let servers =
            (self.batch.options.server_name).then(|| Name::from_server(request, metadata));
        let (name, chooser) = match servers.flatten() {
            _ if content.is_listing => (Name::of_listing(request, metadata), Chooser::Url),
            Some(name) => (name, Chooser::Server),
            None => (Name::of_stream(request, metadata), Chooser::Url),
        };
        let wanted = name.within(&folder);
        if wanted != self.slot.wanted {
            self.slot = Slot::new(wanted, chooser);
            self.slot.claim_wanted(self.batch);
            self.slot.claim_any(self.batch);
            self.part = None;
            self.may_continue = self.batch.options.resume;
        } else if chooser == Chooser::Server {
            self.slot.chooser = chooser;
            // Locking it anew moves on to a number if the name is a file's.
            self.part = None;
        }
    }

    pub(super) fn saved(&self, size: u64, outcome: Outcome, content: Content) -> Saved {
        Saved {
            path: self.slot.path.clone(),
            wanted_path: self.slot.wanted.clone(),
            size,
            outcome,
            is_cut: content.is_cut(),
            metadata: content.metadata,
        }
    }
}
