//! A control connection that has logged in, and what the server remembers of it.

mod active;
mod dial;
mod login;
mod navigate;
mod open;
mod passive;
mod passive_state;
mod transfer;

use anyget_core::{Context, Error, ErrorKind, Pooled, Result};
use suppaftp::{FtpError, FtpResult};

pub(crate) use login::{Greeted, Settings};
pub(crate) use transfer::{DataStream, Transfer, TransferType};

use crate::FtpOptions;
use crate::control::{Ftp, SharedDialogue, latin1};
use crate::queue::Registration;
use crate::reply::Reply;
use crate::target::Name;
use passive_state::Passive;

/// What a command gave, or the reply that refused it. Either way the session can go on.
pub(crate) type Answer<T> = std::result::Result<T, Reply>;

/// A future that uses a session owns it, so a cancelled command takes the connection with it.
pub(crate) struct Session {
    ftp: Ftp,
    dialogue: SharedDialogue,
    pub(crate) context: Context,
    pub(crate) options: FtpOptions,
    passive: Passive,
    pipelines: bool,
    /// False once a command has gone without its reply.
    is_reusable: bool,
    /// Where the login starts, if the server told.
    home: Option<Name>,
    /// The folders entered since `home`, if we know.
    folders: Option<Vec<Name>>,
    transfer_type: Option<TransferType>,
    /// False once the server has refused `CWD` even for the folder that we are in.
    pub(crate) has_cwd: bool,
    /// Whether any `CWD` has worked.
    has_moved: bool,
    pub(crate) has_mlsd: Option<bool>,
    /// Whether it takes `LIST -a` as `ls` would.
    pub(crate) has_list_all: Option<bool>,
    pub(crate) registration: Registration,
}

impl Session {
    /// Sends a command and gives its reply, whatever that says.
    pub(crate) async fn ask(&mut self, command: &[u8]) -> Result<Reply> {
        let outcome = self.ftp.custom_command(latin1(command), &[]).await;
        Ok(self.check(outcome)?.map_or_else(|reply| reply, Reply::from))
    }

    /// Whether the reply to `command` is on its way, or here.
    pub(crate) fn has_sent_ahead(&self, command: &[u8]) -> bool {
        self.dialogue.lock().has_sent_ahead(command)
    }

    pub(crate) fn is_reusable(&self) -> bool {
        self.is_reusable
    }

    /// Keeps it out of the pool, as when a transfer is left unfinished.
    pub(crate) fn forbid_reuse(&mut self) {
        self.is_reusable = false;
    }

    /// Sets whether the byte 0xFF goes out doubled, as RFC 959 wants and many servers don't.
    pub(crate) fn double_iac(&mut self, doubled: bool) {
        self.dialogue.lock().doubles_iac = doubled;
    }

    /// Gives up on the replies that were not needed after all. An unused port stays good.
    fn abandon_replies(&mut self) {
        self.dialogue.lock().abandon_all_but(self.passive.command());
    }

    fn check<T>(&mut self, outcome: FtpResult<T>) -> Result<Answer<T>> {
        answer(outcome).inspect_err(|_| self.is_reusable = false)
    }
}

/// Tells the server's refusals from failures of the connection.
pub(crate) fn answer<T>(outcome: FtpResult<T>) -> Result<Answer<T>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(FtpError::UnexpectedResponse(response)) => match Reply::from(response) {
            reply if reply.code == 421 => Err(reply.busy()),
            reply => Ok(Err(reply)),
        },
        Err(FtpError::ConnectionError(error)) => Err(error.into()),
        Err(_) => Err(not_understood()),
    }
}

fn not_understood() -> Error {
    Error::new(ErrorKind::Protocol, "the server's reply was not understood")
}

pub(crate) fn command(verb: &str, argument: &[u8]) -> Vec<u8> {
    [verb.as_bytes(), b" ", argument].concat()
}

/// Returns a session to its pool, unless it can't take another request.
pub(crate) fn release(mut session: Pooled<Session>) {
    if session.is_reusable {
        session.abandon_replies();
        let notify = session.registration.release_notice();
        session.release();
        notify();
    }
}
