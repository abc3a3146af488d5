//! Getting a session to the folder and the representation that a request needs.

use anyget_core::{Error, ErrorKind, Result};
use suppaftp::types::FileType;

use super::{Answer, Session, command};
use crate::control::spell;
use crate::target::Name;

/// Deeper paths are walked one reply at a time, so that no batch outgrows a server's buffer.
const MAX_STEPS_AHEAD: usize = 16;

/// The `TYPE` of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Representation {
    Image,
    Ascii,
}

impl Representation {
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
    /// `questions` go after the commands of [`represent`](Self::represent) and
    /// [`enter`](Self::enter), and before the request for a port, if `wants_data`.
    pub(crate) fn foresee(
        &mut self,
        representation: Representation,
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
        let mut wire = self.wire.lock();
        if self.representation != Some(representation) {
            wire.send_ahead(representation.command());
        }
        for step in steps {
            wire.send_ahead(&command("CWD", &step));
        }
        for question in questions {
            wire.send_ahead(question);
        }
        if wants_data && !wire.has_sent_ahead(self.passive.command()) {
            wire.send_ahead(self.passive.command());
        }
    }

    /// Whether the reply to `question` is on its way, or here.
    pub(crate) fn has_foreseen(&self, question: &[u8]) -> bool {
        self.wire.lock().has_sent_ahead(question)
    }

    pub(crate) async fn represent(&mut self, representation: Representation) -> Result<Answer<()>> {
        if self.representation == Some(representation) {
            return Ok(Ok(()));
        }
        let answer = match representation {
            Representation::Image => {
                let outcome = self.ftp.transfer_type(FileType::Image).await;
                self.settle(outcome)?
            }
            // suppaftp would say `TYPE A N`, which small servers don't know.
            Representation::Ascii => Err(self.ask(representation.command()).await?),
        };
        let answer = leniently(answer);
        self.representation = answer.is_ok().then_some(representation);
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
        let outcome = self.ftp.cwd(spell(name)).await;
        self.settle(outcome).map(leniently)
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

/// Takes any code of success, where suppaftp knows one or two.
fn leniently(answer: Answer<()>) -> Answer<()> {
    answer.or_else(|reply| {
        if reply.is_success() {
            Ok(())
        } else {
            Err(reply)
        }
    })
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
