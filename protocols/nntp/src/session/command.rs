//! Commands, with the login that a server may ask for at any of them.

use anyget_core::Result;

use super::Session;
use super::login::login_refused;
use crate::reply::{GroupStatus, Reply};

/// The answer to a command that a server need not have.
pub(crate) enum Offer {
    /// The lines follow.
    Block,
    Nothing,
    Unsupported,
}

impl Session {
    /// Sends a command and reads its status, logging in if the server now asks for that.
    pub(crate) async fn ask(&mut self, verb: &str, arguments: &[&[u8]]) -> Result<Reply> {
        let line = [&[verb.as_bytes()], arguments].concat().join(&b' ');
        let reply = self.exchange(&line).await?;
        if reply.code == 480
            && let Some(login) = self.login.take()
        {
            if let Some(refusal) = self.log_in(&login).await? {
                return Err(login_refused(&refusal));
            }
            return self.exchange(&line).await;
        }
        Ok(reply)
    }

    /// Asks for a block that starts with `code`, unless the server has refused this verb before.
    pub(crate) async fn ask_optional(
        &mut self,
        verb: &'static str,
        arguments: &[&[u8]],
        code: u16,
    ) -> Result<Offer> {
        if self.lacking.contains(&verb) {
            return Ok(Offer::Unsupported);
        }
        let reply = self.ask(verb, arguments).await?;
        if reply.is_missing() {
            Ok(Offer::Nothing)
        } else if reply.code >= 400 {
            // Other refusals may be meant for these arguments alone.
            if reply.code == 500 {
                self.lacking.push(verb);
            }
            self.last_refusal = Some(reply.error());
            Ok(Offer::Unsupported)
        } else {
            self.begin_block(&reply, code).map(|()| Offer::Block)
        }
    }

    pub(crate) async fn select(&mut self, group: &[u8]) -> Result<GroupStatus> {
        self.selected = None;
        let reply = self.ask("GROUP", &[group]).await?;
        match reply.group_status() {
            Some(status) if reply.code == 211 => {
                self.selected = Some(group.to_vec());
                Ok(status)
            }
            _ => Err(self.fail(&reply)),
        }
    }

    pub(crate) fn has_selected(&self, group: &[u8]) -> bool {
        self.selected.as_deref() == Some(group)
    }
}
