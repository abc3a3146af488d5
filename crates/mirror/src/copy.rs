//! The copy: giving each resource a path of its own, with the disk and the state kept in step.

use std::fs;
use std::path::{Path, PathBuf};

use anyget::Result;

use crate::digest::Digest;
use crate::disk::{Condition, Disk, file_error, written};
use crate::family::Family;
use crate::layout::GOPHERMAP;
use crate::local_path::LocalPath;
use crate::report::{Outcome, Report};
use crate::state::{Kind, Resource, SavedFile, State};

pub(crate) struct LocalCopy {
    pub(crate) state: State,
    pub(crate) disk: Disk,
}

/// A file that is ready to be moved into the copy.
pub(crate) struct Incoming {
    pub(crate) path: PathBuf,
    pub(crate) file: SavedFile,
}

impl Incoming {
    /// `source` is the digest of what the server sent, if the file was made from that.
    pub(crate) fn new(path: &Path, source: Option<Digest>) -> Result<Self> {
        let unreadable = |error| file_error("read", path, error);
        let found = fs::metadata(path).map_err(unreadable)?;
        let digest = Digest::of_file(path).map_err(unreadable)?;
        let file = SavedFile {
            size: found.len(),
            written: written(&found),
            digest,
            source: source.unwrap_or(digest),
        };
        let path = path.to_owned();
        Ok(Self { path, file })
    }
}

impl LocalCopy {
    /// Moves a file into the copy, unless that has its content already.
    ///
    /// The report of the resource comes last, after those of files that had to make way.
    pub(crate) fn put_file(&self, mut new: Resource, incoming: &Incoming) -> Result<Vec<Report>> {
        let (old, source) = (self.earlier(&new)?, incoming.file.source);
        new.path = self.free_path(&new, source, old.as_ref().map(|old| &old.path))?;
        let mut reports = self.make_folders(&new.path.parent())?;
        let owners = self.state.resources_at(&new.path)?;
        let saved = owners.iter().find_map(|owner| owner.file);
        let condition = saved.map(|saved| self.disk.condition(&new.path, saved));
        let is_there =
            saved.filter(|it| it.source == source && condition != Some(Condition::Missing));

        let mut reason = None;
        // Moving the same bytes in gives the file the server's new date.
        let has_new_date = new.modified.is_some()
            && condition == Some(Condition::Intact)
            && saved.is_some_and(|saved| saved.digest == incoming.file.digest);
        if is_there.is_some() && !has_new_date {
            new.file = is_there;
        } else {
            let is_harmless = |found: fs::Metadata| {
                condition == Some(Condition::Intact)
                    || found.is_file() && self.disk.digest(&new.path) == Some(incoming.file.digest)
            };
            if !self.disk.look(&new.path).is_none_or(is_harmless) {
                let place = self.disk.set_aside(&new.path, self.state.run)?;
                reason = Some(format!(
                    "the file that was there is now {}",
                    place.display()
                ));
            }
            self.disk.move_in(&incoming.path, &new.path)?;
            new.file = Some(incoming.file);
        }
        for mut other in owners.into_iter().filter(|owner| owner.url != new.url) {
            other.file = new.file;
            match is_there {
                Some(_) => self.state.put_resource(&other)?,
                // It will be fetched again, and get a file of its own if it has not changed alike.
                None => self.state.remove_resource(&other)?,
            }
        }
        self.state.put_resource(&new)?;

        let was_ours = old.is_some_and(|old| old.path == new.path);
        let report = match is_there.is_some() && was_ours {
            true => Report::of(&new, Outcome::Unchanged),
            false => Report::of(&new, Outcome::Saved),
        };
        reports.push(reason.into_iter().fold(report, Report::with_reason));
        Ok(reports)
    }

    pub(crate) fn put_folder(&self, mut new: Resource) -> Result<Vec<Report>> {
        self.earlier(&new)?;
        new.path = new.wanted_path.clone();
        let outcome = match self.disk.look(&new.path) {
            Some(found) if found.is_dir() => Outcome::Unchanged,
            _ => Outcome::Saved,
        };
        let mut reports = self.make_folders(&new.path)?;
        self.state.put_resource(&new)?;
        reports.push(Report::of(&new, outcome));
        Ok(reports)
    }

    /// Replaces a file by another form of the same source.
    pub(crate) fn replace_file(&self, path: &LocalPath, incoming: &Incoming) -> Result<()> {
        self.disk.move_in(&incoming.path, path)?;
        self.change_owners(path, |owner| owner.file = Some(incoming.file))
    }

    /// Gives a file the name that it wanted, if that has become free.
    pub(crate) fn move_to_wanted_path(&self, resource: &Resource) -> Result<Option<Report>> {
        let (path, wanted) = (&resource.path, &resource.wanted_path);
        let is_free = self.disk.look(wanted).is_none()
            && self.state.resources_at(wanted)?.is_empty()
            && !self.is_reserved(resource)?;
        if !is_free || self.disk.look(path).is_none() {
            return Ok(None);
        }
        self.move_file(resource, wanted.clone()).map(Some)
    }

    /// Removes a resource, and its file unless another has that too or the user has changed it.
    pub(crate) fn remove(&self, resource: &Resource) -> Result<Option<Report>> {
        let path = &resource.path;
        let deleted = Report::of(resource, Outcome::Deleted);
        let is_shared = self.state.resources_at(path)?.len() > 1;
        let report = match resource.file.map(|file| self.disk.condition(path, file)) {
            _ if is_shared => None,
            None => self.disk.remove_folder(path).then_some(deleted),
            Some(Condition::Missing) => None,
            Some(Condition::Edited) => {
                Some(Report::of(resource, Outcome::Skipped).with_reason(
                    "the server no longer has it, but it was changed here and so stays",
                ))
            }
            Some(Condition::Intact) => self.disk.remove_file(path).map(|()| Some(deleted))?,
        };
        self.state.remove_resource(resource)?;
        // Folders that were made only to hold it go with it.
        let mut folder = path.parent();
        while self.state.resources_at(&folder)?.is_empty() && self.disk.remove_folder(&folder) {
            folder = folder.parent();
        }
        Ok(report)
    }

    /// The resource as an earlier run left it, if it still wants the same path.
    ///
    /// If it does not, as when a search has new hits, the old file stays known under a URL that no
    /// run will visit. So it can be deleted, and is not taken for the user's.
    fn earlier(&self, new: &Resource) -> Result<Option<Resource>> {
        let Some(mut old) = self.state.resource(&new.url)? else {
            return Ok(None);
        };
        if old.wanted_path == new.wanted_path
            && (old.kind == Kind::Folder) == (new.kind == Kind::Folder)
        {
            return Ok(Some(old));
        }
        old.url = old.url.with_fragment(Some(old.path.encoded()));
        self.state.put_resource(&old)?;
        self.state.remove_resource(new).map(|()| None)
    }

    /// The path that it has, else the one that it wants, else that with a mark made from its URL.
    fn free_path(
        &self,
        new: &Resource,
        source: Digest,
        own: Option<&LocalPath>,
    ) -> Result<LocalPath> {
        let is_free = |path: &LocalPath, is_own: bool| {
            let may_share = |owner: &Resource| {
                owner.url == new.url
                    || owner.file.is_some_and(|file| file.source == source)
                    // URLs that share a file mostly change together, and one must be the first.
                    || is_own && owner.run != self.state.run
            };
            let is_folder = self.disk.look(path).is_some_and(|found| found.is_dir());
            Ok::<_, anyget::Error>(
                !is_folder && self.state.resources_at(path)?.iter().all(may_share),
            )
        };
        if let Some(own) = own
            && is_free(own, true)?
        {
            return Ok(own.clone());
        }
        if !self.is_reserved(new)? && is_free(&new.wanted_path, false)? {
            return Ok(new.wanted_path.clone());
        }
        let mut mark = Digest::of(new.url.as_str());
        while !is_free(&new.wanted_path.with_mark(mark), false)? {
            mark = Digest::of(mark.0);
        }
        Ok(new.wanted_path.with_mark(mark))
    }

    /// Whether a folder will need the name, or a gopher server would take the file for a menu.
    fn is_reserved(&self, resource: &Resource) -> Result<bool> {
        let (url, is_menu) = (&resource.url, resource.kind == Kind::Menu);
        Ok(match Family::of(url) {
            Family::Gopher => !is_menu && resource.wanted_path.name() == GOPHERMAP,
            Family::Web if url.query().is_none() => self.state.has_visits_under(url)?,
            _ => false,
        })
    }

    /// A folder always gets its name, so a file of ours that has it moves.
    fn make_folders(&self, path: &LocalPath) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for step in path.steps() {
            let found = step.within(self.disk.root()).symlink_metadata();
            if found.as_ref().is_ok_and(fs::Metadata::is_dir) {
                continue;
            }
            let mut owners = self.state.resources_at(&step)?.into_iter();
            if let Some(owner) = owners.find(|owner| owner.file.is_some())
                && found.is_ok_and(|found| found.is_file())
            {
                let mut mark = Digest::of(owner.url.as_str());
                while self.disk.look(&step.with_mark(mark)).is_some() {
                    mark = Digest::of(mark.0);
                }
                reports.push(self.move_file(&owner, step.with_mark(mark))?);
            }
            self.disk.make_folder(&step)?;
        }
        Ok(reports)
    }

    fn move_file(&self, resource: &Resource, to: LocalPath) -> Result<Report> {
        let from = &resource.path;
        self.disk.move_in(&from.within(self.disk.root()), &to)?;
        self.change_owners(from, |owner| owner.path = to.clone())?;
        let moved = Resource {
            path: to,
            ..resource.clone()
        };
        let reason = format!("it has moved from {}", from.to_path().display());
        Ok(Report::of(&moved, Outcome::Saved).with_reason(reason))
    }

    fn change_owners(&self, path: &LocalPath, change: impl Fn(&mut Resource)) -> Result<()> {
        let owners = self.state.resources_at(path)?.into_iter();
        for mut owner in owners.filter(|owner| owner.file.is_some()) {
            change(&mut owner);
            self.state.put_resource(&owner)?;
        }
        Ok(())
    }
}
