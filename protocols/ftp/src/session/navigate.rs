//! Getting a session to the folder and the transfer_type that a request needs.

use anyget_core::{Error, ErrorKind, Result};
use suppaftp::Status;
use suppaftp::types::FileType;

use super::{Answer, Session, command};
use crate::control::latin1;
use crate::target::Name;

/// Deeper paths are walked one reply at a time, so that no batch outgrows a server's buffer.
const MAX_STEPS_AHEAD: usize = 16;

/// The `TYPE` of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TransferType {
    Image,
    Ascii,
}

impl TransferType {
    pub(super) fn command(self) -> &'static [u8] {
        match self {
            Self::Image => b"TYPE I",
            Self::Ascii => b"TYPE A",
        }
    }
}

impl Session {
    /// Sends at once all that a request is about to ask, so that it costs one round trip.
    ///
    /// `questions` go after the commands of [`set_type`](Self::set_type) and
    /// [`enter`](Self::enter), and before the request for a port, if `wants_data`.
    pub(crate) fn send_ahead(
        &mut self,
        transfer_type: TransferType,
        folders: &[Name],
        questions: &[Vec<u8>],
        wants_data: bool,
    ) {
        self.abandon_replies();
        let steps = self
            .steps_to(folders)
            .filter(|steps| steps.len() <= MAX_STEPS_AHEAD);
        let Some(steps) = steps.filter(|_| self.pipelines) else {
            return;
        };
        let mut dialogue = self.dialogue.lock();
        if self.transfer_type != Some(transfer_type) {
            dialogue.send_ahead(transfer_type.command());
        }
        for step in steps {
            dialogue.send_ahead(&command("CWD", &step));
        }
        for question in questions {
            dialogue.send_ahead(question);
        }
        if wants_data && !dialogue.has_sent_ahead(self.passive.command()) {
            dialogue.send_ahead(self.passive.command());
        }
    }

    /// Whether the reply to `question` is on its way, or here.
    pub(crate) fn has_sent_ahead(&self, question: &[u8]) -> bool {
        self.dialogue.lock().has_sent_ahead(question)
    }

    pub(crate) async fn set_type(&mut self, transfer_type: TransferType) -> Result<Answer<()>> {
        if self.transfer_type == Some(transfer_type) {
            return Ok(Ok(()));
        }
        let answer = match transfer_type {
            TransferType::Image => {
                let outcome = self.ftp.transfer_type(FileType::Image).await;
                self.check(outcome)?
            }
            // suppaftp would say `TYPE A N`, which small servers don't know.
            TransferType::Ascii => {
                let outcome = self
                    .ftp
                    .custom_command("TYPE A", &[Status::CommandOk])
                    .await;
                self.check(outcome)?.map(drop)
            }
        };
        self.transfer_type = answer.is_ok().then_some(transfer_type);
        Ok(answer)
    }

    /// Whether it can get to `folders` from where it is.
    pub(crate) fn can_reach(&self, folders: &[Name]) -> bool {
        self.steps_to(folders).is_some()
    }

    /// Enters each of `folders` in turn, or else all of them at once, as some servers demand.
    pub(crate) async fn enter(&mut self, folders: &[Name]) -> Result<Answer<()>> {
        let steps = self.steps_to(folders).ok_or_else(lost)?;
        let mut answer = self.walk(&steps).await?;
        if answer.is_err()
            && folders.len() > 1
            && let Some(home) = self.home.clone()
            && self.walk(&[home, joined(folders)]).await?.is_ok()
        {
            answer = Ok(());
        }
        self.folders = answer.is_ok().then(|| folders.to_vec());
        Ok(answer)
    }

    /// Enters `name` if it is a folder, and else stays where it is.
    pub(crate) async fn try_folder(&mut self, name: &Name) -> Result<Answer<()>> {
        self.abandon_replies();
        let answer = self.change_folder(name).await?;
        if let (Ok(()), Some(folders)) = (&answer, &mut self.folders) {
            folders.push(name.clone());
        }
        Ok(answer)
    }

    async fn walk(&mut self, steps: &[Name]) -> Result<Answer<()>> {
        for step in steps {
            if let Err(reply) = self.change_folder(step).await? {
                // What was sent ahead has been asked in the wrong folder.
                self.abandon_replies();
                self.release_port().await?;
                return Ok(Err(reply));
            }
        }
        Ok(Ok(()))
    }

    async fn change_folder(&mut self, name: &[u8]) -> Result<Answer<()>> {
        let outcome = self.ftp.cwd(latin1(name)).await;
        self.check(outcome)
    }

    fn steps_to(&self, folders: &[Name]) -> Option<Vec<Name>> {
        let here = self.folders.as_deref();
        if let Some(below) = here.and_then(|here| folders.strip_prefix(here)) {
            return Some(below.to_vec());
        }
        if folders.first().is_some_and(|first| first.starts_with(b"/")) {
            return Some(folders.to_vec());
        }
        Some([std::slice::from_ref(self.home.as_ref()?), folders].concat())
    }
}

fn joined(folders: &[Name]) -> Name {
    let mut path = Vec::new();
    for folder in folders {
        if !path.is_empty() && !path.ends_with(b"/") {
            path.push(b'/');
        }
        path.extend_from_slice(folder);
    }
    path
}

fn lost() -> Error {
    Error::new(
        ErrorKind::Server,
        "the server does not say which folder the login starts in",
    )
}
