//! Logging in with `AUTHINFO`.

use anyget_core::{Bytes, Error, ErrorKind, Login, Remedy, Result, TraceKind, check_command};

use super::Session;
use crate::article::header::without_line_end;
use crate::reply::Reply;
use crate::target::MAX_ARGUMENT;

impl Session {
    /// Logs in (RFC 4643), or gives the reply of a server that takes no login at this point.
    pub(super) async fn log_in(&mut self, login: &Login) -> Result<Option<Reply>> {
        let was_unfit = std::mem::replace(&mut self.is_unfit_for_reuse, true);
        let mut reply = self
            .exchange(&[b"AUTHINFO USER ", login.user()].concat())
            .await?;
        let is_unwanted = matches!(reply.code, 403 | 482 | 483 | 500..);
        if reply.code == 381 {
            let password = login.password().filter(|password| !password.is_empty());
            let password = password.ok_or_else(|| {
                Error::new(ErrorKind::Login, "the server wants a password")
                    .with_remedy(Remedy::GiveLogin)
            })?;
            reply = self.send_password(password).await?;
        }
        if is_unwanted {
            self.last_refusal = Some(reply.error());
        } else if reply.code != 281 {
            return Err(login_refused(&reply));
        }
        self.is_unfit_for_reuse = was_unfit;
        Ok(is_unwanted.then_some(reply))
    }

    /// A server may quote the command, so its words are dropped if the password is among them.
    async fn send_password(&mut self, password: &[u8]) -> Result<Reply> {
        self.connection
            .send_secret_line("AUTHINFO PASS", password)
            .await?;
        let line = self
            .connection
            .read_line()
            .await?
            .filter(|line| line.ends_with(b"\n"));
        let line = line.ok_or_else(|| {
            Error::new(
                ErrorKind::CutShort,
                "the server closed the connection during the login",
            )
        })?;
        let mut line = without_line_end(&line);
        if memchr::memmem::find(line, password).is_some() {
            line = line
                .get(..3)
                .filter(|code| code.iter().all(u8::is_ascii_digit))
                .unwrap_or_default();
        }
        self.connection
            .context()
            .trace(TraceKind::Received, String::from_utf8_lossy(line));
        Reply::parse(&Bytes::copy_from_slice(line))
    }
}

pub(super) fn login_refused(reply: &Reply) -> Error {
    match reply.code {
        400 | 403 | 483 => reply.error(),
        _ => reply.explain(Error::new(ErrorKind::Login, "the login was refused")),
    }
}

/// Refuses a login that would not stay within its command.
pub(crate) fn check_login(login: &Login) -> Result<()> {
    for part in [login.user(), login.password().unwrap_or_default()] {
        check_command(part)?;
        if part.len() > MAX_ARGUMENT - "PASS ".len() {
            return Err(Error::new(
                ErrorKind::Usage,
                "the user or password is too long for NNTP",
            ));
        }
    }
    Ok(())
}
