//! The last step of a try: from a response that fits to a whole file.

use std::fs::File;

use anyget_core::{Metadata, Result};

use super::Transfer;
use crate::save::content::Content;
use crate::save::held::Held;
use crate::save::part::Part;
use crate::save::proof::Proof;
use crate::save::pump::Pump;
use crate::save::{Event, Outcome, Saved, ended_early, file_error};

impl Transfer<'_> {
    /// Writes the content after what is held, and gives the file its name.
    pub(super) async fn write(
        &mut self,
        mut content: Content,
        held: Option<Held>,
    ) -> Result<Saved> {
        let start = held.as_ref().map_or(0, |held| held.length);
        let size = content.size().or_else(|| held.as_ref()?.stated_size());
        self.report(Event::Started {
            path: self.path(),
            position: start,
            size,
        });
        let pump = Pump::prime(&mut content.stream).await?;
        if let Some(whole) = held.as_ref().filter(|held| held.is_under_name())
            && pump.is_empty()
            && size.is_none_or(|size| size == start)
        {
            self.set_date(whole.file(), &content.metadata)?;
            return Ok(self.saved(start, Outcome::AlreadyWhole, content));
        }

        let mut part = match self.part.take() {
            Some(part) => part,
            None => self.slot.lock(self.batch)?,
        };
        let written = self
            .fill(&mut part, pump, content.proof.clone(), held)
            .await;
        self.may_continue = true;
        let finished = written.and_then(|length| {
            if let Some(size) = size.filter(|&size| start > 0 && length < size) {
                return Err(ended_early(length, size));
            }
            self.set_date(part.file(), &content.metadata)?;
            self.slot.finish(&mut part, self.batch).map(|()| length)
        });
        self.part = Some(part);
        let outcome = match start {
            0 => Outcome::Fetched,
            _ => Outcome::Resumed,
        };
        Ok(self.saved(finished?, outcome, content))
    }

    async fn fill(
        &self,
        part: &mut Part,
        pump: Pump<'_>,
        proof: Proof,
        held: Option<Held>,
    ) -> Result<u64> {
        match &held {
            Some(held) if !held.is_under_name() => part.go_on(proof)?,
            _ => part.start(proof)?,
        }
        if held.is_some() || !pump.has_all() {
            part.store_proof()?;
        }
        if let Some(named) = held.as_ref().filter(|held| held.is_under_name()) {
            named.copy_into(part).await?;
        }
        let start = held.map_or(0, |held| held.length);
        let progress = |moved| {
            let position = start + moved;
            self.report(Event::Advanced { position });
        };
        let (file, path) = (part.file(), part.path());
        // Decrypting HTTP/2 keeps this thread busy, so there a second one pays.
        let written = match self.url().scheme() == "https" && !pump.has_all() {
            true => pump.write_beside(file.clone(), path, progress).await,
            false => pump.write_here(file, path, progress).await,
        };
        Ok(start + written?)
    }

    fn set_date(&self, file: &File, metadata: &Metadata) -> Result<()> {
        let wanted = self.batch.options.remote_time;
        match metadata.modified().filter(|_| wanted) {
            Some(time) => (file.set_modified(time.to_system_time()))
                .map_err(|error| file_error("set the date of", self.path(), error)),
            None => Ok(()),
        }
    }
}
