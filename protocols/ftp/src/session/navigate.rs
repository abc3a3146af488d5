//! Getting a session to the folder and the transfer type that a request needs.

use anyget_core::{Error, ErrorKind, Result};
use suppaftp::Status;
use suppaftp::types::FileType;

use super::transfer::TransferType;
use super::{Answer, Session, command};
use crate::FolderMethod;
use crate::control::latin1;
use crate::reply::Reply;
use crate::target::{Name, joined, literal};

/// Deeper paths are walked one reply at a time, so that no batch outgrows a server's buffer.
const MAX_STEPS_AHEAD: usize = 16;

impl Session {
    /// Sends at once all that a request is about to ask, so that it costs one round trip.
    ///
    /// `queries` go after the commands of [`set_type`](Self::set_type) and
    /// [`enter`](Self::enter), and before the request for a port, if `wants_data`.
    pub(crate) fn send_ahead(
        &mut self,
        transfer_type: TransferType,
        folders: &[Name],
        queries: &[Vec<u8>],
        wants_data: bool,
    ) {
        self.abandon_replies();
        let steps = self.steps_to(folders);
        let Some(steps) = steps.filter(|steps| self.pipelines && steps.len() <= MAX_STEPS_AHEAD)
        else {
            return;
        };
        let mut dialogue = self.dialogue.lock();
        if self.transfer_type != Some(transfer_type) {
            dialogue.send_ahead(transfer_type.command());
        }
        for step in steps {
            dialogue.send_ahead(&command("CWD", &step));
        }
        for query in queries {
            dialogue.send_ahead(query);
        }
        if wants_data
            && !self.options.is_active
            && !self.passive.needs_pret
            && !dialogue.has_sent_ahead(self.passive.command())
        {
            dialogue.send_ahead(self.passive.command());
        }
    }

    pub(crate) async fn set_type(&mut self, transfer_type: TransferType) -> Result<Answer<()>> {
        if self.transfer_type == Some(transfer_type) {
            return Ok(Ok(()));
        }
        let outcome = match transfer_type {
            TransferType::Image => self.ftp.transfer_type(FileType::Image).await,
            // suppaftp would say `TYPE A N`, which small servers don't know.
            TransferType::Ascii => {
                let outcome = self.ftp.custom_command("TYPE A", &[Status::CommandOk]);
                outcome.await.map(drop)
            }
        };
        let answer = self.check(outcome)?;
        self.transfer_type = answer.is_ok().then_some(transfer_type);
        Ok(answer)
    }

    /// Whether it can get to `folders` from where it is.
    pub(crate) fn can_reach(&self, folders: &[Name]) -> bool {
        self.steps_to(folders).is_some()
    }

    /// The argument that names `name` once `folders` have been [entered](Self::enter).
    pub(crate) fn argument(&self, folders: &[Name], name: &Name) -> Name {
        match self.has_cwd {
            true => literal(name),
            false => joined(folders.iter().chain([name])),
        }
    }

    /// The folders that the session is in, and the absolute path of a file that lies elsewhere.
    ///
    /// Only for vsftpd, whose paths are those of Unix. Its next port is known ahead, so `CWD` is
    /// all that a transfer would wait for.
    pub(crate) fn path_from_here(
        &self,
        folders: &[Name],
        name: &Name,
    ) -> Option<(Vec<Name>, Name)> {
        let here = self.folders.as_ref().filter(|here| *here != folders)?;
        let home = self.home.as_ref().filter(|home| home.starts_with(b"/"))?;
        let names = || folders.iter().chain([name]);
        let is_ordinary =
            |name: &Name| !name.contains(&b'/') && !matches!(&name[..], [] | [b'~', ..]);
        let is_usual_way = self.has_cwd && self.options.folder_method == FolderMethod::MultiCwd;
        (is_usual_way && self.asks_for_ports_ahead() && names().all(is_ordinary))
            .then(|| (here.clone(), joined([home].into_iter().chain(names()))))
    }

    /// Whether the login starts in a directory of VMS, such as `DISK:[ANN]`.
    pub(crate) fn is_vms(&self) -> bool {
        let home = self.home.as_deref().unwrap_or_default();
        home.ends_with(b"]") && !home.starts_with(b"/")
    }

    /// Enters each of `folders` in turn, or else all of them at once, as some servers demand.
    ///
    /// On a server without `CWD` it stays where it is, and arguments are whole paths from then on.
    pub(crate) async fn enter(&mut self, folders: &[Name]) -> Result<Answer<()>> {
        let steps = self.steps_to(folders).ok_or_else(no_home)?;
        let mut answer = Ok(());
        if let Some((step, refusal)) = self.walk(&steps).await? {
            self.check_for_cwd(&refusal).await?;
            if self.has_cwd && !self.enter_otherwise(folders, step).await? {
                answer = Err(refusal);
            }
        }
        self.folders = answer.is_ok().then(|| folders.to_vec());
        Ok(answer)
    }

    /// Enters `name` if it is a folder, and else stays where it is.
    pub(crate) async fn try_folder(&mut self, name: &Name) -> Result<Answer<()>> {
        self.abandon_replies();
        let mut answer = self.change_folder(&literal(name)).await?;
        if let Err(refusal) = &answer {
            self.check_for_cwd(refusal).await?;
            if self.has_cwd && name.starts_with(b"~") && self.folders == Some(Vec::new()) {
                answer = self.change_folder(name).await?;
            }
        }
        if let (Ok(()), Some(folders)) = (&answer, &mut self.folders) {
            folders.push(name.clone());
        }
        Ok(answer)
    }

    async fn enter_otherwise(&mut self, folders: &[Name], refused: &Name) -> Result<bool> {
        // A path that starts with `~` or `~user`, where no folder has that name, means a home.
        if let [first, rest @ ..] = folders
            && first.starts_with(b"~")
            && *refused == literal(first)
        {
            let steps = [first.clone()].into_iter().chain(rest.iter().map(literal));
            return Ok(self.walk(&Vec::from_iter(steps)).await?.is_none());
        }
        let Some(home) = self.home.clone().filter(|_| folders.len() > 1) else {
            return Ok(false);
        };
        Ok(self.walk(&[home, joined(folders)]).await?.is_none())
    }

    /// Finds out whether a refusal is of one folder, or of `CWD` itself.
    async fn check_for_cwd(&mut self, refusal: &Reply) -> Result<()> {
        if !self.has_moved && refusal.may_refuse_command() {
            let here = self.home.clone().unwrap_or_else(|| b".".to_vec());
            self.has_cwd = self.change_folder(&here).await?.is_ok();
        }
        Ok(())
    }

    /// The step that was refused, if any was, with its refusal.
    async fn walk<'a>(&mut self, steps: &'a [Name]) -> Result<Option<(&'a Name, Reply)>> {
        for step in steps {
            if let Err(refusal) = self.change_folder(step).await? {
                // What was sent ahead has been asked in the wrong folder.
                self.abandon_replies();
                self.release_port().await?;
                return Ok(Some((step, refusal)));
            }
        }
        Ok(None)
    }

    async fn change_folder(&mut self, name: &[u8]) -> Result<Answer<()>> {
        let outcome = self.ftp.cwd(latin1(name)).await;
        self.has_moved |= outcome.is_ok();
        self.check(outcome)
    }

    /// The arguments of the `CWD` commands that lead to `folders`.
    fn steps_to(&self, folders: &[Name]) -> Option<Vec<Name>> {
        if !self.has_cwd {
            return Some(Vec::new());
        }
        let here = self.folders.as_deref();
        let (start, rest) = match here.and_then(|here| folders.strip_prefix(here)) {
            Some(below) => (None, below),
            None if folders.first().is_some_and(|first| first.starts_with(b"/")) => (None, folders),
            None => (Some(self.home.clone()?), folders),
        };
        if self.options.folder_method == FolderMethod::SingleCwd && !rest.is_empty() {
            return Some(start.into_iter().chain([joined(rest)]).collect());
        }
        Some(start.into_iter().chain(rest.iter().map(literal)).collect())
    }
}

fn no_home() -> Error {
    Error::new(
        ErrorKind::Server,
        "the server does not say which folder the login starts in",
    )
}
