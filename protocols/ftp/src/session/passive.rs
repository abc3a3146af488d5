//! Starting transfers: by EPSV (RFC 2428), or else by PASV.

use anyget_core::{Error, ErrorKind, Result, TraceKind};
use suppaftp::{FtpError, FtpResult, Mode};

use super::dial::{Purpose, no_port_named};
use super::transfer::{DataStream, Transfer};
use super::{Answer, Session, command};
use crate::reply::Reply;

impl Session {
    pub(super) async fn open_passive(
        &mut self,
        transfer: Transfer<'_>,
    ) -> Result<Answer<DataStream>> {
        let first_mode = self.passive.mode;
        loop {
            if self.passive.needs_pret
                && let Err(refusal) = self.announce(transfer).await?
            {
                return Ok(Err(refusal));
            }
            let purpose = match self.passive.can_fall_back() && !self.passive.dialler.is_ipv6() {
                true => Purpose::Trial,
                false => Purpose::Transfer,
            };
            let outcome = self.request(transfer, purpose).await;
            let no_connection = match self.check_transfer(outcome)? {
                Ok(answer) => {
                    self.passive.has_worked |= answer.is_ok();
                    return Ok(answer);
                }
                Err(error) => error,
            };
            let next_try = if self.passive.can_fall_back() {
                self.passive.mode = Mode::Passive;
                "PASV"
            } else if self.may_need_pret(&no_connection) && self.knows_pret(transfer).await? {
                (self.passive.mode, self.passive.needs_pret) = (first_mode, true);
                "PRET"
            } else {
                self.is_reusable = false;
                return Err(no_connection);
            };
            let note = format!("{}: trying {next_try}", no_connection.message());
            self.context.trace(TraceKind::Note, note);
        }
    }

    fn may_need_pret(&self, no_connection: &Error) -> bool {
        let is_refusal = no_connection.server_code().is_some_and(|code| code >= 400);
        let wanted_port = self
            .dialogue
            .lock()
            .last_command_was(self.passive.command());
        is_refusal && wanted_port && !self.passive.needs_pret
    }

    /// A server that knows the command may still refuse the file that it names.
    async fn knows_pret(&mut self, transfer: Transfer<'_>) -> Result<bool> {
        let refusal = self.announce(transfer).await?.err();
        Ok(refusal.is_none_or(|reply| reply.code == 550 && !reply.may_refuse_command()))
    }

    async fn announce(&mut self, transfer: Transfer<'_>) -> Result<Answer<()>> {
        let pret = match transfer {
            Transfer::File { name, .. } => command("PRET RETR", name),
            Transfer::Listing(listing) => command("PRET", listing),
        };
        let reply = self.ask(&pret).await?;
        Ok(if reply.is_success() {
            Ok(())
        } else {
            Err(reply)
        })
    }

    /// Connects to a port that was asked for ahead and is not needed after all, and hangs up.
    ///
    /// Small servers read no further command until that connection has come.
    pub(crate) async fn release_port(&mut self) -> Result<()> {
        if self.is_reusable
            && !self.passive.is_vsftpd
            && self.has_sent_ahead(self.passive.command())
        {
            let outcome = self.request(Transfer::Listing(b""), Purpose::HangUp).await;
            let _never_started = self.check_transfer(outcome)?;
        }
        Ok(())
    }

    /// Whether the last refusal was that of REST.
    pub(crate) fn refused_restart(&self) -> bool {
        self.dialogue.lock().last_command_was(b"REST")
    }

    /// A second transfer suggests a third, whose port vsftpd can be asked for at no cost.
    pub(super) fn asks_for_ports_ahead(&self) -> bool {
        self.pipelines && self.passive.has_worked && self.passive.is_vsftpd
    }

    async fn request(&mut self, transfer: Transfer<'_>, purpose: Purpose) -> FtpResult<DataStream> {
        let passive = &self.passive;
        passive.dialler.prepare(purpose, passive.mode);
        self.dialogue.lock().after_transfer =
            self.asks_for_ports_ahead().then(|| passive.command());
        self.ftp.set_mode(passive.mode);
        transfer.start(&mut self.ftp).await
    }

    /// The inner error says why there is no data connection. The session can go on after it.
    fn check_transfer(
        &mut self,
        outcome: FtpResult<DataStream>,
    ) -> Result<Result<Answer<DataStream>>> {
        if let Some(error) = self.passive.dialler.take_failure() {
            return Ok(Err(error));
        }
        let wanted_port = self
            .dialogue
            .lock()
            .last_command_was(self.passive.command());
        if wanted_port && matches!(outcome, Err(FtpError::BadResponse)) {
            return Ok(Err(no_port_named()));
        }
        Ok(match self.check(outcome)? {
            Err(reply) if wanted_port || reply.code == 425 => Err(no_data_connection(&reply)),
            answer => Ok(answer),
        })
    }
}

fn no_data_connection(reply: &Reply) -> Error {
    match reply.code {
        425 => reply.error(ErrorKind::Connect, "the data connection could not be made"),
        400.. => reply.error(ErrorKind::Server, "the server refuses passive mode"),
        _ => no_port_named().with_reply(u32::from(reply.code), reply.words()),
    }
}
