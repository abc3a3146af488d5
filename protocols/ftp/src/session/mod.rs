//! A control connection that has logged in, and what the server remembers of it.

mod login;
mod passive;
mod place;

use anyget_core::{Context, Error, ErrorKind, Pool, PoolKey, Result};
use suppaftp::tokio::ImplAsyncFtpStream;
use suppaftp::{FtpError, FtpResult};

pub(crate) use login::Settings;
pub(crate) use passive::{DataStream, Transfer};
pub(crate) use place::Representation;

use crate::FtpOptions;
use crate::control::{Channel, SharedWire, spell};
use crate::reply::Reply;
use crate::target::Name;
use passive::Passive;

type Ftp = ImplAsyncFtpStream<Channel>;

/// What a command gave, or the reply that refused it. Either way the session can go on.
pub(crate) type Answer<T> = std::result::Result<T, Reply>;

/// A future that uses a session owns it, so a cancelled command takes the connection with it.
pub(crate) struct Session {
    ftp: Ftp,
    wire: SharedWire,
    pub(crate) context: Context,
    pub(crate) options: FtpOptions,
    passive: Passive,
    pipelines: bool,
    /// False once a command has gone without its reply.
    is_sound: bool,
    /// Where the login starts, if the server told.
    home: Option<Name>,
    /// The folders entered since `home`, if we know.
    folders: Option<Vec<Name>>,
    representation: Option<Representation>,
    pub(crate) has_mlsd: Option<bool>,
}

impl Session {
    /// Sends a command and gives its reply, whatever that says.
    pub(crate) async fn ask(&mut self, command: &[u8]) -> Result<Reply> {
        // With no code expected, every reply comes back as a refusal, and none is misread.
        let outcome = self.ftp.custom_command(spell(command), &[]).await;
        self.settle(outcome)?.err().ok_or_else(not_understood)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// Keeps it out of the pool, as when a transfer is left unfinished.
    pub(crate) fn spoil(&mut self) {
        self.is_sound = false;
    }

    /// Sets whether the byte 0xFF goes out doubled, as RFC 959 wants and many servers don't.
    pub(crate) fn double_iac(&mut self, doubled: bool) {
        self.wire.lock().doubles_iac = doubled;
    }

    /// Gives up on the replies that were not needed after all. An unused port stays good.
    fn abandon_replies(&mut self) {
        self.wire.lock().abandon_all_but(self.passive.command());
    }

    fn settle<T>(&mut self, outcome: FtpResult<T>) -> Result<Answer<T>> {
        answer(outcome).inspect_err(|_| self.is_sound = false)
    }
}

/// Tells the server's refusals from failures of the connection.
pub(crate) fn answer<T>(outcome: FtpResult<T>) -> Result<Answer<T>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        // suppaftp's status is 0 for a code that it does not know, so the body is read anew.
        Err(FtpError::UnexpectedResponse(response)) => Reply::parse(&response.body)
            .map(Err)
            .ok_or_else(not_understood),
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

/// Where a session waits for its next request.
pub(crate) struct Berth {
    pub(crate) pool: Pool<Session>,
    pub(crate) key: PoolKey,
}

impl Berth {
    pub(crate) fn keep(self, mut session: Session) {
        if session.is_sound {
            session.abandon_replies();
            self.pool.put(self.key, session);
        }
    }
}
