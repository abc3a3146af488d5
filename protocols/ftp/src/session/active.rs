//! Starting transfers in active mode: by EPRT (RFC 2428), or else by PORT.

use std::io;
use std::time::Duration;

use anyget_core::{Error, ErrorKind, Result, TraceKind};
use suppaftp::{FtpError, Mode};

use super::transfer::{DataStream, Transfer};
use super::{Answer, Session};
use crate::FtpOptions;
use crate::control::{Ftp, PortCommand};

/// Makes suppaftp listen. It takes a connection only from the control connection's peer.
pub(super) fn install(ftp: Ftp, connect_timeout: Option<Duration>) -> Ftp {
    let mut ftp = ftp.active_mode(connect_timeout.unwrap_or(Duration::MAX));
    ftp.set_active_peer_check(suppaftp::types::ActivePeerCheck::ControlPeer);
    ftp.set_mode(Mode::Active);
    ftp
}

pub(super) fn port_command(options: &FtpOptions) -> Option<PortCommand> {
    options.is_active.then_some(PortCommand {
        address: options.active_address,
        is_extended: options.eprt,
    })
}

impl Session {
    pub(super) async fn open_active(
        &mut self,
        transfer: Transfer<'_>,
    ) -> Result<Answer<DataStream>> {
        loop {
            let outcome = match transfer.start(&mut self.ftp).await {
                Err(FtpError::ConnectionError(error)) if is_listener_timeout(&error) => {
                    self.is_reusable = false;
                    return Err(with_firewall_hint(Error::new(
                        ErrorKind::Timeout,
                        "timed out: the server made no data connection",
                    )));
                }
                outcome => outcome,
            };
            let refusal = match self.check(outcome)? {
                Err(refusal) => refusal,
                started => return Ok(started),
            };
            let mut dialogue = self.dialogue.lock();
            let can_fall_back = dialogue.last_command_was(b"EPRT |1|");
            if let Some(command) = dialogue.port_command.as_mut().filter(|_| can_fall_back) {
                command.is_extended = false;
                self.context
                    .trace(TraceKind::Note, "the server refuses EPRT: trying PORT");
            } else if dialogue.last_command_was(b"EPRT") || dialogue.last_command_was(b"PORT") {
                let error = refusal.error(ErrorKind::Server, "the server refuses active mode");
                return Err(error.with_hint("use passive mode"));
            } else if refusal.code == 425 {
                return Err(with_firewall_hint(refusal.error(
                    ErrorKind::Connect,
                    "the server could not make the data connection",
                )));
            } else {
                return Ok(Err(refusal));
            }
        }
    }
}

fn is_listener_timeout(error: &io::Error) -> bool {
    (error.get_ref()).is_some_and(|cause| cause.is::<tokio::time::error::Elapsed>())
}

fn with_firewall_hint(error: Error) -> Error {
    error.with_hint("a firewall or router may be in the way, so use passive mode")
}
